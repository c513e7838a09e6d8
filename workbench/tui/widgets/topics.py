"""A topic on the screen: its line in the list, its share over time, and its typical texts."""

from collections.abc import Mapping
from typing import Any

from rich.cells import cell_len
from rich.text import Text
from textual.geometry import NULL_SIZE
from textual.strip import Strip

from workbench.features.topics.panels import ShareCourse, TypicalTexts
from workbench.results.columns import ResultColumn
from workbench.results.panels import Panel
from workbench.results.rows import PAGE, Row, Rows
from workbench.results.tables import GAP, fitted, percent, quantity, shown
from workbench.tui import styles
from workbench.tui.widgets.figures import ColumnChart, Figure
from workbench.tui.widgets.frames import Overflows
from workbench.tui.widgets.table import RowTable

_BAR_CELLS, _LONGEST_NAME, _ROOM_FOR_WORDS = 8, 20, 44
_FEWEST_LINES, _TEXTS_IN_VIEW = 2, 4
_CONTEXT = 30


class TopicTable(RowTable):
    """It has as many whole words as leave room for the bars, and a course only if that fits too."""

    _room_for_words = 0

    def show_topics(self, columns: list[str], rows: Rows, cursor: int, width: int) -> None:
        def needs(name: str) -> int:
            cells = (cell_len(self._cell(row, name)) for row in rows)
            return max([cell_len(ResultColumn.of(name).caption), *cells]) + len(GAP)

        room = width - _BAR_CELLS - sum(needs(name) for name in columns if name != "words")
        if "course" in columns and room < _ROOM_FOR_WORDS:
            room += needs(columns[columns.index("course")])
            columns = [name for name in columns if name != "course"]
        self._room_for_words = room
        self.show(columns, rows, cursor=cursor, bar="share", empty="No topic matches.")

    def render_line(self, y: int) -> Strip:
        """A course keeps its colour on the selected line, where reversed it would read wrongly."""
        line, row = super().render_line(y), self.rows.fetched(self.top + y - 1) if y else None
        if row is None or "course" not in self._widths:
            return line
        start = self._line(row, " ").cell_len - len(GAP) - self._widths["course"]
        course = Text(" " * start).append(row["course"], styles.BAR)
        return Strip.join([line.crop(0, start), styles.strip(self, course).crop(start)])

    def _cell(self, row: Mapping[str, Any], name: str) -> str:
        if name == "name":
            return fitted(shown(row.get(name)), _LONGEST_NAME).rstrip()
        if name != "words" or isinstance(row[name], str):
            return super()._cell(row, name)
        words = list(map(shown, row[name]))
        while len(words) > 1 and cell_len(" ".join(words)) > self._room_for_words:
            words.pop()
        return " ".join(words)


class ShareChart(ColumnChart):
    VIEW = ShareCourse

    def __init__(self, panel: Panel) -> None:
        assert isinstance(panel.view, ShareCourse)
        self._unit = panel.view.unit
        super().__init__(panel, [row["share"] for row in panel.rows], panel.view.course.ends)

    def _said_of(self, row: Row) -> str:
        if not row["of"]:
            return f"{row['group']}: no {self._unit}s"
        return f"{row['group']}: {percent(row['share'], 0)} of {quantity(row['of'], self._unit)}"


class TextList(Figure):
    """A few lines of each of the first texts, from near the first of its marked words."""

    VIEW = TypicalTexts
    natural_height = 60

    def __init__(self, panel: Panel) -> None:
        assert isinstance(panel.view, TypicalTexts)
        super().__init__(panel, is_paged=True)
        self._marked = panel.view.marked
        self._has_more = len(panel.rows) > PAGE
        self._top, self._wrapped_for = 0, NULL_SIZE
        self._wrapped: dict[int, list[Text]] = {}

    @property
    def _lines_of_each(self) -> int:
        """With the blank line after it, where there is room for one."""
        return max(self.size.height // _TEXTS_IN_VIEW, _FEWEST_LINES)

    def on_resize(self) -> None:
        self._wrapped, self._wrapped_for = {}, self.size
        self.action_move(0)

    def action_move(self, places: int) -> None:
        super().action_move(places)
        in_view = max(self.size.height // self._lines_of_each, 1)
        self._top = min(max(self._top, self.cursor - in_view + 1), self.cursor)
        is_more = self._has_more or self._top + in_view < len(self.rows)
        self.post_message(Overflows(above=self._top > 0, below=is_more))

    def on_mouse_scroll_down(self) -> None:
        self.action_move(1)

    def on_mouse_scroll_up(self) -> None:
        self.action_move(-1)

    def render_line(self, y: int) -> Strip:
        if self.size != self._wrapped_for:
            self.on_resize()
        place, number = self._place_at(y)
        lines = self._lines(place) if place < len(self.rows) else []
        is_selected = self.has_focus and place == self.cursor and number < len(lines)
        line = Text("▌" if is_selected else " " if number or not lines else "·", end="")
        line.stylize(styles.KEY if is_selected else styles.FAINT)
        line += lines[number] if number < len(lines) else Text()
        line.apply_meta({"place": place} if lines else {})
        return styles.strip(self, line)

    def _place_at(self, y: int) -> tuple[int, int]:
        """Which text is at a height, and which of its lines. Short texts close up."""
        place, gap = self._top, self._lines_of_each > _FEWEST_LINES
        while place < len(self.rows) and y >= (height := len(self._lines(place)) + gap):
            place, y = place + 1, y - height
        return place, y

    def _lines(self, place: int) -> list[Text]:
        if place not in self._wrapped:
            row, width = self.rows[place], max(self.size.width - 3, 1)
            most = max(self._lines_of_each - 1, _FEWEST_LINES)
            text = styles.painted(marked := self._marked(row["text"]))
            if marked.spans and marked.spans[0].end > most * width // 2 < len(marked) // 2:
                start = marked.rfind(" ", 0, max(marked.spans[0].start - _CONTEXT, 0)) + 1
                text = Text("… ") + text[start:]
            source = Text(f"{shown(row['title'])}  " if row["title"] else "")
            source.stylize(styles.HEADING)
            lines = list((source + text).wrap(self.app.console, width))
            if len(lines) > most:
                lines[most - 1].rstrip()
                lines[most - 1].truncate(width - 1)
                lines[most - 1].append("…")
            self._wrapped[place] = [Text(" ") + line for line in lines[:most]]
        return self._wrapped[place]
