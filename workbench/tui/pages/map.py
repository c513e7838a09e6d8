"""A map that fills the page, with the selected row's point picked out."""

from dataclasses import replace

from textual.app import ComposeResult
from textual.containers import Container

from workbench.results.plot import Series
from workbench.tui.pages.result import ResultPage
from workbench.tui.widgets.table import RowTable
from workbench_analysis.vectors.maps import Map

_ROOM_FOR_A_LIST = 130
_LIST_WIDTH = 56
_STRIP_HEIGHT = 5


class MapPage(ResultPage):
    VIEW = Map

    def body(self) -> ComposeResult:
        yield self._lead
        with Container(id="sheet"):
            yield self._plot
            with self._split:
                yield self._list
                yield self._side

    def _lay_out(self) -> None:
        """The rows run down the side of a wide terminal, and are a strip under a narrow one."""
        is_wide = self.room.width >= _ROOM_FOR_A_LIST
        self.query_one("#sheet").styles.layout = "horizontal" if is_wide else "vertical"
        self._plot.styles.width = self._plot.styles.height = "1fr"
        self._split.styles.width = _LIST_WIDTH if is_wide else "1fr"
        self._split.styles.height = "1fr" if is_wide else _STRIP_HEIGHT
        self._preview.display = False
        self._side.display = is_wide and self._details.display

    def on_row_table_moved(self, event: RowTable.Moved) -> None:
        if (row := self.row) is None or self.result is None or (plot := self.result.plot) is None:
            return
        x, y = [row["x"]], [row["y"]]
        if plot.names_regions:
            selected, others = Series("selected", x, y, "chosen"), plot.series
        elif "group" in row:  # The others keep their colours, which say what kind each is.
            selected = Series("", x, y, "chosen", [f"[{row['group']}]"])
            others = [_unlabelled_at(series, x[0], y[0]) for series in plot.series]
        else:
            name = f"[{row['word'] if 'word' in row else row['document']}]"
            selected = Series("selected", x, y, "points", [name])
            others = [_unlabelled_at(series, x[0], y[0]) for series in plot.series]
        # It comes first so that its label is the first to be given room.
        self._plot.show(replace(plot, series=[selected, *others]))


def _unlabelled_at(series: Series, x: float, y: float) -> Series:
    points = zip(series.x, series.y, series.labels, strict=False)
    return replace(series, labels=["" if (px, py) == (x, y) else text for px, py, text in points])
