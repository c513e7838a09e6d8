"""Panels on the screen."""

from pkgutil import resolve_name

from textual.widget import Widget

from workbench.results.panels import Panel
from workbench.tui.widgets.frames import Frame
from workbench.tui.widgets.panes import Pane
from workbench.tui.widgets.table import RowTable

_CHARTS: tuple[str, ...] = (
    "widgets.confusion_grid:ConfusionGrid",
    "widgets.card:CardView",
    "widgets.plots:PlotView",
    "widgets.steps:StepList",
    "widgets.figures:PartTable",
    "widgets.figures:TimeChart",
    "widgets.figures:WordFlow",
    "widgets.topics:ShareChart",
    "widgets.topics:TextList",
)
"""Widgets that are made from a panel whose view is of their class's VIEW, as module:name.

Like a RowTable, each has a `natural_height`. One with a `cursor` has a `row` and `move_to` too, and
sends RowTable's messages.
"""


class PanelView(Frame):
    def __init__(self, panel: Panel, *, can_focus: bool = True) -> None:
        self.panel = panel
        text = Pane()
        text.show(panel.text, panel.formats)
        self.main = _main_widget(panel) or text
        content = [self.main]
        if panel.text and self.main is not text:
            text.can_focus = False
            text.add_class("lead")
            content.insert(0, text)
        self.main.can_focus &= can_focus
        if isinstance(self.main, RowTable):
            self.main.is_one_of_several = True
        super().__init__(*content, title=panel.title)

    @property
    def natural_height(self) -> int:
        """With its border. Paragraphs are taken for two lines each."""
        own: int = getattr(self.main, "natural_height", 0)
        return own + 2 + sum(2 if isinstance(b, str) else len(b) + 1 for b in self.panel.text)

    def take_cursor_of(self, other: "PanelView") -> None:
        if type(self.main) is type(other.main) and hasattr(self.main, "move_to"):
            self.main.move_to(other.main.cursor)  # type: ignore[attr-defined]


def _main_widget(panel: Panel) -> Widget | None:
    for name in _CHARTS if panel.view is not None else ():
        chart = resolve_name(f"workbench.tui.{name}")
        if isinstance(panel.view, chart.VIEW):
            made: Widget = chart(panel)
            return made
    if not panel.columns:
        return None
    table = RowTable(headings=panel.headings)
    table.show(
        panel.columns,
        panel.rows,
        panel.formats,
        empty=panel.empty,
        bar=panel.bar,
        full_bar=panel.full_bar,
    )
    return table
