"""The words that can say what a passage is about, and their counts."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from workbench_analysis.arrays import Bools, Ints, places_of
from workbench_analysis.matrices.sparse import Sparse
from workbench_analysis.stream import TokenStream
from workbench_analysis.topics.boilerplate import is_boilerplate
from workbench_analysis.vectors.documents import count_terms
from workbench_analysis.vectors.vocabulary import TermIndex
from workbench_data.progress import Progress, silent

MOST_TERMS = 30_000

_NO_WORD = re.compile(r"^[\W\d_](?<!#)|^#[\W\d]|[@/\\=:<>]|^www\.|\.(com|org|net)$|^[a-z]\.?$")
"""Signs, numbers, handles, addresses and initials. A hashtag is a word."""
_LEFT_BY_MARKUP = re.compile("amp|gt|href|https?|lt|nbsp|quot|rt|url|www")


def content_words(words: Sequence[str], counts: Ints, stop_words: frozenset[str]) -> Bools:
    """Which words occur, and are neither stop words nor anything else than words."""

    def is_content(word: str) -> bool:
        if word in stop_words or _LEFT_BY_MARKUP.fullmatch(word) or _NO_WORD.search(word):
            return False
        is_contraction = "'" in word and all(part in stop_words for part in word.split("'"))
        return not is_contraction and any(map(str.isalpha, word))

    used = np.flatnonzero(counts)
    content = np.zeros(len(words), bool)
    content[used] = [is_content(words[word]) for word in used.tolist()]
    # Lone characters are mostly grammar, unless the text is written or cut that way.
    lone = [word for word in np.flatnonzero(content).tolist() if len(words[word]) == 1]
    content[lone] = 2 * len(lone) > np.count_nonzero(content)
    return content


def choose_terms(
    stream: TokenStream, bounds: Ints, content: Bools, progress: Progress = silent
) -> tuple[list[str], Sparse]:
    """The content words that passages share, the commonest first, and each passage's counts.

    Where most passages share none, as among a few short texts, every content word is a term.
    """
    counts = _counts(stream, bounds, content, progress)
    holders = np.bincount(counts.indices, minlength=len(content))
    sharing = np.count_nonzero(counts @ (holders > 1))
    least = 2 if 2 * sharing > np.count_nonzero(np.diff(counts.indptr)) else 1
    held: list[int] = np.flatnonzero(holders >= least).tolist()
    shared = np.array(sorted(held, key=stream.words.__getitem__), int)
    chosen = shared[np.argsort(-holders[shared], kind="stable")[:MOST_TERMS]]
    return [stream.words[word] for word in chosen.tolist()], counts[:, chosen]


def count_known_terms(
    stream: TokenStream, bounds: Ints, terms: Sequence[str], progress: Progress = silent
) -> Sparse:
    """Each passage's counts of terms that were chosen from another text."""
    places = places_of(terms)
    columns = np.array([places.get(word, -1) for word in stream.words], np.int32)
    passages = _without_boilerplate(stream, bounds, columns >= 0, progress)
    return count_terms(passages, _index(terms, columns), progress)


def _counts(stream: TokenStream, bounds: Ints, content: Bools, progress: Progress) -> Sparse:
    passages = _without_boilerplate(stream, bounds, content, progress)
    every_word = _index(stream.words, np.arange(len(content), dtype=np.int32))
    return count_terms(passages, every_word, progress)


def _without_boilerplate(
    stream: TokenStream, bounds: Ints, content: Bools, progress: Progress
) -> TokenStream:
    """The content words, with a document for each passage."""
    is_content = content[stream.ids]
    is_own = ~is_boilerplate(stream, is_content, progress)
    return replace(stream, document_bounds=bounds).keep(is_content & is_own)


def _index(terms: Sequence[str], columns: Ints) -> TermIndex:
    return TermIndex(list(terms), np.zeros(len(terms), np.int64), columns)
