"""A word sketch: narrow panes, so that all its relations are in view at once."""

import math
import re
from collections.abc import Sequence

from textual.containers import Horizontal
from textual.widget import Widget

from workbench.features.compare.sketch_panes import SketchView
from workbench.results.keys import Key
from workbench.results.panels import Panel
from workbench.tui.pages.page import Step
from workbench.tui.pages.panels import PanelsPage
from workbench.tui.widgets.dialogs import Prompt
from workbench.tui.widgets.panel_views import PanelView

_NARROWEST, _MOST_ACROSS = 26, 5
_CONDITION_SIGN = re.compile("[=<>~]")
_FRAME_LINES, _BORDERS, _LOWEST = 5, 2, 6


class SketchPage(PanelsPage):
    VIEW = SketchView

    def steps(self) -> list[Step]:
        return [Step(Key.COMPARE, "compare", self._ask_what_with), *super().steps()]

    def _ask_what_with(self) -> None:
        def compare(typed: str | None) -> None:
            if typed is not None and self.call:
                text = typed.strip() or None
                other, against = (None, text) if _CONDITION_SIGN.search(typed) else (text, None)
                self.workbench.open(self.call.changed(other=other, against=against), over=self)

        hint = "another word, or a condition like title=Emma; empty for none"
        self.app.push_screen(Prompt("Compare with", "", hint), compare)

    def panel_at(self, place: int, *, is_zoomed: bool) -> Panel:
        view = self.result and self.result.view
        if not isinstance(view, SketchView):
            return super().panel_at(place, is_zoomed=is_zoomed)
        across, heights = self._grid(1 if is_zoomed else len(view.relations))
        lines = heights[0] - 1 if is_zoomed else heights[place // across]
        return view.panel(place, lines - _BORDERS, is_wide=is_zoomed)

    def arranged(self, views: Sequence[PanelView]) -> list[Widget]:
        across, heights = self._grid(len(views))
        lines = [Horizontal(*views[at : at + across]) for at in range(0, len(views), across)]
        for line, height in zip(lines, heights, strict=False):
            line.styles.height = height
        for view in views:
            view.styles.width = "1fr"
        return list(lines)

    def _grid(self, panes: int) -> tuple[int, list[int]]:
        """How many stand side by side, and the height of each line of them."""
        most = max(min(self.room.width // _NARROWEST, _MOST_ACROSS), 1)
        down = math.ceil(panes / most) or 1
        room = self.room.height - _FRAME_LINES
        in_view = max(min(down, room // _LOWEST), 1)
        heights = [(room + in_view - 1 - line % in_view) // in_view for line in range(down)]
        return math.ceil(panes / down) or 1, heights
