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


def class_table(words: Sequence[str], classes: Mapping[str, int]) -> Ints:
    each = (classes.get(w.lower()) or (UNKNOWN_NAME if w[:1].isupper() else UNKNOWN) for w in words)
    return np.fromiter(each, np.int16, len(words))


def neighbour_classes(stream: TokenStream, positions: Ints, table: Ints) -> list[Ints]:
    """For each offset, the class that far from each of some tokens. `table` has each word's."""
    bounds = stream.sentence_bounds
    ends = np.searchsorted(bounds, positions, side="right")
    before, after = positions - bounds[ends - 1], bounds[ends] - 1 - positions
    around = [stream.ids.take(positions + offset, mode="clip") for offset in OFFSETS]
    return [
        np.where((after if offset > 0 else before) >= abs(offset), table.take(ids), EDGE)
        for offset, ids in zip(OFFSETS, around, strict=True)
    ]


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

    def resolve(self, stream: TokenStream, positions: Ints, forms: Ints, table: Ints) -> Ints:
        """The place among `lemmas` for each of some tokens, which have these forms."""
        scores = self.biases.take(forms, axis=0)
        around = neighbour_classes(stream, positions, table)
        for weights, classes in zip(self.weights, around, strict=True):
            rows = weights[:, self.kinds].reshape(-1, scores.shape[1])
            scores += rows.take(classes.astype(np.intp) * len(self.forms) + forms, axis=0)
        return np.asarray(self.readings[forms, scores.argmax(axis=1)])


@cache
def english_homographs() -> Homographs:
    return Homographs.unpack(lexicons.table("english-homographs"))
