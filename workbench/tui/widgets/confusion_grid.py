"""A confusion matrix, shaded by each cell's share of its row. With many classes it scrolls."""

import numpy as np
from rich.cells import cell_len
from rich.style import Style
from rich.text import Text
from textual import events
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from workbench.features.classify.report import ConfusionCells
from workbench.results.class_names import short_names
from workbench.results.keys import Key
from workbench.results.panels import Panel
from workbench.results.rows import Row
from workbench.results.tables import fitted, percent
from workbench.tui import styles
from workbench.tui.bindings import bind

_WIDEST_AXIS = 9
_NARROWEST_NAME, _WIDEST_NAME, _ROOM_FOR_NAMES = 11, 32, 36
_WIDEST_HEADING, _ROOMY_CELL, _TALLEST_CELL = 12, 5, 6


def _shade(weight: float) -> Style:
    """The tint of a word, but with figures that can be read in 16 colours."""
    tint = styles.tint(weight)
    if tint.reverse:
        return Style(color="bright_white", bgcolor=tint.color, bold=tint.bold)
    return styles.HEADING if weight > 0 and not tint.bgcolor else tint + Style(underline=False)


class ConfusionGrid(Widget, can_focus=True):
    """Columns are headed by their classes' names where those fit, and else by the rows' numbers."""

    VIEW = ConfusionCells
    ALLOW_SELECT = False
    BINDINGS = [
        bind(Key.DOWN, "move(1, 0)", "down", show=False),
        bind(Key.UP, "move(-1, 0)", "up", show=False),
        bind(Key.LEFT, "move(0, -1)", "left", show=False),
        bind(Key.RIGHT, "move(0, 1)", "right", show=False),
        bind(Key.PAGE_DOWN, "move(10, 10)", "page down", show=False),
        bind(Key.PAGE_UP, "move(-10, -10)", "page up", show=False),
        bind(Key.OPEN, "choose", "list the cell's documents", show=False),
    ]

    class Chosen(Message):
        pass

    class Moved(Message):
        pass

    def __init__(self, panel: Panel | None = None) -> None:
        """In a panel, its last line says in words what the cursor is on."""
        super().__init__()
        self.cursor = self._corner = (0, 0)
        self._caption_lines = int(panel is not None)
        self._was_focused = self._starts_on_worst = False
        view = panel.view if panel else None
        self.show(
            view
            if isinstance(view, ConfusionCells)
            else ConfusionCells([""], np.zeros((1, 1), int))
        )
        self._starts_on_worst = panel is not None
        self.cursor = self._worst(self._count, self._count)

    def _worst(self, rows: int, columns: int) -> tuple[int, int]:
        """The cell with the most mistakes, among the first rows and columns."""
        counts = self._cells.counts[:rows, :columns]
        mistakes = counts.copy()
        np.fill_diagonal(mistakes, 0)
        return divmod(int((mistakes if mistakes.any() else counts).argmax()), len(counts[0]))

    def show(self, cells: ConfusionCells) -> None:
        self._cells, self._count = cells, len(cells.classes)
        self._axes = "\\".join(short_names(cells.axes, _WIDEST_AXIS))
        self._longest = max(map(cell_len, short_names(cells.classes, _WIDEST_NAME)))
        self._tightest = len(str(max(cells.counts.max(), self._count, 10))) + 1
        self._number_cells = len(str(self._count)) + 1
        self._fit()
        self.refresh()

    @property
    def row(self) -> Row | None:
        return self._cells.row(*self.cursor) if self._cells.row else None

    @property
    def least_width(self) -> int:
        """At which every column is in view."""
        names = min(self._longest, _NARROWEST_NAME) + self._number_cells
        return max(names, cell_len(self._axes)) + self._tightest * self._count + 2

    @property
    def natural_width(self) -> int:
        if self._longest <= _WIDEST_HEADING:
            cell = max(self._longest + 1, self._tightest + 1)
            return max(self._longest, cell_len(self._axes)) + cell * self._count + 2
        return self.least_width + self._longest - _NARROWEST_NAME

    @property
    def natural_height(self) -> int:
        return 1 + self._count + self._caption_lines

    def _fit(self) -> None:
        room, names = self.size.width - 2, max(self._longest, cell_len(self._axes))
        cell = max(self._longest + 1, self._tightest)
        fits = self._longest <= _WIDEST_HEADING and names + cell * self._count <= room
        if fits or cell == self._tightest:
            self._headings = short_names(self._cells.classes, names)
            self._labels = list(self._headings)
        else:
            cell = self._tightest
            self._headings = tuple(str(number + 1) for number in range(self._count))
            self._labels = self._numbered(room)
        self._label_cells = max(map(cell_len, self._labels))
        if room >= _ROOM_FOR_NAMES or cell_len(self._axes) + cell * self._count <= room:
            self._label_cells = max(self._label_cells, cell_len(self._axes))
        lines = (self.size.height - 1 - self._caption_lines) // self._count
        self._cell_lines = min(max(lines, 1), _TALLEST_CELL) if self._caption_lines else 1
        spread = (room - self._label_cells) // self._count
        self._cell_cells = max(cell, min(spread, _ROOMY_CELL + 3 * self._cell_lines - 1))
        self._fitted_to = self.size
        if self._starts_on_worst and self.size.height:
            # Unscrolled, the diagonal is in view and the rows name the numbered columns.
            self.cursor, self._corner = self._worst(*self._room), (0, 0)
        self._scroll()

    def _numbered(self, room: int) -> list[str]:
        """The rows' labels. Names give way to the last columns, and in very little room to all."""
        numbers = [heading.rjust(self._number_cells - 1) for heading in self._headings]
        spare = room - self._tightest * self._count - self._number_cells
        if spare < _NARROWEST_NAME and room < _ROOM_FOR_NAMES:
            return numbers
        cells = spare if spare >= _NARROWEST_NAME else max(room // 4, _NARROWEST_NAME)
        names = short_names(self._cells.classes, min(cells, _WIDEST_NAME))
        return [f"{number} {name}" for number, name in zip(numbers, names, strict=True)]

    @property
    def _room(self) -> tuple[int, int]:
        """For how many rows and columns."""
        columns = (self.size.width - self._label_cells - 2) // self._cell_cells
        return max(self.size.height - 1 - self._caption_lines, 1), max(columns, 1)

    def _scroll(self) -> None:
        """No further than brings the cursor into view."""
        top, left = (
            max(min(max(start, at - room + 1), at, self._count - room), 0)
            for start, at, room in zip(self._corner, self.cursor, self._room, strict=True)
        )
        self._corner = top, left

    def _in_view(self, axis: int) -> range:
        return range(self._count)[self._corner[axis] :][: self._room[axis]]

    def point_at(self, true: int, said: int) -> None:
        last, corner, before = self._count - 1, self._corner, self.cursor[0]
        self.cursor = min(max(true, 0), last), min(max(said, 0), last)
        self._starts_on_worst = False
        self._scroll()
        lines = (
            0,
            *(row - corner[0] + 1 for row in (before, self.cursor[0])),
            self.size.height - 1,
        )
        changed = [Region(0, y, self.size.width, 1) for y in lines]
        self.refresh(*(changed if corner == self._corner and self._cell_lines == 1 else ()))
        self.post_message(self.Moved())

    def move_to(self, cell: tuple[int, int]) -> None:
        if cell != self.cursor:
            self.point_at(*cell)

    def action_move(self, rows: int, columns: int) -> None:
        self.point_at(self.cursor[0] + rows, self.cursor[1] + columns)

    def action_choose(self) -> None:
        self.post_message(self.Chosen())

    def on_click(self, event: events.Click) -> None:
        """A click selects a cell, and one on the selected cell opens it."""
        column = max(event.x - self._label_cells - 1, 0) // self._cell_cells
        cell = self._corner[0] + (event.y - 1) // self._cell_lines, self._corner[1] + column
        if cell[0] in self._in_view(0) and cell[1] in self._in_view(1):
            if cell == self.cursor and (self._was_focused or event.chain > 1):
                self.action_choose()
            self.point_at(*cell)
        self._was_focused = True

    def on_blur(self) -> None:
        self._was_focused = False

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        event.stop()
        self.action_move(1, 1)

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        event.stop()
        self.action_move(-1, -1)

    def in_words(self, cells: int) -> str:
        """The cell under the cursor, in so much room."""
        (true, said), counts = self.cursor, self._cells.counts
        count, total = int(counts[true, said]), int(counts[true].sum())
        share = f" ({percent(count / total, 0)})" if total else ""

        def worded(label: str, predicted: str, verb: str) -> str:
            own, said = (f"'{name}'" if name[:1].isdigit() else name for name in (label, predicted))
            return f"{count:,} of {total:,} {own}{verb} {said}"

        whole = short_names(self._cells.classes, cells)
        if cell_len(line := worded(whole[true], whole[said], f"{share} were called")) <= cells:
            return line
        names = short_names(self._cells.classes, (cells - len(worded("", "", " →"))) // 2)
        return worded(names[true], names[said], " →")

    def render_line(self, y: int) -> Strip:
        if self._fitted_to != self.size:
            self._fit()
        rows, columns = self._in_view(0), self._in_view(1)
        place, depth = divmod(y - 1, self._cell_lines)
        if y == 0:
            corner = self._axes if self._label_cells >= cell_len(self._axes) else ""
            line = Text.assemble(
                "←" if columns.start else " ", (fitted(corner, self._label_cells), styles.FAINT)
            )
            for said in columns:
                heading = self._padded(self._headings[said])
                line.append(heading, styles.KEY if said == self.cursor[1] else styles.FAINT)
            line.append("→" if columns.stop < self._count else "")
        elif place < len(rows):
            true, below_count = rows[place], depth - (self._cell_lines - 1) // 2
            label = fitted("" if below_count else self._labels[true], self._label_cells)
            line = Text.assemble(" ", (label, styles.KEY if true == self.cursor[0] else ""))
            for said in columns:
                line += self._cell(true, said, below_count)
            goes_on = true == rows[-1] and rows.stop < self._count
            line.append("↓" if goes_on else "↑" if y == 1 and rows.start else "")
        elif self._caption_lines and y == self.size.height - 1:
            line = Text(f" {self.in_words(self.size.width - 1)}", styles.FAINT)
        else:
            line = Text()
        return styles.strip(self, line)

    def _padded(self, text: str) -> str:
        margin = min(
            (self._cell_cells - self._tightest) // 3, self._cell_cells - cell_len(text) - 1
        )
        margin = max(margin, 0)
        return fitted(text + " " * margin, self._cell_cells, right=True)

    def _cell(self, true: int, said: int, below_count: int) -> Text:
        """One line of it. A tall cell has its share of the row below its count."""
        counts = self._cells.counts[true]
        count, is_selected = int(counts[said]), (true, said) == self.cursor
        # The root keeps a few mistakes in a large class from fading out of sight.
        strength = (share := count / max(counts.sum(), 1)) ** 0.5
        shade = _shade(strength if true == said else -strength)
        lines = {0: ">" * is_selected + str(count or "·"), 1: percent(share, 0) if count else ""}
        cell = Text(self._padded(lines.get(below_count, "")))
        cell.stylize(
            styles.CURSOR if is_selected and self.has_focus else shade if count else styles.FAINT
        )
        return cell
