"""Where a run is weak."""

from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING, Annotated

import numpy as np

from workbench.commands.about import About
from workbench.commands.call import Call
from workbench.commands.options import Positive
from workbench.corpus.study import Study
from workbench.features.classify.mistakes import errors
from workbench.features.classify.options import Part, RunName, Share
from workbench.features.classify.slicing import Slice, field_slices
from workbench.models.run import Run
from workbench.models.run_words import blocks_of_run, tokens_among
from workbench.models.stored_model import left_out
from workbench.results.columns import ResultColumn
from workbench.results.keys import Key
from workbench.results.result import Action, Result
from workbench.results.rows import Row, Rows
from workbench.results.tables import percent
from workbench_analysis.arrays import Bools, Ints
from workbench_analysis.threads import interruptibly
from workbench_data.progress import Progress

if TYPE_CHECKING:
    from workbench_analysis.classify.slices import Slices
    from workbench_analysis.matrices.sparse import Sparse

_ANY_WORD = Slice("word", "", {}, np.zeros(0, int))
_USUAL = 10
_BYTES_FOR_A_TOKEN, _BYTES_FOR_A_DOCUMENT = 30, 1_200
_FINE_LENGTHS = np.arange(1, 10) / 10
_SLICE_COLUMNS = (
    "kind",
    "slice",
    ResultColumn("support", caption="texts"),
    ResultColumn("errors", caption="wrong"),
    "error_rate",
    "elsewhere",
    "expected",
    "p",
    "q",
)


def slices(
    study: Study,
    run: RunName,
    *,
    min_support: Annotated[Positive, About(label="Fewest documents")] = 10,
    false_discovery: Annotated[Share, About(label="Share left to chance")] = 0.05,
    repeats: Annotated[bool, About(label="List repeats too")] = False,
    part: Part = "test",
) -> Result:
    """The words, lengths, labels and field values where a run's mistakes concentrate.

    Thousands of slices are tested against the other documents. Some look bad by luck, so only
    those that pass a limit on false discoveries are listed. One is left out as a repeat unless
    it is still weak given its documents' classes and lengths, and the slices above it.

    Args:
        min_support: The fewest documents in a slice.
        false_discovery: The share of listed slices that may be chance; 1 sets no limit.
        repeats: Also list the slices that others explain.

    Example:
        workbench train tweets --name folded --model bernoulli-nb --folds 5 --replace
        workbench slices folded
    """
    from scipy import sparse

    from workbench_analysis.classify.slices import membership, weak_slices, word_slices

    opened = Run.open(study, run)
    outcomes = opened.outcomes(part)
    present, rows = opened.rows_of(outcomes.documents)
    if not len(rows):
        raise opened.all_gone(len(present), "tested")
    wrong, labels = outcomes.wrong[present], outcomes.labels[present]
    # With several labels, the mistakes about one of them are those of RUN:LABEL.
    groups = [
        Slice("label", name, {"label": name}, np.flatnonzero(labels == code))
        for code, name in enumerate(() if opened.details.several else opened.classes)
    ]
    needed = _BYTES_FOR_A_TOKEN * tokens_among(opened.selection, rows)
    opened.selection.check_room("Slicing", 0, needed + _BYTES_FOR_A_DOCUMENT * len(rows))
    groups += field_slices(opened, rows, wrong, min_support)
    waiting = partial(study.progress, "Testing slices", 0, None)
    words, blocks = word_slices(block for _, block in blocks_of_run(opened, rows, "Reading words"))

    def joined() -> "Sparse":
        others = membership([group.members for group in groups], len(rows))
        return sparse.hstack([others, sparse.vstack(list(blocks), "csr")], "csr")

    matrix = interruptibly(joined, waiting)
    found = interruptibly(partial(weak_slices, matrix, wrong, min_support), waiting)
    weak = int((found.q <= false_discovery).sum())
    lengths = np.diff(opened.selection.document_bounds)[rows]
    confounders = {
        "label": _usual_sets(labels) if opened.details.several else labels,
        "length": np.quantile(lengths, _FINE_LENGTHS).searchsorted(lengths),
    }
    expected = (
        {}
        if repeats
        else _distinct(matrix, found, groups, confounders, wrong, false_discovery, study.progress)
    )
    ranks = range(weak) if repeats else list(expected)

    def make(place: int) -> Row:
        rank = ranks[place]
        column, support = int(found.columns[rank]), int(found.support[rank])
        if column < len(groups):
            kind, name, filters, *_ = groups[column]
        else:
            name = words[column - len(groups)]
            kind, filters = "word", {"word": name}
        count = int(found.errors[rank])
        values = {"kind": kind, "slice": name, "support": support, "errors": count}
        values |= {
            "error_rate": count / support,
            "elsewhere": (int(wrong.sum()) - count) / (len(wrong) - support),
        }
        values |= {} if repeats else {"expected": expected[rank] / support}
        values |= {"p": float(found.p[rank]), "q": float(found.q[rank])}
        return Row(values, opens=Call(errors, run=run, part=part, **filters))

    is_guarded = false_discovery < 1
    plain = Call(slices, run=run, min_support=min_support, repeats=repeats, part=part)
    other = plain.changed(false_discovery=1.0) if is_guarded else plain
    toggled = plain.changed(false_discovery=false_discovery, repeats=not repeats)
    return Result(
        {"run": run, "error_rate": float(wrong.mean()), "examined": found.examined}
        | {"weak": weak},
        [name for name in _SLICE_COLUMNS if not (repeats and name == "expected")],
        Rows.each(len(ranks), make),
        definition=(
            "p is Fisher's one-sided exact test of the slice against the other documents. q is "
            "the Benjamini-Hochberg false discovery rate over all the slices examined. The "
            "expected error rate is by a logistic model of class, length and the slices above."
        ),
        notices=opened.model.notices
        + left_out(int((~present).sum()), "tested document")
        + ([] if is_guarded else ["A slice whose q is above 0.05 may well be chance."]),
        headline=f"{percent(wrong.mean())} wrong overall   {found.examined:,} slices examined",
        empty=(
            "No slice is worse than chance would explain. `train --folds 10` tests more "
            f"documents, and {Key.ALL.shown if study.interactive else '--false-discovery 1'} "
            "lists the candidates."
            if not weak
            else "No slice is worse than its documents' classes and lengths would explain. "
            "--repeats lists those that look weak."
        ),
        formats={
            "error_rate": ".1%",
            "elsewhere": ".1%",
            "expected": ".1%",
            "p": ".2g",
            "q": ".2g",
        },
        bar="error_rate",
        actions=[
            Action(
                Key.ALL,
                "all candidates" if is_guarded else "hide all that may be chance",
                other,
                "replace",
            ),
            Action(
                None, "hide the repeats" if repeats else "list the repeats too", toggled, "replace"
            ),
        ],
    )


def _usual_sets(labels: Bools) -> Ints:
    """A number for each document's set of labels, with the rare sets of each size as one."""
    _, sets, sizes = np.unique(
        np.packbits(labels, 1), axis=0, return_inverse=True, return_counts=True
    )
    return np.where(sizes[sets] >= _USUAL, sets, len(sizes) + labels.sum(axis=1))


def _distinct(
    matrix: "Sparse",
    found: "Slices",
    groups: list[Slice],
    confounders: Mapping[str, Ints],
    wrong: Bools,
    false_discovery: float,
    progress: Progress,
) -> dict[int, float]:
    """The ranks of the slices that tell something new, each with the errors expected of it."""
    from workbench_analysis.classify.distinct_slices import distinct_slices

    columns = found.columns[found.q <= false_discovery]
    own = [groups[column] if column < len(groups) else _ANY_WORD for column in columns.tolist()]
    chosen = distinct_slices(
        matrix[:, columns],
        wrong,
        [each.kind for each in own],
        confounders,
        [each.banded for each in own],
        false_discovery / max(found.examined, 1) if false_discovery < 1 else 1,
        progress,
    )
    return dict(chosen)
