"""How far a run's confidence can be trusted."""

from typing import NamedTuple

import numpy as np

from workbench.commands.call import Call
from workbench.corpus.study import Study
from workbench.features.classify.explanations import sureness
from workbench.features.classify.mistakes import confidence_meaning, errors
from workbench.features.classify.options import Part, RunName
from workbench.features.classify.previews import previewed
from workbench.models.run import Run
from workbench.results.columns import ResultColumn
from workbench.results.panels import Panel
from workbench.results.plot import Plot, Series
from workbench.results.result import Result
from workbench.results.rows import Row, Rows
from workbench.results.tables import percent
from workbench_analysis.classify.metrics import (
    Band,
    calibration_error,
    calibration_error_by_chance,
    confidence_bands,
)

_COLUMNS = (
    ResultColumn("band", str, caption="sure"),
    ResultColumn("documents", int, caption="texts"),
    ResultColumn("confidence", float, ".0%", caption="says"),
    ResultColumn("accuracy", float, ".0%", caption="right"),
)
_SMALL_ERROR, _SLIGHT_EXCESS = 0.02, 0.005
_ENOUGH_TO_PRAISE = 100
_BY_LABEL = "Each label that is said counts once, by its probability; RUN:LABEL has its documents."
_NO_CONFIDENCE = "The outside model gave no confidence."


class ReliabilityReport(NamedTuple):
    bands: Panel
    plot: Panel


def reliability(study: Study, run: RunName, *, part: Part = "test") -> Result:
    """How often a run is right at each level of its confidence.

    A model that can be trusted is right in nine of ten predictions of which it is 90% sure.

    Example:
        workbench train tweets --name nb --model bernoulli-nb --replace
        workbench reliability nb
    """
    opened = Run.open(study, run)
    result = reliability_of(opened, part)
    if study.interactive and result.plot:
        error, by_chance = (percent(result.summary[n]) for n in ("calibration_error", "by_chance"))
        plot = Panel(f"off by {error}, where chance explains {by_chance}", view=result.plot)
        result.view = result.panels = ReliabilityReport(bands_panel(opened, result), plot)
    return result


def bands_panel(run: Run, reliability: Result) -> Panel:
    bands = [previewed(run, row) if row.opens else row for row in reliability.rows]
    for band in bands:
        band.update({name: sureness(band[name], 0) for name in ("confidence", "accuracy")})
    return Panel(
        reliability.headline, _COLUMNS, Rows.of(bands), headings=True, empty=_NO_CONFIDENCE
    )


def reliability_of(run: Run, part: str) -> Result:
    bands = bands_of(run, part)
    is_by_label = run.details.several
    showing = Call(errors, run=run.name, part=part, show="all")

    def row(band: Band) -> Row:
        name = f"{100 * band.least:.0f}-{band.most:.0%}"
        values = name, band.tested, band.confidence, band.accuracy
        opens = showing.changed(min_confidence=band.least, max_confidence=band.most)
        return Row(zip(_COLUMNS, values, strict=True), opens=None if is_by_label else opens)

    error = calibration_error(bands) if bands else None
    by_chance = calibration_error_by_chance(bands) if bands else None
    verdict = _verdict(bands)
    meaning = _BY_LABEL if is_by_label else f"Confidence is {confidence_meaning(run)}."
    return Result(
        {"run": run.name, "verdict": verdict, "calibration_error": error, "by_chance": by_chance},
        _COLUMNS,
        Rows.of(map(row, bands)),
        definition=(
            f"{meaning} The calibration error is the gap between "
            "confidence and accuracy in ten equal bands, weighted by their sizes. By chance, "
            "perfect confidences would show some on so few documents. A run is too sure or too "
            "modest if the error passes 2%, and its confidence lies half a point outside Wilson's "
            "95% interval of its accuracy, overall or on average over the bands."
        ),
        notices=run.model.notices,
        headline=f"confidence: {verdict}",
        empty=_NO_CONFIDENCE,
        formats={"calibration_error": ".1%", "by_chance": ".1%"},
        plot=_plot(run.name, bands) if bands else None,
    )


def bands_of(run: Run, part: str) -> list[Band]:
    """With several labels to a document, each label that is said counts as a prediction."""
    outcomes = run.outcomes(part)
    if run.details.several:
        said = outcomes.predicted
        chances = run.probabilities(part)[said].astype(float) if run.has_probabilities else np.nan
        return confidence_bands(np.broadcast_to(chances, said.sum()), outcomes.labels[said])
    return confidence_bands(outcomes.confidence, ~outcomes.wrong)


def _plot(name: str, bands: list[Band]) -> Plot:
    """Both axes start at the lowest band, or lower where the accuracy is."""
    confidence, accuracy = [b.confidence for b in bands], [b.accuracy for b in bands]
    left = round(bands[-1].least, 1)
    bottom = min(left, int(10 * min(accuracy)) / 10)
    series = [
        Series("ideal", (left, 1), (left, 1), "guide"),
        Series(name, confidence, accuracy, "points", intervals=[band.interval for band in bands]),
    ]
    return Plot(
        "confidence",
        "accuracy",
        series,
        x_range=(left, 1),
        y_range=(bottom, 1),
        x_is_share=True,
        y_is_share=True,
    )


def _verdict(bands: list[Band]) -> str:
    """A small band that is off by luck weighs little, and a bias that all share shows overall."""
    if not bands:
        return "unknown"
    sizes, excess = [band.tested for band in bands], np.array([band.excess for band in bands])
    confidence = float(np.average([band.confidence for band in bands], weights=sizes))
    whole = Band(0, 1, sum(sizes), sum(band.correct for band in bands), confidence)
    is_too_sure, is_too_modest = (
        calibration_error(bands) > _SMALL_ERROR
        and max(sign * whole.excess, np.average((sign * excess).clip(0), weights=sizes))
        > _SLIGHT_EXCESS
        for sign in (1, -1)
    )
    if is_too_sure and is_too_modest:
        return "uneven"
    if is_too_sure or is_too_modest:
        return "too sure" if is_too_sure else "too modest"
    return "about right" if whole.tested >= _ENOUGH_TO_PRAISE else "too few texts"
