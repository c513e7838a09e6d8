"""Dispersion in a list: its options, its columns, and the working for one row."""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np

from workbench.commands.about import About, Choice
from workbench.commands.call import Call
from workbench.commands.options import Positive
from workbench.corpus.parts import Partition
from workbench.features.explore.spread import dispersion, spread
from workbench.results.columns import ResultColumn
from workbench.results.keys import Key
from workbench.results.result import Action
from workbench.results.rows import Block, Row
from workbench_analysis.arrays import Ints
from workbench_analysis.counts.dispersion import Dispersion

FOLD = "Dispersion"
RANGE, DP = ResultColumn("range", int), ResultColumn("dp", float, ".2f", caption="DP")
FORMATS = {"observed": ".1%", "expected": ".1%"}
DEFINITION = """\
range  the number of parts that have it.
DP     Gries's deviation of proportions, ½ Σ |observed - expected|, where a part's observed share \
is of the count, and its expected share is of the tokens. 0 is even, and near 1 is all in one \
small part."""

_PARTS_SHOWN = 10
_TERMS_SHOWN = 3
_ORDERS = (Choice("range", "range", "widest first"), Choice("dp", "DP", "most even first"))


@dataclass(frozen=True)
class Evenness:
    """
    Attributes:
        by: The parts for range and DP: a field such as label or speaker, or several, as in
            title,chapter. Default: documents, or chapters or stretches of a few long ones.
        min_range: List only those that are in at least so many parts.
        max_dp: List only those whose DP is at most this; 0 is even, and 1 is all in one place.
        sort: Put the widest range first, or the lowest DP.
    """

    by: Annotated[
        str | None, About(label="Parts", takes="grouping", unset="documents or chapters", fold=FOLD)
    ] = None
    min_range: Annotated[Positive, About(label="In at least so many parts", fold=FOLD)] = 1
    max_dp: Annotated[float, About(least=0, most=1, label="DP at most", fold=FOLD)] = 1.0
    sort: Annotated[
        Literal["range", "dp"] | None,
        About(label="Sort by", unset="the list's own order", offers=_ORDERS, fold=FOLD),
    ] = None

    @property
    def is_asked_for(self) -> bool:
        return self != Evenness()

    @property
    def rearranges(self) -> bool:
        return self != Evenness(self.by)

    @property
    def advice(self) -> str:
        """For an empty list, if these options may have emptied it."""
        filters = self.min_range > 1 or self.max_dp < 1
        return (
            "Nothing is spread so widely. Lower --min-range or raise --max-dp." if filters else ""
        )

    def places(self, measured: Dispersion) -> Ints:
        """Those to list, of rows in the list's own order. Ties keep that order."""
        kept = np.flatnonzero((measured.range >= self.min_range) & (measured.dp <= self.max_dp))
        if not self.sort:
            return kept
        keys = measured.dp if self.sort == "dp" else -measured.range
        return kept[np.argsort(keys[kept], kind="stable")]

    def __str__(self) -> str:
        """For the end of a headline."""
        said = {
            f", range {self.min_range:,}+": self.min_range > 1,
            f", DP up to {self.max_dp:g}": self.max_dp < 1,
            f", by {DP.caption if self.sort == 'dp' else self.sort}": self.sort,
        }
        return "".join(words for words, applies in said.items() if applies)


def summary(partition: Partition) -> dict[str, object]:
    return {"parts": len(partition.parts), "parts_by": partition.grouping or partition.noun}


def dispersion_workings(partition: Partition, counts: Ints) -> list[Block]:
    """From one row's count in each part. The parts that stray most from their share are first."""
    observed, expected = counts / counts.sum(), partition.parts.shares
    differences = np.abs(observed - expected)
    texts = np.flatnonzero(partition.parts.sizes)
    first = texts[np.argsort(-differences[texts], kind="stable")[:_PARTS_SHOWN]].tolist()
    terms = [f"|{observed[part]:.3g} - {expected[part]:.3g}|" for part in first[:_TERMS_SHOWN]]
    rest = " + …" if len(texts) > _TERMS_SHOWN else ""
    return [
        f"range = {np.count_nonzero(counts):,} of {partition}\n"
        f"DP = ½ Σ |observed - expected| = {differences.sum() / 2:.3f}\n"
        f"   = ½ ({' + '.join(terms)}{rest})",
        [
            {partition.noun: partition.name(part), "count": int(counts[part])}
            | {"observed": float(observed[part]), "expected": float(expected[part])}
            for part in first
        ],
    ]


def parts_keys(call: Call, partition: Partition) -> list[Action]:
    """To the selected row's hits in each part, and to other parts."""

    def behind(row: Row) -> Call | None:
        if row.opens is None or row.opens.value("first"):
            return None
        return Call(
            dispersion if partition.is_stretches else spread,
            corpus=partition.selection.corpus.name,
            where=partition.selection.where,
            by=partition.by,
            **{name: row.opens.value(name) for name in ("query", "case")},
        )

    return [
        Action(Key.DISPERSION, "its dispersion", behind),
        Action(None, "measure dispersion by another field", call, "form"),
    ]
