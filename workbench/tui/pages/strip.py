"""The strip that names a corpus's tools, each a key apart, and keeps one subcorpus for them all."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple, Protocol, cast

from rich.text import Text

from workbench.commands.call import Call
from workbench.commands.effects import CORPUS, Destroys, effects_of, only_looks
from workbench.features.contents import corpus_item
from workbench.models.kinds import TOPICS, Tool
from workbench.results.keys import Key
from workbench.results.lesson import Lesson
from workbench.results.result import Result
from workbench.tui import styles
from workbench.tui.pages.host import Host
from workbench.tui.starting import starting_call
from workbench.tui.widgets.bars import Line, pressing

_SPACINGS = ((" ", "   "), (" ", "  "), (" ", " "))
"""Between a key and its name, and between two tabs."""


class Tab(NamedTuple):
    name: str
    command: str
    key: str = ""
    """Its number, unless it has another."""


_LABEL = Tab("Label", "label")
_TOPICS = Tab("Topics", "topics", Key.TOPICS.shown)
_TABS = (
    Tab("Overview", "overview"),
    Tab("Words", "freq"),
    Tab("Search", "kwic"),
    Tab("Phrases", "collocations"),
    Tab("Compare", "keywords"),
    Tab("Trends", "trends"),
    Tab("Read", "documents"),
    Tab("Models", "models"),
    _LABEL,
    _TOPICS,
)
TABS = {tab.key or str(number): tab for number, tab in enumerate(_TABS, 1)}
"""By the key that opens each."""


class StripPage(Protocol):
    """What the strip needs of the page that it heads."""

    call: Call | None
    lesson: Lesson | None
    has_strip: bool
    strip: "Strip"

    @property
    def workbench(self) -> Host[Any]: ...
    def subject(self) -> dict[str, str]: ...


class Strip(Line):
    def __init__(self, page: StripPage) -> None:
        super().__init__(id="strip")
        self._page = page
        self._carried: tuple[str | None] | None = None
        """The subcorpus, on a tab that takes none or has picked a part of its own."""

    @property
    def _corpus(self) -> str | None:
        call = self._page.call
        if call is None or effects_of(call, Destroys) or self._page.lesson:
            return None
        return self._page.subject().get(CORPUS)

    @property
    def _tab(self) -> Tab | None:
        command = self._page.call and self._page.call.feature.name
        command = _TOPICS.command if command == TOPICS.overview else command
        return next((tab for tab in _TABS if tab.command == command), None)

    @property
    def _takes_where(self) -> bool:
        call = self._page.call
        return bool(call and CORPUS in self._page.subject() and "where" in call.feature.options)

    @property
    def _beneath(self) -> "Strip | None":
        """That of the page from which this one was opened, if it is about the same corpus."""
        strips = [getattr(screen, "strip", None) for screen in self.app.screen_stack]
        before = strips[strips.index(self) - 1] if self in strips[1:] else None
        return before if before and self._corpus and before._corpus == self._corpus else None

    @property
    def where(self) -> str | None:
        """The subcorpus in view. A page that takes none, such as a text, hands on the last."""
        if self._carried:
            return self._carried[0]
        if self._takes_where and self._page.call:
            own: str | None = self._page.call.value("where")
            return own
        return self._beneath.where if self._beneath else None

    @property
    def can_narrow(self) -> bool:
        call = self._page.call
        return bool(call and self._corpus and self._takes_where and only_looks(call))

    @property
    def _is_in_view(self) -> bool:
        return self._page.has_strip and self._corpus is not None

    def draw(self) -> None:
        self.display = self._is_in_view
        if not self.display:
            return
        width = self.app.size.width
        lines = (self._line(within, between) for within, between in _SPACINGS)
        self.show(next((line for line in lines if line.cell_len <= width), self._line("", " ")))

    def _line(self, within: str, between: str) -> Text:
        entries = []
        for key, tab in TABS.items():
            # With no space after it, a key that is the name's initial is not written twice.
            name = tab.name if within else tab.name.removeprefix(key)
            entry = Text.assemble((key, styles.KEY), within, name)
            if tab is self._tab:
                entry.stylize(styles.CURRENT, len(entry) - len(tab.name))
            entry.stylize(pressing(key))
            entries.append(entry)
        return Text(" ", no_wrap=True) + Text(between).join(entries)

    def takes(self, key: str) -> list[Callable[[], None]]:
        """What the key does here, if anything."""
        return [partial(self._switch, TABS[key])] if self._is_in_view and key in TABS else []

    def _switch(self, tab: Tab) -> None:
        """Tabs take each other's place, but for labelling, which has no strip to lead back by."""
        host, where = self._page.workbench, self.where
        over = self._page if self._tab and tab is not _LABEL else None

        def carry(result: Result) -> None:
            if over:
                host.back(over)
            page = cast(StripPage, host.present(result.call or call, result))
            page.strip._carried = (where,)

        def show(suited: Call) -> None:
            if suited.value("where") == where:
                self._carried = None
                host.open(suited, over)
            else:
                host.run_call(suited, carry)

        call = self._call(tab.command, self._corpus or "")
        if only_looks(call) or tab is _LABEL:
            self._suit(call, show)
        else:
            host.edit(call)

    def start(self, tool: Tool, corpus: str) -> None:
        """Open any tool on a corpus, or on the subcorpus in view."""
        call = self._call(tool.command, corpus)
        if tool.switch:
            self._page.workbench.open(call.changed(corpus=corpus, **{tool.switch: True}))
        elif tool.form or call.feature.name == TOPICS.trainer:
            self._page.workbench.edit(call)
        else:
            self._suit(call, self._page.workbench.open)

    def _call(self, command: str, corpus: str) -> Call:
        glance = self._page.workbench.glance
        call = starting_call(glance, command, {CORPUS: corpus})
        if command == TOPICS.trainer and (model := self._latest_topics(corpus)):
            call = starting_call(glance, TOPICS.overview, {TOPICS.family: model})
        if (item := corpus_item(glance.contents(), corpus)) and command == "label":
            call = call.changed(field=item.labelled_field)
        elif item and command == "train":
            call = call.changed(label=item.class_field or "label")
        return call.changed(where=self.where) if "where" in call.feature.options else call

    def _latest_topics(self, corpus: str) -> str | None:
        """The model in view, or else the corpus's that was used last."""
        items = self._page.workbench.glance.contents()
        own = (item.name for item in items if (item.kind, item.corpus) == (TOPICS.family, corpus))
        return self._page.subject().get(TOPICS.family) or next(own, None)

    def _suit(self, call: Call, then: Callable[[Call], None]) -> None:
        from workbench.features.portrait.openings import suited

        host = self._page.workbench
        host.jobs.start("Opening", partial(suited, host.study, call), then)

    def choose_subcorpus(self) -> None:
        from workbench.features.portrait.subcorpora import Subcorpora, subcorpora
        from workbench.tui.widgets.subcorpus_picker import SubcorpusPicker

        host = self._page.workbench

        def narrow(condition: str | None) -> None:
            if condition is not None and (call := self._page.call):
                self._carried = None
                host.open(call.changed(where=condition or None), self._page)

        def offer(found: Subcorpora) -> None:
            self.app.push_screen(SubcorpusPicker(found), narrow)

        host.jobs.start(
            "Reading fields", partial(subcorpora, host.study, self._corpus or "", self.where), offer
        )
