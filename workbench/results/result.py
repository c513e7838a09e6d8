"""What a feature gives back: values and positions, which each front end shows in its own way."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from os import PathLike, fspath
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Self, TypeAlias, overload

from workbench.commands.call import Call
from workbench.commands.python_wording import PythonWording
from workbench.results.columns import ResultColumn
from workbench.results.keys import Key
from workbench_data.errors import unknown
from workbench_data.paths import expanded_path

if TYPE_CHECKING:
    import numpy as np
    import pandas

    from workbench.results.exports import Format
    from workbench.results.flow import Flow
    from workbench.results.lesson import Lesson
    from workbench.results.panels import Panel

PAGE = 100
_COUNTS = ("count", "hits", "documents", "size", "similarity", "probability")
_PAGES_KEPT = 50
_ROWS_AT_A_TIME = 5_000


class Category(int):
    """Which of several kinds a thing is. Each has the colour of that series of a plot."""


Mark = Literal["hit", "unknown", "first", "second", "third"] | float | Category
"""A hit, a word unknown to a model, a sort word, a weight from -1 to 1, or a category."""
SORT_MARKS: tuple[Mark, ...] = ("first", "second", "third")


class Span(NamedTuple):
    start: int
    end: int
    mark: Mark


class Marked(str):
    """Text with spans that the TUI highlights. Everywhere else it is the plain string."""

    spans: Sequence[Span]

    def __new__(cls, text: str, spans: Sequence[Span] = ()) -> Self:
        marked = super().__new__(cls, text)
        marked.spans = spans
        return marked

    @classmethod
    def joined(cls, pieces: Iterable[tuple[str, Mark | None]]) -> Self:
        """Pieces with a space between them, each with its mark if it has one."""
        texts, spans, start = [], [], 0
        for text, mark in pieces:
            texts.append(text)
            if mark is not None:
                spans.append(Span(start, start + len(text), mark))
            start += len(text) + 1
        return cls(" ".join(texts), spans)


class Term(str):
    """A row's word that was counted as a lemma, or as one part of speech."""

    attribute: str
    pos: str | None

    def __new__(cls, text: str, attribute: str = "word", pos: str | None = None) -> Self:
        term = super().__new__(cls, text)
        term.attribute, term.pos = attribute, pos
        return term


class StaleNotice(str):
    """The notice that a model which a result rests on is older than its corpus."""

    kind: str
    name: str

    def __new__(cls, text: str, kind: str = "", name: str = "") -> Self:
        notice = super().__new__(cls, text)
        notice.kind, notice.name = kind, name
        return notice


Block = str | Sequence[Mapping[str, Any]]
"""Part of a detail pane: a paragraph, or a small table as a list of rows."""


class Row(dict[str, Any]):
    """Values by column, and what lies behind them."""

    def __init__(
        self,
        values: Mapping[str, Any] | Iterable[tuple[str, Any]],
        *,
        opens: Call | None = None,
        word: str | None = None,
        detail: Callable[[], Sequence[Block]] | None = None,
        preview: "Callable[[], Sequence[Panel]] | None" = None,
    ) -> None:
        """
        Args:
            opens: The call that explains this row; Enter runs it.
            word: The word that this row is about; one key opens its profile.
            detail: Makes the pane that is shown while this row is selected.
            preview: Makes what is shown in spare width, if not simply the result that it opens.
        """
        super().__init__(values)
        self.opens, self.word, self.detail, self.preview = opens, word, detail, preview


Places: TypeAlias = "slice | np.ndarray[Any, Any]"
ColumnParts = Mapping[ResultColumn, Callable[[Places], Any]]
"""For each column, the way to its values at some places, as an array or list."""


class Rows(Sequence[Row]):
    """Rows that are made only when read, so that a million cost no more than a page."""

    def __init__(
        self,
        total: int,
        fetch: Callable[[Sequence[int]], list[Row]],
        columns: Mapping[str, Callable[[], Any]] | None = None,
    ) -> None:
        """
        Args:
            fetch: Makes the rows at these indices.
            columns: Quick ways to a whole column, as an array or list, for sorting and filtering.
        """
        self._total, self._fetch, self._columns = total, fetch, columns or {}
        self._parts: ColumnParts = {}
        self._pages: dict[int, list[Row]] = {}

    @classmethod
    def by_column(
        cls, total: int, fetch: Callable[[Sequence[int]], list[Row]], parts: ColumnParts
    ) -> Self:
        """Rows all of whose values can be had a column at a time, as exports then take them."""
        rows = cls(total, fetch, {name: partial(part, slice(None)) for name, part in parts.items()})
        rows._parts = parts
        return rows

    @classmethod
    def of(cls, rows: Iterable[Mapping[str, Any]]) -> Self:
        """Rows that are few enough to make at once."""
        made = [row if isinstance(row, Row) else Row(row) for row in rows]
        whole = cls(len(made), lambda indices: [made[index] for index in indices])
        whole._pages = {at // PAGE: made[at : at + PAGE] for at in range(0, len(made), PAGE)}
        return whole

    @classmethod
    def each(cls, total: int, make: Callable[[int], Row], **columns: Any) -> Self:
        """Rows made one by one from their index, with any columns that are at hand as arrays."""
        ready = {name: (lambda values=values: values) for name, values in columns.items()}
        return cls(total, lambda indices: [make(index) for index in indices], ready)

    def __len__(self) -> int:
        return self._total

    @overload
    def __getitem__(self, index: int) -> Row: ...
    @overload
    def __getitem__(self, index: slice) -> list[Row]: ...
    def __getitem__(self, index: int | slice) -> Row | list[Row]:
        picked = range(self._total)[index]
        if isinstance(picked, int):
            return self._fetch([picked])[0]
        return self._fetch(picked) if picked else []

    def __iter__(self) -> Iterator[Row]:
        for start in range(0, self._total, _ROWS_AT_A_TIME):
            yield from self[start : start + _ROWS_AT_A_TIME]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    def __repr__(self) -> str:
        more = f" and {self._total - 10:,} more" if self._total > 10 else ""
        return f"{self[:10]}{more}"

    def page(self, number: int) -> list[Row]:
        """A page of rows, which is then kept at hand for a screen."""
        if (rows := self._pages.get(number)) is None:
            rows = self[number * PAGE : (number + 1) * PAGE]
            recent = dict(list(self._pages.items())[-_PAGES_KEPT:])
            self._pages = {**recent, number: rows}
        return rows

    def fetched(self, index: int) -> Row | None:
        """A row, if its page is at hand."""
        rows = self._pages.get(index // PAGE, [])
        return rows[index % PAGE] if index % PAGE < len(rows) else None

    def ready_column(self, name: str) -> Any | None:
        """A whole column, if it can be had without making every row."""
        return self._columns[name]() if name in self._columns else None

    @property
    def is_by_column(self) -> bool:
        return bool(self._parts)

    def columns_at(self, names: Sequence[str], places: slice) -> list[Any]:
        """For rows that are by column, each one's values: an array of numbers, or else a list."""
        import numpy as np

        values = []
        for column in map(ResultColumn.of, names):
            some = self._parts[column](places)
            is_numbers = column.kind in (int, float) and not (type(some) is list and None in some)
            values.append(np.asarray(some, column.kind) if is_numbers else some)
        return values

    def at(self, indices: "Sequence[int] | np.ndarray[Any, Any]") -> "Rows":
        """These rows, in this order."""
        import numpy as np

        order = np.asarray(indices, np.int64)

        def picked(name: str) -> Any:
            values = self._columns[name]()
            return values[order] if isinstance(values, np.ndarray) else [values[i] for i in order]

        def fetch(some: Sequence[int]) -> list[Row]:
            return self._fetch(order[list(some)].tolist())

        def reordered(part: Callable[[Places], Any]) -> Callable[[Places], Any]:
            return lambda places: part(order[places])

        if self._parts:
            parts = {column: reordered(part) for column, part in self._parts.items()}
            return Rows.by_column(len(order), fetch, parts)
        return Rows(len(order), fetch, {name: partial(picked, name) for name in self._columns})


@dataclass(frozen=True)
class Series:
    name: str
    x: Sequence[float]
    y: Sequence[float]
    style: Literal["line", "points", "ticks", "guide", "chosen", "marked", "branches"] = "line"
    """A guide is a faint line to judge the others by, and a chosen point stands out from them.
    Marked points have their series' own shape even where they are named. Branches are a tree's."""
    labels: Sequence[str] = ()
    """Text to write at each point."""
    intervals: Sequence[tuple[float, float]] = ()
    """For each point, the least and the most that y may be."""


@dataclass(frozen=True, repr=False)
class Plot:
    x_label: str
    y_label: str
    series: Sequence[Series]
    log_x: bool = False
    log_y: bool = False
    x_names: Sequence[str] = ()
    """Names for x = 0, 1, 2... where the axis lists categories; likewise `y_names`."""
    y_names: Sequence[str] = ()
    x_range: tuple[float, float] | None = None
    """What the axis spans, if not just the points; likewise `y_range`."""
    y_range: tuple[float, float] | None = None
    x_is_share: bool = False
    """Whether the axis is written in per cent; likewise `y_is_share`."""
    y_is_share: bool = False
    names_regions: bool = False
    """Whether its labels stand for groups of points, and so may hide some to be seen."""
    x_ends: tuple[str, str] | None = None
    """What a figure says of the low and the high end of the axis; likewise `y_ends`."""
    y_ends: tuple[str, str] | None = None

    def save(self, path: str | PathLike[str], *, overwrite: bool = False) -> None:
        """Write it as .png or .svg. It needs matplotlib."""
        from workbench.results.figures import save_plot

        with PythonWording(None, [path]).of_errors():
            save_plot(self, expanded_path(fspath(path)), overwrite=overwrite)

    def __repr__(self) -> str:
        from workbench.results.figures import can_draw

        lacking = "" if can_draw() else ", which needs matplotlib to be shown"
        return f"<plot of {self.y_label!r} against {self.x_label!r}{lacking}>"

    def _repr_png_(self) -> bytes | None:
        from workbench.results.figures import as_png, can_draw

        return as_png(self) if can_draw() else None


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
