"""How likely a string is as a word of a hashtag: by its count, as an inflection, or as a name."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import Self

import numpy as np

from workbench_analysis.arrays import Floats
from workbench_analysis.hashtags.counts import read_counts

_NEW_WORDS = 0.25
"""The share of words that no list has: names, brands, abbreviations and slang."""
_INFLECTED = 0.005
_ENDINGS = ("s", "es", "ed", "d", "ing", "in", "er", "ers", "r", "y", "ly", "z")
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


@dataclass(frozen=True)
class WordModel:
    counts: Mapping[str, int]
    total: int
    pairs: Mapping[str, int]
    """Counts of common pairs of words, joined by a space. A phrase ends in "."."""
    letters: Floats
    """P(letter | the letters before), with an axis for each letter."""
    own: Mapping[str, int]
    own_share: float = 0.0
    own_total: int = 1

    def with_words(self, counts: Mapping[str, int]) -> Self:
        """Mix in a user's words, which get up to half the say as their number grows."""
        total = sum(counts.values())
        share = total / (total + _OWN_HALFWAY) / 2
        return replace(self, own=counts, own_share=share, own_total=max(1, total))

    def frequency(self, word: str) -> float:
        bundled = self.counts.get(word, 0) / self.total
        return bundled + self.own_share * (self.own.get(word, 0) / self.own_total - bundled)

    def probability(self, word: str, spelling: float) -> float:
        """P(word), given the probability of its spelling as a new word."""
        known = self.frequency(word)
        if word[0].isdigit() and (number := _NUMBER.fullmatch(word)):
            return known + 0.01 * 0.2 ** len(number[1]) * (0.1 if number[2] else 1)
        if word.endswith(_ENDINGS):
            bases = (word[: -len(ending)] for ending in _ENDINGS if word.endswith(ending))
            known += _INFLECTED * sum(self.frequency(base) for base in bases if len(base) > 3)
        return (1 - _NEW_WORDS) * known + _NEW_WORDS * spelling

    def after(self, before: str, word: str, alone: float) -> float:
        """P(word | before): the pair's relative frequency, mixed with the word's own."""
        pair = self.pairs.get(f"{before} {word}")
        together = pair / self.counts[before] if pair else 0.0
        return _FOLLOWER_WEIGHT * together + (1 - _FOLLOWER_WEIGHT) * alone

    def ending(self, word: str) -> float:
        """P(the phrase stops | word), which keeps "a" and "the" off the end of a name."""
        stops = self.pairs.get(f"{word} .", 0) + _ENDING_CAUTION * _USUAL_ENDING
        return stops / (self.counts.get(word, 0) + _ENDING_CAUTION)

    def spellings(self, text: str) -> list[float]:
        """The probability of each beginning of the text as a whole new word."""
        context, spelt, spellings = 0, 1.0, []
        for letter in text:
            key = context * _LETTERS + (ord(letter) - 96 if "a" <= letter <= "z" else _LETTERS - 1)
            spelt *= self.letters.item(key)
            context = key % _LETTERS ** (_LETTER_ORDER - 1)
            spellings.append(spelt * self.letters.item(context * _LETTERS))
        return spellings


@cache
def bundled_model() -> WordModel:
    counts = read_counts("word-counts")
    pairs = read_counts("word-pair-counts")
    return WordModel(counts, sum(counts.values()), pairs, _letter_model(list(counts)), {})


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
