"""Each token's lemma: the one that is stored with it, or else the dictionary's."""

from functools import partial

import numpy as np

from workbench.corpus.chunking import read_stream
from workbench.corpus.keeping import keep_if_possible
from workbench.corpus.selection import LayerSource, Selection
from workbench_analysis.arrays import Ints, places_of
from workbench_analysis.stream import LEMMA
from workbench_analysis.text.lemmas import LemmaMap, edition, has_dictionary
from workbench_data.progress import Progress
from workbench_storage.blocks import BlockRun
from workbench_storage.lemma_maps import read_lemma_map, write_lemma_map
from workbench_storage.revisions import LAYERS
from workbench_storage.store import Store

_WORDS_LOOKED_UP_AT_ONCE = 30_000
"""In English. A map of more takes long enough to be worth storing, as does any other language's."""


def lemma_source(selection: Selection, *, case: bool, progress: Progress) -> LayerSource:
    """Its names are folded, unless `case`."""
    whole = selection.whole
    stored = whole.stored_layer(LEMMA)
    looked_up = None if has_every_lemma(whole) else _lemma_map(whole, case, progress)
    first_names = looked_up.names if looked_up else [""]

    def merge() -> tuple[list[str], Ints]:
        places, forms = places_of(first_names), map(whole.language.form(case), stored.names)
        table = np.array([places.setdefault(form, len(places)) for form in forms], np.int32)
        return list(places), table

    def from_dictionary(run: BlockRun) -> Ints:
        assert looked_up
        stream = read_stream(whole.store, whole.corpus, run, None, whole.vocabulary.words)
        return looked_up.lemmas(stream, out=stream.ids)

    if LEMMA not in whole.corpus.layers:
        return LayerSource(LEMMA, case, first_names, from_dictionary)
    names, table = whole.cached(("lemma names", case), merge, LAYERS)

    def read(run: BlockRun) -> Ints:
        own = table[stored.read(run)]
        return own if own.all() else np.where(own, own, from_dictionary(run))

    return LayerSource(LEMMA, case, names, read)


def only_lemma_map(whole: Selection, *, case: bool, progress: Progress) -> LemmaMap | None:
    """The dictionary's, if it gives every token's lemma since none is stored."""
    return None if LEMMA in whole.corpus.layers else _lemma_map(whole, case, progress)


def has_every_lemma(selection: Selection) -> bool:
    """Whether every token of the corpus has a stored one."""
    whole = selection.whole

    def scan() -> bool:
        return all(ids.all() for ids in map(whole.stored_layer(LEMMA).read, whole.runs))

    return LEMMA in whole.corpus.layers and whole.cached("has every lemma", scan, LAYERS)


def lemmas_are_words(selection: Selection) -> bool:
    """Whether some text has no lemmas but its words, for want of a dictionary."""
    return not has_dictionary(selection.language) and not has_every_lemma(selection)


def _lemma_map(whole: Selection, case: bool, progress: Progress) -> LemmaMap:
    language, words = whole.language, whole.vocabulary.words

    def keep(made: LemmaMap, store: Store) -> None:
        kept = made.names, made.ids, made.classes
        write_lemma_map(store, whole.corpus, edition(language), kept, cased=case)

    def make() -> LemmaMap:
        kept = read_lemma_map(whole.store, whole.corpus.id, edition(language), cased=case)
        known = LemmaMap(language, case, *kept) if kept else LemmaMap.empty(language, case=case)
        made = known.extended(words, progress)
        is_slow = len(words) > _WORDS_LOOKED_UP_AT_ONCE or not language.is_english
        if made is not known and is_slow and has_dictionary(language):
            keep_if_possible(whole.store, partial(keep, made))
        return made

    return whole.cached(("lemma map", case), make)
