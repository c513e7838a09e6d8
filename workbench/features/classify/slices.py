"""Where a run is weak."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import Annotated, Any, NamedTuple

import numpy as np

from workbench.commands.about import About
from workbench.commands.call import Call
from workbench.commands.options import Positive
from workbench.corpus.conditions import quoted
from workbench.corpus.fields import Column, label_text
from workbench.corpus.groups import Groups
from workbench.corpus.study import Study
from workbench.features.classify.mistakes import (
    errors,
)
from workbench.features.classify.options import Part, RunName, Share
from workbench.models.run import Run, left_out
from workbench.results.columns import ResultColumn
from workbench.results.keys import Key
from workbench.results.result import Action, Result, Row, Rows
from workbench.results.tables import percent
from workbench_analysis.arrays import Ints, bounds_of
from workbench_data.progress import Progress

_BANDS = 5
_FEW_VALUES = 12
_NOT_SLICED = ("document", "key", "split", "label")
_SLICE_COLUMNS = (
    "kind",
    "slice",
    ResultColumn("support", caption="texts"),
    ResultColumn("errors", caption="wrong"),
    "error_rate",
    "elsewhere",
    "p",
    "q",
)


class Slice(NamedTuple):
    kind: str
    name: str
    filters: dict[str, str]
    """The options of `errors` that pick it."""
    members: Ints


def slices(
    study: Study,
    run: RunName,
    *,
    min_support: Annotated[Positive, About(label="Fewest documents")] = 10,
    false_discovery: Annotated[Share, About(label="Share left to chance")] = 0.05,
    part: Part = "test",
) -> Result:
    """The words, lengths, labels and field values where a run's mistakes concentrate.

    Every slice is tested against the other documents. Thousands are tried and some look bad by
    luck, so only those that pass a limit on false discoveries are listed.

    Args:
        min_support: The fewest documents in a slice.
        false_discovery: The share of listed slices that may be chance; 1 lists every weak one.

    Example:
        workbench train tweets --name folded --model bernoulli-nb --folds 5 --replace
        workbench slices folded
    """
    from scipy import sparse

    from workbench_analysis.classify.ngram_index import NgramIndex
    from workbench_analysis.classify.slices import membership, weak_slices

    opened = Run.open(study, run)
    outcomes = opened.outcomes(part)
    present, rows = opened.rows_of(outcomes.documents)
    if not len(rows):
        raise opened.all_gone(len(present), "tested")
    wrong, labels = outcomes.wrong[present], outcomes.labels[present]
    groups = [
        Slice("label", name, {"label": name}, np.flatnonzero(labels == code))
        for code, name in enumerate(opened.classes)
    ]
    groups += _field_slices(opened, rows, min_support, study.progress)
    words = opened.words(rows)
    index, counts = NgramIndex.learn(words, 1, 1, study.progress)
    matrix = sparse.hstack([membership([g.members for g in groups], len(rows)), counts], "csr")
    found = weak_slices(matrix, wrong, min_support)
    listed = int((found.q <= false_discovery).sum())

    def make(rank: int) -> Row:
        column, support = int(found.columns[rank]), int(found.support[rank])
        if column < len(groups):
            kind, name, filters, _ = groups[column]
        else:
            [name] = index.names(np.array([column - len(groups)]), " ")
            kind, filters = "word", {"word": name}
        count = int(found.errors[rank])
        values = {"kind": kind, "slice": name, "support": support, "errors": count}
        values |= {
            "error_rate": count / support,
            "elsewhere": (int(wrong.sum()) - count) / (len(wrong) - support),
        }
        values |= {"p": float(found.p[rank]), "q": float(found.q[rank])}
        return Row(values, opens=Call(errors, run=run, part=part, **filters))

    is_guarded = false_discovery < 1
    other = Call(slices, run=run, min_support=min_support, part=part)
    other = other.changed(false_discovery=1.0) if is_guarded else other
    return Result(
        {"run": run, "error_rate": float(wrong.mean()), "examined": found.examined},
        _SLICE_COLUMNS,
        Rows.each(listed, make),
        definition=(
            "p is Fisher's one-sided exact test of the slice against the other documents. q is "
            "the Benjamini-Hochberg false discovery rate over all the slices examined."
        ),
        notices=opened.model.notices
        + left_out(int((~present).sum()), "tested document")
        + ([] if is_guarded else ["A slice whose q is above 0.05 may well be chance."]),
        headline=f"{percent(wrong.mean())} wrong overall   {found.examined:,} slices examined",
        empty=(
            "No slice is worse than chance would explain. `train --folds 10` tests more "
            f"documents, and {Key.ALL.shown if study.interactive else '--false-discovery 1'} "
            "lists the candidates."
        ),
        formats={"error_rate": ".1%", "elsewhere": ".1%", "p": ".2g", "q": ".2g"},
        bar="error_rate",
        actions=[
            Action(
                Key.ALL,
                "all candidates" if is_guarded else "hide all that may be chance",
                other,
                "replace",
            )
        ],
    )


def _field_slices(run: Run, rows: Ints, min_support: int, progress: Progress) -> Iterator[Slice]:
    known: defaultdict[str, dict[int, Any]] = defaultdict(dict)
    for document, field, value in run.selection.field_values(rows, progress):
        known[field][document] = value
    ids = run.selection.document_ids[rows].tolist()
    for field in run.selection.field_names:
        if field in _NOT_SLICED or len(known[field]) < min_support:
            continue
        column = Column.of(map(known[field].get, ids))
        is_banded = field != "date" and len(column.present) > _FEW_VALUES
        if field == "words" or (is_banded and column.holds_quantities):
            found = _bands(field, column)
        else:
            found = _values(field, column, max(min_support, 2))
        for where, members in found:
            if len(members) >= min_support:
                yield Slice(
                    "length" if field == "words" else "field", where, {"where": where}, members
                )


def _values(field: str, column: Column, fewest: int) -> Iterator[tuple[str, Ints]]:
    groups = Groups.of(column, "year" if field == "date" else field, field)
    sizes = np.bincount(groups.of_document)
    order, bounds = np.argsort(groups.of_document, kind="stable"), bounds_of(sizes)
    for group in np.flatnonzero(sizes >= fewest).tolist():
        if groups.values[group] is not None:
            yield str(groups.condition(group)), order[bounds[group] : bounds[group + 1]]


def _bands(field: str, column: Column) -> Iterator[tuple[str, Ints]]:
    """Fifths of the documents, by a number."""
    shares = np.arange(1, _BANDS) / _BANDS
    numbers = column.numbers[column.codes]
    cuts = np.unique(np.nanquantile(numbers, shares, method="higher")).tolist()
    for low, high in pairwise([-np.inf, *cuts, np.inf]):
        limits = [
            f"{quoted(field)}{sign}{label_text(cut)}"
            for sign, cut in ((">=", low), ("<", high))
            if np.isfinite(cut)
        ]
        yield " and ".join(limits), np.flatnonzero((numbers >= low) & (numbers < high))
