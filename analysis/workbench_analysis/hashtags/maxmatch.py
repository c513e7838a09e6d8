"""Greedy longest-match splitting, and the add-one unigram model that judges its results."""

from collections.abc import Iterable
from functools import cache
from math import log

from workbench_analysis.hashtags.counts import read_counts
from workbench_analysis.text.morphology import english_lemma
from workbench_data import lexicons

_LONGEST = 40
"""Longer than any inflected form of a listed word."""


def forward_match(text: str) -> list[str]:
    """From the left, take the longest piece that is a word, or else one character."""
    pieces, start = [], 0
    while start < len(text):
        stops = range(min(len(text), start + _LONGEST), start + 1, -1)
        stop = next((stop for stop in stops if _is_word(text[start:stop])), start + 1)
        pieces.append(text[start:stop])
        start = stop
    return pieces


def reverse_match(text: str) -> list[str]:
    """The same from the right."""
    pieces, stop = [], len(text)
    while stop:
        starts = range(max(0, stop - _LONGEST), stop - 1)
        start = next((start for start in starts if _is_word(text[start:stop])), stop - 1)
        pieces.append(text[start:stop])
        stop = start
    return pieces[::-1]


def _is_word(piece: str) -> bool:
    return english_lemma(piece) in lexicons.word_list()


def brown_count(word: str) -> int:
    return _brown()[0].get(word, 0)


def brown_log_probability(pieces: Iterable[str]) -> float:
    """Σ ln((count + 1) / (N + V)) over lower-cased Brown, with N tokens and V types."""
    total = _brown()[1]
    return sum(sorted(log((brown_count(piece) + 1) / total) for piece in pieces))


@cache
def _brown() -> tuple[dict[str, int], int]:
    counts = read_counts("brown-counts")
    return counts, sum(counts.values()) + len(counts)
