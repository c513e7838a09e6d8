"""Two runs on the documents that both tested."""

from collections.abc import Sequence
from typing import Annotated, Literal

import numpy as np
from numpy.typing import NDArray

from workbench.commands.about import About
from workbench.commands.call import Call
from workbench.corpus.study import Study
from workbench.features.classify.explanations import explain, tinted
from workbench.features.classify.mistakes import errors
from workbench.features.classify.options import Part, RunName
from workbench.features.classify.scoring import scores
from workbench.models.run import Run
from workbench.models.stored_model import GONE
from workbench.results.class_names import class_column
from workbench.results.columns import DOCUMENT
from workbench.results.keys import Key
from workbench.results.result import Action, Block, Result, Row, Rows
from workbench.results.tables import percent, quantity
from workbench_analysis.classify.metrics import Confusion, mcnemar
from workbench_data.errors import WorkbenchError

_LEVEL = 0.05
_CLASS_COLUMNS = {"label": "true", "first": "first said", "second": "second said"}


def compare(
    study: Study,
    first: RunName,
    second: RunName,
    *,
    show: Annotated[Literal["fixed", "broke"] | None, About(unset="both")] = None,
    part: Part = "test",
) -> Result:
    """Whether one run really beats another, and the documents that the second fixed or broke.

    Args:
        show: Only those that it fixed, or only those that it broke.

    Example:
        workbench train tweets --name nb --model bernoulli-nb --replace
        workbench train tweets --name pairs --model bernoulli-nb --ngrams 1-2 --replace
        workbench compare nb pairs
    """
    runs = Run.open(study, first), Run.open(study, second)
    before, after = (run.outcomes(part) for run in runs)
    ids, old, new = np.intersect1d(before.documents, after.documents, return_indices=True)
    in_both = len(ids)
    # One that has gone for only one run was edited between them, so they read different texts.
    is_same = runs[0].model.gone(ids) == runs[1].model.gone(ids)
    ids, old, new = ids[is_same], old[is_same], new[is_same]
    if not len(ids):
        raise WorkbenchError(
            f"The runs {first!r} and {second!r} tested no document in common.",
            "Train them on one corpus with the same split and --seed.",
        )
    if not set(before.classes) & set(after.classes):
        raise WorkbenchError("The runs have no class in common.", "Use the same --label and --map.")
    labels = np.array(after.names(after.labels[new]))
    said = (
        np.array(before.names(before.predicted[old])),
        np.array(after.names(after.predicted[new])),
    )
    was_right, is_right = said[0] == labels, said[1] == labels
    changes = {"fixed": is_right & ~was_right, "broke": was_right & ~is_right}
    fixed, broke = (int(changed.sum()) for changed in changes.values())
    order = np.concatenate(
        [np.flatnonzero(c) for name, c in changes.items() if show in (None, name)]
    )
    p = mcnemar(fixed, broke)
    verdict = f"{second if fixed > broke else first} is better" if p < _LEVEL else "may be chance"

    def fetch(indices: Sequence[int]) -> list[Row]:
        rows = order[list(indices)]
        return list(map(make, rows, runs[1].model.texts(ids[rows])))

    def make(row: int, text: str) -> Row:
        document = int(ids[row])

        def detail() -> Sequence[Block]:
            blocks: list[Block] = [f"It is {labels[row]}."]
            for run, answers in zip(runs, said, strict=True):
                blocks.append(f"{run.name} says {answers[row]}")
                if run.has_weights and text is not GONE:
                    blocks.append(tinted(run.read(text, run.document(document))))
            return blocks if len(blocks) > len(runs) + 1 else [*blocks, text]

        values = {
            "document": document,
            "change": "fixed" if is_right[row] else "broke",
            "label": str(labels[row]),
            "first": str(said[0][row]),
            "second": str(said[1][row]),
            "text": text,
        }
        explained = next((run.name for run in reversed(runs) if not run.is_imported), None)
        why = Call(explain, run=explained, document=document) if explained else None
        return Row(values, opens=None if text is GONE else why, detail=detail)

    # A run that the second was remade from is meant to be out of date.
    is_remake = runs[1].details.remade_from == runs[0].model.record.id
    notices = (runs[0].model.losses if is_remake else runs[0].model.notices) + runs[1].model.notices
    if in_both < max(len(before.documents), len(after.documents)):
        notices.append(f"Only the {in_both:,} documents that both tested count.")
    if edited := in_both - len(ids):
        notices.append(f"Left out, as edited between the runs: {quantity(edited, 'document')}.")
    if changed := int((np.array(before.names(before.labels[old])) != labels).sum()):
        notices.append(f"Their labels differ on {changed:,}; both are judged by {second}'s.")
    chance = "is too uneven for" if p < _LEVEL else "may be"
    gist = (
        f"Of {len(ids):,}, the second fixed {fixed:,} and broke {broke:,}. "
        f"That {chance} chance (p={p:.2g})."
    )
    named = [
        class_column(name, after.classes if study.interactive else (), caption)
        for name, caption in _CLASS_COLUMNS.items()
    ]
    here = Call(compare, first=first, second=second, part=part)
    return Result(
        {
            "first": first,
            "second": second,
            "first_accuracy": float(was_right.mean()),
            "second_accuracy": float(is_right.mean()),
            "tested": len(ids),
            "fixed": fixed,
            "broke": broke,
            "p": p,
            "verdict": verdict,
        },
        [DOCUMENT, "change", *named, "text"],
        Rows(len(order), fetch),
        definition=(
            "McNemar's exact test: p is the chance that equally good models would divide their "
            f"disagreements so unevenly. Below {_LEVEL} the difference is called real."
        ),
        notices=notices,
        headline=f"{percent(was_right.mean())} → {percent(is_right.mean())}: {verdict}",
        lead=[[_figures(*each, labels) for each in zip(runs, said, strict=True)], gist]
        if study.interactive
        else (),
        empty="They are right and wrong on the same documents.",
        formats={
            "first_accuracy": ".1%",
            "second_accuracy": ".1%",
            "accuracy": ".1%",
            "macro F1": ".1%",
        },
        actions=[
            Action(key, label, here.changed(show=name), "replace")
            for key, label, name in (
                (Key.MORE, "fixed (more right)", "fixed"),
                (Key.LESS, "broke (less right)", "broke"),
                (Key.ALL, "all", None),
            )
            if name != show
        ]
        + [
            Action(Key.SCORES, "second's scores", Call(scores, run=second, part=part)),
            Action(Key.MISTAKES, "its mistakes", Call(errors, run=second, part=part)),
            Action(None, f"scores of {first}", Call(scores, run=first, part=part)),
        ],
    )


def _figures(run: Run, said: NDArray[np.str_], labels: NDArray[np.str_]) -> dict[str, object]:
    """On the documents that are compared."""
    classes, codes = np.unique([labels, said], return_inverse=True)
    true, predicted = codes.reshape(2, -1)
    matrix = Confusion.of(true, predicted, len(classes))
    return {
        "run": run.name,
        "model": run.details.facts["model"],
        "accuracy": matrix.accuracy,
        "macro F1": matrix.macro(matrix.f1),
    }
