"""Generated sentences in full, with two models' in two columns."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import zip_longest

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from workbench.features.lm.generation import Generated
from workbench.results.keys import Key
from workbench.results.rows import Row
from workbench.tui import styles
from workbench.tui.bindings import bind
from workbench.tui.pages.page import Page
from workbench.tui.pages.preview import Preview, previewed
from workbench.tui.widgets.frames import Frame, Overflows
from workbench.tui.widgets.panes import SCROLL_BINDINGS

_GUTTER = " │ "
_ROOM_FOR_A_PREVIEW = 130
_SENTENCES_IN_A_PAGE = 5


class SentenceList(Widget, can_focus=True):
    """A list whose rows take as many lines as they need."""

    ALLOW_SELECT = False
    BINDINGS = [*SCROLL_BINDINGS, bind(Key.OPEN, "screen.follow", "open", show=False)]

    class Moved(Message):
        pass

    def __init__(self) -> None:
        super().__init__()
        self.rows: Sequence[Row] = ()
        self.cursor = self._top = 0
        self._lines: list[tuple[int | None, Text]] = []
        """Each with the index of its row; the gaps between rows have none."""

    def show(self, rows: Sequence[Row]) -> None:
        self.rows, self._lines = rows, []
        for index, row in enumerate(rows):
            self._lines += [(index, line) for line in self._side_by_side(list(row.values()))]
            self._lines += [(None, line) for line in self._side_by_side([" "] * len(row))]
        del self._lines[-1:]
        self.action_move(0)

    def _side_by_side(self, texts: Sequence[str]) -> Iterator[Text]:
        width = max((self.size.width + 1) // len(texts) - len(_GUTTER), 4)
        wrapped = (styles.painted(text).wrap(self.app.console, width) for text in texts)
        for cells in zip_longest(*wrapped, fillvalue=Text()):
            for cell in cells:
                cell.truncate(width, overflow="crop", pad=True)
            yield Text.assemble((_GUTTER, styles.FAINT)).join(cells)

    def on_resize(self) -> None:
        self.show(self.rows)

    def render_line(self, y: int) -> Strip:
        at = self._top + y
        index, text = self._lines[at] if at < len(self._lines) else (None, Text())
        line = Text.assemble((">", styles.KEY) if index == self.cursor else " ", text)
        line.stylize(styles.HEADING if index == self.cursor else "")
        return styles.strip(self, line)

    def action_move(self, rows: int) -> None:
        self.cursor = max(min(self.cursor + rows, len(self.rows) - 1), 0)
        own = [at for at, (index, _) in enumerate(self._lines) if index == self.cursor] or [0]
        self._top = min(max(self._top, own[-1] - self.size.height + 1), own[0])
        is_cut = self._top + self.size.height < len(self._lines)
        self.post_message(Overflows(above=self._top > 0, below=is_cut))
        self.post_message(self.Moved())
        self.refresh()

    def action_page(self, pages: int) -> None:
        self.action_move(pages * _SENTENCES_IN_A_PAGE)

    def action_jump(self, end: int) -> None:
        self.action_move(len(self.rows) if end else -len(self.rows))

    async def on_click(self, event: events.Click) -> None:
        at = self._top + event.y
        index = self._lines[at][0] if at < len(self._lines) else None
        if index == self.cursor:
            await self.run_action("screen.follow")
        elif index is not None:
            self.action_move(index - self.cursor)

    def on_mouse_scroll_down(self) -> None:
        self.action_move(1)

    def on_mouse_scroll_up(self) -> None:
        self.action_move(-1)


class GeneratedPage(Page):
    VIEW = Generated
    AUTO_FOCUS = "SentenceList"

    def body(self) -> ComposeResult:
        self._list, self._preview = SentenceList(), Preview()
        self._frame = Frame(self._list)
        yield Horizontal(self._frame, self._preview)

    @property
    def _models(self) -> list[str]:
        assert self.result is not None and isinstance(self.result.view, Generated)
        return self.result.view.models

    @property
    def row(self) -> Row | None:
        return self._list.rows[self._list.cursor] if self._list.rows else None

    @property
    def place(self) -> int:
        return self._list.cursor

    def go_to(self, place: int) -> None:
        self._list.action_move(place - self.place)

    def fill(self, *, keep_place: bool) -> None:
        assert self.result is not None
        self._frame.name_as(f"made up by {', and on the right by '.join(self._models)}")
        self._list.show(list(self.result.rows))
        self.on_resize()

    def on_resize(self) -> None:
        self._preview.display = len(self._models) == 1 and self.room.width >= _ROOM_FOR_A_PREVIEW

    def on_sentence_list_moved(self) -> None:
        if self._preview.display and self.row is not None and self.row.opens:
            self._preview.ask_for(partial(previewed, self.workbench.study, self.row.opens))
        self.draw_frame()

    def action_follow(self) -> None:
        if self.row is not None and self.row.opens:
            self.workbench.open(self.row.opens)
