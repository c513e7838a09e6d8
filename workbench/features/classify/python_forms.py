"""The classifier options that Python may give as lists and tuples."""

from collections.abc import Iterable
from typing import Annotated, Any

from workbench.commands.python_forms import PythonForm, joined_by, scalars
from workbench.commands.signature import About


def _range(orders: Iterable[Any]) -> str:
    lowest, highest = scalars(orders)
    return f"{lowest}-{highest}"


_RANGE = PythonForm("int | tuple[int, int]", "a pair, such as (1, 2)", _range)
_NUMBERS = PythonForm("Iterable[float]", "a list of numbers", joined_by(","))

NgramRange = Annotated[str | None, About(python=_RANGE)]
Values = Annotated[str | None, About(python=_NUMBERS)]
