"""Choosing a subcorpus from a corpus's labels, dates and fields, or by typing a condition."""

import re
from collections.abc import Sequence

from workbench.features.portrait.subcorpora import Subcorpus
from workbench.results.result import Row, Rows
from workbench.tui.widgets.pickers import Picker
from workbench.tui.widgets.table import RowTable

_ROWS = 14
_CONDITION = re.compile(r"[=<>]|\bin *\(|\bis (not )?(number|text)\b")


class SubcorpusPicker(Picker[str]):
    """The answer is a condition, and is empty for the whole corpus."""

    def __init__(self, choices: Sequence[Subcorpus]) -> None:
        super().__init__(
            "Only documents where",
            "↑↓ move   enter choose   tab edit as a condition   esc cancel",
            "type to narrow the list, or a condition: label=pos and date<2014",
            RowTable(),
            min(len(choices), _ROWS) + 1,
        )
        self._choices = choices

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
        columns = ("field", "value", "documents")
        self._table.show(columns, Rows.of(rows), empty="No value matches.", bar="documents")

    def action_complete(self) -> None:
        if (row := self._table.row) is not None:
            self._write(row["condition"] or "")

    def on_row_table_chosen(self, event: RowTable.Chosen) -> None:
        self.action_answer(event.row["condition"] or "")
