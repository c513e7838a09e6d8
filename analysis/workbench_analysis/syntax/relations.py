"""The grammatical relations that a sketch counts, whatever they are found by."""

from collections.abc import Collection, Iterator
from enum import Enum
from typing import NamedTuple

import numpy as np

from workbench_analysis.arrays import Bools, Ints
from workbench_analysis.stream import Layer

_NOUNS = ("NOUN", "PROPN")
_NOMINALS = (*_NOUNS, "PRON")
_CONTENT = (*_NOUNS, "VERB", "ADJ", "ADV")


class Link(Enum):
    """What a dependent is to its head and the head to it, and the parts of speech of each."""

    MODIFIER = "modifier", "modifies", _CONTENT, _CONTENT
    SUBJECT = "subject", "subject_of", ("VERB",), _NOMINALS
    OBJECT = "object", "object_of", ("VERB",), _NOMINALS
    AND_OR = "and_or", "and_or", _CONTENT, _CONTENT
    PREPOSITION = "preposition", "preposition_of", (*_NOUNS, "VERB", "ADJ"), ("ADP",)
    COMPLEMENT = "complement", "complement_of", ("ADP",), _NOMINALS
    PARTICLE = "particle", "particle_of", ("VERB",), ("ADP", "ADV", "PART")
    POSSESSOR = "possessor", "possesses", _NOUNS, (*_NOMINALS, "DET")
    PREDICATE = "predicate", "predicate_of", _NOMINALS, ("ADJ",)

    def __init__(
        self, forward: str, backward: str, heads: Collection[str], dependents: Collection[str]
    ) -> None:
        self.forward, self.backward = forward, backward
        self.heads, self.dependents = heads, dependents


class Arcs(NamedTuple):
    """Pairs of tokens, by their positions."""

    heads: Ints
    dependents: Ints

    def take(self, which: Bools) -> "Arcs":
        return Arcs(self.heads.compress(which), self.dependents.compress(which))


Found = Iterator[tuple[Link, Arcs]]
"""A link may come several times, and no pair twice with one link."""

RELATIONS = tuple(dict.fromkeys(name for link in Link for name in (link.forward, link.backward)))


def is_named(layer: Layer, names: Collection[str], positions: Ints | slice) -> Bools:
    """Which of the tokens at some positions have one of these values."""
    return np.array([name in names for name in layer.names], bool).take(layer.ids[positions])
