"""What a feature gives back: values and positions, which each front end shows in its own way."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from os import PathLike, fspath
from typing import TYPE_CHECKING, Any, Literal, Self

from workbench.commands.call import Call
from workbench.commands.python_wording import PythonWording
from workbench.results.keys import Key
from workbench.results.plot import Plot
from workbench.results.rows import Block, Row, Rows
from workbench_data.errors import unknown
from workbench_data.paths import expanded_path

if TYPE_CHECKING:
    import pandas

    from workbench.results.exports import Format
    from workbench.results.flow import Flow
    from workbench.results.lesson import Lesson
    from workbench.results.panels import Panel

_COUNTS = ("count", "hits", "documents", "size", "similarity", "probability")


class StaleNotice(str):
    """The notice that a model which a result rests on is older than its corpus."""

    kind: str
    name: str

    def __new__(cls, text: str, kind: str = "", name: str = "") -> Self:
        notice = super().__new__(cls, text)
        notice.kind, notice.name = kind, name
        return notice


@dataclass(frozen=True)
class Action:
    """A way on from a result."""

    key: Key | None
    """None leaves it to the menu."""
    label: str
    call: Call | Callable[[Row], Call | None]
    """The call, or the way to it from the selected row."""
    mode: Literal["open", "replace", "form", "apply"] = "open"
    """Open a new screen; replace this one; show the options form first; or run it, and then
    run this result's own call again."""


@dataclass(repr=False)
class Result:
    summary: dict[str, Any]
    columns: Sequence[str] = ()
    """Their names. One that is a `ResultColumn` also declares its type, format and alignment."""
    rows: Rows = field(default_factory=lambda: Rows.of(()))
    definition: str = ""
    """What was computed: the formula, and the settings that it used."""
    notices: Sequence[str] = ()
    headline: str = ""
    """The summary in one short line, for the top of a screen."""
    empty: str = ""
    """What to do next if there are no rows."""
    formats: Mapping[str, str] = field(default_factory=dict)
    """A format, such as ".1%", for a column or summary value when shown to people."""
    wraps: bool = False
    """Whether a printed table wraps long cells, in place of cutting them."""
    follows_typing: bool = False
    """Whether the TUI starts on the last row, which is about the word just typed."""
    start: int = 0
    """Otherwise, the row on which it starts."""
    lead: Sequence[Block] = ()
    """Shown to people above the rows."""
    is_all_in_lead: bool = False
    """Whether the lead shows people what the rows hold, in another form."""
    bar: str | None = None
    """The column that the TUI draws as a bar too. By default, the first that is a count."""
    panels: "Sequence[Panel]" = ()
    """What the TUI shows in place of the rows."""
    plot: Plot | None = None
    actions: Sequence[Action] = ()
    view: object = None
    """What a hand-written screen needs; its type chooses the screen."""
    fuller: "Callable[[], Result] | None" = None
    """If it has only what is known at once: the way to more, which the TUI shows when it comes."""
    lesson: "Lesson | None" = None
    """What is said beside it, if it is a step of a lab or script."""
    flow: "Flow | None" = None
    """Set in place of all else if its rows are made while they are written out."""
    is_partial: bool = False
    """Whether it has only the `first_rows` that were asked for, or a few more, and no summary."""
    call: Call | None = None
    failed: bool = False
    """Whether the command ran but found a fault: its exit status is 1, and a script stops."""

    def __post_init__(self) -> None:
        self.summary = {**self.summary, "total": len(self.rows)}
        self.bar = self.bar or next((name for name in self.columns if name in _COUNTS), None)

    @property
    def stale(self) -> list[tuple[str, str]]:
        """The kind and name of each model behind it that `refresh` would bring up to date."""
        return [(each.kind, each.name) for each in self.notices if isinstance(each, StaleNotice)]

    def __len__(self) -> int:
        return len(self.rows)

    def __iter__(self) -> Iterator[Row]:
        return iter(self.rows)

    def __bool__(self) -> bool:
        """True even without rows, since the summary may be the whole answer."""
        return True

    def save(
        self,
        path: str | PathLike[str],
        *,
        format: "Format | None" = None,
        raw: bool = False,
        overwrite: bool = False,
    ) -> None:
        """Write every row, in the format that the name ends in: .csv, .jsonl, .xlsx and others.

        `raw` leaves out the apostrophes that keep a spreadsheet from running cells of CSV and TSV.
        """
        from workbench.results.exports import FORMATS, save

        if format not in (None, *FORMATS):
            raise unknown("format", str(format), FORMATS)
        with PythonWording(None, [path]).of_errors():
            save(self, expanded_path(fspath(path)), format, raw=raw, overwrite=overwrite)

    def to_dataframe(self) -> "pandas.DataFrame":
        from workbench.results.exports import to_dataframe

        return to_dataframe(self)

    def __repr__(self) -> str:
        from workbench.results.tables import as_text

        return as_text(self)

    def _repr_html_(self) -> str:
        from workbench.results.exports import as_html

        return as_html(self)
