"""A titled border, which shows whether what it holds has the focus, and whether that goes on."""

from rich.text import Text
from textual.containers import Vertical
from textual.message import Message
from textual.widget import Widget

from workbench.results.tables import shown


class Overflows(Message):
    """Sent by a list or a text, when what lies out of its view has changed."""

    def __init__(self, *, above: bool, below: bool) -> None:
        super().__init__()
        self.above, self.below = above, below


class Frame(Vertical):
    """The border is not its content's own, so that drawing the content again sends none of it."""

    def __init__(self, *content: Widget, title: str = "", id: str | None = None) -> None:
        super().__init__(*content, id=id)
        self._title = self._overflow = ""
        self.name_as(title)

    def name_as(self, title: str) -> None:
        if title != self._title:
            self._title, self.border_title = title, Text(shown(title))

    def on_overflows(self, event: Overflows) -> None:
        event.stop()
        arrows = "↑" * event.above + "↓" * event.below
        if arrows != self._overflow:
            self._overflow, self.border_subtitle = arrows, Text(arrows and f"more {arrows}")
