"""The strip that names a corpus's tools, each a key apart, and keeps one subcorpus for them all."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple, Protocol

from rich.text import Text

from workbench.commands.call import Call
from workbench.commands.effects import CORPUS, Destroys, effects_of, only_looks
from workbench.tui import styles
from workbench.tui.pages.host import Host
from workbench.tui.starting import starting_call
from workbench.tui.widgets.bars import Line, pressing
from workbench.tui.widgets.dialogs import Prompt


class Tab(NamedTuple):
    name: str
    command: str
    options: dict[str, Any] = {}


TABS = (
    Tab("Words", "freq", {"stop_words": False}),
    Tab("Search", "kwic"),
    Tab("Phrases", "collocations"),
    Tab("Compare", "keywords"),
    Tab("Trends", "trends"),
    Tab("Texts", "documents"),
)


class StripPage(Protocol):
    """What the strip needs of the page that it heads."""

    call: Call | None

    @property
    def workbench(self) -> Host[Any]: ...
    def subject(self) -> dict[str, str]: ...


class Strip(Line):
    def __init__(self, page: StripPage) -> None:
        super().__init__(id="strip")
        self._page = page

    @property
    def _corpus(self) -> str | None:
        call = self._page.call
        return (
            None if call is None or effects_of(call, Destroys) else self._page.subject().get(CORPUS)
        )

    @property
    def _tab(self) -> Tab | None:
        command = self._page.call and self._page.call.feature.name
        return next((tab for tab in TABS if tab.command == command), None)

    @property
    def where(self) -> str | None:
        """The subcorpus in view."""
        call = self._page.call
        has_one = call and self._corpus and "where" in call.feature.options
        return call.value("where") if call and has_one else None

    @property
    def can_narrow(self) -> bool:
        call = self._page.call
        return bool(call and self._corpus and "where" in call.feature.options and only_looks(call))

    def draw(self) -> None:
        self.display = self._corpus is not None
        line = Text(no_wrap=True)
        for number, tab in enumerate(TABS, 1):
            name = (tab.name, styles.CURRENT if tab is self._tab else "")
            entry = Text.assemble(" ", (str(number), styles.KEY), " ", name)
            entry.stylize(pressing(str(number)))
            line += entry + Text(" " * (len(TABS) < 8))
        self.show(line)

    def takes(self, key: str) -> list[Callable[[], None]]:
        """What the key does here, if anything."""
        numbered = enumerate(TABS if self._corpus else (), 1)
        return [partial(self._open, tab) for number, tab in numbered if str(number) == key]

    def _open(self, tab: Tab) -> None:
        host = self._page.workbench
        call = starting_call(host.glance, tab.command, {CORPUS: self._corpus or ""})
        where = {"where": self.where} if "where" in call.feature.options else {}
        host.open(call.changed(**tab.options, **where), over=self._page if self._tab else None)

    def choose_subcorpus(self) -> None:
        def narrow(condition: str | None) -> None:
            if condition is not None and (call := self._page.call):
                self._page.workbench.open(call.changed(where=condition.strip() or None), self._page)

        hint = "such as label=pos and date<2014; empty is all"
        self.app.push_screen(Prompt("Only documents where", self.where or "", hint), narrow)
