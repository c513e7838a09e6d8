"""Running one command line."""

import shutil
import sys
import textwrap
from collections.abc import Callable
from functools import partial
from typing import Protocol, TextIO, runtime_checkable

from workbench import garbage
from workbench.api import open_store
from workbench.cli.terminal import HarmlessText, ProgressLine, ask
from workbench.commands.catalogue import AREAS, features_in, find_feature
from workbench.commands.parser import Parser
from workbench.commands.signature import Feature
from workbench.commands.tasks import FIRST_COMMANDS
from workbench.corpus.study import Study
from workbench.results import exports, tables
from workbench.results.delivery import Delivery, call_and_delivery, command_parser
from workbench.results.flow import Flow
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
        from workbench.cli import shells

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
        with garbage.importing():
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
        study = Study(open_store(delivery.store or store, progress), progress, ask)
        result = study.run(call, streamed=True, first_rows=delivery.first_rows)
        if result.is_partial and len(result) < delivery.first_rows:
            result = study.run(call)
        is_written = False
        if flow := result.flow:
            is_written = flow.can_be_written(delivery.form) and not delivery.plot
            result = _write(flow, delivery, progress) if is_written else _gather(flow, delivery)
        progress.clear()
        for notice in result.notices:
            print(visible(notice), file=sys.stderr)
        if not is_written:
            delivery.write_files(result, progress)
        if result.is_partial and delivery.form == "table":
            _print_while_counting(result, partial(study.run, call), delivery.rows_shown, progress)
            return 0
        if not (is_written or delivery.output):
            _print(result, delivery, progress)
    if delivery.output:
        print(visible(f"Wrote {delivery.output}."), file=sys.stderr)
    return 1 if result.failed else 0


def _write(flow: Flow, delivery: Delivery, progress: ProgressLine) -> Result:
    form, write = delivery.form, partial(flow.write, limit=delivery.limit or 0, raw=delivery.raw)
    if not delivery.output:
        return write(_screen(form), form, before_page=progress.clear)
    with exports.new_text_file(delivery.output, form, overwrite=delivery.overwrite) as file:
        return write(file, form)


def _gather(flow: Flow, delivery: Delivery) -> Result:
    """Only the rows that will be shown are kept."""
    return flow.gathered(delivery.limit or 0 if delivery.output else delivery.rows_shown)


def _screen(form: exports.Format, before_writing: Callable[[], None] = lambda: None) -> TextIO:
    if sys.stdout.isatty():
        return HarmlessText(sys.stdout, before_writing, is_json=form in ("json", "jsonl"))
    return sys.stdout


def _width() -> int | None:
    return shutil.get_terminal_size().columns if sys.stdout.isatty() else None


def _print_while_counting(
    first: Result, in_full: Callable[[], Result], limit: int, progress: ProgressLine
) -> None:
    """The rows at once, and the summary after them."""
    file = _screen("table", progress.clear)
    print(*tables.first_lines(first, limit, _width()), sep="\n", file=file, flush=True)
    result = in_full()
    print(tables.row_count(result, limit), tables.summary_text(result), sep="\n\n", file=file)


def _print(result: Result, delivery: Delivery, progress: ProgressLine) -> None:
    """Rows are made as they are read, and so may have progress of their own."""
    form, file, width = delivery.form, _screen(delivery.form, progress.clear), _width()
    if isinstance(view := result.view, Printable) and form in ("table", "markdown"):
        print(view.as_text(width) if form == "table" else view.as_markdown(), file=file)
    else:
        exports.write(result, file, form, limit=delivery.rows_shown, raw=delivery.raw, width=width)
