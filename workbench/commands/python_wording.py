"""Messages, help and examples reworded for Python.

Each is written once, in the shell's terms: `--min-count 5`, `--yes`, "`fields tweets`". The
options of the features say what these are in Python. A user's own text is passed over, and is
known by being in quotes, by being an argument of the call, or by being a file's name.
"""

import json
import re
import shlex
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any

from workbench.commands.catalogue import all_features, feature_named
from workbench.commands.signature import About, Feature, Option
from workbench_data.errors import ScriptLineError, WorkbenchError

LIMIT = Option(
    name="limit",
    type=int,
    choices=(),
    many=False,
    positional=False,
    default=None,
    help='Keep only this many rows; `summary["total"]` still counts them all.',
    about=About(least=0),
    group=None,
)
"""Every method has it, as every command has --limit."""

_OF_RESULTS = {"--format": "`format`", "--output": "`result.save`"}
_QUOTED = r"""(?<!\w)(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")(?!\w)"""
_MENTION = re.compile(
    rf"""
      `(?P<command>[^`]+)`
    | (?<=For\ example:\ )(?P<example>workbench\ .*)
    | (?<![^\s(])(?P<flag>--[a-z]+(?:-[a-z]+)*)(?![\w=-]|\.\w)
    | (?P<placeholder>
          ^[A-Z][A-Z_]+(?=\ takes|\ must)
        | (?:(?<=needs\ )|(?<=\ a\ )|(?<=is\ no\ )|(?<=Leave\ out\ ))[A-Z][A-Z_]+\b
      )
    | {_QUOTED}
    """,
    re.VERBOSE,
)
_NEXT_WORD = re.compile(rf" (?!--)({_QUOTED}|[^\s,;()`]*[^\s,;:.()`])(?P<last>[.,;)]| or |$)?")
_PLACEHOLDER = re.compile(r"[A-Z][A-Z_=]*")
_NUMBER = re.compile(r"-?\d+(\.\d+)?(e-?\d+)?")
_OPENING_FILE_NAME = re.compile(r"(?!--)[^.]*\.[A-Za-z]\w*")
"""A cause that opens with a file's name speaks of what is in that file."""


class PythonWording:
    """Rewords what is said about one feature, or about one call of it."""

    def __init__(self, feature: Feature | None, arguments: Iterable[Any] = ()) -> None:
        self._feature = feature
        self._given = list(_texts_in(arguments))

    def __call__(self, text: str) -> str:
        own = [
            range(*found.span())
            for given in self._given
            for found in re.finditer(re.escape(given), text)
        ]
        pieces, done = [], 0
        while mention := _MENTION.search(text, done):
            start, end = mention.span()
            is_own = any(start in span and end - 1 in span for span in own)
            reworded, end = (mention[0], end) if is_own else self._reworded(mention)
            pieces += [text[done:start], reworded]
            done = end
        return "".join([*pieces, text[done:]])

    @contextmanager
    def of_errors(self) -> Iterator[None]:
        try:
            yield
        except ScriptLineError:
            raise
        except WorkbenchError as fault:
            if not _OPENING_FILE_NAME.match(fault.message):
                fault.message = self(fault.message)
            fault.hint = self(fault.hint)
            fault.args = fault.message, fault.hint
            raise

    def _reworded(self, mention: re.Match[str]) -> tuple[str, int]:
        """What takes its place, and where that ends: a flag may take the next word with it."""
        if mention["flag"]:
            return self._flag(mention)
        reworded = None
        if command := mention["command"]:
            code = self(command) if command.startswith("--") else python_call(command)
            reworded = code and f"`{code}`"
        elif mention["example"]:
            reworded = python_call(mention["example"])
        elif mention["placeholder"] and self._feature:
            options = self._feature.options.values()
            reworded = next((f"`{o.name}`" for o in options if o.flag == mention[0]), None)
        return reworded or mention[0], mention.end()

    def _flag(self, mention: re.Match[str]) -> tuple[str, int]:
        flag, end = mention[0], mention.end()
        features = filter(None, chain([self._feature], all_features()))
        options = (_flagged(each, flag) for each in features)
        if (option := next(filter(None, options), None)) is None:
            return _OF_RESULTS.get(flag, flag), end
        if option.type is bool and not mention.string.startswith(" takes true", end):
            return f"{option.name}={flag == option.flag}", end
        word = _NEXT_WORD.match(mention.string, end)
        if word and _is_value(option, word[1], ends_clause=word["last"] is not None):
            text = shlex.split(word[1])[0] if re.fullmatch(_QUOTED, word[1]) else word[1]
            return f"{option.name}={_literal(option, text)}", word.end(1)
        return f"`{option.name}`", end


def python_call(command: str) -> str | None:
    """A command line as a call of a method; None if the text is no command."""
    try:
        name, *rest = shlex.split(command.removeprefix("workbench "))
    except ValueError:
        return None
    # Looking for what is plainly no command would import them all.
    if not re.fullmatch("[a-z-]+", name) or (feature := feature_named(name)) is None:
        return None
    method = f"study.{method_name(feature)}"
    if not rest and any(option.required for option in feature.options.values()):
        return method
    places = [option for option in feature.options.values() if option.positional]
    positional: list[str] = []
    named: dict[str, list[str]] = {}
    delivery: dict[str, str] = {}
    remaining = iter(rest)
    for word in remaining:
        if option := _flagged(feature, word):
            is_switch = option.type is bool
            value = word == option.flag if is_switch else _literal(option, next(remaining, ""))
            named.setdefault(option.name, []).append(str(value))
        elif word.startswith("--"):
            delivery[word] = "" if word in ("--overwrite", "--raw") else next(remaining, "PATH")
        elif places:
            positional.append(_literal(places[min(len(positional), len(places) - 1)], word))
        else:
            return None
    keywords = (
        f"{name}={values[0]}" if len(values) == 1 else f"{name}=[{', '.join(values)}]"
        for name, values in named.items()
    )
    return f"{method}({', '.join([*positional, *keywords])}){_saving(delivery)}"


def method_name(feature: Feature) -> str:
    return feature.name.replace("-", "_")


def source_of(value: Any) -> str:
    """A value as Python code, in double quotes."""
    return json.dumps(value, ensure_ascii=False) if isinstance(value, str) else repr(value)


def _saving(delivery: Mapping[str, str]) -> str:
    """What --output does. How a shell prints a result has no counterpart."""
    if (path := delivery.get("--output")) is None:
        return ""
    overwrite = ", overwrite=True" if "--overwrite" in delivery else ""
    return f".save({path if _PLACEHOLDER.fullmatch(path) else source_of(path)}{overwrite})"


def _flagged(feature: Feature, flag: str) -> Option | None:
    for option in (*feature.options.values(), LIMIT):
        is_off = option.type is bool and flag == option.switch(False)
        if not option.positional and (flag == option.flag or is_off):
            return option
    return None


def _is_value(option: Option, word: str, *, ends_clause: bool) -> bool:
    """Whether the word after a flag is its value, or else the sentence going on."""
    if _PLACEHOLDER.fullmatch(word):
        return True
    if option.choices:
        return word in map(str, option.choices)
    if option.type in (int, float):
        return bool(_NUMBER.fullmatch(word))
    return ends_clause or word == "none" or not word[0].isalpha()


def _literal(option: Option, text: str) -> str:
    is_number = option.type in (int, float) and _NUMBER.fullmatch(text)
    is_placeholder = _PLACEHOLDER.fullmatch(text) and text in _placeholders(option)
    return text if is_number or is_placeholder else source_of(text) if text else "..."


def _placeholders(option: Option) -> set[str]:
    """Other words in capitals are values, such as the tag NOUN."""
    return {option.name.upper(), "N", "X", "NAME", "PATH", "FILE", "COLUMN"}


def _texts_in(values: Iterable[Any]) -> Iterator[str]:
    """The arguments that could be mistaken for a mention."""
    for value in values:
        if isinstance(value, list | tuple):
            yield from _texts_in(value)
        elif isinstance(value, str | Path):
            texts = {str(value), value.name} if isinstance(value, Path) else {value}
            yield from (text for text in texts if _MENTION.search(text))
