"""The shipped tagger's labels for a corpus: made on first use, and stored where that can be."""

from dataclasses import replace
from functools import partial

import numpy as np

from workbench.corpus.chunking import read_stream
from workbench.corpus.keeping import keep_if_possible
from workbench.corpus.selection import Selection
from workbench_analysis.arrays import Ints, places_of
from workbench_analysis.stream import Layer
from workbench_data.progress import Progress, silent, within
from workbench_storage import blocks
from workbench_storage.blocks import BlockRun
from workbench_storage.layers import fill_layers
from workbench_storage.schema import BUILT_IN_TAGS
from workbench_storage.store import ChangeRefused, Store

_MOST_TOKENS_UNASKED = 200_000
"""What a preview may tag: a fraction of a second's work."""


def tag_what_is_new(selection: Selection, progress: Progress) -> None:
    """Beforehand, so that reading its chunks has no long wait in it."""
    runs, done = selection.runs, 0
    stage, total = f"Tagging {selection.corpus.name}", sum(run.tokens for run in runs)
    for run in runs:
        built_in_labels(selection, run, within(progress, stage, done, done + run.tokens, total))
        done += run.tokens


def store_labels(whole: Selection, progress: Progress) -> int:
    """Waiting for the store if need be. Say how many tokens had none."""
    lacking = sum(int(np.count_nonzero(_stored(whole, run).ids == 0)) for run in whole.runs)
    tag_what_is_new(whole, progress)
    for run in whole.runs:
        if len(places := np.flatnonzero(_stored(whole, run).ids == 0)):
            _write(whole, run, places, built_in_labels(whole, run).take(places), whole.store)
    return lacking


def built_in_labels(selection: Selection, run: BlockRun, progress: Progress = silent) -> Layer:
    whole = selection.whole

    def make() -> Layer:
        stored = _stored(whole, run)
        if stored.ids.all():
            return stored
        is_new = stored.ids == 0
        if whole.store.is_for_reading and np.count_nonzero(is_new) > _MOST_TOKENS_UNASKED:
            raise ChangeRefused(f"That would tag {whole.corpus.name!r}, so it was not run again.")
        new = _tagged(whole, run, stored.ids, progress)
        keep_if_possible(whole.store, partial(_write, whole, run, np.flatnonzero(is_new), new))
        places = places_of(stored.names)
        table = np.array([places.setdefault(name, len(places)) for name in new.names], np.uint8)
        stored.ids[is_new] = table[new.ids]
        return replace(stored, names=list(places))

    return whole.cached((BUILT_IN_TAGS, run), make)


def _stored(whole: Selection, run: BlockRun) -> Layer:
    # Names are only ever added, so those that are read later cover the ids.
    ids = blocks.read_layer(whole.store, whole.corpus, run, BUILT_IN_TAGS, np.uint8)
    return Layer(ids, blocks.value_names(whole.store, whole.corpus, BUILT_IN_TAGS))


def _tagged(whole: Selection, run: BlockRun, held: Ints, progress: Progress) -> Layer:
    """Labels for the tokens that hold none, which make whole documents."""
    from workbench_analysis.sequence.english import tag_english

    stream = read_stream(whole.store, whole.corpus, run, None, whole.vocabulary.words)
    return tag_english(stream.keep(held == 0) if held.any() else stream, progress)


def _write(whole: Selection, run: BlockRun, places: Ints, labels: Layer, store: Store) -> None:
    start = sum(other.tokens for other in whole.runs if other.first < run.first)
    fill_layers(store, whole.corpus, start + places, {BUILT_IN_TAGS: (labels.ids, labels.names)})
