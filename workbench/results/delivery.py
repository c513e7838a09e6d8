"""Where a result goes: the options that every command has, in a shell or in a script."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, TextIO

from workbench.commands.call import Call
from workbench.commands.parser import Parser, parser_for
from workbench.commands.signature import Feature
from workbench.results import exports
from workbench.results.result import Result
from workbench.results.tables import TABLE_ROWS
from workbench_data.errors import WorkbenchError
from workbench_data.paths import expanded_path
from workbench_data.progress import Progress

_FLAGS = ("raw", "overwrite")
"""Shared options that a feature may have too. It is then given them, and both obey."""

SHARED_OPTIONS: dict[str, dict[str, Any]] = {
    "format": {"choices": exports.FORMATS, "help": "Default: table, or what --output ends in."},
    "limit": {"type": int, "metavar": "N", "help": "Rows, or 0 for all. Default: 20 in a table."},
    "output": {"type": Path, "metavar": "PATH", "help": "Write every row to a file."},
    "raw": {"action": "store_true", "help": "In CSV and TSV, put no ' before a formula."},
    "plot": {"type": Path, "metavar": "PATH", "help": "Save the plot, if any, as .png or .svg."},
    "overwrite": {"action": "store_true", "help": "Overwrite those files if they exist."},
    "store": {
        "metavar": "PATH",
        "help": "Default: $WORKBENCH_STORE, else one in your data folder.",
    },
}


@dataclass(frozen=True)
class Delivery:
    format: exports.Format | None = None
    limit: int | None = None
    output: Path | None = None
    plot: Path | None = None
    raw: bool = False
    overwrite: bool = False
    store: str | None = None

    @property
    def rows_shown(self) -> int:
        """How many rows are printed; 0 is all."""
        if self.limit is not None:
            return self.limit
        return TABLE_ROWS if self.format in (None, "table") or self.output else 0

    @property
    def first_rows(self) -> int:
        """How many rows can be printed before the rest of a result is known; 0 if none can."""
        has_summary_first = self.form not in ("table", "csv", "tsv", "jsonl")
        return 0 if has_summary_first or self.output or self.plot else self.rows_shown

    @property
    def form(self) -> exports.Format:
        return self.format or (exports.format_of(self.output) if self.output else "table")

    @property
    def flags(self) -> dict[str, bool]:
        return {name: getattr(self, name) for name in _FLAGS}

    def check_printable(self, file: TextIO | None) -> None:
        """Refuse, before the work is done, a result that could not be printed there."""
        if not self.output:
            exports.check_printable(self.format, file)

    def write_files(self, result: Result, progress: Progress) -> None:
        if self.plot:
            from workbench.results.figures import save_plot

            save_plot(result.plot, self.plot, overwrite=self.overwrite)
        if self.output:
            exports.save(
                result,
                self.output,
                self.format,
                limit=self.limit or 0,
                raw=self.raw,
                overwrite=self.overwrite,
                progress=progress,
            )


def command_parser(feature: Feature) -> Parser:
    """A feature's own options, and those that every command has."""
    parser = parser_for(feature)
    group = parser.add_argument_group("output")
    for name, settings in SHARED_OPTIONS.items():
        if name not in feature.options:
            group.add_argument(f"--{name}", **settings)
    return parser


def call_and_delivery(feature: Feature, given: dict[str, Any]) -> tuple[Call, Delivery]:
    """Part what `command_parser` found into the feature's own options and the shared ones."""
    own = {name: value for name, value in given.items() if name in feature.options}
    shared = {name: value for name, value in given.items() if name not in own}
    if shared.get("limit", 0) < 0:
        raise WorkbenchError("--limit must be at least 0.")
    for name in shared.keys() & {"output", "plot"}:
        shared[name] = expanded_path(shared[name])
    call = Call(feature.function, **feature.checked(own))
    flags: dict[str, Any] = {name: bool(call.value(name)) for name in _FLAGS}
    return call, Delivery(**flags | shared)
