"""The classifier options that Python may give as lists and tuples."""

import json
from collections.abc import Iterable, Mapping
from typing import Annotated, Any

from workbench.commands.python_forms import PythonForm, joined_by, scalars
from workbench.commands.signature import About
from workbench_storage.formats.values import as_label


def _range(orders: Iterable[Any]) -> str:
    lowest, highest = scalars(orders)
    return f"{lowest}-{highest}"


def _weights(weights: Mapping[Any, float]) -> str:
    if not hasattr(weights, "items"):
        raise TypeError
    names, numbers = scalars(weights.keys()), scalars(list(dict(weights).values()))
    return json.dumps(dict(zip(map(as_label, names), numbers, strict=True)), ensure_ascii=False)


_WEIGHTS = PythonForm("Mapping[Any, float]", 'a dict, such as {"spam": 5}', _weights)
_RANGE = PythonForm("int | tuple[int, int]", "a pair, such as (1, 2)", _range)
_NUMBERS = PythonForm("Iterable[float]", "a list of numbers", joined_by(","))

NgramRange = Annotated[str | None, About(python=_RANGE)]
ClassWeights = Annotated[str | None, About(python=_WEIGHTS)]
Values = Annotated[str | None, About(python=_NUMBERS)]
