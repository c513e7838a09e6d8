"""How well a run did: overall, for each class, and for each pair of classes."""

import numpy as np

from workbench.commands.call import Call
from workbench.corpus.study import Study
from workbench.features.classify.mistakes import accuracy_headline, confidence_meaning, errors
from workbench.features.classify.next_steps import next_steps
from workbench.features.classify.options import Part, RunName
from workbench.features.classify.report import confusion_report, run_report
from workbench.models.run import Run
from workbench.models.trial import FINAL
from workbench.results.keys import Key
from workbench.results.result import Action, Block, Result, Row, Rows
from workbench_analysis.classify.metrics import wilson_interval

_MOST_CLASSES_IN_A_GRID = 15
_SHARES = ("accuracy", "interval", "baseline", "dev_accuracy", "share")


def scores(study: Study, run: RunName, *, part: Part = "test") -> Result:
    """A stored run's accuracy, and the precision, recall and F1 of each class.

    Example:
        workbench train tweets --name nb --model bernoulli-nb --replace
        workbench scores nb
    """
    return scores_of(Run.open(study, run), part)


def confusion(study: Study, run: RunName, *, part: Part = "test") -> Result:
    """How many documents of each class were given each class, the commonest mistakes first.

    Example:
        workbench train tweets --name nb --model bernoulli-nb --replace
        workbench confusion nb
    """
    opened = Run.open(study, run)
    matrix, classes = opened.outcomes(part).confusion, opened.classes
    cells = sorted(
        np.argwhere(matrix.counts).tolist(), key=lambda c: (c[0] == c[1], -matrix.counts[*c])
    )
    rows = [
        Row(
            {
                "label": classes[true],
                "predicted": classes[said],
                "count": int(matrix.counts[true, said]),
                "share": float(matrix.counts[true, said] / matrix.support[true]),
            },
            opens=Call(
                errors, run=run, label=classes[true], predicted=classes[said], show="all", part=part
            ),
        )
        for true, said in cells
    ]
    result = Result(
        {"correct": matrix.correct, "tested": matrix.tested},
        ["label", "predicted", "count", "share"],
        Rows.of(rows),
        definition="share = count / the documents with that label.",
        notices=opened.model.notices,
        formats={"share": ".1%"},
        headline=f"{accuracy_headline(matrix)}   {matrix.tested - matrix.correct:,} wrong",
        lead=_grid(opened, part),
        actions=[Action(Key.MISTAKES, "read mistakes", Call(errors, run=run, part=part))],
    )
    if study.interactive:
        result.view = result.panels = confusion_report(opened, part, result)
    return result


def scores_of(run: Run, part: str = "test") -> Result:
    matrix, facts = run.outcomes(part).confusion, run.details.facts
    measures = {"precision": matrix.precision, "recall": matrix.recall, "f1": matrix.f1}
    summary = {
        "run": run.name,
        "accuracy": matrix.accuracy,
        "interval": list(wilson_interval(matrix.correct, matrix.tested)),
        "correct": matrix.correct,
        "tested": matrix.tested,
        **{f"macro_{name}": matrix.macro(values) for name, values in measures.items()},
        **facts,
    }
    if part == "dev":
        summary["baseline"] = float(matrix.support[_commonest(run)] / matrix.tested)
    rows = [
        Row(
            {
                "label": label,
                **{name: float(values[code]) for name, values in measures.items()},
                "support": int(matrix.support[code]),
            },
            opens=Call(errors, run=run.name, label=label, part=part),
        )
        for code, label in enumerate(run.classes)
    ]
    notices = [*run.details.notices, *run.model.notices]
    if run.is_uncalibrated and not run.recipe.calibrated:
        notices.append(f"Confidence is {confidence_meaning(run)}.")
    result = Result(
        summary,
        ["label", *measures, "support"],
        Rows.of(rows),
        definition=(
            "The interval is Wilson's at 95%. The baseline always says the commonest training "
            "class. precision = right / predicted as the class, recall = right / of the class, "
            "F1 is their harmonic mean, and a macro score is the plain mean over classes."
        ),
        notices=notices,
        headline=f"{accuracy_headline(matrix)}  {facts['model']}",
        formats=dict.fromkeys(_SHARES, ".1%") | {"sparsity": ".3%"},
        lead=_grid(run, part),
    )
    if run.study.interactive:
        result.actions = next_steps(run, part)
        result.view = result.panels = run_report(run, part, result)
    return result


def _commonest(run: Run) -> int:
    return int(np.bincount(run.labels[run.trained_on(FINAL)]).argmax())


def _grid(run: Run, part: str) -> list[Block]:
    """For a printed table. The TUI has a matrix of its own."""
    if run.study.interactive or len(run.classes) > _MOST_CLASSES_IN_A_GRID:
        return []
    counts = run.outcomes(part).confusion.counts.tolist()
    grid = [
        {"true \\ said": label, **dict(zip(run.classes, row, strict=True))}
        for label, row in zip(run.classes, counts, strict=True)
    ]
    return [grid]
