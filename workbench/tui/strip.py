"""The strip that names a corpus's tools, each a key apart from the others."""

from typing import Any, NamedTuple

from rich.text import Text

from workbench.tui import styles
from workbench.tui.widgets.bars import pressing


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


def tab_of(command: str) -> Tab | None:
    return next((tab for tab in TABS if tab.command == command), None)


def strip_line(current: Tab | None) -> Text:
    line = Text(no_wrap=True)
    for number, tab in enumerate(TABS, 1):
        name = (tab.name, styles.CURRENT if tab is current else "")
        entry = Text.assemble(" ", (str(number), styles.KEY), " ", name)
        entry.stylize(pressing(str(number)))
        line += entry + Text(" " * (len(TABS) < 8))
    return line
