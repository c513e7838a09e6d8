"""A tree of texts, drawn to the width of the screen, with a line and the cursor for each text."""

from workbench.features.compare.style_views import Dendrogram
from workbench.results.columns import ResultColumn
from workbench.results.result import Result
from workbench.results.rows import Row, Rows
from workbench.tui.pages.result import ResultPage

_MARGINS = 5


class TreePage(ResultPage):
    VIEW = Dendrogram

    def _list_rows(self, cursor: int) -> None:
        if self.result is None or not isinstance(view := self.result.view, Dendrogram):
            return
        lines = zip(view.lines(self.room.width - _MARGINS), self.result.rows, strict=True)
        rows = Rows.of(Row({"tree": line}, opens=row.opens) for line, row in lines)
        heading = ResultColumn("tree", str, caption="the earlier two lines meet, the more alike")
        self.table.show([heading], rows, cursor=cursor)

    def _lay_out(self) -> None:
        self._plot.display = self._side.display = self._preview.display = False
        self._list.styles.width = self._list.styles.height = "1fr"

    def on_resize(self) -> None:
        self._list_rows(self.table.cursor)

    def exported(self) -> Result | None:
        return self.result

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        """Its lines make sense only all together, and in their order."""
        return action not in ("filter", "sort") and super().check_action(action, parameters)
