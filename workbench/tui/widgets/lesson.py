"""A step's question, beside whichever page shows its result; above it, on a narrow terminal."""

import re
from collections.abc import Callable, Iterator
from functools import partial

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.geometry import Size

from workbench.commands.call import Call
from workbench.results.keys import Key
from workbench.results.lesson import Lesson
from workbench.results.marks import Marked, Span
from workbench.results.rows import Row, Rows
from workbench.results.tables import fitted, shown
from workbench.tui import styles
from workbench.tui.widgets.frames import Frame
from workbench.tui.widgets.panes import Pane
from workbench.tui.widgets.table import RowTable

_WIDE, _WIDTH, _USUAL_HEIGHT = 140, 46, 6
_MOST_DOTS = 40
_LONGEST_LABEL = 30
_QUESTION = re.compile(r"(?:^|(?<=[.?:] ))[A-Z](?:[^.?]|[.?](?=\S))*\?(?!\S)")
_CODE = re.compile("`[^`]+`")


class LessonPane(Vertical):
    DEFAULT_CSS = f"""
    LessonPane {{ height: auto; }}
    LessonPane > #outline {{ display: none; }}
    LessonPane.beside {{ dock: left; width: {_WIDTH}; height: 100%; }}
    LessonPane.beside > #outline {{ display: block; }}
    """

    def __init__(self, turn_to: Callable[[Call], object]) -> None:
        super().__init__()
        self._turn_to = turn_to
        self.lesson: Lesson | None = None
        self._notes, self._outline = Pane(), RowTable(headings=False)
        self._question = Frame(self._notes)
        self._question.styles.height = self._notes.styles.height = "auto"
        self._question.styles.border = ("round", "ansi_yellow")
        self._question.styles.border_title_style = "bold"
        self._contents = Frame(self._outline, id="outline")
        # The keys belong to the result. The notes take them only if they have to be scrolled.
        self._notes.can_focus = self._outline.can_focus = False

    def compose(self) -> ComposeResult:
        yield self._question
        yield self._contents

    @property
    def _is_beside(self) -> bool:
        return self.app.size.width >= _WIDE

    def room_left(self) -> Size:
        return self.app.size - ((_WIDTH, 0) if self._is_beside else (0, _USUAL_HEIGHT))

    def turns(self) -> Iterator[tuple[Key, str, Callable[[], object]]]:
        """The ways to the steps on either side, and to more room for the result."""
        if (lesson := self.lesson) is None:
            return
        if (following := lesson.index + 1) < len(lesson.entries):
            title = fitted(shown(lesson.entries[following].title), _LONGEST_LABEL).rstrip()
            yield Key.NEXT, f"next: {title}", partial(self._turn_to, lesson.opening(following))
        if lesson.index:
            yield Key.PREVIOUS, "previous", partial(self._turn_to, lesson.opening(lesson.index - 1))
        if not self._is_beside:
            yield Key.QUESTION, f"{'hide' if self._notes.display else 'show'} question", self._fold

    def _fold(self) -> None:
        self._notes.display = self._is_beside or not self._notes.display

    def on_click(self) -> None:
        self._fold()

    def show(self, lesson: Lesson) -> None:
        if lesson is not self.lesson:
            self.lesson = lesson
            self._draw(lesson)
            self.call_after_refresh(self._leave_any_input)

    def _leave_any_input(self) -> None:
        """There, the keys for the next and previous steps would only be typed."""
        if (focused := self.screen.focused) and focused.check_consume_key("]", "]"):
            self.screen.focus_next()

    def _draw(self, lesson: Lesson) -> None:
        self.set_class(self._is_beside, "beside")
        self._notes.display |= self._is_beside
        self._notes.styles.max_height = "65vh" if self._is_beside else "25vh"
        section, title = lesson.entry
        self._question.name_as(f"{section} › {title}" if section and not self._is_beside else title)
        self._question.border_subtitle = _progress(lesson, has_dots=not self._is_beside)
        paragraphs = list(map(note_text, lesson.notes))
        if self._is_beside or not paragraphs:
            paragraphs.append(Text(f"$ {shown(lesson.command)}", styles.FAINT))
        self._notes.show(Text("\n\n" if self._is_beside else "\n").join(paragraphs))
        rows = list(_outline(lesson))
        here = next(at for at, row in enumerate(rows) if row.get("index") == lesson.index)
        self._contents.name_as(lesson.title)
        self._outline.show(("step",), Rows.of(rows), cursor=here)
        self.call_after_refresh(self._let_long_notes_scroll)

    def _let_long_notes_scroll(self) -> None:
        size = self._notes.size
        self._notes.can_focus = self._notes.get_content_height(size, size, size.width) > size.height

    def on_resize(self) -> None:
        if self.lesson and self.has_class("beside") != self._is_beside:
            self._draw(self.lesson)

    def on_row_table_moved(self, event: RowTable.Moved) -> None:
        event.stop()

    def on_row_table_chosen(self, event: RowTable.Chosen) -> None:
        event.stop()
        if event.row.opens:
            self._turn_to(event.row.opens)


def note_text(note: str) -> Text:
    """With its questions in bold, and what is to be typed in colour."""
    text = styles.painted(note)
    text.highlight_regex(_QUESTION, styles.HEADING)
    text.highlight_regex(_CODE, styles.BAR)
    return Text().join(text.split("`")) if _CODE.search(note) else text


def _progress(lesson: Lesson, *, has_dots: bool) -> Text:
    done, count = lesson.index + 1, len(lesson.entries)
    dots = "●" * done + "·" * (count - done) if has_dots and count <= _MOST_DOTS else ""
    return Text(f"{dots} step {done} of {count}".lstrip())


def _outline(lesson: Lesson) -> Iterator[Row]:
    section = ""
    for index, entry in enumerate(lesson.entries):
        if entry.section != section:
            section = entry.section
            yield Row({"step": Marked(section, [Span(0, len(section), "unknown")])})
        values = {"step": f"{index + 1:>2} {entry.title}", "index": index}
        yield Row(values, opens=lesson.opening(index))
