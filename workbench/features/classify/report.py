"""A run at a glance: the panels of its page, and of its confusion matrix's."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from workbench.commands.call import Call
from workbench.commands.parser import call_named
from workbench.features.classify.explanations import sureness
from workbench.features.classify.mistakes import SURE, errors
from workbench.features.classify.next_steps import rivals_of
from workbench.features.classify.reliability import reliability_of
from workbench.features.classify.weighting import class_panel, strongest
from workbench.models.run import Run
from workbench.results.class_names import short_names
from workbench.results.columns import ResultColumn
from workbench.results.keys import Key
from workbench.results.panels import Panel
from workbench.results.result import Action, Result, Row, Rows
from workbench.results.tables import fitted, percent, quantity
from workbench_analysis.arrays import Ints

_NAME_CELLS = 24
_WORDS_LISTED, _WORDS_PREVIEWED, _TEXTS_PREVIEWED = 14, 40, 40
_RIVALS_SHOWN = 2
_TEXT = 400
_MEANINGS = {
    Key.MISTAKES: "and see why",
    Key.TUNE: "on the dev documents",
    Key.TYPE: "and watch it decide",
    Key.TRAIN: "with other options",
    Key.FEATURES: "of each class",
    Key.VECTORS: "as the model sees them",
}


class RunReport(NamedTuple):
    """The panels of a run's page."""

    scores: Panel
    confidence: Panel
    matrix: Panel
    classes: Panel
    steps: Panel
    recipe: Panel


class ConfusionReport(NamedTuple):
    matrix: Panel
    pairs: Panel


@dataclass(frozen=True)
class ConfusionCells:
    """What the widget of a confusion matrix needs."""

    classes: Sequence[str]
    counts: Ints
    row: Callable[[int, int], Row] | None = None
    """What lies behind the cell of a true and a predicted class."""


def run_report(run: Run, part: str, scores: Result) -> RunReport:
    trust = reliability_of(run, part)
    bands = [_previewed(run, row) for row in trust.rows]
    for band in bands:
        band.update({name: sureness(band[name], 0) for name in ("confidence", "accuracy")})
    return RunReport(
        _scores(run, part, scores),
        replace(Panel.of(trust.headline, trust), rows=Rows.of(bands), headings=True, bar=None),
        _matrix(run, part),
        _classes(run, part, scores),
        _steps(scores.actions),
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
        Rows.of(_previewed(run, row) for row in rows),
        bar="count",
        headings=True,
        empty="No mistakes.",
    )
    return ConfusionReport(_matrix(run, part), pairs)


def _scores(run: Run, part: str, scores: Result) -> Panel:
    facts = scores.summary

    def row(name: str, share: float, opens: Call | None = None) -> Row:
        return Row({"score": name, "share": share}, opens=opens)

    mistakes = Call(errors, run=run.name, part=part)
    rows = [
        _previewed(run, row("accuracy", facts["accuracy"], mistakes)),
        row("baseline", facts["baseline"]),
        row("macro F1", facts["macro_f1"]),
    ]
    if part == "test" and "dev_accuracy" in facts:
        dev = row("on dev", facts["dev_accuracy"], mistakes.changed(part="dev"))
        rows.append(_previewed(run, dev))
    rivals = [rival for rival in rivals_of(run) if rival.is_tested_alike and part == "test"]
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
        return _previewed(run, Row(pair, opens=opens))

    cells = ConfusionCells(run.classes, run.outcomes(part).confusion.counts, cell)
    return Panel("confusion matrix", view=cells)


def _classes(run: Run, part: str, scores: Result) -> Panel:
    names = short_names(run.classes, _NAME_CELLS)
    kind = "words" if run.recipe.words else None

    def preview(code: int, mistakes: Call) -> list[Panel]:
        words = [class_panel(run, code, _WORDS_PREVIEWED, kind)] if run.has_weights else []
        return [*words, *_texts(run, mistakes)]

    def row(code: int) -> Row:
        measures, mistakes = scores.rows[code], Call(errors, run=run.name, part=part)
        mistakes = mistakes.changed(label=run.classes[code])
        words = strongest(run, code, _WORDS_LISTED, kind) if run.has_weights else []
        values = {
            "class": names[code],
            "words": " · ".join(word["feature"] for word in words if word["weight"] > 0),
        }
        return Row(measures | values, opens=mistakes, preview=partial(preview, code, mistakes))

    columns = [
        "class",
        *(ResultColumn(name, float, ".1%") for name in ("precision", "recall")),
        ResultColumn("f1", float, ".1%", caption="F1"),
        ResultColumn("support", int, caption="texts"),
        *([ResultColumn("words", caption="words for it")] if run.has_weights else []),
    ]
    return Panel(f"{len(names):,} classes", columns, Rows.each(len(names), row), headings=True)


def _steps(actions: Sequence[Action]) -> Panel:
    rows = [
        Row({"key": action.key.shown, "step": f"{action.label} {_MEANINGS.get(action.key, '')}"})
        for action in actions
        if action.key
    ]
    rows.append(Row({"key": Key.EXPORT.shown, "step": "export these scores"}))
    return Panel("next", (ResultColumn("key", is_hit=True), "step"), Rows.of(rows))


def _recipe(run: Run, notices: Sequence[str]) -> Panel:
    facts = run.details.facts
    lines = [f"{name}: {facts[name]}" for name in ("model", "split", "pipeline") if name in facts]
    if not run.is_imported:
        size = f"{facts['trained']:,} × {facts['features']:,}"
        lines.append(f"matrix: {size}, {percent(facts['sparsity'], 2)} zeros")
    return Panel("how it was made", text=[*lines, *notices])


def _previewed(run: Run, row: Row) -> Row:
    """With a preview of the documents that it opens."""
    assert row.opens is not None
    return Row(row, opens=row.opens, preview=partial(_texts, run, row.opens))


def _texts(run: Run, showing: Call) -> list[Panel]:
    found = run.study.run(showing)
    names = dict(zip(run.classes, short_names(run.classes, 16), strict=True))
    rows = [
        {"true": names[row["label"]], "said": names[row["predicted"]]}
        | {"sure": sureness(row["confidence"], 0)}
        | {"text": fitted(" ".join(row["text"][:_TEXT].split()), _TEXT).rstrip()}
        for row in found.rows[:_TEXTS_PREVIEWED]
    ]
    noun = "mistake" if showing.value("show") == "wrong" else "document"
    title = f"{quantity(len(found.rows), noun)}, the surest first"
    columns = ("true", "said", SURE, "text")
    return [
        Panel(
            title,
            columns,
            Rows.of(rows),
            headings=True,
            is_wide=True,
            empty="None.",
        )
    ]
