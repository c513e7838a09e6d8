"""The classifier options that Python may give as lists and tuples."""

from collections.abc import Iterable
from typing import Annotated, Any

from workbench.commands.python_forms import PythonForm, joined_by, scalars, words
from workbench.commands.signature import About

WORDS_PREFIX = "words:"
"""Before the words of a stop list that is given in place."""


def _range(orders: Iterable[Any]) -> str:
    lowest, highest = scalars(orders)
    return f"{lowest}-{highest}"


def _stop_list(stop_words: Iterable[Any]) -> str:
    return WORDS_PREFIX + " ".join(words(stop_words))


_RANGE = PythonForm("int | tuple[int, int]", "a pair, such as (1, 2)", _range)
_STOP_LIST = PythonForm("PathLike[str] | Iterable[str]", "a list of single words", _stop_list)
_NUMBERS = PythonForm("Iterable[float]", "a list of numbers", joined_by(","))

NgramRange = Annotated[str | None, About(python=_RANGE)]
StopList = Annotated[str | None, About(python=_STOP_LIST)]
Values = Annotated[str | None, About(python=_NUMBERS)]
