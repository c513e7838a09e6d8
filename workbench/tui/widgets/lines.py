"""A list of lines for a dialog that keeps its own cursor."""

from collections.abc import Sequence

from rich.text import Text
from textual import events
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from workbench.tui import styles


class Lines(Widget):
    """Only the lines that have changed are drawn again."""

    ALLOW_SELECT = False
    _lines: Sequence[Text] = ()

    class Clicked(Message):
        def __init__(self, lines: "Lines", event: events.Click) -> None:
            super().__init__()
            self.lines, self.y, self.meta = lines, event.y, event.style.meta

    def show(self, lines: Sequence[Text]) -> None:
        before, self._lines = self._lines, lines
        for y in range(max(len(before), len(lines))):
            if _looks(before[y : y + 1]) != _looks(lines[y : y + 1]):
                self.refresh(Region(0, y, self.size.width, 1))

    def render_line(self, y: int) -> Strip:
        line = self._lines[y].copy() if y < len(self._lines) else Text()
        line.truncate(self.size.width, overflow="ellipsis")
        return styles.strip(self, line)

    def on_click(self, event: events.Click) -> None:
        self.post_message(self.Clicked(self, event))


def _looks(lines: Sequence[Text]) -> list[object]:
    """Two Texts are equal whatever their own styles."""
    return [(line, line.style) for line in lines]


def scrolled(lines: Sequence[Text], cursor: int, top: int, height: int) -> tuple[int, list[Text]]:
    """The top nearest to this one that shows the cursor, and the lines then in view.

    Where the list goes on, the first or last of them says so.
    """
    margin = int(height > 2)
    top = max(min(top, cursor - margin), cursor + margin - height + 1)
    top = max(min(top, len(lines) - height), 0)
    in_view, below = list(lines[top : top + max(height, 0)]), len(lines) - top - height
    if margin and top:
        in_view[0] = Text(f"   ↑ {top + 1:,} more", styles.FAINT)
    if margin and below > 0:
        in_view[-1] = Text(f"   ↓ {below + 1:,} more", styles.FAINT)
    return top, in_view


def ruled(heading: str, width: int) -> Text:
    line = Text.assemble(("─", styles.FAINT), (f" {heading} " if heading else "", styles.HEADING))
    return line.append("─" * (width - line.cell_len), styles.FAINT)
