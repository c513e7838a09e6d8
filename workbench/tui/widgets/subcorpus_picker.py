"""Choosing a subcorpus from a corpus's labels, dates and fields, or by typing a condition."""

import re

from workbench.features.portrait.subcorpora import Subcorpora, Subcorpus
from workbench.results.rows import Row, Rows
from workbench.tui.errands import Errand
from workbench.tui.widgets.pickers import Picker
from workbench.tui.widgets.table import RowTable

_ROWS = 14
_CONDITION = re.compile(r"[=<>]|\bin *\(|\bis (not )?(number|text)\b")


class SubcorpusPicker(Picker[str]):
    """The answer is a condition, and is empty for the whole corpus."""

    def __init__(self, found: Subcorpora) -> None:
        choices, self._in_full = found
        super().__init__(
            "Only documents where",
            "↑↓ move   enter choose   tab edit as a condition   esc cancel",
            "type to narrow the list, or a condition: label=pos and date<2014",
            RowTable(),
            (_ROWS if found.in_full else min(len(choices), _ROWS)) + 1,
        )
        self._choices, self._errand = choices, Errand(self)

    def on_mount(self) -> None:
        if self._in_full:
            self._errand.start(self._in_full, self._take)

    def on_unmount(self) -> None:
        self._errand.cancel()

    def _take(self, choices: list[Subcorpus]) -> None:
        """The cursor stays on its choice."""
        selected = self._table.row
        self._choices, self._in_full = choices, None
        self.offer(self._line.value)
        if selected in (rows := list(self._table.rows)):
            self.action_move(rows.index(selected))

    def offer(self, typed: str) -> None:
        typed = typed.strip()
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
        if self._in_full:
            rows.append(Row({"field": "…", "value": "the other fields are being read"}))
        columns = ("field", "value", "documents")
        self._table.show(columns, Rows.of(rows), empty="No value matches.", bar="documents")

    def action_complete(self) -> None:
        if (row := self._table.row) is not None:
            self._write(row.get("condition") or "")

    def on_row_table_chosen(self, event: RowTable.Chosen) -> None:
        if "condition" in event.row:
            self.action_answer(event.row["condition"] or "")
