"""Write docs/commands.md from the features' signatures: `python docs/write_commands.py`."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from workbench.cli.shells import HELP
from workbench.commands.catalogue import AREAS, features_in
from workbench.commands.parser import explained, placeholder, usage
from workbench.commands.signature import Feature, Option
from workbench.results.delivery import SHARED_OPTIONS
from workbench.results.exports import markdown_text

PAGE = Path(__file__).with_name("commands.md")
_OPENING = """\
# Commands

`python docs/write_commands.py` writes this page from the code. `workbench COMMAND --help` prints
the same. Each command is also a method in Python, with `_` for `-`, and runs from `:` in the TUI.
"""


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


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
