"""A dialog in which a typed line decides what a list offers."""

from typing import TypeVar

from textual.app import ComposeResult
from textual.binding import Binding
from textual.widgets import Input

from workbench.tui.widgets.dialogs import MOVES_IN_A_LIST, Dialog, TextLine
from workbench.tui.widgets.table import RowTable

T = TypeVar("T")


class Picker(Dialog[T]):
    """The line keeps the focus. The arrows move in the list, and Enter chooses from it."""

    BINDINGS = [
        *MOVES_IN_A_LIST,
        Binding("tab", "complete", show=False, priority=True),
    ]

    def __init__(
        self, title: str, hint: str, placeholder: str, table: RowTable, lines: int
    ) -> None:
        super().__init__(title, hint)
        self._line, self._table = TextLine(placeholder=placeholder), table
        table.can_focus, table.styles.height = False, lines

    def offer(self, typed: str) -> None:
        raise NotImplementedError

    def action_complete(self) -> None:
        """Put the selected row on the line."""
        raise NotImplementedError

    def _write(self, text: str) -> None:
        self._line.value = text
        self._line.cursor_position = len(text)

    def content(self) -> ComposeResult:
        yield self._line
        yield self._table

    def on_mount(self) -> None:
        self.offer("")

    def on_input_changed(self, event: Input.Changed) -> None:
        self.offer(event.value)

    def action_move(self, rows: int) -> None:
        self._table.action_move(rows)

    def on_input_submitted(self) -> None:
        self._table.action_choose()
