"""Running one command line."""

import shutil
import sys
from pathlib import Path
from typing import Any

from workbench import exports
from workbench.api import open_store
from workbench.calls import Call
from workbench.cli.terminal import ProgressLine, ask
from workbench.commands import Parser, parser_for
from workbench.features import AREAS, features_in, find_feature
from workbench.results import Result
from workbench.signatures import Feature
from workbench.study import Study
from workbench.tables import TABLE_ROWS, visible
from workbench_data.errors import WorkbenchError

SHARED_OPTIONS: dict[str, dict[str, Any]] = {
    "format": {"choices": exports.FORMATS, "help": "Default: table, or what --output ends in."},
    "limit": {"type": int, "metavar": "N", "help": "Rows, or 0 for all. Default: 20 in a table."},
    "output": {"type": Path, "metavar": "PATH", "help": "Write every row to a file."},
    "plot": {"type": Path, "metavar": "PATH", "help": "Save the plot, if any, as .png or .svg."},
    "overwrite": {"action": "store_true", "help": "Overwrite those files if they exist."},
    "store": {
        "metavar": "PATH",
        "help": "Default: $WORKBENCH_STORE, else one in your data folder.",
    },
}


def run(words: list[str]) -> int:
    opening = Parser(prog="workbench", add_help=False, allow_abbrev=False)
    opening.add_argument("--store")
    opening.add_argument("--ascii", action="store_true")
    opening.add_argument("--version", action="store_true")
    opening.add_argument("-h", "--help", action="store_true")
    opening.add_argument("command", nargs="...")
    given = opening.parse_args(words)
    if given.version:
        from importlib.metadata import version

        print(f"text-workbench {version('text-workbench')}")
    elif given.command:
        name, *rest = given.command
        return _run_feature(find_feature(name), rest + ["--help"] * given.help, given.store)
    elif given.help:
        print(overview())
    elif not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise WorkbenchError("The TUI needs a terminal.", "`workbench --help` lists the commands.")
    else:
        from workbench.tui.app import WorkbenchApp

        app = WorkbenchApp(open_store(given.store), ascii_only=given.ascii)
        app.run()
        return app.return_code or 0
    return 0


def overview() -> str:
    lines = [
        "usage: workbench [--store PATH] [--ascii]      open the TUI",
        "       workbench COMMAND ... [--help]          run one command",
    ]
    for area, title in AREAS.items():
        lines += ["", f"{title}:"]
        lines += [f"  {feature.name:<19}{feature.title}" for feature in features_in(area)]
    return "\n".join(lines)


def command_parser(feature: Feature) -> Parser:
    """A feature's own options, and those that every command has."""
    parser = parser_for(feature)
    group = parser.add_argument_group("output")
    for name, settings in SHARED_OPTIONS.items():
        if name not in feature.options:
            group.add_argument(f"--{name}", **settings)
    group.add_argument("-h", "--help", action="help", help="Show this help.")
    return parser


def _run_feature(feature: Feature, words: list[str], store: str | None) -> int:
    given = command_parser(feature).parse(words)
    own = {name: given.pop(name) for name in feature.options if name in given}
    call = Call(feature.function, **feature.checked(own))
    given.setdefault("overwrite", call.value("overwrite"))
    if given.get("limit", 0) < 0:
        raise WorkbenchError("--limit must be at least 0.")
    with ProgressLine() as progress:
        result = Study(open_store(given.pop("store", store)), progress, ask).run(call)
        progress.clear()
        for notice in result.notices:
            print(visible(notice), file=sys.stderr)
        _deliver(result, progress, **given)
    return 1 if result.summary.get("ok") is False else 0


def _deliver(
    result: Result,
    progress: ProgressLine,
    format: exports.Format | None = None,
    limit: int | None = None,
    output: Path | None = None,
    plot: Path | None = None,
    overwrite: bool = False,
) -> None:
    if plot:
        from workbench.figures import save_plot

        save_plot(result.plot, plot, overwrite=overwrite)
    if output:
        exports.save(
            result, output, format, limit=limit or 0, overwrite=overwrite, progress=progress
        )
        progress.clear()
        print(f"Wrote {output}.", file=sys.stderr)
        return
    format = format or "table"
    if limit is None:
        limit = TABLE_ROWS if format == "table" else 0
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else None
    exports.write(result, sys.stdout, format, limit=limit, width=width)
