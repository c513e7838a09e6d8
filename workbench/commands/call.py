"""A call: a feature with its arguments. It can be run, changed, stored, or printed as a command."""

import shlex
from collections.abc import Sequence
from functools import cached_property
from typing import Any, Self

from workbench.commands.signature import Feature, FeatureFunction, Option, feature_of
from workbench_data.controls import visible


class Call:
    def __init__(self, function: FeatureFunction, /, **arguments: Any) -> None:
        """Arguments are all named, and those of a dataclass of options are given singly."""
        self.function = function
        self._given = arguments

    @property
    def feature(self) -> Feature:
        return feature_of(self.function)

    @cached_property
    def arguments(self) -> dict[str, Any]:
        """The arguments that differ from their defaults."""
        return self.feature.checked(self._given)

    def value(self, name: str) -> Any:
        """An argument, given or not; None if it is required and missing, or not this feature's."""
        option = self.feature.options.get(name)
        default = None if option is None or option.required else option.default
        return self.arguments.get(name, default)

    @property
    def missing(self) -> list[Option]:
        """The required options that have no value yet."""
        options = self.feature.options.values()
        return [
            option for option in options if option.required and option.name not in self.arguments
        ]

    @property
    def lacks_subject(self) -> bool:
        """Whether it has yet to be told which corpus or model to work on."""
        return any(option.about.names for option in self.missing)

    @property
    def awaits_typing(self) -> bool:
        """Whether its typed input is optional, and neither that nor a file to read is given."""
        options = self.feature.options.values()
        inputs = [o for o in options if o.about.live or o.about.replaces_typing]
        needs_some = any(o.about.live and o.positional for o in inputs)
        prepares = any(o.about.prepares and o.name in self.arguments for o in options)
        return needs_some and not prepares and not any(self.value(o.name) for o in inputs)

    def changed(self, **arguments: Any) -> Self:
        return type(self)(self.function, **{**self._given, **arguments})

    def cycled(self, name: str, values: Sequence[Any] = ()) -> Self:
        """With an option at the next of these values, or of its choices; the last leads round."""
        values = values or self.feature.options[name].choices
        return self.changed(**{name: values[(values.index(self.value(name)) + 1) % len(values)]})

    def as_json(self) -> dict[str, Any]:
        """With every option, so that it means the same after a default has changed."""
        options = self.feature.options.values()
        defaults = {option.name: option.default for option in options if not option.required}
        given = {o.name: self.arguments[o.name] for o in options if o.name in self.arguments}
        return {"feature": self.feature.name, "arguments": defaults | given}

    def words(self) -> list[str]:
        """The command line, without the program's name."""
        positionals: list[str] = []
        flags: list[str] = []
        skipped: list[str] = []
        for name, option in self.feature.options.items():
            value = self.value(name)
            texts = [str(v) for v in (value or ())] if option.many else [str(value)]
            if name not in self.arguments:
                skipped += texts if option.positional and value is not None else []
            elif option.positional:
                positionals += skipped + texts
                skipped = []
            elif option.type is bool:
                flags.append(option.switch(value))
            else:
                for text in texts:
                    flags += [f"{option.flag}={text}"] if text[:1] == "-" else [option.flag, text]
        if any(text[:1] == "-" and text != "-" for text in positionals):
            return [self.feature.name, *flags, "--", *positionals]
        return [self.feature.name, *positionals, *flags]

    def __str__(self) -> str:
        return shlex.join(["workbench", *self.words()])

    def __repr__(self) -> str:
        return visible(f"<{self}>")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Call) and self.as_json() == other.as_json()

    def __hash__(self) -> int:
        return hash(str(self))
