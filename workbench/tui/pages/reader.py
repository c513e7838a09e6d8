"""Reading a document, with its asides, its hits, and where in it one is."""

import re
from bisect import bisect_left, bisect_right
from functools import partial

from rich.text import Text
from textual.app import ComposeResult

from workbench.commands.parser import call_named
from workbench.corpus.asides import TextWithAsides
from workbench.corpus.outline import Division, Outline
from workbench.features.explore.reading import OpenDocument, facts_of
from workbench.results.keys import Key
from workbench.results.marks import Span
from workbench.results.rows import Row
from workbench.results.tables import shown
from workbench.tui import styles
from workbench.tui.bindings import bind
from workbench.tui.pages.annotating import AnnotatingPage
from workbench.tui.pages.page import Step
from workbench.tui.pages.selected import Selected
from workbench.tui.widgets.bars import Line
from workbench.tui.widgets.contents_picker import ContentsPicker
from workbench.tui.widgets.dialogs import Prompt
from workbench.tui.widgets.text_view import TextView
from workbench_data.controls import visible

_INK = re.compile(r"\S")
_WORD = re.compile(r"\w+(?:['’-]\w+)*")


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
        self._outline, self._whereabouts = Outline(()), Line(id="whereabouts")
        self._divisions: list[Division] = []
        self._openings: list[int] = []
        """Where each division is shown, heading and all."""
        yield self._whereabouts
        yield self._view

    @property
    def _reading(self) -> OpenDocument:
        assert self.result is not None and isinstance(self.result.view, OpenDocument)
        return self.result.view

    def fill(self, *, keep_place: bool) -> None:
        reading = self._reading
        place = self.place if keep_place else reading.position
        self._shown, self._outline = reading.shown, Outline(reading.regions)
        self._divisions = self._outline.divisions()
        self._openings = [self._shown.extent(d.region, d.number)[0] for d in self._divisions]
        self._whereabouts.display = bool(self._outline)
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

    def draw_frame(self) -> None:
        super().draw_frame()
        if self.is_attached and self.result is not None and self._outline:
            self._whereabouts.show(self._place_in_words())

    def _place_in_words(self) -> Text:
        if (focus := self._view.focus_of_view) < min(self._openings[:1], default=0):
            return Text()
        word = _INK.search(self._reading.text, self._shown.stored_offset(focus))
        at, outline = word.start() if word else len(self._reading.text) - 1, self._outline
        parts = filter(None, (outline.name_at(at), outline.speaker_at(at)))
        place, title = visible(" · ".join(parts)), visible(outline.title_at(at))
        return Text.assemble(" ", (place, "bold"), "  ", (title, styles.FAINT), no_wrap=True)

    def steps(self) -> list[Step]:
        if not (kind := self._outline.kind):
            return super().steps()
        return [
            Step(Key.NEXT_DIVISION, f"next {kind}", partial(self._turn, 1)),
            Step(Key.PREVIOUS_DIVISION, "previous", partial(self._turn, -1)),
            Step(Key.JUMP, "jump", self._choose_division),
            *super().steps(),
        ]

    def _turn(self, step: int) -> None:
        openings, at = self._openings, self._view.focus_of_view
        place = bisect_right(openings, at) if step > 0 else bisect_left(openings, at) - 1
        if place < len(openings):
            self._open_at(openings[place] if place >= 0 else 0)

    def _choose_division(self) -> None:
        def jump(division: Division | None) -> None:
            if division:
                self._open_at(self._openings[self._divisions.index(division)])

        current = bisect_right(self._openings, self._view.focus_of_view) - 1
        self.app.push_screen(ContentsPicker(self._divisions, max(current, 0)), jump)

    def _open_at(self, offset: int) -> None:
        self._view.open_at(offset)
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
