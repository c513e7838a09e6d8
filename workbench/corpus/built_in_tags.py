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
from workbench_storage.store import ChangeRefused

_MOST_TOKENS_UNASKED = 200_000
"""What a preview may tag: a fraction of a second's work."""


def tag_what_is_new(selection: Selection, progress: Progress) -> None:
    """Beforehand, so that reading its chunks has no long wait in it."""
    runs, done = selection.runs, 0
    stage, total = f"Tagging {selection.corpus.name}", sum(run.tokens for run in runs)
    for run in runs:
        built_in_labels(selection, run, within(progress, stage, done, done + run.tokens, total))
        done += run.tokens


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
        positions = _start_of(whole, run) + np.flatnonzero(is_new)
        values = {BUILT_IN_TAGS: (new.ids, new.names)}
        write = partial(fill_layers, corpus=whole.corpus, positions=positions, values=values)
        keep_if_possible(whole.store, write)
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


def _start_of(whole: Selection, run: BlockRun) -> int:
    return sum(other.tokens for other in whole.runs if other.first < run.first)
