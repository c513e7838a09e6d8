"""Text of any length. Only the lines in view are wrapped, so a novel opens like a tweet."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import islice

from rich.cells import cell_len
from rich.text import Text
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from workbench.results.marks import Span
from workbench.tui import styles
from workbench.tui.widgets.panes import SCROLL_BINDINGS
from workbench_data.controls import visible

_WIDEST = 100
_LOOK_BACK = 20_000


class TextView(Widget, can_focus=True):
    """Text of any length with spans, of which one can be the current one."""

    ALLOW_SELECT = False
    BINDINGS = SCROLL_BINDINGS

    class Scrolled(Message):
        pass

    def __init__(self, *, id: str | None = None, is_centred: bool = True) -> None:
        super().__init__(id=id)
        self._is_centred = is_centred
        self.text = ""
        self.top = 0
        self.current: tuple[int, int] | None = None
        self.passage = 0, 0
        """The stretch that has a bar beside it."""
        self._spans: Sequence[Span] = ()
        self._faint: Sequence[tuple[int, int]] = ()
        self._lines: list[tuple[int, int]] = []
        self._centre: int | None = None

    def show(
        self, text: str, spans: Sequence[Span] = (), faint: Sequence[tuple[int, int]] = ()
    ) -> None:
        """The spans are in order of their starts, and so are the faint stretches."""
        self.text, self._spans, self._faint, self.current = text, spans, faint, None
        self._scroll(0)

    def point_at(self, start: int, end: int) -> None:
        """Make a stretch the current one, and bring it into view."""
        self.current = start, end
        if self._lines and self._lines[0][0] <= start and end <= self._lines[-1][1]:
            self.refresh()
        else:
            self._centre = start
            self.on_resize()

    def open_at(self, offset: int) -> None:
        """Put the line with an offset at the top, as far as the text's end allows."""
        self.current = offset, offset
        self._scroll(self._back(offset, 0))

    @property
    def focus_of_view(self) -> int:
        """The current stretch's start if that is in view, and else the top."""
        start = self.current[0] if self.current else self.top
        return start if self._lines and self.top <= start <= self._lines[-1][1] else self.top

    @property
    def share_read(self) -> float:
        return self._lines[-1][1] / max(len(self.text), 1) if self._lines else 0

    @property
    def goes_on(self) -> bool:
        """Whether there is more below what is in view."""
        return bool(self._lines) and self._lines[-1][1] < len(self.text.rstrip())

    def _wrapped(self, start: int) -> Iterator[tuple[int, int]]:
        """The span of each screen line from an offset on."""
        text, width = self.text, max(min(self.size.width - 2, _WIDEST), 4)
        while start < len(text):
            line = text[start : start + width + 1].partition("\n")[0]
            if cell_len(visible(line)) <= width and len(line) <= width:
                yield start, start + len(line)
                start += len(line) + 1
                continue
            size = width
            while cell_len(visible(line[:size])) > width:
                size -= 1
            size = line.rfind(" ", 1, size + 1) + 1 or size
            yield start, start + size
            start += size

    def _back(self, offset: int, lines: int) -> int:
        """The start of the screen line that lies so many above the one holding an offset."""
        starts: list[int] = []
        while len(starts) <= lines and offset >= 0:
            floor = max(offset // _LOOK_BACK - 1, 0) * _LOOK_BACK
            opening = self.text.rfind("\n", floor, offset) + 1 or floor
            paragraph = []
            for start, _ in self._wrapped(opening):
                if start > offset:
                    break
                paragraph.append(start)
            starts, offset = paragraph + starts, opening - 1
        return starts[max(len(starts) - 1 - lines, 0)] if starts else 0

    def _scroll(self, top: int) -> None:
        height = self.size.height
        if height:
            self._lines = list(islice(self._wrapped(top), height))
            if len(self._lines) < height and top:
                top = self._back(len(self.text), height - 1)
                self._lines = list(islice(self._wrapped(top), height))
        self.top = top
        self.refresh()
        self.post_message(self.Scrolled())

    def on_resize(self) -> None:
        if self.size.height:
            centre, self._centre = self._centre, None
            above = 0 if centre is None else self.size.height // 3
            self._scroll(self._back(self.top if centre is None else centre, above))

    def action_move(self, lines: int) -> None:
        if lines < 0:
            self._scroll(self._back(self.top, -lines))
        elif ahead := list(islice(self._wrapped(self.top), lines + 1)):
            self._scroll(ahead[-1][0])

    def action_page(self, pages: int) -> None:
        self.action_move(pages * max(self.size.height - 1, 1))

    def action_jump(self, end: int) -> None:
        self._scroll(len(self.text) if end else 0)

    def on_mouse_scroll_down(self) -> None:
        self.action_move(3)

    def on_mouse_scroll_up(self) -> None:
        self.action_move(-3)

    def render_line(self, y: int) -> Strip:
        start, end = self._lines[y] if y < len(self._lines) else (0, 0)
        line = Text(visible(self.text[start:end]))
        first = bisect_left(self._spans, start - 2 * _WIDEST, key=lambda span: span.start)
        last = bisect_right(self._spans, end, key=lambda span: span.start)
        marks = [(*span[:2], styles.style_of(span)) for span in self._spans[first:last]]
        first = bisect_right(self._faint, start, key=lambda stretch: stretch[1])
        last = bisect_left(self._faint, end, key=lambda stretch: stretch[0])
        for left, right, style in [
            *((*stretch, styles.UNKNOWN) for stretch in self._faint[first:last]),
            *marks,
            *([(*self.current, styles.CURSOR)] if self.current else []),
        ]:
            if left < end and right > start:
                line.stylize(style, max(left - start, 0), right - start)
        margin = (self.size.width - _WIDEST) // 2 if self._is_centred else 0
        is_barred = start < self.passage[1] and end > self.passage[0]
        bar = ("┃", styles.BAR) if is_barred else " "
        return styles.strip(self, Text.assemble(" " * (margin - 1), bar, line))
