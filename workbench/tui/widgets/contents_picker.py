"""Choosing a chapter or a scene to jump to."""

import re
from collections.abc import Sequence

from workbench.corpus.outline import Division
from workbench.results.rows import Row, Rows
from workbench.tui.widgets.pickers import Picker
from workbench.tui.widgets.table import RowTable

_ROWS = 14


class ContentsPicker(Picker[Division]):
    def __init__(self, divisions: Sequence[Division], current: int) -> None:
        super().__init__(
            "Jump to",
            "↑↓ move   enter jump   esc cancel",
            "type numbers, such as 12 or 3 1, or words of a title",
            RowTable(headings=False),
            min(len(divisions), _ROWS),
        )
        self._divisions, self._current = divisions, current

    def offer(self, typed: str) -> None:
        numbers, words = re.findall(r"\d+", typed), re.findall(r"[^\W\d]+", typed.casefold())

        def is_wanted(division: Division) -> bool:
            own = re.findall(r"\d+", division.name)
            has_numbers = numbers in (own[: len(numbers)], own[-len(numbers) :])
            text = f"{division.name} {division.title}".casefold()
            return has_numbers and all(word in text for word in words)

        wanted = list(filter(is_wanted, self._divisions))
        # Where chapters lie in volumes, a lone number is more likely a chapter's.
        wanted.sort(key=lambda each: bool(numbers) and not each.name.endswith(f" {numbers[-1]}"))
        rows = [Row({"place": each.name, "title": each.title, "division": each}) for each in wanted]
        columns = ("place", "title") if any(each.title for each in wanted) else ("place",)
        cursor = 0 if typed else self._current
        self._table.show(columns, Rows.of(rows), empty="Nothing matches.", cursor=cursor)

    def action_complete(self) -> None:
        if (row := self._table.row) is not None:
            self._write(row["place"])

    def on_row_table_chosen(self, event: RowTable.Chosen) -> None:
        self.action_answer(event.row["division"])
