"""A scrolling pane of paragraphs and small tables."""

from collections.abc import Mapping, Sequence

from rich.text import Text
from textual.binding import Binding
from textual.geometry import Size
from textual.strip import Strip
from textual.widget import Widget

from workbench.results.keys import Key
from workbench.results.rows import Block, Row
from workbench.tui import styles
from workbench.tui.bindings import bind
from workbench.tui.errands import Errand

SCROLL_BINDINGS: list[Binding | tuple[str, str] | tuple[str, str, str]] = [
    bind(Key.DOWN, "move(1)", "down", show=False),
    bind(Key.UP, "move(-1)", "up", show=False),
    bind(Key.PAGE_DOWN, "page(1)", "page down", show=False),
    bind(Key.PAGE_UP, "page(-1)", "page up", show=False),
    bind(Key.START, "jump(0)", "to the start", show=False),
    bind(Key.END, "jump(-1)", "to the end", show=False),
]


def _top_for_hit(lines: Sequence[Text], height: int) -> int:
    """The first line to show, if the first hit is to be in view."""
    hits = (at for at, line in enumerate(lines) if any(s.style == styles.HIT for s in line.spans))
    first = next(hits, 0)
    return 0 if first < height else min(first - height // 2, len(lines) - height)


class Pane(Widget, can_focus=True):
    ALLOW_SELECT = False
    BINDINGS = SCROLL_BINDINGS

    def __init__(self, *, id: str | None = None) -> None:
        super().__init__(id=id)
        self._blocks: Sequence[Block] | Text = ()
        self._formats: Mapping[str, str] = {}
        self._wrapped: dict[int, list[Text]] = {}
        self._top = 0
        self._seeks_hit = False
        self._errand = Errand(self)

    def on_unmount(self) -> None:
        self._errand.cancel()

    def show(
        self, blocks: Sequence[Block] | Text, formats: Mapping[str, str] | None = None
    ) -> None:
        self._blocks, self._formats, self._wrapped, self._top = blocks, formats or {}, {}, 0
        self._seeks_hit = True
        height = self.styles.height
        self.refresh(layout=height is not None and height.is_auto)

    def show_detail(self, row: Row | None, formats: Mapping[str, str] | None = None) -> None:
        """Show a row's detail once it has been made, unless another has been asked for since."""
        if row is None or row.detail is None:
            self._errand.cancel()
            self.show([])
        else:
            self._errand.start(row.detail, lambda blocks: self.show(blocks, formats))

    def _lines(self, width: int) -> list[Text]:
        if width not in self._wrapped:
            room, text = max(width - 2, 1), self._blocks
            if not isinstance(text, Text):
                text = styles.painted_blocks(text, room, self._formats)
            self._wrapped[width] = list(text.wrap(self.app.console, room))
        return self._wrapped[width]

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self._lines(width))

    def render_line(self, y: int) -> Strip:
        lines, (width, height) = self._lines(self.size.width), self.size
        if self._seeks_hit:
            self._seeks_hit, self._top = False, _top_for_hit(lines, height)
        line = Text(" ") + (lines[self._top + y] if self._top + y < len(lines) else Text())
        if y == height - 1 and self._top + height < len(lines):
            line.truncate(width - 1, pad=True)
            line.append("↓", styles.KEY)
        return styles.strip(self, line)

    def action_move(self, lines: int) -> None:
        most = len(self._lines(self.size.width)) - self.size.height
        self._top = max(min(self._top + lines, most), 0)
        self.refresh()

    def action_page(self, pages: int) -> None:
        self.action_move(pages * max(self.size.height - 1, 1))

    def action_jump(self, end: int) -> None:
        self.action_move(len(self._lines(self.size.width)) if end else -self._top)

    def on_mouse_scroll_down(self) -> None:
        self.action_move(3)

    def on_mouse_scroll_up(self) -> None:
        self.action_move(-3)
