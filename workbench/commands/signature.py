"""Reading a feature's options from its signature and docstring, their only list."""

import inspect
import math
import re
import reprlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, is_dataclass, replace
from functools import cache, cached_property
from numbers import Integral, Real
from os import PathLike
from pathlib import Path
from types import NoneType, UnionType
from typing import TYPE_CHECKING, Annotated, Any, Literal, Union, get_args, get_origin

from workbench.commands.about import About as About
from workbench.commands.about import descriptions_by
from workbench.commands.python_forms import (
    PythonItems,
    in_order,
    is_collection,
    plain_scalar,
)
from workbench_data.errors import WorkbenchError, unknown
from workbench_data.paths import expanded_path

if TYPE_CHECKING:
    from workbench.corpus.study import Study
    from workbench.results.result import Result

FeatureFunction = Callable[..., "Result"]
_EMPTY = inspect.Parameter.empty
_LARGEST = 10**18 - 1
"""SQLite, numpy and JSON writers hold whole numbers in 64 bits."""
_MEANINGS = {int: "a whole number", float: "a number", bool: "true or false", str: "text"}


@dataclass(frozen=True)
class Option:
    name: str
    type: type
    choices: tuple[Any, ...]
    many: bool
    positional: bool
    default: Any
    help: str
    about: About
    group: str | None
    """The dataclass parameter that it belongs to."""

    @property
    def required(self) -> bool:
        return self.default is _EMPTY

    @property
    def flag(self) -> str:
        name = self.name.rstrip("_")
        return name.upper() if self.positional else f"--{name.replace('_', '-')}"

    def switch(self, value: bool) -> str:
        """The flag that gives a true-or-false option this value."""
        return self.flag if value else f"--no-{self.flag.removeprefix('--')}"

    @property
    def offered_flag(self) -> str:
        """The flag that help and completion show: for a switch, the one that changes it."""
        return self.switch(not self.default) if self.type is bool else self.flag

    def is_default(self, value: Any) -> bool:
        return value is None if self.default is None else bool(value == self.default)

    def checked(self, value: Any) -> Any:
        """The value in its declared type, from text or from Python."""
        if self.about.alone and isinstance(value, bool):
            value = self.about.alone if value else None
        if value is None and self.default is None:
            return None
        if self.about.python_only:
            return value
        value = plain_scalar(value)
        if not self.many:
            value = self._from_python(value)
            return value if isinstance(value, PythonItems) else self._one(value)
        if hasattr(value, "columns"):  # A loop over a DataFrame would give its columns' names.
            raise self._unfit(value)
        is_single = isinstance(value, Mapping) or not is_collection(value)
        values = []
        for item in map(self._from_python, [value] if is_single else in_order(value)):
            values += item if self.about.python and isinstance(item, list) else [item]
        return tuple(self._one(plain_scalar(each)) for each in values)

    def _from_python(self, value: Any) -> Any:
        if self.about.python is None or not is_collection(value):
            return value
        try:
            return self.about.python.convert(value)
        except (ValueError, TypeError):
            raise self._unfit(value) from None

    def _unfit(self, value: Any) -> WorkbenchError:
        meaning = _MEANINGS.get(self.type, "a path")
        if self.about.python:
            meaning += f" or {self.about.python.meaning}"
        if hasattr(value, "columns"):
            hint = "Give one of its columns. To add its rows, give it to add as documents=."
            return WorkbenchError(f"{self.flag} takes {meaning}, not a DataFrame.", hint)
        shown = repr(value) if isinstance(value, str) else reprlib.repr(value)
        return WorkbenchError(f"{self.flag} takes {meaning}, not {shown}.")

    def _one(self, value: Any) -> Any:
        if isinstance(value, float) and math.isnan(value):
            raise self._unfit(value)
        if self.type is int and isinstance(value, float) and value.is_integer():
            value = int(value)  # A row of a DataFrame turns its whole numbers into floats.
        if self.type is bool:
            fits = isinstance(value, bool)
        else:
            fits = isinstance(value, str | PathLike | (Integral if self.type is int else Real))
        try:
            typed = self.type(value) if fits else None
        except (ValueError, TypeError):
            typed = None
        if typed is None or (self.type is float and not abs(typed) < float("inf")):
            raise self._unfit(value)
        if self.choices and typed not in self.choices:
            raise unknown(self.flag, str(typed), map(str, self.choices))
        least, most = self.about.least, self.about.most
        if self.type is int and abs(typed) > _LARGEST:
            raise WorkbenchError(f"{self.flag} takes a number of up to 18 digits, not {typed}.")
        if least is not None and typed < least:
            raise WorkbenchError(f"{self.flag} must be at least {least}, not {typed}.")
        if most is not None and typed > most:
            raise WorkbenchError(f"{self.flag} must be at most {most}, not {typed}.")
        return expanded_path(typed) if isinstance(typed, Path) else typed


@dataclass(frozen=True)
class Feature:
    function: FeatureFunction

    @property
    def name(self) -> str:
        return command_name(self.function.__name__)

    @property
    def title(self) -> str:
        return self.description.split("\n")[0]

    @property
    def description(self) -> str:
        return _sections(self.function)[""]

    @property
    def examples(self) -> list[str]:
        lines = _sections(self.function).get("Example", "").split("\n")
        return [line for line in lines if line]

    @cached_property
    def options(self) -> dict[str, Option]:
        return {o.name: o for o in _options(self.function, None) if not o.about.python_only}

    @cached_property
    def _python_options(self) -> dict[str, Option]:
        return {o.name: o for o in _options(self.function, None) if o.about.python_only}

    @property
    def parameters(self) -> dict[str, Option]:
        """Its options, and those that only Python has."""
        return self._python_options | self.options

    def checked(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        """The arguments in their declared types and order, less those at their default."""
        if strange := arguments.keys() - self.parameters.keys():
            raise unknown(f"option of {self.name}", min(strange), self.parameters)
        typed = {
            name: option.checked(arguments[name])
            for name, option in self.parameters.items()
            if name in arguments
        }
        return {name: v for name, v in typed.items() if not self.parameters[name].is_default(v)}

    def apply(self, study: "Study", arguments: Mapping[str, Any]) -> "Result":
        for option in self.options.values():
            if option.required and option.name not in arguments:
                own = (line for line in self.examples if line.split()[1] == self.name)
                example = next((f"For example: {line}" for line in own), "")
                raise WorkbenchError(f"{self.name} needs {option.flag}.", example)

        def within(group: str | None) -> dict[str, Any]:
            return {n: v for n, v in arguments.items() if self.parameters[n].group == group}

        groups = {
            parameter.name: parameter.annotation(**within(parameter.name))
            for parameter in _parameters(self.function)
            if is_dataclass(parameter.annotation) and isinstance(parameter.annotation, type)
        }
        return self.function(study, **within(None), **groups)


feature_of = cache(Feature)


def command_name(function_name: str) -> str:
    return function_name.strip("_").replace("_", "-")


@cache
def _parameters(owner: Callable[..., Any]) -> list[inspect.Parameter]:
    parameters = list(inspect.signature(owner, eval_str=True).parameters.values())
    return parameters if is_dataclass(owner) else parameters[1:]


def _options(owner: Callable[..., Any], group: str | None) -> Iterator[Option]:
    abouts = descriptions_by(owner)
    for option in _declared_options(owner, group):
        about = abouts.get(option.name)
        yield replace(option, about=about.over(option.about)) if about else option


def _declared_options(owner: Callable[..., Any], group: str | None) -> Iterator[Option]:
    sections = _sections(owner)
    listed = sections.get("Args", sections.get("Attributes", ""))
    helps = {name: " ".join(text.split()) for name, text in _ARGUMENT.findall(listed)}
    for parameter in _parameters(owner):
        if is_dataclass(parameter.annotation) and isinstance(parameter.annotation, type):
            yield from _options(parameter.annotation, parameter.name)
            continue
        kind, choices, many, about = _unwrap(parameter.annotation)
        positional = group is None and parameter.kind is not parameter.KEYWORD_ONLY
        help_text = helps.get(parameter.name, about.help)
        yield Option(
            parameter.name,
            kind,
            choices,
            many,
            positional,
            parameter.default,
            help_text,
            about,
            group,
        )


def _unwrap(annotation: Any) -> tuple[type, tuple[Any, ...], bool, About]:
    """The plain type, its choices, whether it is a list, and what else is said of it."""
    many, about = False, About()
    while origin := get_origin(annotation):
        parts = get_args(annotation)
        if origin is Literal:
            return type(parts[0]), parts, many, about
        if origin is Annotated:
            for inner in reversed(parts[1:]):
                about = about.over(inner)
        many |= origin in (Sequence, list, tuple)
        is_union = origin in (Union, UnionType)
        annotation = next(p for p in parts if p is not NoneType) if is_union else parts[0]
    return annotation, (), many, about


_ARGUMENT = re.compile(r"^(\w+): (.*(?:\n .*)*)", re.MULTILINE)


@cache
def _sections(owner: Callable[..., Any]) -> dict[str, str]:
    """A docstring's parts by heading; the opening is under ""."""
    opening, *rest = re.split(
        r"^(Args|Attributes|Example):$", inspect.getdoc(owner) or "", flags=re.M
    )
    parts = zip(rest[::2], rest[1::2], strict=True)
    return {"": opening.strip(), **{head: inspect.cleandoc(f"\n{body}") for head, body in parts}}
