"""`agreement`: how far two label fields say the same, and the documents on which they differ."""

import shlex
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import Annotated, Any

import numpy as np

from workbench.commands.about import About
from workbench.commands.call import Call
from workbench.commands.options import CorpusName, Where
from workbench.corpus.classes import Classes
from workbench.corpus.conditions import all_of, quoted
from workbench.corpus.fields import Column, identity, label_text
from workbench.corpus.origins import guess_notices
from workbench.corpus.selection import Selection
from workbench.corpus.study import Study
from workbench.features.classify.report import ConfusionCells
from workbench.features.explore.documents import document_rows, documents
from workbench.models.class_order import ClassOrder, ordered_classes, scale_of
from workbench.results.columns import DOCUMENT, ResultColumn
from workbench.results.panels import Panel
from workbench.results.result import Result
from workbench.results.rows import Block, Row, Rows
from workbench.results.tables import percent, quantity
from workbench_analysis.arrays import Ints
from workbench_analysis.classify.metrics import Confusion, wilson_interval
from workbench_data.errors import WorkbenchError

_MOST_CLASSES = 1_000
_MOST_PRINTED = 12
_DEFINITION = """\
Only documents that have both fields count. agreement is the share on which the two are the same, \
with its 95% Wilson interval.
Cohen's κ = (agreement - chance) / (1 - chance), where chance is the agreement of two fields that \
give their labels as often as these do, but at random. It is 1 if they always agree, and 0 at \
chance. A class's κ is that of having it or not.
Weighted κ, for classes on a scale, counts a disagreement by the square of its distance. With \
several labels to a document, the two agree only if their whole sets do, and κ is the mean of the \
classes'."""


@dataclass(frozen=True)
class Pair:
    """Two fields of the documents that have both."""

    selection: Selection
    fields: tuple[str, str]

    @cached_property
    def sides(self) -> list[Classes]:
        return [Classes.of(self.selection, field) for field in self.fields]

    @property
    def are_several(self) -> bool:
        return any(side.are_several for side in self.sides)

    @cached_property
    def wholes(self) -> Column:
        """The first field's values and then the second's. However spelt, a value has one code."""
        first, second = (side.groups for side in self.sides)
        codes = np.append(first.of_document, second.of_document + len(first.values))
        return Column([*first.values, *second.values], codes).map(label_text).ordered(identity)

    @cached_property
    def differing(self) -> Ints:
        """The places of the documents on which they disagree."""
        return np.flatnonzero(np.not_equal(*self.wholes.codes.reshape(2, -1)))

    def opening_both(self, one: str, other: str) -> Call:
        """The documents that have just these values."""
        each = zip(self.sides, (one, other), strict=True)
        return self.opening(*(side.exact_condition(value) for side, value in each))

    def opening(self, *conditions: str | None) -> Call:
        where = all_of(self.selection.where, *conditions)
        return Call(documents, corpus=self.selection.corpus.name, where=where)


def agreement(
    study: Study,
    corpus: CorpusName,
    first: Annotated[str, About(takes="field", label="One field")],
    second: Annotated[str, About(takes="field", label="The other")],
    *,
    where: Where = None,
    order: ClassOrder = None,
    matrix: Annotated[bool, About(label="List pairs of labels")] = False,
) -> Result:
    """Compare two label fields by Cohen's kappa, and list their disagreements.

    Args:
        first: A field of labels, such as one person's.
        second: Another, such as a second person's or a model's.
        order: The classes from the lowest up, as in low,medium,high, for weighted kappa. Or
            "numbers", or "none". Default: by number, if they look like ratings.
        matrix: List each pair of labels with its number of documents, and not the disagreements.

    Example:
        workbench copy tweets judged-tweets --sample 200
        workbench set-field judged-tweets guess neg
        workbench set-field judged-tweets guess pos --query 'good|love*|great|best'
        workbench agreement judged-tweets label guess
    """
    if first == second:
        raise WorkbenchError(f"Both fields are {first!r}.", "Name two different ones.")
    within = study.select_documents(corpus, where)
    pair = _pair(study, within, first, second)
    by_class, cells = list(_by_class(pair)), None if pair.are_several else _matrix(pair, order)
    summary = _figures(pair, by_class, cells, order)
    sides = ResultColumn("first", str, caption=first), ResultColumn("second", str, caption=second)
    differing = Panel(
        quantity(len(pair.differing), "disagreement"),
        (DOCUMENT, *sides, "text"),
        _disagreements(study, pair),
        headings=True,
        empty="They agree on every document.",
        is_wide=True,
    )
    result = Result(
        summary,
        (*sides, "documents") if matrix else differing.columns,
        _pairs_of_labels(pair) if matrix else differing.rows,
        _DEFINITION,
        list(_notices(pair, len(within) - len(pair.selection))),
        headline=_headline(summary),
        empty=differing.empty,
        formats=dict.fromkeys(("agreement", "interval"), ".1%")
        | dict.fromkeys(("kappa", "weighted_kappa", "class_kappa"), ".3f"),
    )
    if matrix:
        return result
    grid = [Panel("pairs of labels", view=cells)] if cells else []
    result.panels = [*grid, _class_panel(by_class), differing]
    if cells and not study.interactive and len(cells.classes) <= _MOST_PRINTED:
        result.lead = [_printed(cells, f"{first} \\ {second}")]
    return result


def _figures(
    pair: Pair, by_class: Sequence[Row], cells: ConfusionCells | None, order: str | None
) -> dict[str, Any]:
    total = len(pair.selection)
    agreed = total - len(pair.differing)
    kappas = {row["class"]: row["kappa"] for row in by_class}
    figures: dict[str, Any] = dict(zip(("first", "second"), pair.fields, strict=True))
    figures |= {"documents": total, "disagreements": total - agreed, "agreement": agreed / total}
    figures["interval"] = list(wilson_interval(agreed, total))
    if cells is None:
        defined = [kappa for kappa in kappas.values() if kappa is not None]
        figures["kappa"] = fmean(defined) if defined else None
    else:
        figures["kappa"] = Confusion(cells.counts).kappa
        if scale := scale_of(cells.classes, order):
            figures["weighted_kappa"] = Confusion(cells.counts).weighted_kappa(scale.ranks)
    return figures | {"class_kappa": kappas}


def _disagreements(study: Study, pair: Pair) -> Rows:
    selection, wholes = pair.selection, pair.wholes

    def labels(place: int, _: object) -> dict[str, str]:
        at = pair.differing[place]
        return {"first": wholes[at], "second": wholes[len(selection) + at]}

    ids = selection.document_ids[pair.differing]
    return document_rows(study, selection.corpus.name, ids, labels)


def _pairs_of_labels(pair: Pair) -> Rows:
    """The commonest first."""
    names = pair.wholes.values
    counted = Counter(zip(*pair.wholes.codes.reshape(2, -1).tolist(), strict=True)).most_common()

    def row(place: int) -> Row:
        (one, other), count = counted[place]
        values = {"first": names[one], "second": names[other], "documents": count}
        return Row(values, opens=pair.opening_both(names[one], names[other]))

    return Rows.each(len(counted), row)


def _pair(study: Study, within: Selection, first: str, second: str) -> Pair:
    labelled = {name: Classes.of(within, name).is_labelled for name in (first, second)}
    if not (labelled[first] & labelled[second]).any():
        raise WorkbenchError(
            f"No document here has both {first!r} and {second!r}.",
            f"`fields {shlex.quote(within.corpus.name)}` shows how many have each.",
        )
    needed = [f'{quoted(name)}!=""' for name, has_it in labelled.items() if not has_it.all()]
    narrowed = study.select(within.corpus.name, all_of(within.where, *needed))
    pair = Pair(narrowed, (first, second))
    for field, side in zip(pair.fields, pair.sides, strict=True):
        if len(side.names) > _MOST_CLASSES:
            raise WorkbenchError(
                f"The field {field!r} has {len(side.names):,} values, which are hardly labels.",
                f"Choose fields with at most {_MOST_CLASSES:,}.",
            )
    return pair


def _matrix(pair: Pair, order: str | None) -> ConfusionCells:
    wholes = pair.wholes
    classes = ordered_classes(wholes.values, order)
    places = {name: place for place, name in enumerate(classes)}
    ones, others = np.split(np.array([places[v] for v in wholes.values])[wholes.codes], 2)
    counts = Confusion.of(ones, others, len(classes)).counts

    def cell(one: int, other: int) -> Row:
        count = int(counts[one, other])
        opens = pair.opening_both(classes[one], classes[other]) if count else None
        return Row({"documents": count}, opens=opens)

    return ConfusionCells(classes, counts, cell, axes=pair.fields)


def _printed(cells: ConfusionCells, corner: str) -> Block:
    return [
        {corner: name, **dict(zip(cells.classes, counts, strict=True))}
        for name, counts in zip(cells.classes, cells.counts.tolist(), strict=True)
    ]


def _by_class(pair: Pair) -> Iterator[Row]:
    spelt = [{identity(name): name for name in side.names} for side in pair.sides]
    for key, name in sorted((spelt[1] | spelt[0]).items()):
        named = [(side, own.get(key, name)) for side, own in zip(pair.sides, spelt, strict=True)]
        one, other = (side.has(own) for side, own in named)
        in_one, in_other = (f"({side.condition(own)})" for side, own in named)
        differing = int((one != other).sum())
        opens = pair.opening(f"{in_one} and not {in_other} or {in_other} and not {in_one}")
        yield Row(
            {"class": name, "kappa": Confusion.of(one.astype(int), other.astype(int), 2).kappa}
            | {"both": int((one & other).sum()), "one": differing},
            opens=opens if differing else None,
        )


def _class_panel(rows: Sequence[Row]) -> Panel:
    kappa = ResultColumn("kappa", float, ".2f", caption="κ")
    columns = ("class", "both", ResultColumn("one", int, caption="only one"), kappa)
    return Panel("each class", columns, Rows.of(rows), headings=True, bar="kappa", full_bar=1)


def _headline(summary: dict[str, Any]) -> str:
    kappas = {"κ": summary["kappa"], "weighted": summary.get("weighted_kappa")}
    figures = [f"{name} {value:.2f}" for name, value in kappas.items() if value is not None]
    agreed = f"{percent(summary['agreement'], 0)} of {summary['documents']:,} agree"
    return ", ".join([*figures, agreed])


def _notices(pair: Pair, left_out: int) -> Iterator[str]:
    if left_out:
        yield f"Left out, without one field or both: {quantity(left_out, 'document')}."
    if len(pair.wholes.values) == 1:
        yield "Both give only one label, so chance would agree as well, and there is no kappa."
    first, second = ({identity(name) for name in side.names} for side in pair.sides)
    if not first & second:
        yield "The two fields have no label in common. Are they spelt alike?"
    for field in pair.fields:
        for notice in guess_notices(pair.selection, field):
            yield f"{notice} It may have learnt from them, so this is no test."
