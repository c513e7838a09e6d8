"""Drawings of a panel's rows, in which the arrows or the mouse select one and Enter opens it."""

from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import Any, ClassVar

from rich.cells import cell_len
from rich.style import Style
from rich.text import Text
from textual import events
from textual.strip import Strip
from textual.widget import Widget

from workbench.features.portrait.parts import Division
from workbench.features.portrait.timeline import Timeline
from workbench.features.portrait.words import TypicalWords
from workbench.results.keys import Key
from workbench.results.panels import Panel
from workbench.results.rows import Row
from workbench.results.tables import fitted, quantity, shown
from workbench.tui import styles
from workbench.tui.bindings import bind
from workbench.tui.widgets.frames import Overflows
from workbench.tui.widgets.label_names import listed_names
from workbench.tui.widgets.table import RowTable

_EIGHTHS = " ▁▂▃▄▅▆▇█"
_WIDEST_COLUMN = 14
_COUNT_AND_BAR = 16
_SHARE_OF_HEIGHT = 9
_BETWEEN_WORDS = "  "


class Figure(Widget, can_focus=True):
    VIEW: ClassVar[type]
    ALLOW_SELECT = False
    BINDINGS = [
        bind(Key.RIGHT, "move(1)", "choose", shown="←→"),
        bind(Key.LEFT, "move(-1)", "left", show=False),
        bind(Key.DOWN, "line(1)", "down", show=False),
        bind(Key.UP, "line(-1)", "up", show=False),
        bind(Key.OPEN, "choose", "open", show=False),
    ]

    def __init__(self, panel: Panel, *, is_paged: bool = False) -> None:
        """One that `is_paged` has only the first page of the rows."""
        super().__init__()
        self.rows, self.cursor = panel.rows.page(0) if is_paged else list(panel.rows), 0

    @property
    def row(self) -> Row:
        return self.rows[self.cursor]

    def action_move(self, places: int) -> None:
        self.cursor = max(min(self.cursor + places, len(self.rows) - 1), 0)
        self.refresh()
        self.post_message(RowTable.Moved(self))  # type: ignore[arg-type]

    def move_to(self, place: int) -> None:
        self.action_move(place - self.cursor)

    def action_line(self, lines: int) -> None:
        self.action_move(lines)

    def action_choose(self) -> None:
        self.post_message(RowTable.Chosen(self, self.row))  # type: ignore[arg-type]

    def on_click(self, event: events.Click) -> None:
        if (place := event.style.meta.get("place")) is not None:
            if place == self.cursor or event.chain > 1:
                self.action_choose()
            self.move_to(place)

    def on_focus(self) -> None:
        self.refresh()

    def on_blur(self) -> None:
        self.refresh()


class ColumnChart(Figure):
    """A column for each period, over a line that gives the span and the selected period."""

    natural_height = 8

    def __init__(self, panel: Panel, values: Sequence[float], ends: tuple[str, str]) -> None:
        super().__init__(panel)
        self._values, self._ends, self._top = values, ends, max(values) or 1
        self.cursor = values.index(max(values))

    def _said_of(self, row: Row) -> str:
        raise NotImplementedError

    def render_line(self, y: int) -> Strip:
        width, height = self.size.width - 2, self.size.height - 1
        each = min(max(width // len(self.rows), 1), _WIDEST_COLUMN)
        if y >= height:
            return styles.strip(self, self._axis(each * len(self.rows), width))
        line, gap = Text(" "), int(each > 1)
        for place, value in enumerate(self._values):
            eighths = max(round(8 * height * value / self._top), value > 0)
            glyph = _EIGHTHS[min(max(eighths - 8 * (height - 1 - y), 0), 8)]
            is_selected = self.has_focus and place == self.cursor
            if is_selected and glyph == " ":
                glyph = "·"
            style = Style.null() if is_selected else styles.BAR
            line.append(glyph * (each - gap) + " " * gap, style + Style(meta={"place": place}))
        return styles.strip(self, line)

    def _axis(self, drawn: int, width: int) -> Text:
        """The selected period is between the ends, or after them, or else in their place."""
        first, last = self._ends
        between = max(drawn - len(first) - len(last), 1)
        said = f"  {self._said_of(self.row)}  "
        middle, after = (said, "") if len(said) <= between else ("", said.rstrip())
        ends = (first, styles.FAINT), middle.center(between), (last, styles.FAINT)
        line = Text.assemble(" ", *ends)
        if line.cell_len + len(after) <= width + 1:
            return line.append(after)
        return Text(said[1:]) if self.has_focus else line


class TimeChart(ColumnChart):
    VIEW = Timeline

    def __init__(self, panel: Panel) -> None:
        assert isinstance(panel.view, Timeline)
        periods = panel.view.periods
        sizes = [period.documents for period in periods]
        super().__init__(panel, sizes, (periods[0].first, periods[-1].last))

    def _said_of(self, row: Row) -> str:
        return f"{row['part']}: {quantity(row['documents'], 'document')}"


class WordFlow(Figure):
    """Words with their counts, run on like prose."""

    VIEW = TypicalWords

    def __init__(self, panel: Panel) -> None:
        super().__init__(panel)
        self._texts = [(shown(row["word"]), f" {row['count']:,}") for row in self.rows]
        self._lines: list[range] = []
        self._top = 0

    @property
    def natural_height(self) -> int:
        width, height = self.app.size
        return min(self.lines_at(width // 2), height // _SHARE_OF_HEIGHT)

    def lines_at(self, width: int) -> int:
        return len(self._wrapped(width))

    def _wrapped(self, width: int) -> list[range]:
        sizes = (cell_len("".join(text) + _BETWEEN_WORDS) for text in self._texts)
        ends, starts = [0, *accumulate(sizes)], [0]
        for place in range(1, len(self.rows)):
            if ends[place + 1] - ends[starts[-1]] > width:
                starts.append(place)
        return list(map(range, starts, [*starts[1:], len(self.rows)]))

    def on_resize(self) -> None:
        self._lines = self._wrapped(self.size.width)
        self.action_move(0)

    @property
    def _line(self) -> int:
        return next((at for at, line in enumerate(self._lines) if self.cursor in line), 0)

    def action_move(self, places: int) -> None:
        super().action_move(places)
        height = self.size.height
        self._top = min(max(self._top, self._line - height + 1), self._line)
        self.post_message(
            Overflows(above=self._top > 0, below=self._top + height < len(self._lines))
        )

    def action_line(self, lines: int) -> None:
        if 0 <= self._line + lines < len(self._lines):
            along = self._lines[self._line].index(self.cursor)
            self.action_move(self._lines[self._line + lines][: along + 1][-1] - self.cursor)

    def on_mouse_scroll_down(self) -> None:
        self.action_line(1)

    def on_mouse_scroll_up(self) -> None:
        self.action_line(-1)

    def render_line(self, y: int) -> Strip:
        if not self._lines:
            self.on_resize()  # Textual sends no Resize if the size was asked for before a layout.
        line = Text(" ")
        for place in self._lines[self._top + y] if self._top + y < len(self._lines) else ():
            word, count = self._texts[place]
            entry = Text.assemble(word, (count, styles.FAINT))
            entry.stylize(Style(meta={"place": place}))
            if self.has_focus and place == self.cursor:
                entry.stylize(styles.CURSOR)
            line.append(entry).append(_BETWEEN_WORDS)
        return styles.strip(self, line)


class PartTable(RowTable):
    """Its first column names parts, cut so as to leave room for the rest and still differ."""

    VIEW = Division

    def __init__(self, panel: Panel) -> None:
        super().__init__(headings=False)
        assert isinstance(panel.view, Division)
        self._panel, self._names = panel, [part.name for part in panel.view.parts]
        self._short: dict[str, str] = {}
        self._room = 0
        self._show()

    def _show(self) -> None:
        panel = self._panel
        self.show(panel.columns, panel.rows, panel.formats, cursor=self.cursor, bar=panel.bar)

    def on_resize(self) -> None:
        width = self.size.width
        room = width - _COUNT_AND_BAR if self._panel.bar else width * 2 // 5
        if room != self._room:
            self._room = room
            self._short = dict(zip(self._names, listed_names(self._names, room), strict=True))
            self._show()

    def _cell(self, row: Mapping[str, Any], name: str) -> str:
        text = super()._cell(row, name)
        if name != self._panel.columns[0] or not self._room:
            return text
        return fitted(self._short.get(text, text), self._room).rstrip()
