"""Choosing a subcorpus from a corpus's labels, dates and fields, or by typing a condition."""

import re
from collections.abc import Sequence

from textual.app import ComposeResult
from textual.binding import Binding
from textual.widgets import Input

from workbench.features.portrait.subcorpora import Subcorpus
from workbench.results.result import Row, Rows
from workbench.tui.widgets.dialogs import Dialog, TextLine
from workbench.tui.widgets.table import RowTable

_ROWS = 14
_CONDITION = re.compile(r"[=<>]|\bin *\(|\bis (not )?(number|text)\b")


class SubcorpusPicker(Dialog[str]):
    """The answer is a condition, and is empty for the whole corpus."""

    BINDINGS = [
        *(
            Binding(key, f"move({rows})", show=False)
            for key, rows in (("down", 1), ("up", -1), ("pagedown", 10), ("pageup", -10))
        ),
        Binding("tab", "edit", show=False, priority=True),
    ]

    def __init__(self, choices: Sequence[Subcorpus]) -> None:
        super().__init__(
            "Only documents where", "↑↓ move   enter choose   tab edit as a condition   esc cancel"
        )
        self._choices = choices
        self._line = TextLine(
            placeholder="type to narrow the list, or a condition: label=pos and date<2014"
        )
        self._table = RowTable()
        self._table.can_focus = False
        self._table.styles.height = min(len(choices), _ROWS) + 1

    def content(self) -> ComposeResult:
        yield self._line
        yield self._table

    def on_mount(self) -> None:
        self._list("")

    def on_input_changed(self, event: Input.Changed) -> None:
        self._list(event.value.strip())

    def _list(self, typed: str) -> None:
        rows = [
            # The whole would dwarf the bars of its parts.
            Row(choice._asdict() | ({} if choice.condition else {"documents": None}))
            for choice in self._choices
            if all(
                w in f"{choice.field} {choice.value}".casefold() for w in typed.casefold().split()
            )
        ]
        rows.sort(key=lambda row: row["value"].casefold() != typed.casefold())
        if _CONDITION.search(typed):
            rows.append(Row({"field": "as typed", "value": typed, "condition": typed}))
        columns = ("field", "value", "documents")
        self._table.show(columns, Rows.of(rows), empty="No value matches.", bar="documents")

    def action_move(self, rows: int) -> None:
        self._table.action_move(rows)

    def action_edit(self) -> None:
        if (row := self._table.row) is not None:
            self._line.value = row["condition"] or ""
            self._line.cursor_position = len(self._line.value)

    def on_input_submitted(self) -> None:
        self._table.action_choose()

    def on_row_table_chosen(self, event: RowTable.Chosen) -> None:
        self.action_answer(event.row["condition"] or "")
