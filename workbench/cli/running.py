"""Running one command line."""

import shutil
import sys
import textwrap
from typing import Protocol, runtime_checkable

from workbench.api import open_store
from workbench.cli import shells
from workbench.cli.terminal import HarmlessText, ProgressLine, ask
from workbench.commands.catalogue import AREAS, features_in, find_feature
from workbench.commands.parser import Parser
from workbench.commands.signature import Feature
from workbench.commands.tasks import FIRST_COMMANDS
from workbench.corpus.study import Study
from workbench.results import exports
from workbench.results.delivery import Delivery, call_and_delivery, command_parser
from workbench.results.result import Result
from workbench_data.controls import visible
from workbench_data.errors import WorkbenchError


@runtime_checkable
class Printable(Protocol):
    """A result's view that one table would not do justice to, such as a script's results."""

    def as_text(self, width: int | None) -> str: ...

    def as_markdown(self) -> str: ...


def run(words: list[str]) -> int:
    if words[:1] == ["completion"]:
        print(shells.answer(words[1:]), end="")
        return 0
    opening = Parser(prog="workbench", add_help=False, allow_abbrev=False)
    opening.add_argument("--store")
    opening.add_argument("--ascii", action="store_true")
    opening.add_argument("--version", action="store_true")
    opening.add_argument("-h", "--help", action="store_true")
    opening.add_argument("--all", action="store_true")
    opening.add_argument("command", nargs="...")
    given = opening.parse_args(words)
    if given.version:
        from importlib.metadata import version

        print(f"text-workbench {version('text-workbench')}")
    elif given.command:
        name, *rest = given.command
        if given.help:
            rest.append("--help")
        return _run_feature(find_feature(name), rest, given.store)
    elif given.help or given.all:
        print(overview(in_full=given.all))
    elif not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise WorkbenchError("The TUI needs a terminal.", "`workbench --help` lists the commands.")
    else:
        from workbench.cli.tui_process import run_tui

        return run_tui(given.store, ascii_only=given.ascii)
    return 0


def overview(*, in_full: bool = False) -> str:
    """Short enough for its first commands to stay on the screen, unless it is in full."""
    lines = [
        "usage: workbench [--store PATH] [--ascii]      open the TUI",
        "       workbench COMMAND ... [--help]          run one command, or explain it",
        "       workbench --help --all                  say what each command does",
        "       workbench completion bash|zsh|fish      print a script for Tab completion",
        "",
        "Start with these:",
        *(f"  workbench {example:<35}{use}" for example, use in FIRST_COMMANDS.values()),
        "",
    ]
    for area, title in AREAS.items():
        features = features_in(area)
        if in_full:
            lines += [f"{title}:", *(f"  {each.name:<19}{each.title}" for each in features), ""]
        else:
            listing = f"{title}: {', '.join(each.name for each in features)}"
            lines += textwrap.wrap(listing, 79, subsequent_indent="  ", break_on_hyphens=False)
    return "\n".join(lines).rstrip()


def _run_feature(feature: Feature, words: list[str], store: str | None) -> int:
    parser = command_parser(feature)
    parser.add_argument("-h", "--help", action="help", help="Show this help.")
    call, delivery = call_and_delivery(feature, parser.parse(words))
    delivery.check_printable(sys.stdout)
    with ProgressLine() as progress:
        result = Study(open_store(delivery.store or store, progress), progress, ask).run(call)
        progress.clear()
        for notice in result.notices:
            print(visible(notice), file=sys.stderr)
        delivery.write_files(result, progress)
    if delivery.output:
        print(visible(f"Wrote {delivery.output}."), file=sys.stderr)
    else:
        _print(result, delivery)
    return 1 if result.failed else 0


def _print(result: Result, delivery: Delivery) -> None:
    form, file, width = delivery.format or "table", sys.stdout, None
    if file.isatty():
        file = HarmlessText(file, is_json=form in ("json", "jsonl"))
        width = shutil.get_terminal_size().columns
    if isinstance(view := result.view, Printable) and form in ("table", "markdown"):
        print(view.as_text(width) if form == "table" else view.as_markdown(), file=file)
    else:
        exports.write(result, file, form, limit=delivery.rows_shown, raw=delivery.raw, width=width)
