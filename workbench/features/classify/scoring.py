"""How well a run did: overall, for each class, and for each pair of classes."""

import shlex
from collections.abc import Iterator
from itertools import compress

import numpy as np

from workbench.commands.call import Call
from workbench.corpus.study import Study
from workbench.features.classify.drift_panel import drift_panels
from workbench.features.classify.mistakes import accuracy_headline, confidence_meaning, errors
from workbench.features.classify.next_steps import next_steps, rivals_of
from workbench.features.classify.options import Part, RunName
from workbench.features.classify.reliability import bands_of
from workbench.features.classify.report import confusion_report, run_report
from workbench.features.classify.set_scores import add_set_scores, mix_ups, sets_report
from workbench.models.class_order import Scale, scale_of
from workbench.models.run import Run
from workbench.models.trial import FINAL
from workbench.results.keys import Key
from workbench.results.result import Action, Result
from workbench.results.rows import Block, Row, Rows
from workbench_analysis.classify.label_sets import class_sizes
from workbench_analysis.classify.metrics import Confusion, calibration_error, wilson_interval
from workbench_data.errors import listed

_MOST_CLASSES_IN_A_GRID = 15
_SHARES = ("accuracy", "interval", "baseline", "dev_accuracy", "calibration_error")
_CLASSES_NAMED = 5
_ON_A_SCALE = (
    " The mean absolute error is how far along the scale a prediction is from the label. Weighted "
    "kappa is Cohen's with quadratic weights: 1 is perfect, and 0 no better than chance."
)


def scores(study: Study, run: RunName, *, part: Part = "test") -> Result:
    """A stored run's accuracy, and the precision, recall and F1 of each class.

    Example:
        workbench train tweets --name nb --model bernoulli-nb --replace
        workbench scores nb
    """
    return scores_of(Run.open(study, run), part)


def confusion(study: Study, run: RunName, *, part: Part = "test") -> Result:
    """How many documents of each class were given each class, the commonest mistakes first.

    With several labels to a document, it lists which label was said where which was missed.

    Example:
        workbench train tweets --name nb --model bernoulli-nb --replace
        workbench confusion nb
    """
    opened = Run.open(study, run)
    if opened.details.several:
        return mix_ups(opened, part)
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
    scale = None if run.whole.details.several else scale_of(run.classes, run.example_options.order)
    bands = bands_of(run, part)
    unsaid = list(compress(run.classes, (matrix.predictions == 0) & (matrix.support > 0)))
    summary = {
        "run": run.name,
        "accuracy": matrix.accuracy,
        "interval": list(wilson_interval(matrix.correct, matrix.tested)),
        "correct": matrix.correct,
        "tested": matrix.tested,
        **{f"macro_{name}": matrix.macro(values) for name, values in measures.items()},
        **(_on_scale(matrix, scale) if scale else {}),
        **({"calibration_error": calibration_error(bands)} if bands else {}),
        **({"never_predicted": unsaid} if unsaid else {}),
        **({"thresholds": dict(run.details.thresholds)} if run.details.thresholds else {}),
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
    notices = [*_never_predicted(run, unsaid), *run.details.notices, *run.model.notices]
    if scale and scale.is_assumed:
        notices.append(
            "The classes are assumed to be ordered. If they are codes, give --order none."
        )
    if run.is_uncalibrated and not run.recipe.calibrated:
        notices.append(f"Confidence is {confidence_meaning(run)}.")
    result = Result(
        summary,
        ["label", *measures, "support"],
        Rows.of(rows),
        definition=(
            "The interval is Wilson's at 95%. The baseline always says the commonest training "
            "class. precision = right / predicted as the class, recall = right / of the class, "
            "F1 is their harmonic mean, and a macro score is the plain mean over classes. "
            "The calibration error is the mean gap between confidence and accuracy."
        )
        + (_ON_A_SCALE if scale else ""),
        notices=notices,
        headline=f"{accuracy_headline(matrix)}  {facts['model']}",
        formats=dict.fromkeys(_SHARES, ".1%") | {"sparsity": ".3%"},
        lead=_grid(run, part),
    )
    if run.details.several:
        add_set_scores(result, run, part)
    if run.study.interactive:
        rivals = rivals_of(run)
        plan = next_steps(run, part, rivals)
        result.actions = [step.action for steps in plan.values() for step in steps]
        report = run_report(run, part, result, plan, rivals)
        view = sets_report(run, part, result, report) if run.details.several else report
        result.view, result.panels = view, [*view, *drift_panels(run)]
    return result


def _on_scale(matrix: Confusion, scale: Scale) -> dict[str, float | None]:
    return {
        "mean_absolute_error": matrix.mean_absolute_error(scale.values),
        "weighted_kappa": matrix.weighted_kappa(scale.ranks),
    }


def _never_predicted(run: Run, classes: list[str]) -> Iterator[str]:
    if not classes or run.recipe.model == "majority":
        return
    named = listed(classes, _CLASSES_NAMED, quoted=True)
    remedy = "Label more such documents, or weigh the class more in training."
    if run.whole.details.several:
        remedy = "Label more such documents, or lower the label's `threshold`."
    elif run.recipe.model == "pretrained":
        remedy = "Check that --map gives each label the right one of the model's classes."
    elif run.is_delta:
        remedy = "Add more or longer texts of theirs, or try another --mfw or --distance cosine."
    elif not run.is_imported:
        weights = shlex.quote(f"{shlex.quote(classes[0])}=5") if run.recipe.balanced else "balanced"
        remedy = (
            f"Label more such documents, train with --class-weights {weights}, or have the class "
            "said more readily with `threshold`."
        )
    yield f"Never predicted, so always missed: {named}. {remedy}"


def _commonest(run: Run) -> int:
    return int(class_sizes(run.labels[run.trained_on(FINAL)], len(run.classes)).argmax())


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
