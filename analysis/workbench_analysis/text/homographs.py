"""English forms that belong to several lemmas, as "left" does, told apart by their neighbours.

A reading's score is a weight of its own, and one for its kind of tag beside each neighbour's class.
A frequent word is a class by itself, and any other goes by its commonest tag.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Self

import numpy as np

from workbench_analysis.arrays import Floats, Ints
from workbench_analysis.stream import TokenStream
from workbench_data import lexicons

OFFSETS = (-2, -1, 1, 2)
EDGE, UNKNOWN, UNKNOWN_NAME = range(3)
"""The classes of what lies outside a sentence, and of words that have none."""


def neighbour_classes(stream: TokenStream, positions: Ints, classes: Mapping[str, int]) -> Ints:
    """[offset, position]"""
    ends = np.searchsorted(stream.sentence_bounds, positions, side="right")
    around = positions + np.array(OFFSETS)[:, None]
    is_inside = (around >= stream.sentence_bounds[ends - 1]) & (
        around < stream.sentence_bounds[ends]
    )
    ids = stream.ids.take(around, mode="clip")
    table = np.zeros(len(stream.words), np.int32)
    table[ids] = UNKNOWN
    used = np.flatnonzero(table)
    table[used] = [
        classes.get(word.lower().replace("’", "'"), UNKNOWN_NAME if word[:1].isupper() else UNKNOWN)
        for word in map(stream.words.__getitem__, used.tolist())
    ]
    return np.where(is_inside, table[ids], EDGE)


@dataclass(frozen=True)
class Homographs:
    edition: str
    """It changes whenever the packed lemmas do."""
    forms: Sequence[str]
    lemmas: Sequence[str]
    readings: Ints
    """[form, reading]: a place among the lemmas."""
    kinds: Ints
    biases: Floats
    weights: Floats
    """[offset, class, kind]"""
    classes: Mapping[str, int]

    @classmethod
    def unpack(cls, packed: Mapping[str, Any]) -> Self:
        arrays = {name: np.array(packed[name]) for name in ("readings", "kinds")}
        arrays |= {name: np.array(packed[name], np.float32) for name in ("biases", "weights")}
        return cls(**{**packed, **arrays})

    def resolve(self, stream: TokenStream, positions: Ints, forms: Ints) -> Ints:
        """The place among `lemmas` for each of some tokens, which have these forms."""
        scores, kinds = self.biases[forms], self.kinds[forms]
        around = neighbour_classes(stream, positions, self.classes)
        for weights, classes in zip(self.weights, around, strict=True):
            scores += weights.take(classes[:, None] * weights.shape[1] + kinds)
        return np.asarray(self.readings[forms, scores.argmax(axis=1)])


@cache
def english_homographs() -> Homographs:
    return Homographs.unpack(lexicons.table("english-homographs"))
