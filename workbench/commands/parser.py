"""From a command line to a call. The shell, the TUI's `:` line and scripts all come this way."""

import argparse
import os
import re
import shlex
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NoReturn, Self

from workbench.commands.call import Call
from workbench.commands.catalogue import find_feature
from workbench.commands.signature import Feature, FeatureFunction, Option
from workbench_data.errors import WorkbenchError

_MASK = "\0"
_PATHS_HAVE_BACKSLASHES = os.sep == "\\"


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise WorkbenchError(f"{message[0].upper()}{message[1:]}.", f"See `{self.prog} --help`.")

    def parse(self, words: Sequence[str]) -> dict[str, Any]:
        """The arguments that were given. Flags may stand anywhere before a `--`."""
        # argparse drops a second `--`, which is a token in many books, so what follows is masked.
        cut = words.index("--") if "--" in words else len(words)
        masked = [*words[:cut], *(_MASK + word for word in words[cut + 1 :])]
        given = vars(self.parse_intermixed_args(masked))
        return {name: _unmasked(value) for name, value in given.items() if value not in (None, [])}


def _unmasked(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_unmasked, value))
    return value.removeprefix(_MASK) if isinstance(value, str) else value


def parser_for(feature: Feature) -> Parser:
    """Values stay text here: the call gives them their types, as it does for Python's."""
    examples = "".join(f"\n  {example}" for example in feature.examples)
    parser = Parser(
        prog=f"workbench {feature.name}",
        usage=usage(feature),
        description=feature.description,
        epilog=f"example:{examples}" if examples else None,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        add_help=False,
        allow_abbrev=False,
    )
    for option in feature.options.values():
        help_text = explained(option).replace("%", "%%")
        if option.positional:
            count = "*" if option.many else "?"
            parser.add_argument(option.name, metavar=option.flag, nargs=count, help=help_text)
        elif option.type is bool:
            for value, told in (
                (not option.default, help_text),
                (bool(option.default), argparse.SUPPRESS),
            ):
                parser.add_argument(
                    option.switch(value),
                    action="store_const",
                    const=value,
                    dest=option.name,
                    help=told,
                )
        else:
            action = "append" if option.many else "store"
            parser.add_argument(
                option.flag,
                dest=option.name,
                metavar=placeholder(option),
                action=action,
                help=help_text,
                nargs="?" if option.about.alone else None,
                const=option.about.alone or None,
            )
    return parser


def usage(feature: Feature) -> str:
    words = ["workbench", feature.name]
    for option in feature.options.values():
        if option.positional:
            word = option.flag + ("..." if option.many else "")
            words.append(word if option.required else f"[{word}]")
        elif option.required:
            words += [option.flag, placeholder(option)]
    return " ".join([*words, "[options]"])


def placeholder(option: Option) -> str:
    names = {"int": "N", "float": "X", "Path": "PATH"}
    return names.get(option.type.__name__, option.name.split("_")[-1].upper() or "TEXT")


def explained(option: Option, *, as_flag: bool = True) -> str:
    """An option's help, with its choices and default. The flag of a switch may turn it off."""
    parts = [option.help]
    if as_flag and option.type is bool and option.default:
        parts = [f"Turn off: {option.help[:1].lower()}{option.help[1:]}"]
    if option.choices:
        parts.append(f"One of: {', '.join(map(str, option.choices))}.")
    if option.many and not option.positional:
        parts.append("May be repeated.")
    if not option.required and option.type is not bool and option.default not in (None, "", ()):
        default = " ".join(map(str, option.default)) if option.many else option.default
        parts.append(f"Default: {default}.")
    return " ".join(parts).strip()


def shell_words(text: str, hint: str = "") -> list[str]:
    """The words that a shell would find. The hint is for quotes that are left open."""
    try:
        return shlex.split(_backslashes_kept(text) if _PATHS_HAVE_BACKSLASHES else text)
    except ValueError:
        raise WorkbenchError(f"The quotes in {text!r} do not pair up.", hint) from None


def _backslashes_kept(text: str) -> str:
    """So that C:\\data is a path, a backslash escapes only a space or a quote."""
    return re.sub(
        r"""(?P<as_it_is>'[^']*'|\\[ "'])|"(?:\\"|[^"])*"|\\""",
        lambda piece: piece["as_it_is"] or re.sub(r'\\(?!")', r"\\\\", piece[0]),
        text,
    )


def split_command(line: str) -> list[str]:
    """A line's words, less any leading `workbench`."""
    words = shell_words(line, 'Put double quotes around a word like "don\'t".')
    return words[1:] if words[:1] == ["workbench"] else words


def parse_command(line: str) -> Call:
    name, *words = split_command(line) or [""]
    feature = find_feature(name)
    return Call(feature.function, **feature.checked(parser_for(feature).parse(words)))


class _NamedCall(Call):
    def __init__(self, command: str, /, **arguments: Any) -> None:
        self._command, self._given = command, arguments

    @cached_property
    def function(self) -> FeatureFunction:  # type: ignore[override]
        return find_feature(self._command).function

    def changed(self, **arguments: Any) -> Self:
        return type(self)(self._command, **{**self._given, **arguments})


def call_named(command: str, /, **arguments: Any) -> Call:
    """A call by its command's name. That feature is imported only if the call is looked into."""
    return _NamedCall(command, **arguments)


def call_from_json(stored: dict[str, Any]) -> Call:
    return Call(find_feature(stored["feature"]).function, **stored["arguments"])
