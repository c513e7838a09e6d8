"""Reading a corpus's fields as columns, a batch of documents at a time."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count
from typing import TYPE_CHECKING, Any

import numpy as np

from workbench.corpus.fields import Column
from workbench_analysis.arrays import Ints, places_in
from workbench_data.origins import Giver, value_field
from workbench_data.progress import Stage
from workbench_storage import documents

if TYPE_CHECKING:
    from workbench.corpus.selection import Selection


def read_columns(
    selection: "Selection", names: Sequence[str], *, by_day: bool, rows: Ints | slice = slice(None)
) -> dict[str, Column]:
    """In one pass over some rows. Only a field's distinct values are kept as Python objects."""
    store, corpus, ids = selection.store, selection.corpus, selection.document_ids[rows]
    stage, done = f"Reading {', '.join(names)}", 0
    places = [defaultdict[Any, int](count().__next__) for _ in names]
    codes = [np.empty(len(ids), np.int32) for _ in names]
    for batch in documents.read_fields(store, corpus, ids, names, by_day=by_day):
        if done:
            selection.progress(stage, done, len(ids))
        some = slice(done, done := done + len(batch[0]))
        for values, place_of, own in zip(batch, places, codes, strict=True):
            own[some] = np.fromiter(map(place_of.__getitem__, values), np.int32, len(values))
    each = zip(names, places, codes, strict=True)
    return {name: Column(list(place_of), own) for name, place_of, own in each}


def read_labels(whole: "Selection") -> Column:
    """From the index of labels, which spares reading the documents."""
    ids, done = whole.document_ids, 0
    values: list[str | None] = [None]
    codes = np.zeros(len(ids), np.int32)
    stage = Stage(whole.progress, "Reading labels")
    if whole.corpus.is_slow_to_read:
        stage.reach(0, len(ids))
    for labels, sizes, holders in documents.read_labels(whole.store, whole.corpus, stage):
        if done:
            stage.reach(done, len(ids))
        own = np.repeat(np.arange(len(values), len(values) + len(labels), dtype=np.int32), sizes)
        rows = places_in(ids, holders)  # Another program may have added documents since.
        codes[rows[rows >= 0]] = own[rows >= 0]
        values += labels
        done += len(holders)
    return Column(values, codes).as_met()


def read_origins(whole: "Selection", name: str) -> Column:
    """A value with no stored origin is its file's."""
    values = whole.field(value_field(name))
    stored = Column([None], np.zeros(len(values), np.int32))
    if name in whole.corpus.fields:
        stored = read_columns(whole, [name], by_day=False)[name]
    lacks = np.array([value is None for value in values.values], bool)[values.codes]
    return stored.map(lambda origin: origin or Giver.FILE.value).blanked(lacks).as_met()


def fields_in_use(selection: "Selection", names: Sequence[str]) -> set[str]:
    """Those of which any of its documents has a value. No value is kept."""
    ids, found, done = selection.document_ids, set[str](), 0
    while done < len(ids) and (unseen := [name for name in names if name not in found]):
        if done:
            selection.progress("Reading fields", done, len(ids))
        batch = next(documents.read_fields(selection.store, selection.corpus, ids[done:], unseen))
        found |= {n for n, each in zip(unseen, batch, strict=True) if each.count(None) < len(each)}
        done += len(batch[0])
    return found
