"""How far a run's confidence can be trusted."""

from workbench.commands.call import Call
from workbench.corpus.study import Study
from workbench.features.classify.mistakes import confidence_meaning, errors
from workbench.features.classify.options import Part, RunName
from workbench.models.run import Run
from workbench.results.columns import ResultColumn
from workbench.results.result import Plot, Result, Row, Rows, Series
from workbench_analysis.classify.metrics import Band, calibration_error, confidence_bands

_COLUMNS = (
    ResultColumn("band", str, caption="sure"),
    ResultColumn("documents", int, caption="texts"),
    ResultColumn("confidence", float, ".0%", caption="says"),
    ResultColumn("accuracy", float, ".0%", caption="right"),
)
_SLIGHT = 0.02
_ENOUGH_TO_PRAISE = 100


def reliability(study: Study, run: RunName, *, part: Part = "test") -> Result:
    """How often a run is right at each level of its confidence.

    A model that can be trusted is right in nine of ten predictions of which it is 90% sure.

    Example:
        workbench train tweets --name nb --model bernoulli-nb --replace
        workbench reliability nb
    """
    return reliability_of(Run.open(study, run), part)


def reliability_of(run: Run, part: str) -> Result:
    outcomes = run.outcomes(part)
    bands = confidence_bands(outcomes.confidence, ~outcomes.wrong)
    showing = Call(errors, run=run.name, part=part, show="all")

    def row(band: Band) -> Row:
        name = f"{100 * band.least:.0f}-{band.most:.0%}"
        values = name, band.tested, band.confidence, band.accuracy
        opens = showing.changed(min_confidence=band.least, max_confidence=band.most)
        return Row(zip(_COLUMNS, values, strict=True), opens=opens)

    measured = Series(
        run.name, [b.confidence for b in bands], [b.accuracy for b in bands], "points"
    )
    plot = Plot("confidence", "accuracy", [Series("as it says", (0, 1), (0, 1)), measured])
    return Result(
        {"run": run.name, "verdict": _verdict(bands)}
        | {"calibration_error": calibration_error(bands) if bands else None},
        _COLUMNS,
        Rows.of(map(row, bands)),
        definition=(
            f"Confidence is {confidence_meaning(run)}. A band is too sure or too modest if its "
            "mean confidence lies more than two points outside Wilson's 95% interval of its "
            "accuracy. The calibration error is the mean gap between the two, by size of band."
        ),
        notices=run.model.notices,
        headline=f"confidence: {_verdict(bands)}",
        empty="The outside model gave no confidence.",
        formats={"calibration_error": ".1%"},
        bar="accuracy",
        plot=plot if bands else None,
    )


def _verdict(bands: list[Band]) -> str:
    if not bands:
        return "unknown"
    is_too_sure = any(band.excess > _SLIGHT for band in bands)
    is_too_modest = any(band.excess < -_SLIGHT for band in bands)
    if is_too_sure or is_too_modest:
        return (
            "uneven"
            if is_too_sure == is_too_modest
            else "too sure"
            if is_too_sure
            else "too modest"
        )
    is_enough = sum(band.tested for band in bands) >= _ENOUGH_TO_PRAISE
    return "about right" if is_enough else "too few texts"
