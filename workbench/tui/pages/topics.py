"""The list of a model's topics, with the selected one below it; and one topic's own page."""

from collections.abc import Callable, Sequence
from functools import partial

from textual.containers import Horizontal, Vertical
from textual.widget import Widget

from workbench.commands.call import Call
from workbench.commands.effects import CORPUS
from workbench.features.topics.editing import merge_topics, name_topic, split_topic
from workbench.features.topics.listing import OneTopic, TopicList
from workbench.results.columns import for_people
from workbench.results.keys import Key
from workbench.results.panels import Panel
from workbench.results.result import Result
from workbench.results.rows import Row
from workbench.results.tables import percent, shown
from workbench.tui.pages.page import Page, Step
from workbench.tui.pages.panels import PanelsPage
from workbench.tui.pages.preview import Preview, Work
from workbench.tui.pages.result import ResultPage
from workbench.tui.widgets.dialogs import Chooser, Prompt
from workbench.tui.widgets.figures import WordFlow
from workbench.tui.widgets.panel_views import PanelView
from workbench.tui.widgets.topics import TopicTable

_ROOM_FOR_TWO_COLUMNS, _ROOM_FOR_TWO_CHARTS, _MARGINS = 130, 76, 5
_FRAME_LINES, _LOWEST_PANEL, _ROOM_FOR_ALL_PANELS = 5, 4, 17
_WORDS_OFFERED = 6


def _board(views: Sequence[PanelView], width: int, height: int) -> list[Widget]:
    """The words and the charts, with the texts beside them or else in the lines that are left."""
    if len(views) < 2:
        return list(views)
    words, *charts, texts = views
    has_columns = bool(charts) and width >= _ROOM_FOR_TWO_COLUMNS
    width = width // 2 if has_columns else width
    word_lines = min(_height_of(words, width), max(height // 3, _LOWEST_PANEL + 1))
    words.styles.height = word_lines
    room = (
        height - word_lines if has_columns else max((height - word_lines) * 5 // 9, _LOWEST_PANEL)
    )
    holders: list[Widget] = list(charts)
    if len(charts) > 1 and width >= _ROOM_FOR_TWO_CHARTS and room < _ROOM_FOR_ALL_PANELS:
        holders = [Horizontal(*charts)]
        charts[0].styles.width, charts[1].styles.width = "3fr", "2fr"
    if has_columns:
        return [Horizontal(Vertical(words, *holders), texts)]
    for holder in holders:
        wanted = max(view.natural_height for view in charts)
        holder.styles.height = max(min(wanted, room // len(holders)), _LOWEST_PANEL)
    return [words, *holders, texts]


def _height_of(words: PanelView, width: int) -> int:
    flow = words.main
    return flow.lines_at(width - 2) + 2 if isinstance(flow, WordFlow) else words.natural_height


class _TopicPreview(Preview):
    def arranged(self, views: Sequence[PanelView]) -> Sequence[Widget]:
        return _board(views, self.app.size.width, self.size.height or _ROOM_FOR_ALL_PANELS)


class _Editing:
    """The keys that name, merge and split, for both pages."""

    def __init__(self, page: Page, topics: TopicList, row: Row, show: Callable[[Result], None]):
        self._page, self._topics, self._row, self._show = page, topics, row, show

    def steps(self) -> list[Step]:
        steps = [Step(Key.NAME, "name", self._name)]
        if len(self._topics.rows) > 1:
            steps.append(Step(Key.MERGE, "merge", self._merge))
        if self._row["merged"]:
            splitting = Call(split_topic, model=self._topics.model, topic=self._row["topic"])
            steps.append(Step(Key.SPLIT, "split", partial(self._run, splitting)))
        return steps

    def _run(self, call: Call) -> None:
        self._page.workbench.run_call(call, self._show)

    def _name(self) -> None:
        row, now = self._row, self._row["name"] or ""

        def store(name: str | None) -> None:
            if name is not None and name.strip() != now:
                self._run(Call(name_topic, model=self._topics.model, topic=row["topic"], name=name))

        title = f"Name topic {row['topic']}: {_words_of(row)}"
        self._page.app.push_screen(Prompt(title, now, "enter store"), store)

    def _merge(self) -> None:
        row = self._row
        others = [other for other in self._topics.rows if other["topic"] != row["topic"]]

        def store(index: int | None) -> None:
            if index is not None:
                both = [row["topic"], others[index]["topic"]]
                self._run(Call(merge_topics, model=self._topics.model, topics=both))

        choices = [
            (_title(each), f"{percent(each['share'])}  {_words_of(each)}") for each in others
        ]
        title = f"Merge {_title(row)} ({_words_of(row)}) with"
        self._page.app.push_screen(Chooser(title, choices), store)


def _title(row: Row) -> str:
    return f"{row['topic']} {shown(row['name'])}".strip()


def _words_of(row: Row) -> str:
    return " ".join(row["words"][:_WORDS_OFFERED])


def _subject(page: Page, topics: TopicList | None) -> dict[str, str]:
    """With its corpus, so that the strip is there."""
    corpus = {CORPUS: topics.corpus} if topics and topics.corpus else {}
    return Page.subject(page) | corpus


class TopicsPage(ResultPage):
    VIEW = TopicList

    def __init__(self, call: Call | None = None, result: Result | None = None) -> None:
        self._table, self._wanted_topic, self._was_edited = TopicTable(id="rows"), 0, False
        super().__init__(call, result, table=self._table, preview=_TopicPreview(id="preview"))
        self._laid_out_for: object = None

    @property
    def _topics(self) -> TopicList | None:
        view = self.result and self.result.view
        return view if isinstance(view, TopicList) else None

    def subject(self) -> dict[str, str]:
        return _subject(self, self._topics)

    def steps(self) -> list[Step]:
        if self._topics is None or self.row is None:
            return super().steps()
        return [*_Editing(self, self._topics, self.row, self._edited).steps(), *super().steps()]

    def _edited(self, result: Result) -> None:
        self._wanted_topic = result.summary["topic"]
        self.workbench.run_again(self, result)

    def on_screen_resume(self) -> None:
        """A topic's own page may have named or merged it."""
        if self._topics and self._was_edited:
            self._was_edited, self._wanted_topic = False, self.row["topic"] if self.row else 0
            self.workbench.run_again(self)

    def note_edit(self) -> None:
        self._was_edited = True

    def _list_rows(self, cursor: int) -> None:
        assert self._arranged is not None
        result, rows = self._arranged
        wanted = (at for at, row in enumerate(rows) if self._wanted_topic in _numbers(row))
        cursor, self._wanted_topic = next(wanted, cursor), 0
        columns = for_people(result.columns)
        self._table.show_topics(columns, rows, cursor, self.room.width - _MARGINS)

    def _lay_out(self) -> None:
        self._list.name_as("")
        self._side.display = self._preview.display = self._spare > 0
        self._list.styles.height = (
            self.room.height - _FRAME_LINES - self._spare if self._spare else "1fr"
        )

    @property
    def _spare(self) -> int:
        """The lines for the selected topic. On a low screen the list comes first."""
        room = self.room.height - _FRAME_LINES
        spare = room - self._table.natural_height - 2
        if room >= 2 * _ROOM_FOR_ALL_PANELS:
            return max(spare, _ROOM_FOR_ALL_PANELS)
        return spare if spare >= _LOWEST_PANEL else 0

    def _preview_of(self, row: Row | None) -> Work | None:
        if row is None or (panels := row.preview) is None:
            return None

        def texts_alone() -> Sequence[Panel]:
            return panels()[-1:]

        return panels if self._spare >= _ROOM_FOR_ALL_PANELS else texts_alone

    def on_resize(self) -> None:
        if self._arranged and self._laid_out_for not in (None, self.room):
            self._list_rows(self._table.cursor)
        self._laid_out_for = self.room


def _numbers(row: Row) -> list[int]:
    return [row["topic"], *row["merged"]]


class TopicPage(PanelsPage):
    VIEW = OneTopic

    @property
    def _view(self) -> OneTopic | None:
        view = self.result and self.result.view
        return view if isinstance(view, OneTopic) else None

    def subject(self) -> dict[str, str]:
        return _subject(self, self._view.topics if self._view else None)

    def places(self) -> list[str]:
        title = [f"topic {_title(self._view.row)}"] if self._view else []
        return [*super().places()[:1], *title]

    def steps(self) -> list[Step]:
        if (view := self._view) is None:
            return super().steps()
        return [*super().steps(), *_Editing(self, view.topics, view.row, self._edited).steps()]

    def _edited(self, result: Result) -> None:
        for screen in self.app.screen_stack:
            if isinstance(screen, TopicsPage):
                screen.note_edit()
        if self.call:
            self.call = self.call.changed(topic=result.summary["topic"])
        self.workbench.run_again(self, result)

    def arranged(self, views: Sequence[PanelView]) -> list[Widget]:
        return [Vertical(*_board(views, self.room.width, self.room.height - _FRAME_LINES))]
