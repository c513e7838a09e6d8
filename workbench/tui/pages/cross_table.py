"""A table of counts, in which the cursor is on a cell and Enter opens that cell's lines."""

from rich.text import Text

from workbench.commands.call import Call
from workbench.features.explore.breakdown import CrossTable
from workbench.results.result import Result
from workbench.results.rows import Row
from workbench.results.tables import GAP
from workbench.tui import styles
from workbench.tui.pages.result import ResultPage
from workbench.tui.widgets.bars import Hint
from workbench.tui.widgets.table import RowTable


class CellTable(RowTable):
    def __init__(self) -> None:
        super().__init__(id="rows")
        self.cells, self._place = CrossTable({}), 0

    @property
    def _column(self) -> str:
        columns = list(self.cells.conditions)
        return columns[min(self._place, len(columns) - 1)]

    @property
    def row(self) -> Row | None:
        row = super().row
        return None if row is None else Row(row, opens=self.cells.opens(row, self._column))

    def action_shift(self, columns: int) -> None:
        self._place = max(min(self._place + columns, len(self.cells.conditions) - 1), 0)
        self._skipped = min(self._skipped, self._place)
        self._fit()
        while self._column not in self._widths and self._skipped < self._place:
            self._skipped += 1
            self._fit()
        self.refresh()
        self.post_message(self.Moved(self))

    def _as_selected(self, line: Text) -> Text:
        start = 1
        for name, width in self._widths.items():
            if name == self._column:
                line.stylize(styles.CURSOR, start - 1, start + width + 1)
            start += width + len(GAP)
        return line


class CrossTablePage(ResultPage):
    VIEW = CrossTable

    def __init__(self, call: Call | None = None, result: Result | None = None) -> None:
        self._cells = CellTable()
        super().__init__(call, result, table=self._cells)

    def fill(self, *, keep_place: bool) -> None:
        if self.result is not None and isinstance(self.result.view, CrossTable):
            self._cells.cells = self.result.view
        super().fill(keep_place=keep_place)

    def keys(self) -> list[Hint]:
        hints = super().keys()
        return [hints[0], ("←→", "column"), *hints[1:]] if self.table.has_focus else hints
