"""What the scores of a run have besides, or instead, when it gives a document several labels."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from workbench.commands.call import Call
from workbench.commands.parser import call_named
from workbench.features.classify.mistakes import accuracy_headline, errors
from workbench.features.classify.previews import previewed
from workbench.features.classify.report import RunReport
from workbench.models.run import Run
from workbench.models.run_names import name_for_label
from workbench.models.trial import FINAL
from workbench.results.columns import ResultColumn
from workbench.results.keys import Key
from workbench.results.panels import Panel
from workbench.results.result import Action, Result
from workbench.results.rows import Row, Rows
from workbench.results.tables import quantity
from workbench_analysis.classify.label_sets import SetConfusion

_DEFINITION = (
    "A document may have several labels. Accuracy is the share whose whole set is right, with "
    "Wilson's 95% interval. For each label, precision = right / said, recall = right / the "
    "documents that have it, and F1 is their harmonic mean. A micro score counts all labels "
    "together, and a macro score is the plain mean over those that occur or are said. The baseline "
    "always says the commonest training label. A label is said from its threshold on, and the "
    "likeliest is said if none gets there."
)
_THRESHOLD = ResultColumn("threshold", float, ".0%", caption="needs")
_PAIRS = (
    ResultColumn("label", str, caption="missed"),
    ResultColumn("predicted", str, caption="said instead"),
    ResultColumn("count", int, caption="texts"),
    ResultColumn("share", float, ".1%", caption="of that label"),
)


class SetsReport(NamedTuple):
    """The panels of its page."""

    scores: Panel
    mix_ups: Panel
    labels: Panel
    steps: Panel
    confidence: Panel
    recipe: Panel


def add_set_scores(scores: Result, run: Run, part: str) -> None:
    matrix, thresholds = _matrix(run, part), run.thresholds
    baseline = _baseline(run, part)
    micro = {f"micro_{name}": value for name, value in matrix.micro.items()}
    micro["baseline_micro_f1"] = baseline.micro["f1"]
    scores.summary = {"run": run.name, **micro, **scores.summary}
    if part == "dev":
        scores.summary["baseline"] = baseline.accuracy
    for code, row in enumerate(scores.rows):
        row.update(missed=int(matrix.missed[code]), extra=int(matrix.extra[code]))
        row.update({_THRESHOLD: thresholds[row["label"]]} if thresholds else {})
        row.opens = call_named("scores", run=name_for_label(run.name, row["label"]), part=part)
    scores.columns, scores.lead = list(scores.rows[0]), ()
    scores.definition = _DEFINITION
    if untested := int((matrix.support + matrix.predictions == 0).sum()):
        absent = f"Not in the macro scores, as no {part} document has or was given them"
        scores.notices = [*scores.notices, f"{absent}: {quantity(untested, 'label')}."]


def mix_ups(run: Run, part: str) -> Result:
    """In place of a confusion matrix."""
    matrix, classes = _matrix(run, part), run.classes
    missed, extra = np.nonzero(matrix.counts * ~np.eye(len(classes), dtype=bool))
    counts = matrix.counts[missed, extra]
    order = np.argsort(-counts, kind="stable")
    mistakes = Call(errors, run=run.name, part=part)

    def row(rank: int) -> Row:
        label, said, count = (int(each[order[rank]]) for each in (missed, extra, counts))
        values = classes[label], classes[said], count, count / int(matrix.support[label])
        opens = mistakes.changed(label=classes[label], predicted=classes[said])
        return previewed(run, Row(zip(_PAIRS, values, strict=True), opens=opens))

    totals = {"missed": int(matrix.missed.sum()), "extra": int(matrix.extra.sum())}
    return Result(
        {"correct": matrix.correct, "tested": matrix.tested, **totals},
        _PAIRS,
        Rows.each(len(order), row),
        definition=(
            "The documents in which one label was missed and another was said in excess. "
            "share = count / the documents with the first label."
        ),
        notices=run.model.notices,
        headline=f"{accuracy_headline(matrix)}   {totals['missed']:,} labels missed, "
        f"{totals['extra']:,} extra",
        empty="No label was said in place of another.",
        actions=[Action(Key.MISTAKES, "read mistakes", mistakes)],
    )


def sets_report(run: Run, part: str, scores: Result, usual: RunReport) -> SetsReport:
    pairs = Panel.of("one label for another", mix_ups(run, part), *_PAIRS[:-1])
    return SetsReport(
        _scores(run, part, scores),
        replace(pairs, headings=True),
        _labels(scores, usual.classes),
        usual.steps,
        usual.confidence,
        usual.recipe,
    )


def _matrix(run: Run, part: str) -> SetConfusion:
    matrix = run.outcomes(part).confusion
    assert isinstance(matrix, SetConfusion)
    return matrix


def _baseline(run: Run, part: str) -> SetConfusion:
    labels, trained = run.outcomes(part).labels, run.labels[run.trained_on(FINAL)]
    said = np.zeros_like(labels)
    said[:, (trained if len(trained) else labels).sum(axis=0).argmax()] = True
    return SetConfusion.of_sets(labels, said)


def _scores(run: Run, part: str, scores: Result) -> Panel:
    facts, mistakes = scores.summary, Call(errors, run=run.name, part=part)

    def row(name: str, share: float, opens: Call | None = None) -> Row:
        return Row({"score": name, "share": share}, opens=opens)

    rows = [
        previewed(run, row("micro F1", facts["micro_f1"], mistakes)),
        row(" baseline", facts["baseline_micro_f1"]),
    ]
    if part == "test" and "dev_accuracy" in facts:
        rows.append(row(" on dev", _matrix(run, "dev").micro["f1"], mistakes.changed(part="dev")))
    rows += [
        row("macro F1", facts["macro_f1"]),
        row("precision", facts["micro_precision"]),
        row("recall", facts["micro_recall"]),
        row("exact sets", facts["accuracy"], mistakes),
    ]
    if "calibration_error" in facts:
        trust = call_named("reliability", run=run.name, part=part)
        rows.append(row("calib. error", facts["calibration_error"], trust))
    title = f"{part}: {quantity(facts['tested'], 'text')}"
    return Panel(
        title, ("score", "share"), Rows.of(rows), {"share": ".1%"}, bar="share", full_bar=1
    )


def _labels(scores: Result, usual: Panel) -> Panel:
    """The commonest first, as there may be hundreds. Each opens its own scores."""
    order = np.argsort([-row["support"] for row in scores.rows], kind="stable").tolist()

    def row(rank: int) -> Row:
        own: Row = usual.rows[order[rank]]
        own.opens = scores.rows[order[rank]].opens
        return own

    columns = [ResultColumn("class", caption="label"), *usual.columns[1:]]
    if _THRESHOLD in scores.columns:
        columns.insert(columns.index("support") + 1, _THRESHOLD)
    title = f"{quantity(len(order), 'label')}, the commonest first"
    return replace(usual, title=title, columns=columns, rows=Rows.each(len(order), row))
