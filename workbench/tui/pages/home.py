"""The home page: the user's work, what could be loaded and the labs, beside a card for each."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal
from textual.widgets import Input

from workbench.commands.effects import CORPUS
from workbench.features.contents import STAGES, Item, Stage
from workbench.models.kinds import Tool
from workbench.results.keys import Key
from workbench.results.panels import Panel
from workbench.results.rows import Row
from workbench.scripts.lab_list import LABS
from workbench.tui.bindings import bind
from workbench.tui.pages.page import Page, Step
from workbench.tui.pages.preview import Preview
from workbench.tui.widgets.bars import Hint
from workbench.tui.widgets.dialogs import TextLine
from workbench.tui.widgets.frames import Frame
from workbench.tui.widgets.sections import SectionList

_LAB, _WELCOME = "lab", "welcome"
_BRING = Tool(Key.OPEN, "choose a file", "add")
_BEGIN = Tool(Key.OPEN, "begin the lab", "lab")
_FIRST_STEPS = (
    "Add a CSV, a spreadsheet, a book or a whole folder. You see how it is read before anything "
    "is stored.",
    "No file at hand? Go down to a corpus that is ready to load, or to a lab, which teaches a "
    "method step by step.",
    "Enter opens what is selected, Escape goes back, and ? explains any page.",
)
_HELP = """\
Your work is each corpus that you have loaded, the most recent first, with the models that were \
made from it. A bundled corpus loads when it is first opened. A lab is a lesson in steps.

On any page, Enter opens what lies behind a row and Escape goes back. The foot of the page shows \
the keys that apply. Every page is also a shell command, which y copies."""


class HomePage(Page):
    AUTO_FOCUS = "SectionList"
    DEFAULT_CSS = """
    HomePage > Horizontal { height: 1fr; }
    HomePage #shelf { width: 35%; min-width: 35; max-width: 60; }
    HomePage #shelf > TextLine { display: none; }
    HomePage #preview { width: 1fr; }
    """
    BINDINGS = [
        bind(Key.ADD, "add", "add your files"),
        bind(Key.FILTER, "filter", "filter"),
        bind(Key.RESUME, "app.resume", "resume"),
        bind(Key.LABS, "begin('lab')", "labs", show=False),
        bind(Key.HISTORY, "begin('history')", "history", show=False),
        Binding("down", "move(1)", "down", show=False, id=Key.DOWN.name),
        Binding("up", "move(-1)", "up", show=False, id=Key.UP.name),
        Binding("escape", "cancel", "cancel", show=False, id=Key.BACK.name),
        Binding("q", "app.interrupt", "quit", id=Key.BACK.name),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.table, self._preview = SectionList(id="rows"), Preview(id="preview")
        self._filter = TextLine(placeholder="type part of a name")
        self._items: list[Item] = []
        self._known: set[Hashable] | None = None
        self._previewed: Row | None = None

    def body(self) -> ComposeResult:
        with Horizontal():
            yield Frame(self._filter, self.table, id="shelf")
            yield self._preview

    def fill(self, *, keep_place: bool) -> None:
        self._items = self.workbench.glance.contents()
        self._known = {item.edition for item in self._items}
        self._list(_identity(self.row))

    def on_screen_suspend(self) -> None:
        """Reading a large corpus for its card would slow the page that the user has gone to."""
        if self._preview.is_behind:
            self._preview.give_up()
            self._previewed = None

    def on_screen_resume(self) -> None:
        """What was made or added while away is selected: a model, before the corpus behind it."""
        if (known := self._known) is None:
            return
        self.fill(keep_place=True)
        new = sorted(
            (item for item in self._items if item.stored and item.edition not in known),
            key=lambda item: item.kind == CORPUS,
        )
        if new and _identity(self.row)[0] != _LAB:
            self._end_filter()
            self._list((new[0].kind, new[0].name))

    def _list(self, wanted: tuple[str, str]) -> None:
        typed = self._filter.value.casefold().split()
        sections = {
            title: [row for row in rows if all(word in _found_by(row) for word in typed)]
            for title, rows in self._sections().items()
        }
        rows = (row for own in sections.values() for row in own)
        selected = next((row for row in rows if _identity(row) == wanted), None)
        self.table.show_sections(sections, selected, "Nothing has that name. Escape shows all.")

    def _sections(self) -> dict[str, list[Row]]:
        work = list(_rows_of([item for item in self._items if item.stored]))
        welcome = Row({"kind": _WELCOME, "name": "Add your own files", "key": ""})
        return {
            "Your work" if work else "Start here": work or [welcome],
            "Ready to load": list(_rows_of([item for item in self._items if not item.stored])),
            "Labs": [
                Row({"kind": _LAB, "name": lab.title, "key": name, "about": f"lab {lab.covers}"})
                for name, lab in LABS.items()
            ],
        }

    @property
    def row(self) -> Row | None:
        return self.table.row

    @property
    def _item(self) -> Item | None:
        return self.row.get("item") if self.row else None

    def subject(self) -> dict[str, str]:
        return {self._item.kind: self._item.name} if self._item else {}

    def places(self) -> list[str]:
        return []

    def headline(self) -> str:
        return self.workbench.study.store.path.name

    def help_text(self) -> str:
        return f"{_HELP}\n\nThe store is {self.workbench.study.store.path}"

    # What can be done with the selected row.

    def steps(self) -> list[Step]:
        tools = _tools_of(self.row) if self.row else ()
        return [Step(tool.key, tool.label, partial(self._use, tool)) for tool in tools]

    def keys(self) -> list[Hint]:
        """The card has the keys for what is selected."""
        if self.focused is self._filter:
            return [("enter", "open"), ("↑↓", "move"), ("esc", "show all")]
        on_the_card = {
            step.key.shown for step in self.steps() if step.key is not Key.OPEN and step.key
        }
        hints = super().keys()
        return [hint for hint in hints if hint[0] not in on_the_card]

    def _use(self, tool: Tool) -> None:
        item, (_, key) = self._item, _identity(self.row)
        if self._filter.display:
            self.action_cancel()
        if tool is _BRING:
            self.action_add(item.name if item else None)
        elif item is None:
            self.workbench.begin(tool.command, {_LAB: key})
        elif item.kind == CORPUS:
            self.strip.start(tool, item.name)
        else:
            self.workbench.begin(tool.command, {item.kind: item.name}, form=tool.form)

    def on_row_table_chosen(self) -> None:
        for step in self.steps():
            if step.key is Key.OPEN:
                step.take()

    def action_begin(self, command: str) -> None:
        self.workbench.begin(command, {})

    def action_add(self, corpus: str | None = None) -> None:
        from workbench.tui.pages.add import start_adding

        start_adding(self, corpus)

    # The card.

    def on_row_table_moved(self) -> None:
        self.draw_frame()
        if (row := self.row) != self._previewed:
            self._previewed = row
            if row and (item := self._item) and item.is_large:
                self._preview.ask_for(*(partial(self._card, row, up_to) for up_to in STAGES))
            else:
                self._preview.ask_for(partial(self._card, row) if row else None)

    def _card(self, row: Row, up_to: Stage = "dates") -> list[Panel]:
        """For a thread, which also spares the launch these imports."""
        from workbench.features.portrait.cards import Card, card_of

        title = row["name"]
        if row["kind"] == _WELCOME:
            title, card = "Welcome", Card("Search, count and model any text.", _FIRST_STEPS)
        elif row["kind"] == _LAB:
            lab = LABS[row["key"]]
            data = f"It runs on {lab.stand_in}, or on your own {lab.takes}."
            card = Card("A lesson in steps", [f"{lab.covers}.", data])
        else:
            card = card_of(self.workbench.study, row["item"], up_to)
        return [Panel(title, view=replace(card, tools=_tools_of(row)))]

    # The filter.

    def action_filter(self) -> None:
        self._filter.display = True
        self.set_focus(self._filter)

    def on_input_changed(self, event: Input.Changed) -> None:
        if event.value:
            self._list(("", ""))
        elif self._filter.display:
            self._list(_identity(self.row))

    def action_move(self, rows: int) -> None:
        self.table.action_move(rows)

    def action_cancel(self) -> None:
        if self._filter.display:
            self._end_filter()
            self._list(_identity(self.row))
        else:
            self.workbench.jobs.cancel()

    def _end_filter(self) -> None:
        self.set_focus(self.table)
        self._filter.display, self._filter.value = False, ""


def _rows_of(items: Sequence[Item]) -> Iterator[Row]:
    for at, item in enumerate(items):
        is_under = item.kind != CORPUS and item.corpus is not None
        is_last = all(after.corpus != item.corpus for after in items[at + 1 : at + 2])
        yield Row(
            {"kind": item.kind, "name": item.name, "key": item.name, "state": item.state}
            | {"branch": ("└ " if is_last else "├ ") if is_under else ""}
            | {"about": item.corpus or "", "item": item}
        )


def _identity(row: Row | None) -> tuple[str, str]:
    return (row["kind"], row["key"]) if row else ("", "")


def _found_by(row: Row) -> str:
    return " ".join(row.get(name, "") for name in ("name", "key", "state", "about")).casefold()


def _tools_of(row: Row) -> Sequence[Tool]:
    item: Item | None = row.get("item")
    if item is None:
        return [_BEGIN if row["kind"] == _LAB else _BRING]
    return [_BRING, *item.tools] if item.awaits_files else item.tools
