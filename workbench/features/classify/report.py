"""A run at a glance: the panels of its page, and of its confusion matrix's."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from workbench.commands.call import Call
from workbench.commands.parser import call_named
from workbench.features.classify.habits import habit_panels, signed_habits
from workbench.features.classify.mistakes import errors
from workbench.features.classify.next_steps import Plan, Rival
from workbench.features.classify.previews import previewed, texts_of
from workbench.features.classify.reliability import bands_panel, reliability_of
from workbench.features.classify.weighting import class_panel, strongest
from workbench.models.run import Run
from workbench.results.class_names import short_names
from workbench.results.columns import ResultColumn
from workbench.results.marks import Marked, Span
from workbench.results.panels import Panel
from workbench.results.result import Action, Result
from workbench.results.rows import Row, Rows
from workbench.results.tables import percent
from workbench_analysis.arrays import Ints

_NAME_CELLS = 24
_WORDS_LISTED, _WORDS_PREVIEWED = 14, 40
_RIVALS_SHOWN = 2
_UNSAID = "never predicted"


class RunReport(NamedTuple):
    """The panels of a run's page."""

    scores: Panel
    matrix: Panel
    classes: Panel
    steps: Panel
    confidence: Panel
    recipe: Panel


class ConfusionReport(NamedTuple):
    matrix: Panel
    pairs: Panel


@dataclass(frozen=True)
class Steps:
    """What the pane of next steps needs."""

    actions: Sequence[Action]
    """One for each row."""


@dataclass(frozen=True)
class ConfusionCells:
    """What the widget of a confusion matrix needs."""

    classes: Sequence[str]
    counts: Ints
    row: Callable[[int, int], Row] | None = None
    """What lies behind the cell of a true and a predicted class."""
    axes: tuple[str, str] = ("true", "said")
    """What its rows and its columns are."""


def run_report(run: Run, part: str, scores: Result, plan: Plan, rivals: list[Rival]) -> RunReport:
    return RunReport(
        _scores(run, part, scores, rivals),
        _matrix(run, part),
        _classes(run, part, scores),
        _steps(plan),
        bands_panel(run, reliability_of(run, part)),
        _recipe(run, scores.notices),
    )


def confusion_report(run: Run, part: str, cells: Result) -> ConfusionReport:
    names = dict(zip(run.classes, short_names(run.classes, _NAME_CELLS), strict=True))
    rows = (
        Row(row | {"true": names[row["label"]], "said": names[row["predicted"]]}, opens=row.opens)
        for row in cells.rows
        if row["label"] != row["predicted"]
    )
    pairs = Panel(
        "commonest mistakes",
        ("true", "said", "count", ResultColumn("share", float, ".1%", caption="of its class")),
        Rows.of(previewed(run, row) for row in rows),
        bar="count",
        headings=True,
        empty="No mistakes.",
    )
    return ConfusionReport(_matrix(run, part), pairs)


def _scores(run: Run, part: str, scores: Result, rivals: list[Rival]) -> Panel:
    facts = scores.summary

    def row(name: str, share: float | str, opens: Call | None = None) -> Row:
        return Row({"score": name, "share": share}, opens=opens)

    mistakes = Call(errors, run=run.name, part=part)
    rows = [
        previewed(run, row("accuracy", facts["accuracy"], mistakes)),
        row("baseline", facts["baseline"]),
        row("macro F1", facts["macro_f1"]),
    ]
    if "mean_absolute_error" in facts:
        cells = call_named("confusion", run=run.name, part=part)
        rows.append(row("mean error", f"{facts['mean_absolute_error']:.2f}", cells))
        if facts["weighted_kappa"] is not None:
            rows.append(row("weighted κ", f"{facts['weighted_kappa']:.2f}", cells))
    if "calibration_error" in facts:
        trust = call_named("reliability", run=run.name, part=part)
        rows.append(row("calib. error", facts["calibration_error"], trust))
    for label, at in run.details.thresholds.items():
        moving = call_named("threshold", run=run.whole.name, label=label)
        rows.append(row(f"{short_names([label], 7)[0]} at", f"{at:.4g}", moving))
    if part == "test" and "dev_accuracy" in facts:
        dev = row("on dev", facts["dev_accuracy"], mistakes.changed(part="dev"))
        rows.append(previewed(run, dev))
    # A rival's stored accuracy is of its test part, and of all its labels together.
    rivals = [each for each in rivals if each.is_tested_alike and part == "test" and not run.label]
    rivals = rivals[:_RIVALS_SHOWN]
    _, *names = short_names([run.name, *(each.name for each in rivals)], 9)
    for rival, name in zip(rivals, names, strict=True):
        comparison = call_named("compare", first=rival.name, second=run.name)
        rows.append(row(f"vs {name}", rival.accuracy, comparison))
    title = f"{part}: {facts['correct']:,} of {facts['tested']:,} right"
    return Panel(
        title, ("score", "share"), Rows.of(rows), {"share": ".1%"}, bar="share", full_bar=1
    )


def _matrix(run: Run, part: str) -> Panel:
    def cell(true: int, said: int) -> Row:
        pair = {"label": run.classes[true], "predicted": run.classes[said]}
        opens = Call(errors, run=run.name, show="all", part=part, **pair)
        return previewed(run, Row(pair, opens=opens))

    cells = ConfusionCells(run.classes, run.outcomes(part).confusion.counts, cell)
    return Panel("confusion matrix", view=cells)


def _classes(run: Run, part: str, scores: Result) -> Panel:
    names = short_names(run.classes, _NAME_CELLS)
    kind = "words" if run.recipe.words else None
    unsaid = set(scores.summary.get("never_predicted", ()))

    def preview(code: int, mistakes: Call) -> list[Panel]:
        if run.is_delta:
            return habit_panels(run, code, _WORDS_PREVIEWED, kind)
        words = [class_panel(run, code, _WORDS_PREVIEWED, kind)] if run.has_weights else []
        return [*words, *texts_of(run, mistakes)]

    def words_for(code: int) -> list[str]:
        if run.is_delta:
            return signed_habits(run, code, _WORDS_LISTED, kind)
        words = strongest(run, code, _WORDS_LISTED, kind) if run.has_weights else []
        return [word["feature"] for word in words if word["weight"] > 0]

    def row(code: int) -> Row:
        measures, mistakes = scores.rows[code], Call(errors, run=run.name, part=part)
        mistakes = mistakes.changed(label=run.classes[code])
        remarks = words_for(code)
        if measures["label"] in unsaid:
            remarks.insert(0, _UNSAID)
        marks = [Span(0, len(_UNSAID), "hit")] if measures["label"] in unsaid else []
        values = {"class": names[code], "words": Marked(" · ".join(remarks), marks)}
        habits = call_named("weights", run=run.name, label=run.classes[code])
        opens = habits if run.is_delta else mistakes
        return Row(measures | values, opens=opens, preview=partial(preview, code, mistakes))

    columns = [
        "class",
        *(ResultColumn(name, float, ".1%") for name in ("precision", "recall")),
        ResultColumn("f1", float, ".1%", caption="F1"),
        ResultColumn("support", int, caption="texts"),
    ]
    if run.has_weights or unsaid:
        caption = "uses +more, −less" if run.is_delta else "words for it"
        columns.append(ResultColumn("words", caption=caption if run.has_weights else "note"))
    return Panel(f"{len(names):,} classes", columns, Rows.each(len(names), row), headings=True)


def _steps(plan: Plan) -> Panel:
    listed = [(aim, step) for aim, steps in plan.items() for step in steps if step.name]
    rows = (Row({"aim": aim, "step": step.name, "meaning": step.meaning}) for aim, step in listed)
    return Panel("next", rows=Rows.of(rows), view=Steps([step.action for _, step in listed]))


def _recipe(run: Run, notices: Sequence[str]) -> Panel:
    facts = run.details.facts
    lines = [f"{name}: {facts[name]}" for name in ("model", "split", "pipeline") if name in facts]
    if "fine_tuning" in facts:
        lines.append(f"fine-tuning: {facts['fine_tuning']}")
    if "trained" in facts:
        size = f"{facts['trained']:,} × {facts['features']:,}"
        lines.append(f"matrix: {size}, {percent(facts['sparsity'], 2)} zeros")
    return Panel("how it was made", text=[*lines, *notices])
