"""What Python may give in place of the text that an option takes in a shell.

A form turns the value into that text, so that the call still prints as a command and is stored as
one. Only a batch of documents or texts has no such text.
"""

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class PythonForm:
    annotation: str
    """The types that it adds to the option's own, as the stub writes them."""
    meaning: str
    """The same in words, for help and errors."""
    convert: Callable[[Any], Any]
    """Is given a collection, and raises TypeError or ValueError if that does not fit. A list that
    it returns is several values of an option that may be repeated."""


@dataclass(frozen=True, repr=False)
class PythonItems:
    """Texts or rows that came from Python, and that no command line could hold."""

    items: tuple[Any, ...]

    def __repr__(self) -> str:
        return f"<{len(self.items):,} from Python>"


def is_collection(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes)


def plain_scalar(value: Any) -> Any:
    """Python's own number, string or bool for one of numpy's, which pandas also hands out."""
    return value.item() if getattr(value, "ndim", None) == 0 else value


def in_order(values: Iterable[Any]) -> list[Any]:
    """A set is sorted, since its own order changes from one process to the next."""
    return sorted(values, key=str) if isinstance(values, set | frozenset) else list(values)


def scalars(values: Iterable[Any]) -> list[Any]:
    """The items of a flat list, tuple, set, array or Series."""
    items = list(map(plain_scalar, in_order(values)))
    is_flat = all(isinstance(item, str | int | float) for item in items)
    if isinstance(values, Mapping) or getattr(values, "ndim", 1) != 1 or not is_flat:
        raise TypeError
    return items


def words(values: Iterable[Any]) -> list[str]:
    """Items that stay apart when they are joined by spaces."""
    texts = list(map(str, scalars(values)))
    if any(text.split() != [text] for text in texts):
        raise ValueError
    return texts


def _as_json_list(names: Any) -> str:
    return json.dumps([str(name) for name in scalars(names)], ensure_ascii=False)


NAMES = PythonForm("Iterable[str]", "a list of names", _as_json_list)


def joined_by(separator: str) -> Callable[[Iterable[Any]], str]:
    def join(values: Iterable[Any]) -> str:
        if not (texts := words(values)):
            raise ValueError
        return separator.join(texts)

    return join


def _assignments(values: Mapping[str, Any]) -> list[str]:
    return [f"{name}={value}" for name, value in dict(values).items()]


def _texts(values: Iterable[Any]) -> PythonItems:
    texts = scalars(values)
    if not all(isinstance(text, str) for text in texts):
        raise TypeError
    return PythonItems(tuple(texts))


SETTINGS = PythonForm("Mapping[str, str | float]", "a dict", _assignments)
TEXTS = PythonForm("Iterable[str]", "a list of strings, with none missing", _texts)
