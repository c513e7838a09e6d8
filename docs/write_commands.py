"""Write docs/commands.md and workbench/api.pyi from the features' signatures.

Run it as `python docs/write_commands.py`.
"""

import re
import textwrap
from collections.abc import Iterable, Iterator
from inspect import Parameter
from pathlib import Path

from workbench.cli.shells import HELP
from workbench.commands.catalogue import AREAS, all_features, features_in
from workbench.commands.parser import explained, placeholder, usage
from workbench.commands.python_methods import method_docstring, method_signature
from workbench.commands.python_wording import method_name, source_of
from workbench.commands.signature import Feature, Option
from workbench.results.delivery import SHARED_OPTIONS
from workbench.results.exports import markdown_text

PAGE = Path(__file__).with_name("commands.md")
STUB = Path(__file__).parents[1] / "workbench/api.pyi"
_OPENING = """\
# Commands

`python docs/write_commands.py` writes this page from the code. `workbench COMMAND --help` prints
the same. Each command is also a [method in Python](python.md), and runs from `:` in the TUI.
"""
_STUB_OPENING = '''\
# `python docs/write_commands.py` writes this file from the features' signatures and docstrings.
# fmt: off
# ruff: noqa: E501

from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any, Literal, Protocol, Self, type_check_only

from workbench.corpus.study import Study
from workbench.results import result
from workbench.results.plot import Plot
from workbench_data.progress import Progress
from workbench_storage.store import Store

@type_check_only
class DataFrame(Protocol):
    """One of pandas or polars, neither of which need be installed."""

    @property
    def columns(self) -> Any: ...

@type_check_only
class Result(result.Result):
    plot: Plot | Any
    """None if the command draws nothing; `Any` spares a check where it is known to."""

def store_path(path: str | PathLike[str] | None = None, *, make_folder: bool = False) -> Path: ...
def open_store(path: str | PathLike[str] | None = None, progress: Progress = ...) -> Store: ...

class Workbench:
    """A store with every command as a method: `workbench.open(path).freq("austen", n=2).rows`."""

    study: Study
    def __init__(
        self, path: str | PathLike[str] | None = None, *, progress: Progress = ...
    ) -> None: ...
    def close(self) -> None: ...
    def __enter__(self) -> Self: ...
    def __exit__(self, *_: object) -> None: ...
'''


def page() -> str:
    areas = {title: features_in(area) for area, title in AREAS.items()}
    links = {
        title: " ".join(f"[{each.name}](#{each.name})" for each in features)
        for title, features in areas.items()
    }
    parts = [_OPENING.strip(), _table(("area", "commands"), links.items())]
    parts += ["## Options of every command", _table(("option", "meaning"), _shared_options())]
    for title, features in areas.items():
        parts.append(f"## {title}")
        for feature in features:
            parts += _section(feature)
    return "\n\n".join([*parts, "## Shell completion", f"```text\n{HELP}```"]) + "\n"


def _shared_options() -> Iterator[tuple[str, str]]:
    for name, settings in SHARED_OPTIONS.items():
        value = settings.get("metavar") or r"\|".join(settings.get("choices", ()))
        yield f"`{f'--{name} {value}'.strip()}`", _prose(settings["help"])


def _section(feature: Feature) -> Iterator[str]:
    yield f"### {feature.name}"
    yield f"`{usage(feature)}`"
    yield from map(_prose, feature.description.split("\n\n"))
    if options := feature.options.values():
        rows = ((f"`{_spelling(option)}`", _prose(explained(option))) for option in options)
        yield _table(("option", "meaning"), rows)
    yield "\n".join(["```sh", *feature.examples, "```"])


def _spelling(option: Option) -> str:
    if option.type is bool:
        return option.offered_flag
    return option.flag if option.positional else f"{option.flag} {placeholder(option)}"


def _prose(text: str) -> str:
    """Help is plain text, but for the names between backticks."""
    pieces = re.split(r"(`[^`|]*`)", " ".join(text.split()))
    return "".join(piece if at % 2 else markdown_text(piece) for at, piece in enumerate(pieces))


def _table(headings: tuple[str, str], rows: Iterable[tuple[str, str]]) -> str:
    return "\n".join(f"| {left} | {right} |" for left, right in [headings, ("---", "---"), *rows])


def stub() -> str:
    methods = (textwrap.indent(_method(feature), "    ") for feature in all_features())
    return "\n".join([_STUB_OPENING, *methods])


def _method(feature: Feature) -> str:
    parameters, is_starred = ["self"], False
    for parameter in method_signature(feature).parameters.values():
        text = f"{parameter.name}: {parameter.annotation}"
        if parameter.default is not Parameter.empty:
            text += f" = {source_of(parameter.default)}"
        if parameter.kind is Parameter.VAR_POSITIONAL:
            text, is_starred = f"*{text}", True
        elif parameter.kind is Parameter.KEYWORD_ONLY and not is_starred:
            parameters.append("*")
            is_starred = True
        parameters.append(text)
    listed = "".join(f"    {text},\n" for text in parameters)
    docstring = method_docstring(feature).replace("\\", "\\\\")
    body = textwrap.indent(f'"""{docstring}\n"""\n', "    ")
    return f"def {method_name(feature)}(\n{listed}) -> Result:\n{body}"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
    STUB.write_text(stub(), encoding="utf-8")
