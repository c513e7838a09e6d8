"""Keeping an index of a large corpus's rarer words, chunk by chunk, and finding words by it.

The last chunk still grows with every append, so it has none.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from workbench.corpus.chunking import chunk_runs, read_stream
from workbench_analysis.arrays import Bools, Ints
from workbench_analysis.query.rare_words import RareWords, positions_of, rare_words
from workbench_analysis.threads import one_ahead
from workbench_data.progress import Progress
from workbench_storage import word_places
from workbench_storage.blocks import BlockRun
from workbench_storage.corpora import Corpus
from workbench_storage.store import Store
from workbench_storage.vocabulary import next_type_id
from workbench_storage.word_places import Part

FEW_CHUNKS = 2
"""So many are searched at once without an index."""
_TOKENS_FOR_A_RARE_USE = 30_000
"""A word is rare in a chunk if it has no more than one in so many of its tokens."""
_PLACES_IN_A_PART = 50_000


def index_words(store: Store, corpus: Corpus, progress: Progress) -> None:
    """Index whatever is due; the caller holds `store.sole_writer()`."""
    runs = chunk_runs(store, corpus)
    wanted = {_key(run): run for run in runs[:-1]} if len(runs) > FEW_CHUNKS else {}
    indexed = word_places.read_indexed_runs(store, corpus.id)
    # A deletion moves the ends of the chunks after it.
    if stale := [each.id for key, each in indexed.items() if key not in wanted]:
        word_places.delete_runs(store, stale)
    due = [run for key, run in wanted.items() if key not in indexed]
    for done, (run, found) in enumerate(one_ahead(_rare_words_in(store, corpus, due))):
        progress("Indexing words", done, len(due))
        parts = [Part(*part) for part in found.parts]
        word_places.write_index(store, corpus.id, _key(run), found.common, parts)


def index_is_right(store: Store, corpus: Corpus, progress: Progress) -> bool:
    """Whether each chunk's index has just the places of the words that it does not leave out."""
    indexed = word_places.read_indexed_runs(store, corpus.id)
    runs = [run for run in chunk_runs(store, corpus) if _key(run) in indexed]
    for done, (run, found) in enumerate(_rare_words_in(store, corpus, runs)):
        progress("Checking the index of words", done, len(runs))
        stored = indexed[_key(run)]
        parts = word_places.read_parts(store, stored.id, range(len(stored.first_words))) or []
        firsts = [words[0] for words, _, _ in found.parts]
        pairs = [(stored.common_words, found.common), (stored.first_words, np.array(firsts))]
        for own, right in zip(parts, found.parts, strict=False):
            pairs += zip(own, right, strict=True)
        if len(parts) != len(found.parts) or not all(np.array_equal(*pair) for pair in pairs):
            return False
    return True


def _key(run: BlockRun) -> tuple[int, int]:
    return run.first, run.last


def _rare_words_in(
    store: Store, corpus: Corpus, runs: list[BlockRun]
) -> Iterator[tuple[BlockRun, RareWords]]:
    """Only ids matter here, so the vocabulary is not read."""
    blanks = [""] * next_type_id(store, corpus.id) if runs else []
    for run in runs:
        stream = replace(read_stream(store, corpus, run, None), words=blanks)
        yield run, rare_words(stream, run.tokens // _TOKENS_FOR_A_RARE_USE, _PLACES_IN_A_PART)


@dataclass(frozen=True)
class Sought:
    """Some words of the vocabulary, as they are written."""

    is_wanted: Bools

    @cached_property
    def ids(self) -> Ints:
        return np.flatnonzero(self.is_wanted)


class WordIndex:
    def __init__(self, store: Store, corpus: Corpus) -> None:
        self._store, self._runs = store, word_places.read_indexed_runs(store, corpus.id)

    def __bool__(self) -> bool:
        return bool(self._runs)

    def positions(self, run: BlockRun, sought: Sought) -> Ints | None:
        """Rising, within a chunk. None if it has no index, or one of the words is common there."""
        if not len(sought.ids):
            return sought.ids
        indexed = self._runs.get(_key(run))
        if indexed is None or sought.is_wanted[indexed.common_words].any():
            return None
        cuts = np.append(sought.ids.searchsorted(indexed.first_words), len(sought.ids))
        numbers = np.flatnonzero(np.diff(cuts)).tolist()
        if (parts := word_places.read_parts(self._store, indexed.id, numbers)) is None:
            return None
        found = (positions_of(sought.is_wanted, part) for part in parts)
        return np.sort(np.concatenate([np.zeros(0, np.int64), *found]))
