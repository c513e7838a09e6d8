"""Whether more labelled documents would help a run."""

from typing import TYPE_CHECKING

from workbench.corpus.study import Study
from workbench.features.classify.options import RunName
from workbench.features.classify.training import partition_like, recipe_today
from workbench.models.run import Run
from workbench.results.columns import ResultColumn
from workbench.results.plot import Plot, Series
from workbench.results.result import Result
from workbench.results.rows import Row, Rows
from workbench_data.errors import WorkbenchError
from workbench_storage.revisions import FIELDS

if TYPE_CHECKING:
    from workbench_analysis.classify.learning_curve import Gain, Point

_MEASURES = {"accuracy": "accuracy", "macro_f1": "macro F1"}
_COLUMNS = (
    ResultColumn("trained", int, caption="learnt from"),
    ResultColumn("accuracy", float, ".1%"),
    ResultColumn("accuracy_low", float, ".1%", caption="from"),
    ResultColumn("accuracy_high", float, ".1%", caption="to"),
    ResultColumn("macro_f1", float, ".1%", caption="macro F1"),
    ResultColumn("macro_f1_low", float, ".1%", caption="from"),
    ResultColumn("macro_f1_high", float, ".1%", caption="to"),
)
_WORTH_HAVING, _STILL_LITTLE = 0.01, 0.02
_ADVICE = {
    "yes": "More labels are likely to help.",
    "little": "More labels would add little: correct wrong ones, or try other features.",
    "unclear": "The curve is too unsure to say whether more labels would help.",
}


def learning_curve(study: Study, run: RunName) -> Result:
    """Whether more labels would help: a run's recipe, trained on growing shares of its documents.

    Each model is scored on the run's test documents. The last two doublings give a forecast of
    what one more would gain.

    Example:
        workbench train tweets --name nb --model bernoulli-nb --replace
        workbench learning-curve nb
    """
    from workbench_analysis.classify.learning_curve import gains_by_doubling

    opened = Run.open(study, run)
    opened.require_training()
    if opened.recipe.learner.tunes_encoder:
        raise WorkbenchError(
            "That would fine-tune the encoder about fifteen times.",
            "The curve of a run with --model encoder is quick, and much the same.",
        )
    key = "learning curve", opened.model.record.id
    points, tested = opened.selection.cached(key, lambda: _points(opened), FIELDS)
    gains = gains_by_doubling(points)
    verdict, trained = _verdict(gains), round(points[-1].trained)
    summary = {"run": run, "more_labels_help": verdict, "trained": trained, "tested": tested}
    forecasts: dict[str, object] = {}
    for name, gain in zip(_MEASURES, gains, strict=True):
        forecasts |= {f"{name}_gain": gain.value, f"{name}_gain_interval": [gain.low, gain.high]}
    notices = opened.model.notices
    if verdict == "unclear" and not opened.folds:
        notices.append("Train with --folds 5, which tests every document.")
    if opened.details.thresholds:
        notices.append("The curve is without the thresholds that are stored with the run.")
    return Result(
        summary | forecasts,
        _COLUMNS,
        Rows.of(map(_row, points)),
        definition=(
            "A smaller size is the mean of several samples. Intervals hold 95% of 400 resamples of "
            "the test documents. A gain is what twice the training documents would add if the "
            "error goes on falling as a power of their number, as over the last two doublings. "
            "About four times in five, the real gain falls within its range."
        ),
        notices=notices,
        headline=f"would more labels help? {verdict}",
        formats=dict.fromkeys(forecasts, "+.1%"),
        lead=[f"{_ADVICE[verdict]} {_forecast(trained, gains)}"],
        start=len(points) - 1,
        plot=_plot(points, gains),
    )


def _points(run: Run) -> tuple[list["Point"], int]:
    """And the number of documents that test each."""
    from workbench_analysis.classify.learning_curve import POINTS_FOR_A_FORECAST, learning_points

    partition = partition_like(run, run.study, recipe_today(run, reread=False))
    examples, (splits, _) = partition.examples, partition.splits()
    if run.details.several and partition.options.dev:  # Each model needs thresholds.
        splits = [partition.with_dev(split, fold) for fold, split in enumerate(splits)]
    points = learning_points(examples.experiment, splits, examples.labels)
    if len(points) < POINTS_FOR_A_FORECAST:
        raise WorkbenchError(
            f"{len(splits[0].train):,} training documents of {len(examples.classes):,} classes are "
            "too few for a learning curve.",
            "Label more: aim for twenty of each class. A high --min-count needs still more.",
        )
    return points, sum(len(split.test) for split in splits)


def _verdict(gains: list["Gain"]) -> str:
    promising = (gain for gain in gains if gain.is_rising and gain.value >= _WORTH_HAVING)
    if any(gain.low > -_STILL_LITTLE for gain in promising):
        return "yes"
    return "little" if all(gain.high < _STILL_LITTLE for gain in gains) else "unclear"


def _forecast(trained: int, gains: list["Gain"]) -> str:
    accuracy, f1 = (f"{100 * g.value:.1f} ({100 * g.low:.1f} to {100 * g.high:.1f})" for g in gains)
    return (
        f"Twice as many ({2 * trained:,}) would add about {accuracy} points of accuracy, "
        f"and {f1} of macro F1."
    )


def _row(point: "Point") -> Row:
    figures = (figure for estimate in point.estimates for figure in estimate)
    return Row(zip(_COLUMNS, (round(point.trained), *figures), strict=True))


def _plot(points: list["Point"], gains: list["Gain"]) -> Plot:
    """Each step along it is a doubling."""
    sizes, series = [point.trained for point in points], []
    for place, name in enumerate(_MEASURES.values()):
        estimates = [point.estimates[place] for point in points]
        values = [each.value for each in estimates]
        series.append(
            Series(name, range(len(points)), values, intervals=[each[1:] for each in estimates])
        )
    last = series[0].y[-1]
    forecast = Series(
        "forecast", [len(points) - 1, len(points)], [last, last + gains[0].value], "guide"
    )
    names = [f"{size:,.0f}" for size in (*sizes, 2 * sizes[-1])]
    return Plot("training documents", "score", [*series, forecast], x_names=names, y_is_share=True)
