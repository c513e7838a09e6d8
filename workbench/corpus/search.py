"""Running a query on a selection: the ground that features share."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Annotated

import numpy as np

from workbench.commands.signature import About
from workbench.corpus.coverage import Coverage
from workbench.corpus.layers import layered_chunks
from workbench.corpus.seeking import Found, Seeker
from workbench.corpus.selection import Selection
from workbench.corpus.stop_lists import OF_THE_LANGUAGE, read_stop_list
from workbench.corpus.word_index import FEW_CHUNKS
from workbench_analysis.arrays import Bools, Ints
from workbench_analysis.counts.richness import Openings, words_in_documents
from workbench_analysis.query.hits import Hits
from workbench_analysis.text.forms import is_punctuation
from workbench_analysis.threads import patiently
from workbench_data.progress import Progress, silent
from workbench_storage.revisions import LAYERS

First = Annotated[
    int | None, About("Only the first so many words, punctuation aside.", least=1, most=10**12)
]
_BYTES_OF_ITS_SPAN, _BYTES_FOR_A_HIT = 16, 48
"""The second is at the peak of a concordance."""


def search(
    selection: Selection,
    query: str,
    *,
    case: bool = False,
    between: tuple[int, int] | None = None,
    progress: Progress = silent,
) -> Hits:
    """A query's hits, as positions in the selection's stream.

    If only those `between` two positions are needed, the chunks outside them are left out.
    """
    indices = _chunk_indices(selection, between)

    def find() -> Hits:
        each = Seeker(selection, query, case=case, progress=progress).each(indices)
        parts = list(_if_there_is_room(selection, each, len(indices)))
        return _joined(selection, query, case, parts, progress)

    return selection.cached(("hits", query, case, indices), find, LAYERS)


def first_hits(
    selection: Selection, query: str, enough: int, *, case: bool, progress: Progress = silent
) -> tuple[Hits, int]:
    """All the hits before some position, and that position.

    It is the selection's end unless there are `enough`, and the others would be slow to find.
    """
    indices = _chunk_indices(selection, None)
    if len(indices) <= FEW_CHUNKS:
        return search(selection, query, case=case, progress=progress), selection.tokens
    parts, count = [], 0
    for found in Seeker(selection, query, case=case, progress=progress).each(indices):
        parts.append(found.hits)
        count += len(found.hits)
        if count >= enough and found.has_read and len(indices) - len(parts) >= FEW_CHUNKS:
            return _joined(selection, query, case, parts, progress), found.end
    make = partial(_joined, selection, query, case, parts, progress)
    return selection.cached(("hits", query, case, indices), make, LAYERS), selection.tokens


def has_hits(selection: Selection, query: str, *, case: bool, progress: Progress) -> bool:
    return len(first_hits(selection, query, 1, case=case, progress=progress)[0]) > 0


def _chunk_indices(selection: Selection, between: tuple[int, int] | None) -> range:
    if between is None:
        return range(len(selection.runs))
    inner = selection.chunks().bounds[1:-1]
    first = int(inner.searchsorted(between[0], "right"))
    return range(first, max(int(inner.searchsorted(between[1])), first) + 1)


def _if_there_is_room(selection: Selection, each: Iterator[Found], chunks: int) -> Iterator[Hits]:
    """The chunks that have been searched tell how many hits there will be."""
    count = 0
    for done, found in enumerate(each, start=1):
        count += len(found.hits)
        expected = count * chunks // done
        needed = expected * _BYTES_FOR_A_HIT - count * _BYTES_OF_ITS_SPAN
        selection.check_room(f"Finding about {round(expected, -5):,} hits", 0, besides=needed)
        yield found.hits


def _joined(
    selection: Selection, query: str, case: bool, parts: list[Hits], progress: Progress
) -> Hits:
    hits = patiently(partial(Hits.joined, parts), sum(map(len, parts)), "Searching", progress)
    return Coverage.of(selection, query, case=case).within(hits)


def word_counts(selection: Selection, case: bool) -> Ints:
    """How often each word of the vocabulary occurs in the selection."""
    return selection.cached(("word counts", case), lambda: selection.chunks(case=case).counts())


def openings(selection: Selection, *, case: bool = False) -> Openings:
    chunks, is_word = selection.chunks(case=case), ~selection.vocabulary.punctuation
    words = selection.cached("document words", lambda: words_in_documents(chunks, is_word))
    return Openings(chunks, is_word, words, selection.document_bounds)


def end_of_words(selection: Selection, first: int | None, *, case: bool = False) -> int:
    """The position at which the selection's first so many words end, or else it does."""
    if first is None:
        return selection.tokens
    is_word = ~selection.vocabulary.punctuation
    for start, stream in selection.chunks(case=case).each():
        words = np.flatnonzero(is_word[stream.ids])
        if first <= len(words):
            return start + int(words[first - 1]) + 1
        first -= len(words)
    return selection.tokens


def counted_words(
    selection: Selection,
    *,
    punctuation: bool = True,
    stop_words: bool = True,
    stop_list: str | None = None,
    further: Sequence[str] = (),
) -> Bools | None:
    """Which words of the vocabulary, and any further ones, are to be counted; None if all are."""
    hides_stops = bool(stop_list) or not stop_words
    if punctuation and not hides_stops:
        return None
    vocabulary = selection.vocabulary
    counted = np.ones(len(vocabulary.words) + len(further), bool)
    if not punctuation:
        counted &= ~np.append(
            vocabulary.punctuation, np.fromiter(map(is_punctuation, further), bool)
        )
    if hides_stops:
        language = selection.language
        stops = read_stop_list(stop_list or OF_THE_LANGUAGE, language)
        is_stop = np.fromiter(map(stops.__contains__, vocabulary.words), bool)[vocabulary.folded]
        others = np.array([language.fold(word) in stops for word in further], bool)
        counted &= ~np.append(is_stop, others)
    return counted


def value_counts(
    selection: Selection, layer: str, positions: Ints, *, case: bool = False
) -> dict[str, int]:
    """How many of the tokens at some rising positions have each value, the commonest first."""
    counts: Counter[str] = Counter()
    for start, stream, some in layered_chunks(selection, [layer], case=case).holding(positions):
        values = stream.layers[layer]
        ids, each = np.unique(values.ids[positions[some] - start], return_counts=True)
        counts.update({values.names[i]: n for i, n in zip(ids, each.tolist(), strict=True) if i})
    return dict(counts.most_common())
