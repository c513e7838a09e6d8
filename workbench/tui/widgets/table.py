"""A table that draws only the rows in view, so that a million scroll like ten."""

import math
import re
import textwrap
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from rich.cells import cell_len
from rich.text import Text
from textual import events
from textual.geometry import NULL_SIZE, Region
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from workbench.results.charts import bar
from workbench.results.columns import ResultColumn, for_people
from workbench.results.keys import Key
from workbench.results.marks import Marked
from workbench.results.rows import PAGE, Row, Rows
from workbench.results.tables import GAP, fit_widths, fitted, is_number, shown, without_middle
from workbench.tui import styles
from workbench.tui.bindings import bind
from workbench.tui.errands import Errand
from workbench.tui.widgets.frames import Overflows
from workbench.tui.widgets.panes import SCROLL_BINDINGS

_BAR = re.compile("(?<= )[█▏▎▍▌▋▊▉]+ *?(?=  \\S|$)")
_READABLE_TEXT = 16
_LONGEST_CELL = 400
_SHORTEST_BAR, _LONGEST_BAR = 5, 40


def _caption(name: str) -> str:
    return shown(ResultColumn.of(name).caption)


def _highlighted(line: Text, width: int) -> Text:
    """In reverse but for its bar, which would read as its own opposite."""
    plain = Text(line.plain)
    plain.truncate(width, overflow="crop", pad=True)
    drawn = _BAR.search(plain.plain)
    start, end = drawn.span() if drawn else (0, 0)
    plain.stylize(styles.CURSOR, 0, start)
    plain.stylize(styles.BAR, start, end)
    plain.stylize(styles.CURSOR, end)
    return plain


class RowTable(Widget, can_focus=True):
    ALLOW_SELECT = False
    BINDINGS = [
        *SCROLL_BINDINGS,
        bind(Key.RIGHT, "shift(1)", "more columns", show=False),
        bind(Key.LEFT, "shift(-1)", "earlier columns", show=False),
        bind(Key.OPEN, "choose", "open the row", show=False),
    ]

    is_one_of_several = False
    """Whether it shows its cursor only while it has the focus."""

    class Moved(Message):
        """The selected row is another, or has just been fetched."""

        def __init__(self, table: "RowTable") -> None:
            super().__init__()
            self.table = table

    class Chosen(Message):
        def __init__(self, table: "RowTable", row: Row) -> None:
            super().__init__()
            self.table, self.row = table, row

    def __init__(self, *, id: str | None = None, headings: bool = True) -> None:
        super().__init__(id=id)
        self.rows = Rows.of([])
        self.cursor = self.top = 0
        self._heading_lines = int(headings)
        self._columns: Sequence[str] = ()
        self._formats: Mapping[str, str] = {}
        self._empty = ""
        self._wanted: dict[str, int] = {}
        self._numeric: set[str] = set()
        self._widths: dict[str, int] = {}
        self._measured: set[int] = set()
        self._skipped, self._settled_for = 0, NULL_SIZE
        self._fetching, self._was_focused = Errand(self), False
        self._bar: str | None = None
        self._bar_cells, self._longest_bar, self._is_signed = 0, 0.0, False

    def show(
        self,
        columns: Sequence[str],
        rows: Rows,
        formats: Mapping[str, str] | None = None,
        *,
        empty: str = "",
        cursor: int = 0,
        bar: str | None = None,
        full_bar: float = 0.0,
    ) -> None:
        """`bar` is a column of numbers that is drawn as bars too, where there is room."""
        self._bar, self._longest_bar, self._is_signed = bar, full_bar, False
        if (columns := for_people(columns)) != self._columns:
            self._skipped = 0
        self._columns, self.rows, self._formats, self._empty = columns, rows, formats or {}, empty
        self._wanted = {name: cell_len(_caption(name)) * self._heading_lines for name in columns}
        self._numeric, self._measured = set(), set()
        self.cursor = max(min(cursor, len(rows) - 1), 0)
        self.top = self.top if cursor else 0
        self._settle()
        self.post_message(self.Moved(self))

    @property
    def row(self) -> Row | None:
        """The selected row, if there is one and it has been fetched."""
        return self.rows.fetched(self.cursor)

    @property
    def natural_width(self) -> int:
        bar_cells = _SHORTEST_BAR * 2 if self._longest_bar else 0
        return sum(self._wanted.values()) + len(GAP) * len(self._wanted) + bar_cells

    @property
    def natural_height(self) -> int:
        return (len(self.rows) or 2) + self._heading_lines

    @property
    def _height(self) -> int:
        return max(self.size.height - self._heading_lines, 1)

    def move_to(self, index: int) -> None:
        index, before = max(min(index, len(self.rows) - 1), 0), self.cursor
        if index == before:
            return
        self.cursor = index
        if self.top <= index < self.top + self._height:
            self.refresh(self._region_of(before), self._region_of(index))
        else:
            self._settle()
        self.post_message(self.Moved(self))

    def action_move(self, rows: int) -> None:
        self.move_to(self.cursor + rows)

    def action_page(self, pages: int) -> None:
        self.top += pages * self._height
        self.move_to(self.cursor + pages * self._height)
        self._settle()

    def action_jump(self, index: int) -> None:
        self.move_to(index % max(len(self.rows), 1))

    def action_shift(self, columns: int) -> None:
        if columns < 0 or self._has_more_columns:
            self._skipped = max(self._skipped + columns, 0)
            self._settle()

    def action_choose(self) -> None:
        if (row := self.row) is not None:
            self.post_message(self.Chosen(self, row))

    def on_click(self, event: events.Click) -> None:
        """A click selects a row, and one on the selected row opens it."""
        index = self.top + event.y - self._heading_lines
        if self.top <= index < len(self.rows):
            if index == self.cursor and (self._was_focused or event.chain > 1):
                self.action_choose()
            self.move_to(index)
        self._was_focused = True

    def on_focus(self) -> None:
        self._was_focused = self._was_focused or not self.is_mouse_over
        self.refresh(self._region_of(self.cursor))

    def on_blur(self) -> None:
        self._was_focused = False
        self.refresh(self._region_of(self.cursor))

    def _region_of(self, index: int) -> Region:
        return Region(0, index - self.top + self._heading_lines, self.size.width, 1)

    def on_mouse_scroll_down(self) -> None:
        self.action_move(3)

    def on_mouse_scroll_up(self) -> None:
        self.action_move(-3)

    def on_resize(self) -> None:
        self._settle()

    def _settle(self) -> None:
        """Bring the cursor into view, fetch the rows that are missing, and size the columns."""
        height = self._height if self.size.height else PAGE
        self.top = min(max(self.top, self.cursor - height + 1), self.cursor)
        self.top = max(min(self.top, len(self.rows) - height), 0)
        last = min(self.top + height, len(self.rows)) - 1
        for page in range(self.top // PAGE, last // PAGE + 1):
            if self.rows.fetched(page * PAGE) is None:
                self._fetch(page)
            elif page not in self._measured:
                self._measure(page)
        self._fit()
        self._settled_for = self.size
        self.post_message(Overflows(above=self.top > 0, below=last < len(self.rows) - 1))
        self.refresh()

    def _fetch(self, page: int) -> None:
        def arrived(_: object) -> None:
            self._settle()
            self.post_message(self.Moved(self))

        if not self._fetching.job:
            self._fetching.start(partial(self.rows.page, page), arrived)

    def on_unmount(self) -> None:
        self._fetching.cancel()

    def _measure(self, page: int) -> None:
        self._measured.add(page)
        rows = self.rows.page(page)
        for name in self._columns:
            widest = max(cell_len(self._cell(row, name)) for row in rows)
            self._wanted[name] = max(self._wanted[name], widest, 1)
            if any(is_number(row.get(name)) for row in rows):
                self._numeric.add(name)
        sizes = [row[self._bar] for row in rows if self._bar and is_number(row.get(self._bar))]
        sizes = sizes if len(set(sizes)) > 1 or self._longest_bar else []  # Equal bars say nothing.
        self._longest_bar = max([self._longest_bar, *map(abs, filter(math.isfinite, sizes))])
        self._is_signed |= any(size < 0 for size in sizes)

    def _fit(self) -> None:
        """The first column stays; the others show as far as their text remains readable."""
        room, names = self.size.width - 2, list[str]()
        left = room + len(GAP)
        for name in [*self._columns[:1], *self._columns[1 + self._skipped :]]:
            wanted = self._wanted[name]
            left -= len(GAP) + (wanted if name in self._numeric else min(wanted, _READABLE_TEXT))
            if left < 0 and len(names) > 1:
                break
            names.append(name)
        widths, is_fixed = [self._wanted[n] for n in names], [n in self._numeric for n in names]
        for place, name in enumerate(names):
            if ResultColumn.of(name).is_hit:  # Its context gives way first.
                widths[place], is_fixed[place] = min(widths[place], room * 2 // 7), True
        widths = fit_widths(widths, is_fixed, room)
        self._widths = dict(zip(names, widths, strict=True))
        spare = room - sum(widths) - len(GAP) * (len(widths) - 1) - 1
        has_bar = self._bar in names and self._longest_bar and spare >= _SHORTEST_BAR
        self._bar_cells = min(spare, _LONGEST_BAR) if has_bar else 0

    @property
    def _has_more_columns(self) -> bool:
        return bool(self._columns) and self._columns[-1] not in self._widths

    def render_line(self, y: int) -> Strip:
        if self.size != self._settled_for:
            self._settle()  # Textual sends no Resize if the size was asked for before a layout.
        index, width = self.top + y - self._heading_lines, self.size.width
        if not self.rows:
            lines = ["", *textwrap.wrap(shown(self._empty), max(width - 2, 1))]
            at = y + 1 - self._heading_lines
            line = Text(f" {lines[at]}" if at < len(lines) else "", styles.FAINT)
        elif y < self._heading_lines:
            line = self._line(
                {name: _caption(name) for name in self._widths}, "←" if self._skipped else " "
            )
            line.truncate(width - 1, pad=True)
            line.append("→" if self._has_more_columns else " ")
            line = Text(line.plain, styles.HEADING + styles.FAINT)
        elif (row := self.rows.fetched(index)) is None:
            line = Text(" …" if index < len(self.rows) else "", styles.FAINT)
        else:
            is_selected = index == self.cursor and (self.has_focus or not self.is_one_of_several)
            line = self._line(row, ">" if is_selected else " ")
            if is_selected and (self.has_focus or not self.can_focus):
                line = self._as_selected(line)
        return styles.strip(self, line)

    def _as_selected(self, line: Text) -> Text:
        return _highlighted(line, self.size.width)

    def _line(self, row: Mapping[str, Any], pointer: str) -> Text:
        line = Text(pointer)
        for name, width in self._widths.items():
            start, value = len(line), row.get(name)
            column = ResultColumn.of(name)
            is_right = column.is_right(has_numbers=name in self._numeric)
            cell, width = self._cell(row, name), max(width, 1)
            if column.is_hit and len(cell) < _LONGEST_CELL:
                cell = without_middle(cell, width)
            line.append(fitted(cell, width, right=is_right))
            if column.is_hit:
                line.stylize("bold magenta", start)
            if isinstance(value, Marked):
                shift = len(line) - len(value) if is_right else start
                for span in value.spans:
                    first, end = max(shift + span.start, start), max(shift + span.end, start)
                    line.stylize(styles.style_of(span), first, min(end, len(line)))
            if name == self._bar and self._bar_cells:
                line.append(" ").append(self._bar_of(value))
            line.append(GAP)
        return line

    def _bar_of(self, value: Any) -> Text:
        if not (is_number(value) and math.isfinite(value)):
            return Text(" " * self._bar_cells)
        style = styles.AGAINST if value < 0 else styles.FOR if self._is_signed else styles.BAR
        return Text(bar(abs(value) / self._longest_bar, self._bar_cells), style)

    def _cell(self, row: Mapping[str, Any], name: str) -> str:
        value = row.get(name)
        if isinstance(value, str):
            keeps_end = ResultColumn.of(name).align == "right"
            value = value[-_LONGEST_CELL:] if keeps_end else value[:_LONGEST_CELL]
        return shown(value, name, self._formats)
