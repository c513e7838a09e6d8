"""Reading a document. Only the lines in view are wrapped, so a novel opens like a tweet."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import islice

from rich.cells import cell_len
from rich.text import Text
from textual.app import ComposeResult
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from workbench.commands.parser import call_named
from workbench.corpus.asides import TextWithAsides
from workbench.features.explore.reading import OpenDocument, facts_of
from workbench.results.keys import Key
from workbench.results.result import Row, Span
from workbench.results.tables import shown
from workbench.tui import styles
from workbench.tui.bindings import bind
from workbench.tui.pages.annotating import AnnotatingPage
from workbench.tui.pages.selected import Selected
from workbench.tui.widgets.dialogs import Prompt
from workbench.tui.widgets.panes import SCROLL_BINDINGS
from workbench_data.controls import visible

_WIDEST = 100
_LOOK_BACK = 20_000
_WORD = re.compile(r"\w+(?:['’-]\w+)*")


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


class ReaderPage(AnnotatingPage):
    VIEW = OpenDocument
    BINDINGS = [
        bind(Key.NEXT, "hit(1)", "next hit"),
        bind(Key.PREVIOUS, "hit(-1)", "previous hit"),
        bind(Key.RIGHT, "word(1)", "word", shown="←→", tooltip="select the next word"),
        bind(Key.LEFT, "word(-1)", "previous word", show=False),
        bind(Key.OPEN, "concordance", "concordance", tooltip="the selected word's concordance"),
        bind(Key.FILTER, "mark_hits", "filter", tooltip="mark the hits of a query"),
        bind(Key.SIMILAR, "similar", "similar documents"),
    ]
    MENU = [("tokens", "the tokenizers on the selected line")]

    def body(self) -> ComposeResult:
        self._view = TextView()
        self._shown = TextWithAsides("", ())
        self._hits: list[Span] = []
        yield self._view

    @property
    def _reading(self) -> OpenDocument:
        assert self.result is not None and isinstance(self.result.view, OpenDocument)
        return self.result.view

    def fill(self, *, keep_place: bool) -> None:
        reading = self._reading
        place = self.place if keep_place else reading.position
        self._shown = TextWithAsides(reading.text, reading.regions)
        self._hits = [Span(*self._shown.span(*hit[:2]), *hit[2:]) for hit in reading.text.spans]
        ends = (reading.position, reading.passage_end) if reading.passage_end else (0, 0)
        self._view.passage = self._shown.span(*ends)
        self._view.show(self._shown.text, self._hits, self._shown.asides)
        self.go_to(place)

    @property
    def place(self) -> int:
        """An offset in the stored text, which lacks the asides."""
        view = self._view
        return self._shown.stored_offset(view.current[0] if view.current else view.top)

    def go_to(self, place: int) -> None:
        spans, place = self._hits, place and self._shown.offset(place)
        later = bisect_left(spans, place, key=lambda span: span.start)
        start, end = spans[min(later, len(spans) - 1)][:2] if spans else (place, place)
        opening, close = self._view.passage
        leaves_the_passage = opening <= place < close and not opening <= start < close
        self._view.point_at(*((place, place) if leaves_the_passage else (start, end)))

    @property
    def row(self) -> Row | None:
        start, end = self._view.current or (0, 0)
        stored = map(self._shown.stored_offset, (start, end))
        return Row({}, word=self._reading.text[slice(*stored)]) if end > start else None

    @property
    def selected(self) -> Selected:
        return Selected(self._reading.document.id)

    def places(self) -> list[str]:
        return [*super().places()[:1], self._reading.document.title]

    def headline(self) -> str:
        reading, current = self._reading, self._view.current
        typed = self.workbench.outbox.values(self.filled_at).get(reading.document.id, {})
        known = {**typed, **facts_of(reading.document), **typed}
        facts = {
            name: value
            for name, value in known.items()
            if value not in (None, "") and name != "title"
        }
        parts = [shown(facts, "", {"": "g"})[:60]]
        if spans := [span[:2] for span in self._hits]:
            number = f"hit {spans.index(current) + 1:,} of " if current in spans else "hits: "
            parts.append(f"{number}{len(spans):,}")
        elif self.call and self.call.value("query"):
            parts.append("no hits")
        parts.append(f"{self._view.share_read:.0%} read")
        return "  ".join(filter(None, parts))

    def on_text_view_scrolled(self) -> None:
        self.draw_frame()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "hit":
            return bool(self._reading.text.spans)
        return (
            self.row is not None
            if action == "concordance"
            else super().check_action(action, parameters)
        )

    def action_hit(self, step: int) -> None:
        spans = self._reading.text.spans
        find = bisect_right if step > 0 else bisect_left
        index = find(spans, self.place, key=lambda span: span.start) - (step < 0)
        self._view.point_at(*self._hits[index % len(spans)][:2])
        self.draw_frame()

    def action_word(self, step: int) -> None:
        view, text = self._view, self._shown.text
        start, end = view.current or (view.top, view.top)
        if not view.top <= start <= view.share_read * len(text):
            start = end = view.top
        stored = self._reading.text
        start, end = map(self._shown.stored_offset, (start, end))
        before = _WORD.finditer(stored, max(start - 500, 0), start)
        word = _WORD.search(stored, end) if step > 0 else next(reversed(list(before)), None)
        if word:
            view.point_at(*self._shown.span(*word.span()))
            self.draw_frame()

    def action_concordance(self) -> None:
        if self.row is not None:
            self.workbench.open(
                call_named("kwic", corpus=self._reading.corpus, query=self.row.word)
            )

    def action_mark_hits(self) -> None:
        def find(query: str | None) -> None:
            if query is not None and self.call:
                top = self._shown.stored_offset(self._view.top)
                marking = self.call.changed(query=query or None, at=top, until=None)
                self.workbench.open(marking, over=self)

        self.app.push_screen(Prompt("Find", hint="a query, such as happ*"), find)

    def action_similar(self) -> None:
        reading = self._reading
        self.workbench.open(
            call_named("similar-documents", corpus=reading.corpus, document=reading.document.id)
        )

    def action_tokens(self) -> None:
        text = self._reading.text
        start = max(text.rfind("\n", 0, self.place) + 1, self.place - 150)
        line = text[start : start + 300].strip().partition("\n")[0]
        self.workbench.open(call_named("tokenizers", text=line))
