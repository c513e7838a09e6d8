"""Which of a query's hits are lines: the options shared by showing, counting and coding them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from functools import partial
from typing import Annotated

import numpy as np

from workbench.commands.about import MORE, About, Choice, given
from workbench.commands.call import Call
from workbench.commands.options import DEFAULT_SEED, Case, IgnoreAccents, Positive, Seed, Where
from workbench.commands.python_forms import PythonForm, scalars
from workbench.corpus.coding import DROPPED, scheme_names, schemes_of
from workbench.corpus.comparisons import Relation
from workbench.corpus.conditions import And, Node, Not, Or, parse_condition
from workbench.corpus.coverage import Coverage
from workbench.corpus.lines import Lines
from workbench.corpus.search import First, end_of_words, first_hits, search
from workbench.corpus.selection import Selection
from workbench.corpus.study import Study
from workbench_analysis.query.hits import begin_near
from workbench_analysis.query.ordering import Place
from workbench_analysis.query.parser import ignoring_accents
from workbench_data.errors import WorkbenchError
from workbench_data.origins import is_origin_field

CODES = "Codes"
"""The fold for schemes."""
_NEARBY = 4
NAMES = PythonForm(
    "Iterable[str]", "a list of names", lambda names: ",".join(map(str, scalars(names)))
)
PLACES = (
    Choice("match", meaning="the form that matched"),
    Choice("lemma", meaning="its lemma"),
    Choice("pos", meaning="its part of speech"),
    Choice("tag", meaning="its tag"),
    Choice("R1", meaning="the next word"),
    Choice("L1", meaning="the word before"),
    Choice("R1.pos", meaning="the next word's part of speech"),
    Choice("L1.pos", meaning="the part of speech of the word before"),
    Choice("R2", meaning="the second word after"),
    Choice("L2", meaning="the second word before"),
)


def scheme_choices(study: Study, call: Call) -> list[Choice]:
    schemes = schemes_of(study.select(call.value("corpus")))
    return [Choice(name, meaning="your codes") for name in schemes]


def line_choices(study: Study, call: Call) -> list[Choice]:
    """What lines can be sorted or counted by."""
    selection = study.select(call.value("corpus"))
    names = [*selection.region_fields, *selection.field_names]
    fields = (Choice(name) for name in names if not is_origin_field(name))
    return [*scheme_choices(study, call), *PLACES, *fields]


Window = Annotated[int, About(least=0, most=30)]
Near = Annotated[
    str | None,
    About(
        "Only hits that begin near a hit of this other query, in the same sentence.",
        label="Only near",
        fold=MORE,
    ),
]
_IF_NEAR = About(applies=given("near"), fold=MORE)
ToItsLeft = Annotated[
    Window, _IF_NEAR, About("With --near, how many tokens to its left.", label="Words to its left")
]
ToItsRight = Annotated[
    Window,
    _IF_NEAR,
    About("With --near, how many tokens to its right.", label="Words to its right"),
]
Only = Annotated[
    str | None,
    About(
        "Only lines that meet a condition on their words, codes or fields, such as "
        "'match=married and R1=to'.",
        label="Only lines where",
        unset="all lines",
        fold=CODES,
    ),
]
Schemes = Annotated[
    str | None,
    About(
        "Go by your codes in this scheme, or in several, and leave out the lines dropped there.",
        python=NAMES,
        label="Coding scheme",
        unset="none",
        offers=scheme_choices,
        fold=CODES,
    ),
]
Dropped = Annotated[
    bool, About("Keep the dropped lines in.", label="With dropped lines", fold=CODES)
]


@dataclass(frozen=True, kw_only=True)
class Picking:
    """Which hits to take.

    Attributes:
        sample: Only this many hits, drawn at random.
    """

    sample: Annotated[Positive | None, About(label="Random sample of", unset="all lines")] = None
    seed: Annotated[Seed, About(applies=given("sample"))] = DEFAULT_SEED
    near: Near = None
    left: ToItsLeft = _NEARBY
    right: ToItsRight = _NEARBY
    first: Annotated[First, About(label="Only the first words", unset="all", fold=MORE)] = None
    where: Where = None
    case: Case = False
    ignore_accents: IgnoreAccents = False
    only: Only = None
    dropped: Dropped = False

    @property
    def narrowing(self) -> "Narrowing":
        return Narrowing(**{each.name: getattr(self, each.name) for each in fields(Narrowing)})


@dataclass(frozen=True, kw_only=True)
class Narrowing:
    """Which hits to count. No sample, since a row's lines would be another sample."""

    where: Where = None
    case: Case = False
    near: Near = None
    left: ToItsLeft = _NEARBY
    right: ToItsRight = _NEARBY
    only: Only = None
    dropped: Dropped = False

    @property
    def picking(self) -> Picking:
        return Picking(**vars(self))


@dataclass(frozen=True)
class Picked:
    query: str
    lines: Lines
    with_dropped: Lines
    """The same lines, and among them those that are left out as dropped."""
    hits: int
    documents: int
    dropped: int | None
    """How many are left out, if any may be. A sample changes none of these three."""
    per_million: float | None
    coverage: Coverage
    leaving_out: Sequence[str]
    """The schemes whose dropped lines are left out."""
    is_partial: bool
    """Whether they are only the first lines, and the figures are of those."""

    @property
    def summary(self) -> dict[str, int]:
        return {} if self.dropped is None else {"dropped": self.dropped}

    @property
    def aside(self) -> str:
        """For a headline."""
        return f"; {self.dropped:,} dropped" if self.dropped else ""


def select_for_lines(study: Study, corpus: str, where: str | None) -> Selection:
    try:
        return study.select(corpus, where)
    except WorkbenchError:
        whole = study.select(corpus)
        for name in parse_condition(where).fields if where else ():
            if not whole.has_field(name) and (name in schemes_of(whole) or Place.named(name)):
                raise WorkbenchError(
                    f"--where picks text, and {name!r} is known only of lines.",
                    "Give that part of the condition to --only.",
                ) from None
        raise


def pick(
    study: Study,
    selection: Selection,
    query: str,
    picking: Picking,
    scheme: str | None = None,
    *,
    enough: int = 0,
) -> Picked:
    """A sample is drawn before lines are dropped, so that dropping one changes no other.

    If so many first hits are `enough`, it may stop early, and then `is_partial`.
    """
    near, case, only = picking.near, picking.case, (picking.only or "").strip()
    if picking.ignore_accents:
        query, near = ignoring_accents(query), near and ignoring_accents(near)
    end = reached = end_of_words(selection, picking.first, case=case)
    seek = partial(search, selection, case=case, progress=study.progress)
    if enough and not (picking.first or picking.sample):
        hits, reached = first_hits(selection, query, enough, case=case, progress=study.progress)
    else:
        hits = seek(query, between=(0, end))
    if near:
        others, sides = seek(near, between=(0, reached)), (picking.left, picking.right)
        chunks = selection.chunks(case=case)
        hits = hits.take(begin_near(chunks, hits, others, *sides, study.progress))
    if picking.first:
        hits = hits.take(hits.ends <= end)
    lines = Lines(selection, hits, case, scheme_names(selection, scheme), study.progress)
    dropping = () if picking.dropped else _dropping(lines, only)
    if only:
        lines = lines.take(lines.meeting(only))
    is_kept = ~lines.dropped_in(dropping)
    kept = lines.take(is_kept)
    total, documents, dropped = len(kept), len(kept.distinct_documents), len(lines) - len(kept)
    if picking.sample and picking.sample < len(lines):
        random = np.random.default_rng(picking.seed)
        drawn = np.sort(random.choice(len(lines), picking.sample, replace=False))
        lines = lines.take(drawn)
        kept = lines.take(is_kept[drawn])
    coverage = Coverage.of(selection, query, near, case=case)
    [searched] = coverage.tokens(np.array([0, end])).tolist()
    rate = 1e6 * total / max(searched, 1) if searched or not end else None
    return Picked(
        query,
        kept,
        lines,
        total,
        documents,
        dropped if dropping else None,
        rate,
        coverage,
        dropping,
        is_partial=reached < end,
    )


def _dropping(lines: Lines, only: str) -> Sequence[str]:
    """The schemes that are named anywhere, but for any whose dropped lines are asked for."""
    if not only:
        return lines.named_schemes
    condition = parse_condition(only)
    named = [*lines.named_schemes, *(name for name in condition.fields if name in lines.schemes)]
    return [name for name in named if name not in set(_asking_for_dropped(condition.tree))]


def _asking_for_dropped(node: Node) -> Iterator[str]:
    if isinstance(node, And | Or):
        for part in node.parts:
            yield from _asking_for_dropped(part)
    elif isinstance(node, Not):
        yield from _asking_for_dropped(node.part)
    elif isinstance(node, Relation) and node.wanted.casefold() == DROPPED:
        yield node.field
