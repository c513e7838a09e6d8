"""Coded lines: the schemes of a corpus, and the codes that hits have in them."""

import shlex
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from workbench.corpus.contexts import offsets_of
from workbench.corpus.fields import Column
from workbench.corpus.selection import Selection
from workbench.results.tables import quantity
from workbench_analysis.arrays import Ints, is_among
from workbench_analysis.query.hits import Hits
from workbench_analysis.query.ordering import Place
from workbench_data.errors import WorkbenchError
from workbench_storage.codes import Line, read_codes, read_schemes

DROPPED = "dropped"
"""The code of a line that a scheme leaves out."""
LINE_COLUMNS = ("document", "left", "match", "right", "start", "end", "citation")
_LONGEST_NAME = 100


class _Codes(NamedTuple):
    by_line: dict[Line, str]
    documents: Ints


def schemes_of(selection: Selection) -> dict[str, list[str]]:
    """Those in which any line of the corpus has a code, with their codes in the order of keys."""
    corpus = selection.corpus
    if not corpus.revisions.codes:
        return {}
    key = "schemes", corpus.revisions.codes
    return selection.whole.cached(key, lambda: read_schemes(selection.store, corpus.id))


def _stored(selection: Selection, scheme: str) -> _Codes:
    def read() -> _Codes:
        found = dict(read_codes(selection.store, selection.corpus.id, scheme))
        return _Codes(found, np.array(sorted({line[0] for line in found}), np.int64))

    return selection.whole.cached(("codes", scheme, selection.corpus.revisions.codes), read)


def classes_of(selection: Selection, scheme: str) -> list[str]:
    """The codes that some line has, in the order of their keys."""
    in_use = set(_stored(selection, scheme).by_line.values()) - {DROPPED}
    return [code for code in schemes_of(selection).get(scheme, ()) if code in in_use]


def codes_of(whole: Selection, hits: Hits, scheme: str) -> Column:
    """For hits in reading order. Only the documents that have any code are read."""
    stored, (documents, _) = _stored(whole, scheme), whole.in_documents(hits.starts)
    some = np.flatnonzero(is_among(documents, stored.documents))
    starts, ends = offsets_of(whole, hits.take(some))
    lines = zip(documents[some].tolist(), starts.tolist(), ends.tolist(), strict=True)
    found = Column.of([*map(stored.by_line.get, lines), None])
    places = np.full(len(hits), len(some))
    places[some] = np.arange(len(some))
    return found.take(places)


def scheme_names(selection: Selection, listed: str | None) -> list[str]:
    """Those that an option names, with commas between. One may be new, if its name is free."""
    known = schemes_of(selection)
    names = [respelt(name, known) for name in (listed or "").split(",") if name.strip()]
    for name in names:
        is_taken = name.lower() in (*LINE_COLUMNS, "year", "month", "day") or Place.named(name)
        if name not in known and (is_taken or selection.has_field(name)):
            raise WorkbenchError(
                f"{name!r} is already a field or a column of lines, so it cannot name a scheme.",
                f"Choose another name, such as {f'{name}_code'!r}.",
            )
    return list(dict.fromkeys(names))


def lost_notice(corpus: str, count: int) -> str:
    return (
        f"Edited text has lost {quantity(count, 'code')}, whose words could not be found again. "
        f"`codes {shlex.quote(corpus)} --lost` lists them."
    )


def respelt(typed: str, known: Iterable[str]) -> str:
    """A scheme or a code as it was first written, whatever capitals and spaces it has now."""
    name = " ".join(typed.split())
    if len(name) > _LONGEST_NAME:
        raise WorkbenchError(
            f"{name[:30]!r}… has {len(name):,} characters, and a code or scheme may have "
            f"{_LONGEST_NAME}.",
            "Shorten it.",
        )
    return next((each for each in known if each.casefold() == name.casefold()), name)
