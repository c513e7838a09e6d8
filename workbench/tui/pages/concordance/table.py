"""A concordance's lines on a screen, where the context must keep most of the room."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from rich.cells import cell_len
from rich.text import Text

from workbench.corpus.coding import DROPPED
from workbench.results.citations import Citation
from workbench.results.columns import CITATION, LEFT_CONTEXT, MATCH, RIGHT_CONTEXT
from workbench.results.rows import Rows
from workbench.results.tables import shown
from workbench.tui import styles
from workbench.tui.widgets.table import RowTable

_CITATIONS_ACROSS, _CODES_ACROSS = 5, 9
_ROOM_FOR_A_SCHEME = 60


class LineTable(RowTable):
    def __init__(self, code_of: Callable[[Mapping[str, Any]], str | None]) -> None:
        """`code_of` gives a line's code in `scheme`, which may be newer than its row."""
        super().__init__(id="rows")
        self._code_of = code_of
        self.scheme: str | None = None
        self._codes: Sequence[str] = ()
        self._jumped_to_end_of: Rows | None = None

    def action_jump(self, index: int) -> None:
        super().action_jump(index)
        self._jumped_to_end_of = self.rows if index < 0 else None

    @property
    def is_held_at_end(self) -> bool:
        """Whether the last row was asked for as such, and not just scrolled to."""
        return self._jumped_to_end_of is self.rows and self.cursor == len(self.rows) - 1

    def columns_for(self, schemes: Sequence[str], width: int) -> list[str]:
        beside = schemes[: max(width // _ROOM_FOR_A_SCHEME, 1)]
        return [CITATION, *beside, LEFT_CONTEXT, MATCH, RIGHT_CONTEXT]

    def show_codes(self, classes: Sequence[str]) -> None:
        self._codes = classes
        self._fit()
        self.refresh()

    def _fit(self) -> None:
        width, wanted = self.size.width, dict(self._wanted)
        if CITATION in wanted:
            has_codes = self._columns[1] != LEFT_CONTEXT
            self._wanted[CITATION] = min(wanted[CITATION], width // (_CITATIONS_ACROSS + has_codes))
        if self.scheme in wanted:
            widest = max(cell_len(shown(name)) for name in (self.scheme, DROPPED, *self._codes))
            self._wanted[self.scheme] = min(widest, max(width // _CODES_ACROSS, len(DROPPED)))
        super()._fit()
        self._wanted = wanted

    def _line(self, row: Mapping[str, Any], pointer: str) -> Text:
        if "document" not in row:  # The headings.
            return super()._line(row, pointer)
        cells = dict(row)
        if isinstance(cited := row[CITATION], Citation):
            cells[CITATION] = cited.within(self._widths.get(CITATION, 0))
        if self.scheme:
            cells[self.scheme] = self._code_of(row)
        line = super()._line(cells, pointer)
        if self.scheme and cells[self.scheme] == DROPPED:
            return Text.assemble((line.plain, styles.FAINT))
        line.stylize(styles.FAINT, 1, 1 + self._widths.get(CITATION, 0))
        return line
