"""What the feature-based tagger sees at a token: its spelling and its neighbours, as hashes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self
from zlib import crc32

import numpy as np

from workbench_analysis.arrays import Ints
from workbench_analysis.sequence.lexicon import Lexicon
from workbench_analysis.sequence.tag_states import shifted
from workbench_analysis.sequence.viterbi import Lattice

HASH_BITS = 22
_MULTIPLIER = np.uint32(0x9E3779B1)
_SPELLING = ("word", "shape", "suffix1", "suffix2", "suffix3", "suffix4", "prefix2", "prefix3")
_TEMPLATES: tuple[tuple[tuple[str, int], ...], ...] = (
    *(((trait, 0),) for trait in (*_SPELLING, "tags")),
    *((("word", offset),) for offset in (-2, -1, 1, 2)),
    *(((trait, offset),) for trait in ("suffix3", "tags") for offset in (-1, 1)),
    (("word", -1), ("word", 0)),
    (("word", 0), ("word", 1)),
    (("word", -1), ("word", 1)),
    (("tags", -1), ("word", 0)),
    (("word", 0), ("tags", 1)),
    (("word", 0), ("tag", 1), ("tag", 2)),
    (("tag", -2), ("tag", -1), ("word", 0)),
    (("tag", -1), ("tags", 0), ("tag", 1)),
    (("tag", 1), ("tag", 2)),
    (("shape", -1), ("shape", 0), ("shape", 1)),
)
"""A feature joins traits of the words at these offsets. `tag` is a word's likeliest tag out of
context, and `tags` its likeliest two."""
FEATURE_COUNT = len(_TEMPLATES)
_REPEATS = re.compile(r"(.)\1+")
_CLEAR_RIVAL = np.log(0.03)


def _shape(word: str) -> str:
    """McDonald's is AaAa'a."""
    if word.isascii() and word.isalpha() and word[1:].islower():
        return "Aa" if word[0].isupper() else "a"
    kinds = (
        "A" if c.isupper() else "a" if c.isalpha() else "9" if c.isdigit() else c for c in word
    )
    return _REPEATS.sub(r"\1", "".join(kinds))


def _spelling(word: str) -> tuple[str, ...]:
    lower = word.lower()
    return lower, _shape(word), lower[-1:], lower[-2:], lower[-3:], lower[-4:], lower[:2], lower[:3]


def spelling_traits(words: Sequence[str]) -> dict[str, Ints]:
    # crc32, unlike hash(), gives the same number in every process.
    hashes = (crc32(trait.encode(errors="replace")) for word in words for trait in _spelling(word))
    table = np.fromiter(hashes, np.uint32).reshape(len(words), -1)
    return dict(zip(_SPELLING, table.T.copy(), strict=True))


@dataclass(frozen=True)
class WordTraits:
    """Everything about each word type that features are made from."""

    candidates: Lattice
    traits: dict[str, Ints]

    @classmethod
    def of(cls, words: Sequence[str], lexicon: Lexicon) -> Self:
        candidates = lexicon.candidates(words)
        first = candidates.bounds[:-1]
        second = np.minimum(first + 1, candidates.bounds[1:] - 1)
        second = np.where(candidates.scores[second] > _CLEAR_RIVAL, second, first)
        tag = candidates.labels[first].astype(np.uint32)
        tags = tag << 16 | candidates.labels[second].astype(np.uint32)
        return cls(candidates, spelling_traits(words) | {"tag": tag, "tags": tags})

    def features(self, ids: Ints, sentence_bounds: Ints, positions: Ints) -> Ints:
        """[template, position]: a hash of HASH_BITS bits."""
        around = {
            offset: shifted(ids, sentence_bounds, offset, -1)[positions] for offset in range(-2, 3)
        }
        values = {
            (trait, offset): np.where(
                around[offset] < 0, 2**32 - 1, self.traits[trait][around[offset]]
            )
            for trait, offset in {part for template in _TEMPLATES for part in template}
        }
        features = np.empty((FEATURE_COUNT, len(positions)), np.int32)
        for number, template in enumerate(_TEMPLATES):
            mixed = np.full(len(positions), number + 1, np.uint32) * _MULTIPLIER
            for part in template:
                mixed = (mixed ^ mixed >> 15 ^ values[part]) * _MULTIPLIER
            features[number] = mixed >> 32 - HASH_BITS
        return features
