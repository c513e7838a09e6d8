"""How likely a string is as a word of a hashtag: by its count, as an inflection, or as a name."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from string import ascii_lowercase
from typing import Self

import numpy as np

from workbench_analysis.arrays import Floats
from workbench_analysis.hashtags.counts import read_counts

_NEW_WORDS = 0.25
"""The share of words that no list has: names, brands, abbreviations and slang."""
_INFLECTED = 0.005
_ENDINGS = ("s", "es", "ed", "d", "ing", "in", "er", "ers", "r", "y", "ly", "z")
_SHORTEST_BASE = 4
_NUMBERS, _DIGIT, _NUMBER_ENDING = 0.01, 0.2, 0.1
_NUMBER = re.compile(r"(\d+)(st|nd|rd|th|s|k)?")
_FOLLOWER_WEIGHT = 0.6
_USUAL_ENDING = 0.15
_ENDING_CAUTION = 400
_OWN_HALFWAY = 50_000
_LETTER_ORDER = 3
_LETTER_CAUTION = 4
_ANY_LETTER = 0.1
_LETTERS = 28
"""The edge of a word, a to z, and anything else."""
_CODES = {letter: code for code, letter in enumerate(ascii_lowercase, 1)}
_CONTEXTS = _LETTERS ** (_LETTER_ORDER - 1)


@dataclass(frozen=True)
class WordModel:
    counts: Mapping[str, int]
    total: int
    pairs: Mapping[str, int]
    """Counts of common pairs of words, joined by a space. A phrase ends in "."."""
    letters: list[float]
    """P(letter | the letters before), at the n-gram read as a number in base _LETTERS."""
    own: Mapping[str, int]
    own_share: float = 0.0
    own_total: int = 1

    def with_words(self, counts: Mapping[str, int]) -> Self:
        """Mix in a user's words, which get up to half the say as their number grows."""
        total = sum(counts.values())
        share = total / (total + _OWN_HALFWAY) / 2
        return replace(self, own=counts, own_share=share, own_total=max(1, total))

    def beginnings(self, text: str) -> list[float]:
        """P(word) for each beginning of the text: its first letter, its first two, and so on."""
        counts, own, letters = self.counts.get, self.own.get, self.letters
        count_worth, own_worth = (1 - self.own_share) / self.total, self.own_share / self.own_total
        inflected: dict[int, float] = {}
        context, spelt, probabilities = 0, _NEW_WORDS, []
        for length, letter in enumerate(text, 1):
            word = text[:length]
            known = counts(word, 0) * count_worth + own(word, 0) * own_worth
            if known and length >= _SHORTEST_BASE and text.startswith(_ENDINGS, length):
                for ending in _ENDINGS:
                    if text.startswith(ending, length):
                        longer = length + len(ending)
                        inflected[longer] = inflected.get(longer, 0) + _INFLECTED * known
            key = context + _CODES.get(letter, _LETTERS - 1)
            spelt, context = spelt * letters[key], key % _CONTEXTS * _LETTERS
            listed = known + inflected.get(length, 0)
            probabilities.append((1 - _NEW_WORDS) * listed + spelt * letters[context])
        if number := _NUMBER.match(text):
            digits = len(number[1])
            for n in range(digits):
                probabilities[n] += _NUMBERS * _DIGIT ** (n + 1)
            if number[2]:
                probabilities[number.end() - 1] += _NUMBERS * _DIGIT**digits * _NUMBER_ENDING
        return probabilities

    def after_any(self) -> float:
        """P(word | before) / P(word) where the two make no counted pair."""
        return 1 - _FOLLOWER_WEIGHT

    def after(self, before: str, word: str, alone: float) -> float:
        """P(word | before): the pair's relative frequency, mixed with the word's own."""
        pair = self.pairs.get(f"{before} {word}")
        together = pair / self.counts[before] if pair else 0.0
        return _FOLLOWER_WEIGHT * together + (1 - _FOLLOWER_WEIGHT) * alone

    def ending(self, word: str) -> float:
        """P(the phrase stops | word), which keeps "a" and "the" off the end of a name."""
        stops = self.pairs.get(f"{word} .", 0) + _ENDING_CAUTION * _USUAL_ENDING
        return stops / (self.counts.get(word, 0) + _ENDING_CAUTION)


@cache
def bundled_model() -> WordModel:
    counts = read_counts("word-counts")
    pairs = read_counts("word-pair-counts")
    return WordModel(
        counts, sum(counts.values()), pairs, _letter_model(list(counts)).ravel().tolist(), {}
    )


def _letter_model(words: list[str]) -> Floats:
    """Witten-Bell letter n-grams over types, which new words resemble more than they do tokens."""
    edge = "`"  # The character before "a".
    spelt = edge * (_LETTER_ORDER - 1) + (edge * (_LETTER_ORDER - 1)).join(words) + edge
    text = np.frombuffer(spelt.encode(), np.uint8).astype(np.int32) - ord(edge)
    text[(text < 0) | (text >= _LETTERS)] = _LETTERS - 1
    places = np.flatnonzero(text[1:] | text[:-1]) + 1
    keys = np.zeros(len(places), np.int32)
    model: Floats = np.full(_LETTERS, 1 / _LETTERS)
    for n in range(_LETTER_ORDER):
        keys += text[places - n] * _LETTERS**n
        counts = np.bincount(keys, minlength=_LETTERS ** (n + 1)).reshape((_LETTERS,) * (n + 1))
        caution = _LETTER_CAUTION * (np.count_nonzero(counts, axis=-1, keepdims=True) + 1)
        model = (counts + caution * model) / (counts.sum(axis=-1, keepdims=True) + caution)
    # Abbreviations follow no rules of spelling.
    return (1 - _ANY_LETTER) * model + _ANY_LETTER / _LETTERS
