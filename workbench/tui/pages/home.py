"""The home page: corpora and models, a preview of the selected one, and its tools."""

from collections.abc import Sequence
from functools import partial

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Container

from workbench.commands.effects import CORPUS
from workbench.features.contents import Item
from workbench.models.kinds import Tool
from workbench.results.keys import Key
from workbench.results.result import Row, Rows
from workbench.tui.bindings import bind
from workbench.tui.pages.page import Page, Step
from workbench.tui.widgets.panes import Pane
from workbench.tui.widgets.table import RowTable

_WIDE = 130
_BRING = Tool(Key.OPEN, "add it", "add")
_HELP = """\
Each row is a corpus, or a model made from one. A bundled corpus loads when it is first used.

On any page, Enter opens what lies behind a row and Escape goes back. The foot of the page shows \
the keys that apply. Every page is also a shell command, which y copies."""


class HomePage(Page):
    AUTO_FOCUS = "RowTable"
    BINDINGS = [
        bind(Key.ADD, "add", "add files"),
        bind(Key.RESUME, "app.resume", "resume"),
        bind(Key.LABS, "begin('lab')", "labs"),
        bind(Key.HISTORY, "begin('history')", "history", show=False),
        Binding("escape", "app.cancel", "cancel", show=False, id=Key.BACK.name),
        Binding("q", "app.interrupt", "quit", id=Key.BACK.name),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.table, self._preview = RowTable(id="rows"), Pane(id="detail")
        self._split = Container(id="split", classes="home")
        self._items: list[Item] = []

    def body(self) -> ComposeResult:
        with self._split:
            yield self.table
            yield self._preview

    def fill(self, *, keep_place: bool) -> None:
        selected, study = self.subject(), self.workbench.study
        self._items = self.workbench.glance.contents()
        rows = [
            Row(
                {"name": item.name, "kind": item.kind, "state": item.state},
                detail=partial(item.preview, study),
            )
            for item in self._items
        ]
        places = (i for i, item in enumerate(self._items) if selected == {item.kind: item.name})
        cursor = next(places, self.table.cursor)
        self.table.show(("name", "kind", "state"), Rows.of(rows), cursor=cursor)

    def on_screen_resume(self) -> None:
        self.fill(keep_place=True)

    def on_resize(self) -> None:
        self._split.set_class(self.app.size.width >= _WIDE, "beside")

    @property
    def row(self) -> Row | None:
        return self.table.row

    @property
    def _item(self) -> Item | None:
        return None if self.row is None else self._items[self.table.cursor]

    def subject(self) -> dict[str, str]:
        return {self._item.kind: self._item.name} if self._item else {}

    def places(self) -> list[str]:
        return []

    def headline(self) -> str:
        return self.workbench.study.store.path.name

    def help_text(self) -> str:
        return f"{_HELP}\n\nThe store is {self.workbench.study.store.path}"

    @property
    def _tools(self) -> Sequence[Tool]:
        if self._item is None:
            return ()
        return [_BRING] if self._item.awaits_files else self._item.tools

    def steps(self) -> list[Step]:
        return [Step(tool.key, tool.label, partial(self._use, tool)) for tool in self._tools]

    def _use(self, tool: Tool) -> None:
        if tool is _BRING:
            self.action_add(self.subject()[CORPUS])
        else:
            self.workbench.begin(tool.command, self.subject(), form=tool.form)

    def on_row_table_moved(self) -> None:
        self.draw_frame()
        self._preview.show_detail(self.row)

    def action_begin(self, command: str) -> None:
        self.workbench.begin(command, {})

    def action_add(self, corpus: str | None = None) -> None:
        from workbench.tui.pages.add import start_adding

        start_adding(self, corpus)
