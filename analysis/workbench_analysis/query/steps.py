"""What a query of either syntax is compiled to."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from workbench_analysis.stream import TAG

WORD = "word"
"""The attribute that is no layer, but the token itself."""


@dataclass(frozen=True)
class Word:
    """One token. It is any token if neither its text nor a pattern is given."""

    text: str | None = None
    pattern: str | None = None
    tag: str | None = None
    any_accents: bool = False
    crosses: bool = False
    """Whether it may be the first of another sentence, in a query that keeps within one."""
    part: Literal["start", "end"] | None = None
    """Where in the token its text stands, if that need not be the whole."""
    ending: str = ""
    """An expression for what may follow its text in the token, as 'da does in İstanbul'da."""
    tag_layer: str = TAG
    """The layer in which its `tag` is looked for."""


@dataclass(frozen=True)
class Value:
    """A token or region with an attribute that an expression matches whole."""

    attribute: str
    pattern: str
    any_case: bool = False
    """Even in a search that tells capitals apart."""
    any_accents: bool = False


@dataclass(frozen=True)
class Not:
    condition: "Condition"


@dataclass(frozen=True)
class AllOf:
    conditions: tuple["Condition", ...]


@dataclass(frozen=True)
class AnyOf:
    conditions: tuple["Condition", ...]


Condition = Word | Value | Not | AllOf | AnyOf
"""As a step, it takes one token that meets it."""
ANY = Word()


@dataclass(frozen=True)
class Region:
    """The regions of a kind, or those of them whose fields meet a condition."""

    kind: str
    condition: Condition | None = None


SENTENCE = Region("s")


@dataclass(frozen=True)
class Joined:
    """Text typed without a space, whose parts may be tokens alone or run together in any way.

    A tokenizer goes by context, which a query lacks: "19." is one token or two.
    """

    parts: tuple[str, ...]
    tag: str | None = None
    """Of its last token."""
    any_accents: bool = False
    crosses: bool = False
    tag_layer: str = TAG


@dataclass(frozen=True)
class Repeat:
    steps: "Steps"
    least: int
    most: float
    """A whole number, or infinity."""


@dataclass(frozen=True)
class Edge:
    is_start: bool
    region: Region = SENTENCE


@dataclass(frozen=True)
class Inside:
    """Steps that take a token or more, and pass no edge of these regions."""

    region: Region
    steps: "Steps"


@dataclass(frozen=True)
class Either:
    options: tuple["Steps", ...]


Step = Condition | Joined | Repeat | Edge | Inside | Either
Steps = tuple[Step, ...]
Strategy = Literal["standard", "shortest", "longest", "traditional"]
"""Which matches are hits, by CWB's names. See `finding.Finder`."""


@dataclass(frozen=True)
class Query:
    steps: Steps
    within: tuple[Region, ...] = (SENTENCE,)
    strategy: Strategy = "traditional"
    outside: tuple[Region, ...] = ()
    containing: tuple[Steps, ...] = ()
    lacking: tuple[Steps, ...] = ()
    relation: str | None = None
    """If given, the steps are two tokens, and it is what the second is to the first."""
    is_cql: bool = False

    def parts(self) -> Iterator[Step]:
        """Every step and condition on a token, however deep."""
        for steps in (self.steps, *self.containing, *self.lacking):
            yield from every_part(steps)

    @property
    def regions(self) -> set[Region]:
        marked = (part.region for part in self.parts() if isinstance(part, Edge | Inside))
        return {*self.within, *self.outside, *marked}

    @property
    def looks_outward(self) -> bool:
        """Whether an edge in it might be met by a region of the document beside a hit's."""
        ends = (self.steps[0], True), (self.steps[-1], False)
        own = sum(isinstance(step, Edge) and step.is_start == is_start for step, is_start in ends)
        return sum(isinstance(part, Edge) for part in self.parts()) > own


def every_part(steps: Steps) -> Iterator[Step]:
    for step in steps:
        yield step
        match step:
            case Either(options):
                for option in options:
                    yield from every_part(option)
            case Repeat(inner) | Inside(_, inner) | AllOf(inner) | AnyOf(inner):
                yield from every_part(inner)
            case Not(condition):
                yield from every_part((condition,))


def layers_needed(query: Query) -> frozenset[str]:
    """The layers that it names, which a stream must have for it to be matched there."""
    needed = {part.attribute for part in query.parts() if isinstance(part, Value)}
    words = (part for part in query.parts() if isinstance(part, Word | Joined))
    needed |= {word.tag_layer for word in words if word.tag is not None}
    return frozenset(needed - {WORD})


def either(options: list[Steps]) -> Steps:
    """A choice among single tokens is one condition, which is far quicker to test."""
    if len(options) == 1:
        return options[0]
    tokens = [steps[0] for steps in options if len(steps) == 1 and isinstance(steps[0], Condition)]
    return (AnyOf(tuple(tokens)) if len(tokens) == len(options) else Either(tuple(options)),)


def lengths(steps: Steps) -> tuple[int, float]:
    """The fewest and the most tokens that a match has."""
    each = list(map(_lengths, steps))
    return sum(least for least, _ in each), sum(most for _, most in each)


def _lengths(step: Step) -> tuple[int, float]:
    match step:
        case Edge():
            return 0, 0
        case Joined(parts):
            return 1, len(parts)
        case Either(options):
            each = list(map(lengths, options))
            return min(least for least, _ in each), max(most for _, most in each)
        case Inside(_, steps):
            least, most = lengths(steps)
            return max(least, 1), most
        case Repeat(steps, least_times, most_times):
            least, most = lengths(steps)
            return least * least_times, most * most_times if most and most_times else 0
        case _:
            return 1, 1
