"""Two runs on the documents that both tested."""

from collections.abc import Sequence
from typing import Annotated, Literal

import numpy as np

from workbench.commands.about import About
from workbench.commands.call import Call
from workbench.corpus.study import Study
from workbench.features.classify.explanations import explain, tinted
from workbench.features.classify.mistakes import errors
from workbench.features.classify.options import Part, RunName
from workbench.features.classify.scoring import scores
from workbench.features.classify.verdicts import spelled
from workbench.models.run import Run
from workbench.models.run_network import lack_of_network
from workbench.models.stored_model import GONE
from workbench.results.class_names import class_column
from workbench.results.columns import DOCUMENT
from workbench.results.keys import Key
from workbench.results.result import Action, Result
from workbench.results.rows import Block, Row, Rows
from workbench.results.tables import percent, quantity
from workbench_analysis.classify.label_sets import SetConfusion, overlaps, sets_named
from workbench_analysis.classify.metrics import mcnemar
from workbench_data.errors import WorkbenchError

_LEVEL = 0.05
_CLASS_COLUMNS = {"label": "true", "first": "first said", "second": "second said"}
_OF_SETS = " With several labels, a document is fixed or broken if its own F1 rises or falls."


def compare(
    study: Study,
    first: RunName,
    second: RunName,
    *,
    show: Annotated[
        Literal["fixed", "broke"] | None, About(label="Only those it", unset="fixed or broke")
    ] = None,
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
    runs = _alike(Run.open(study, first), Run.open(study, second))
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
    labels = after.names(after.labels[new])
    said = before.names(before.predicted[old]), after.names(after.predicted[new])
    classes = list(dict.fromkeys([*after.classes, *before.classes]))
    true, *given = (sets_named(names, classes) for names in (labels, *said))
    matrices = [SetConfusion.of_sets(true, each) for each in given]
    gain = overlaps(true, given[1]) - overlaps(true, given[0])
    changes = {"fixed": gain > 0, "broke": gain < 0}
    fixed, broke = (int(changed.sum()) for changed in changes.values())
    are_sets = any(run.details.several for run in runs)
    order = np.concatenate(
        [np.flatnonzero(c) for name, c in changes.items() if show in (None, name)]
    )
    p = mcnemar(fixed, broke)
    verdict = f"{runs[fixed > broke].name} is better" if p < _LEVEL else "may be chance"

    def fetch(indices: Sequence[int]) -> list[Row]:
        rows = order[list(indices)]
        return list(map(make, rows, runs[1].model.texts(ids[rows])))

    def make(row: int, text: str) -> Row:
        document = int(ids[row])

        def detail() -> Sequence[Block]:
            blocks: list[Block] = [f"It is {spelled(labels[row])}."]
            differing = [classes[code] for code in np.flatnonzero(given[0][row] != given[1][row])]
            for run, answers in zip(runs, said, strict=True):
                blocks.append(f"{run.name} says {spelled(answers[row])}")
                if run.is_linear and text is not GONE:
                    blocks += _tints(run, text, document, differing)
            return blocks if len(blocks) > len(runs) + 1 else [*blocks, text]

        values = {
            "document": document,
            "change": "fixed" if gain[row] > 0 else "broke",
            "label": labels[row],
            "first": said[0][row],
            "second": said[1][row],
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
    earlier = sets_named(before.names(before.labels[old]), classes)
    if changed := int((earlier != true).any(axis=1).sum()):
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
    figures = [_figures(matrix, are_sets=are_sets) for matrix in matrices]
    by_run = {
        f"{which}_{name}": own[name]
        for name in figures[0]
        for which, own in zip(("first", "second"), figures, strict=True)
    }
    table = [
        {"run": run.name, "model": run.details.facts["model"]}
        | {name.replace("_f", " F"): percent(share) for name, share in own.items()}
        for run, own in zip(runs, figures, strict=True)
    ]
    was, now = (percent(next(iter(own.values()))) for own in figures)
    here = Call(compare, first=first, second=second, part=part)
    return Result(
        {
            "first": first,
            "second": second,
            **by_run,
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
            + (_OF_SETS if are_sets else "")
        ),
        notices=notices,
        headline=f"{'micro F1 ' * are_sets}{was} → {now}: {verdict}",
        lead=[table, gist] if study.interactive else (),
        empty="They are right and wrong on the same documents.",
        formats=dict.fromkeys(by_run, ".1%"),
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


def _alike(first: Run, second: Run) -> tuple[Run, Run]:
    """One label of a run is compared with the same label of the other."""
    if first.label and second.details.several:
        return first, second.for_label(first.label)
    if second.label and first.details.several:
        return first.for_label(second.label), second
    return first, second


def _tints(run: Run, text: str, document: int, differing: Sequence[str]) -> list[Block]:
    """Among several labels, for one on which the runs differ."""
    own = (label for label in differing if run.details.several and label in run.classes)
    if lack := lack_of_network(run):
        return [text, lack]
    reading = run.read(text, run.document(document), label := next(own, None))
    return [tinted(reading)] if label is None else [f"Its words for {label}:", tinted(reading)]


def _figures(matrix: SetConfusion, *, are_sets: bool) -> dict[str, float]:
    """On the documents that are compared. The first is the one to go by."""
    micro = {"micro_f1": matrix.micro["f1"]} if are_sets else {}
    return micro | {"accuracy": matrix.accuracy, "macro_f1": matrix.macro(matrix.f1)}
