"""Who gave each document's value of a field, and keeping models' guesses apart from the rest."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from workbench.corpus.fields import Column
from workbench.corpus.selection import Selection
from workbench.results.tables import quantity
from workbench_analysis.arrays import Bools
from workbench_data.errors import WorkbenchError, listed
from workbench_data.origins import (
    CONFIDENCE_SUFFIX,
    Giver,
    Origin,
    is_origin_field,
    origin_field,
    origin_in,
)


def origins_of(selection: Selection, field: str) -> Column:
    """Each document's `Origin`, or None where it has no value. A confidence is its model's."""
    guessed = field.removesuffix(CONFIDENCE_SUFFIX)
    stored = selection.corpus.fields
    if origin_field(guessed) in stored and origin_field(field) not in stored:
        field = guessed
    selection.field(field)  # An unknown field is refused under its own name.
    cells = selection.field(origin_field(field))
    return cells.map(lambda cell: None if cell is None else origin_in(cell))


def given_by(selection: Selection, field: str, *givers: Giver) -> Bools:
    """Which documents have a value from one of these."""
    origins = origins_of(selection, field)
    return np.array([bool(o) and o.giver in givers for o in origins.values], bool)[origins.codes]


def count_givers(selection: Selection, field: str) -> dict[str, int]:
    """How many values came from a person, a file, a rule and a model, where any did."""
    counts: Counter[Giver] = Counter()
    for origin, count in origins_of(selection, field).counts().items():
        if origin:
            counts[origin.giver] += count
    return {giver.value: counts[giver] for giver in Giver if counts[giver]}


def guess_notices(selection: Selection, field: str) -> list[str]:
    """What to say beside figures that rest on a field, if a model gave any of its values."""
    if not (models := _models(selection, field)):
        return []
    total = sum(count_givers(selection, field).values())
    some = "all" if models.total() == total else f"{models.total():,} of the {total:,}"
    return [f"Guessed by {_named(models)}: {some} values of {field!r}."]


def without_guesses(selection: Selection, field: str) -> tuple[Column, list[str]]:
    """A field to learn from or test against: None in place of a model's values, and notices."""
    column = selection.field(field)
    notices: list[str] = []
    if origin_field(field) not in selection.corpus.fields and not field.endswith(CONFIDENCE_SUFFIX):
        return column, notices
    if models := _models(selection, field):
        column = column.blanked(given_by(selection, field, Giver.MODEL))
        if not column.present:
            raise WorkbenchError(
                f"Every {field} here is a guess by {_named(models)}, and a model is not trained "
                "or tested on guesses.",
                f"Give some documents their true {field} with `label` or `relabel`, or choose "
                "another field with --label.",
            )
        notices.append(
            f"Left out, with a {field} guessed by {_named(models)}: "
            f"{quantity(models.total(), 'document')}."
        )
    if by_rule := count_givers(selection, field).get(Giver.RULE):
        notices.append(
            f"A rule gave the {field} of {quantity(by_rule, 'document')}. Scores on those show "
            "how well the rule is learnt, and not whether it is right."
        )
    return column, notices


def refuse_guessed_features(selection: Selection, fields: Iterable[str]) -> None:
    """A model's output may hold what it learnt from the very documents that will be tested."""
    for field in fields:
        is_field = field in selection.corpus.fields and not is_origin_field(field)
        if is_field and (models := _models(selection, field)):
            raise WorkbenchError(
                f"The field {field!r} was written by {_named(models)}, which may have learnt the "
                "labels of the test documents.",
                "Leave it out of --extra.",
            )


def _models(selection: Selection, field: str) -> Counter[Origin]:
    counts = origins_of(selection, field).counts()
    return Counter({o: count for o, count in counts.items() if o and o.giver is Giver.MODEL})


def _named(models: Iterable[Origin]) -> str:
    names = [repr(origin.name) for origin in models if origin.name]
    return f"the model{'s' if len(names) > 1 else ''} {listed(names)}" if names else "a model"
