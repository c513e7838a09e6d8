"""Classes that lie on a scale, such as stars, or low, medium and high."""

import json
import re
from collections.abc import Iterable, Sequence
from typing import Annotated, Any, NamedTuple

from workbench.commands.about import About, Choice
from workbench.commands.python_forms import PythonForm, scalars
from workbench_data.errors import WorkbenchError, listed
from workbench_data.labels import labels_in
from workbench_data.numerals import as_number
from workbench_storage.formats.values import as_label

NONE, NUMBERS = "none", "numbers"

_FEWEST = 3
_MOST_BARE_NUMBERS = 11
"""A rating runs from 0 to 10 at most. More whole numbers than that are likelier to be codes."""
_WITH_UNIT = re.compile(r"([-+]?[0-9]+(?:[.,][0-9]+)?)[\s_-]*([^0-9\s_.,-].*)")
_LETTERS_OF_UNIT = 2
"""Enough to tell units apart, and few enough that a plural leaves them alone."""


def _as_text(classes: Iterable[Any]) -> str:
    if isinstance(classes, set | frozenset):
        raise TypeError
    return json.dumps(list(map(as_label, scalars(classes))), ensure_ascii=False)


ClassOrder = Annotated[
    str | None,
    About(
        label="Order of classes",
        words="ordinal ordered scale stars rating",
        unset="by number, if they look like ratings",
        offers=(
            Choice(NUMBERS, meaning="by their numbers; or type one, such as low,medium,high"),
            Choice(NONE, meaning="the numbers are only codes"),
        ),
        python=PythonForm("Iterable[str | float]", "a list of classes, lowest first", _as_text),
    ),
]


class Scale(NamedTuple):
    """For each class, in the order in which they were given."""

    ranks: list[int]
    values: list[float]
    """Its number, or else its rank."""
    is_assumed: bool


def ordered_classes(classes: Iterable[str], order: str | None) -> list[str]:
    """As the option says, or else by their numbers, or else by the alphabet."""
    names = sorted(classes)
    numbers = _numbers(names)
    if order == NUMBERS and numbers is None:
        raise WorkbenchError(
            f"The classes are not all numbers: {listed(names, 8)}.",
            "Name them from the lowest up, as in --order low,medium,high.",
        )
    if given := _named(order):
        if missing := [name for name in names if name not in given]:
            raise WorkbenchError(
                f"--order leaves out the class {missing[0]!r}.",
                f"Name all of {listed(names, 12)} from the lowest up, with commas between them.",
            )
        if len(set(given)) < len(given):
            raise WorkbenchError("--order names a class twice.", "Name each class once.")
        return sorted(names, key=given.index)
    if numbers is None or len(names) < _FEWEST:
        return names
    return [name for _, name in sorted(zip(numbers, names, strict=True))]


def scale_of(classes: Sequence[str], order: str | None) -> Scale | None:
    """None if they have no order, or are too few for one mistake to be worse than another."""
    if order == NONE or len(classes) < _FEWEST:
        return None
    numbers = _numbers(classes)
    if given := _named(order):
        if not set(classes) <= set(given):
            return None
        ranks = list(map(given.index, classes))
        return Scale(ranks, numbers or list(map(float, ranks)), is_assumed=False)
    if numbers is None or (order is None and _may_be_codes(classes)):
        return None
    rank_of = {number: rank for rank, number in enumerate(sorted(numbers))}
    return Scale([rank_of[number] for number in numbers], numbers, is_assumed=order is None)


def _named(order: str | None) -> Sequence[str]:
    """Names with commas need the other form, a JSON list."""
    if not order or order in (NONE, NUMBERS):
        return ()
    return labels_in(order) or [name.strip() for name in order.split(",")]


def _numbers(classes: Sequence[str]) -> list[float] | None:
    """If each is a number of its own, and any words after them are one unit: 1 star, 2 stars."""
    numbers, units = [], set()
    for name in classes:
        number = as_number(name)
        if number is None and (found := _WITH_UNIT.fullmatch(name)):
            number = as_number(found[1])
            units.add(found[2][:_LETTERS_OF_UNIT].casefold())
        if number is None:
            return None
        numbers.append(float(number))
    return numbers if len(units) < 2 and len(set(numbers)) == len(numbers) else None


def _may_be_codes(classes: Sequence[str]) -> bool:
    return len(classes) > _MOST_BARE_NUMBERS and all(name.isdecimal() for name in classes)
