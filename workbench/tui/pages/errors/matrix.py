"""The confusion matrix, with a cursor. It scrolls when there are many classes."""

from collections.abc import Sequence

import numpy as np
from rich.cells import cell_len
from rich.style import Style
from rich.text import Text
from textual import events
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from workbench.results.keys import Key
from workbench.results.tables import fitted, shown
from workbench.tui import styles
from workbench.tui.bindings import bind
from workbench_analysis.arrays import Ints

_CORNER = "true\\said"
_WIDEST_LABEL = 10


class ConfusionGrid(Widget, can_focus=True):
    ALLOW_SELECT = False
    BINDINGS = [
        bind(Key.DOWN, "move(1, 0)", "down", show=False),
        bind(Key.UP, "move(-1, 0)", "up", show=False),
        bind(Key.LEFT, "move(0, -1)", "left", show=False),
        bind(Key.RIGHT, "move(0, 1)", "right", show=False),
        bind(Key.OPEN, "choose", "list the cell's documents", show=False),
    ]

    class Chosen(Message):
        pass

    class Moved(Message):
        pass

    def __init__(self) -> None:
        super().__init__()
        self.cursor = (0, 0)
        self._names: Sequence[str] = ()
        self._counts: Ints = np.zeros((0, 0), int)
        self._label_cells = self._cell_cells = self._worst = 1

    def show(self, classes: Sequence[str], counts: Ints) -> None:
        self._names, self._counts = [shown(name) for name in classes], counts
        longest = max(map(cell_len, self._names))
        self._label_cells = max(min(longest, _WIDEST_LABEL), len(_CORNER))
        heads = min(longest, 8 if len(classes) <= 4 else 3)
        self._cell_cells = max(len(str(counts.max())), heads) + 1 + (len(classes) <= 4)
        self._worst = max(int((counts - np.diag(counts.diagonal())).max()), 1)
        self.refresh()

    @property
    def natural_width(self) -> int:
        return self._label_cells + self._cell_cells * len(self._names) + 2

    def point_at(self, true: int, said: int) -> None:
        last = len(self._names) - 1
        self.cursor = min(max(true, 0), last), min(max(said, 0), last)
        self.refresh()
        self.post_message(self.Moved())

    def action_move(self, rows: int, columns: int) -> None:
        self.point_at(self.cursor[0] + rows, self.cursor[1] + columns)

    def action_choose(self) -> None:
        self.post_message(self.Chosen())

    def on_click(self, event: events.Click) -> None:
        rows, columns = self._in_view()
        column = (event.x - self._label_cells - 1) // self._cell_cells
        self.point_at(rows.start + event.y - 1, columns.start + column)
        if event.chain > 1:
            self.action_choose()

    def _in_view(self) -> tuple[range, range]:
        def window(centre: int, room: int) -> range:
            size = min(max(room, 1), len(self._names))
            start = min(max(centre - size // 2, 0), len(self._names) - size)
            return range(start, start + size)

        columns = (self.size.width - self._label_cells - 2) // self._cell_cells
        return window(self.cursor[0], self.size.height - 1), window(self.cursor[1], columns)

    def render_line(self, y: int) -> Strip:
        rows, columns = self._in_view()
        if y == 0:
            line = Text(f" {fitted(_CORNER, self._label_cells)}", styles.FAINT + styles.HEADING)
            for said in columns:
                name = Text(self._names[said])
                name.truncate(self._cell_cells - 1)
                line.append(fitted(name.plain, self._cell_cells, right=True))
            line.append("→" if columns.stop < len(self._names) else "")
        elif y <= len(rows):
            true = rows[y - 1]
            line = Text(f" {fitted(self._names[true], self._label_cells)}")
            for said in columns:
                line += self._cell(true, said)
            line.append(
                "↓" if y == len(rows) and rows.stop < len(self._names) else "", styles.FAINT
            )
        else:
            line = Text()
        return styles.strip(self, line)

    def _cell(self, true: int, said: int) -> Text:
        count = int(self._counts[true, said])
        if (true, said) == self.cursor:
            style = styles.CURSOR if self.has_focus else styles.HIT
        elif true == said or not count:
            style = styles.HEADING if count else styles.FAINT
        else:
            style = Style(color="red", bold=2 * count >= self._worst)
        digits = str(count or "·")
        return Text.assemble(" " * (self._cell_cells - len(digits)), (digits, style))
