"""What a threshold gives: its figures, its precision-recall curve, and its documents."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np

from workbench.commands.call import Call
from workbench.features.classify.rankings import COLUMNS, ENOUGH, Ranking, ranking_to_test
from workbench.models.run import Run
from workbench.results.columns import ResultColumn
from workbench.results.plot import Plot, Series
from workbench.results.result import Result
from workbench.results.rows import Row, Rows
from workbench.results.tables import percent, quantity
from workbench_analysis.classify.metrics import wilson_interval
from workbench_analysis.classify.precision_recall import Tally

Show = Literal[
    "curve", "points", "true-positives", "false-positives", "false-negatives", "true-negatives"
]

_MEASURES = ("precision", "recall", "f1")
_POINT_COLUMNS = (
    ResultColumn("threshold", float, ".15g"),
    *(ResultColumn(name, float, ".1%") for name in _MEASURES),
    *(ResultColumn(name, int) for name in Tally._fields[:3]),
)
_STEPS_LISTED, _STEPS_DRAWN = 8, 400
_DEFINITION = (
    "The class is said where its probability reaches the threshold, and otherwise the likeliest of "
    "the other classes is. precision = true positives / all that are said, recall = true positives "
    "/ all of the class. Average precision is the mean precision over the class's documents, as "
    "each is found. Intervals are Wilson's at 95%. The figures before are the run's own, on test."
)
_SOURCES = {
    "held-out": "The class has few dev documents or none, so the choice also rests on training "
    "documents, each scored by a model that did not learn from it.",
    "set-aside": "The run has no dev documents, so some training ones were set aside, and scored "
    "by a model that learnt from the rest.",
}


@dataclass(frozen=True)
class Tradeoff:
    """A threshold for one class of a run. It is also what the page of a threshold needs."""

    run: Run
    ranking: Ranking
    """The documents on which it is chosen."""
    threshold: float
    before: Tally
    """What the run gave on test before any change."""
    viewing: Call
    """The command, for this run and class."""

    @cached_property
    def tested(self) -> Ranking:
        return ranking_to_test(self.run, self.ranking.label)

    @property
    def stored(self) -> float | None:
        return self.run.details.thresholds.get(self.ranking.label)

    def result(self, show: Show) -> Result:
        ranking, at = self.ranking, self.threshold
        summary = {
            "run": self.run.name,
            "label": ranking.label,
            "threshold": at,
            "stored": self.stored == at,
            "chosen_on": ranking.source,
            **_figures("dev", ranking, at),
            **_figures("test", self.tested, at),
            **{f"{name}_before": getattr(self.before, name) for name in _MEASURES},
        }
        shares = [name for name in summary if any(each in name for each in _MEASURES)]
        result = Result(
            summary,
            *(self._points(show) if show in ("curve", "points") else self._documents(show)),
            definition=_DEFINITION,
            notices=[*self._cautions(), *self.run.model.notices],
            headline=f"{show.replace('-', ' ')} at {at:.15g}, on {ranking.source}",
            empty="There are none at this threshold.",
            formats=dict.fromkeys(shares, ".1%") | {"threshold": ".15g"},
        )
        if show in ("curve", "points"):
            result.plot = self.plot(at)
            result.view = self if show == "curve" else None
        return result

    def plot(self, threshold: float) -> Plot:
        tally = self.ranking.tally(threshold)
        point = Series(f"at {threshold:.15g}", [tally.recall], [tally.precision], "chosen")
        lowest = int(10 * min(self._curve.y)) / 10
        return Plot(
            "recall",
            "precision",
            [self._curve, point] if tally.said else [self._curve],
            x_range=(0, 1),
            y_range=(min(lowest, 0.9), 1),
            x_is_share=True,
            y_is_share=True,
        )

    def listing(self, count: str, threshold: float) -> Call:
        """The call for the documents behind one of a Tally's counts."""
        return self.viewing.changed(at=threshold, show=count.replace("_", "-"))

    @cached_property
    def _curve(self) -> Series:
        curve = self.ranking.curve
        points = np.union1d(curve.steps(_STEPS_DRAWN), [len(curve.said) - 1])
        recall, precision = curve.recall[points].tolist(), curve.precision[points].tolist()
        return Series(self.ranking.source, recall, precision)

    def _points(self, show: Show) -> tuple[tuple[str, ...], Rows]:
        curve = self.ranking.curve
        thresholds = curve.thresholds
        if show == "curve":
            thresholds = np.union1d(thresholds[curve.steps(_STEPS_LISTED)], [self.threshold])[::-1]

        def row(place: int) -> Row:
            at = float(thresholds[place])
            tally = self.ranking.tally(at) if show == "curve" else curve.tally(place)
            values: dict[str, Any] = {name: getattr(tally, name) for name in _POINT_COLUMNS[1:]}
            return Row({"threshold": at, **values}, opens=self.viewing.changed(at=at))

        return _POINT_COLUMNS, Rows.each(len(thresholds), row)

    def _documents(self, show: Show) -> tuple[tuple[str, ...], Rows]:
        """The nearest to the threshold first."""
        ranking, is_said = self.ranking, show.endswith("positives")
        is_of_class = is_said == show.startswith("true")
        reach = ranking.probabilities >= self.threshold
        ranks = np.flatnonzero((reach == is_said) & (ranking.is_of_class == is_of_class))
        return COLUMNS, ranking.rows(ranks[::-1] if is_said else ranks)

    def _cautions(self) -> Iterator[str]:
        if self.ranking.source in _SOURCES:
            yield _SOURCES[self.ranking.source]
        tally = self.ranking.tally(self.threshold)
        if not tally.said:
            yield f"No {self.ranking.source} document reaches it."
        elif (fewest := min(tally.said, tally.support)) < ENOUGH:
            yield f"It rests on only {quantity(fewest, 'document')}; others may fare otherwise."


def with_interval(right: int, total: int) -> str:
    if not total:
        return "unknown"
    low, high = wilson_interval(right, total)
    return f"{percent(right / total, 0)} ({100 * low:.0f}-{100 * high:.0f})"


def _figures(part: str, ranking: Ranking, threshold: float) -> dict[str, Any]:
    tally, figures = ranking.tally(threshold), dict[str, Any]()
    for name, total in (("precision", tally.said), ("recall", tally.support)):
        figures[name] = getattr(tally, name)
        if part == "test":
            interval = list(wilson_interval(tally.true_positives, total)) if total else None
            figures[f"{name}_interval"] = interval
    figures["f1"] = tally.f1
    figures["average_precision"] = ranking.curve.average_precision if tally.support else None
    return {f"{part}_{name}": value for name, value in figures.items()}
