"""Stepping through a script or lab: its commands, and the notes on the selected one."""

from workbench.scripts.report import Transcript
from workbench.tui.pages.result import ResultPage

_WIDE = 130


class StepsPage(ResultPage):
    """The notes are the point, so they get more room than a detail pane has."""

    VIEW = Transcript

    def _lay_out(self) -> None:
        beside = self.app.size.width >= _WIDE
        self._split.set_class(beside, "beside")
        self._preview.display = False
        self._list.styles.width = "55%" if beside else "1fr"
        self._side.styles.height = "1fr" if beside else "65%"

    def places(self) -> list[str]:
        return [self.result.headline] if self.result else []

    def headline(self) -> str:
        if self.row is None or self.result is None:
            return ""
        return f"step {self.row['step']} of {len(self.result.rows)}"
