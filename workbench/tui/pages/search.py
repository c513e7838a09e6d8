"""Finding any task by its words."""

from typing import Any

from rich.text import Text
from textual.app import App, ComposeResult
from textual.widgets import Input

from workbench.commands.catalogue import AREAS, features_in, find_feature, task_search
from workbench.commands.search import Match
from workbench.commands.tasks import FIRST_COMMANDS
from workbench.results.tables import fitted, shown
from workbench.tui import styles
from workbench.tui.pages.host import Host
from workbench.tui.starting import starting_call
from workbench.tui.widgets.dialogs import MOVES_IN_A_LIST, Dialog, TextLine
from workbench.tui.widgets.lines import Lines, ruled, scrolled
from workbench_data.errors import WorkbenchError

_COMMAND_CELLS = 18
_MOST_LINES, _LINES_AROUND = 34, 9
_EXAMPLES = "a method, a measure or a file type: naive bayes, pmi, pdf"


def find_task(app: App[Any], host: Host[Any], subject: dict[str, str]) -> None:
    """Ask for one, and begin it on the corpus or model in view."""

    def begin(match: Match) -> None:
        try:
            call = starting_call(host.glance, match.feature.name, subject)
        except WorkbenchError as fault:
            app.notify(str(fault), severity="error")
        else:
            (host.edit if match.feature.options else host.open)(call.changed(**match.arguments))

    host.ask(TaskFinder(), begin)


class TaskFinder(Dialog[Match]):
    """Until something is typed it lists every task, under headings."""

    BINDINGS = [*MOVES_IN_A_LIST]

    def __init__(self) -> None:
        super().__init__("Find anything", "type to search   ↑↓ move   enter start   esc cancel")
        self._line, self._list, self._about = TextLine(placeholder=_EXAMPLES), Lines(), Lines()
        self._about.styles.height = 3
        self._entries: list[Match | str] = []
        self._cursor = self._top = 0

    def content(self) -> ComposeResult:
        yield self._line
        yield self._list
        yield self._about

    def on_mount(self) -> None:
        self._search("")

    def on_resize(self) -> None:
        self._draw()

    def on_input_changed(self, event: Input.Changed) -> None:
        self._search(event.value)

    def _search(self, typed: str) -> None:
        self._entries = [*task_search().find(typed)] if typed.strip() else _in_groups()
        self._cursor, self._top = next(iter(self._places()), 0), 0
        self._draw()

    def _places(self) -> list[int]:
        return [place for place, entry in enumerate(self._entries) if isinstance(entry, Match)]

    @property
    def _match(self) -> Match | None:
        entry = self._entries[self._cursor] if self._entries else None
        return entry if isinstance(entry, Match) else None

    def _draw(self) -> None:
        width = self._list.size.width or self.app.size.width - 2
        self._list.styles.height = height = max(
            min(self.app.size.height - _LINES_AROUND, _MOST_LINES), 3
        )
        lines = [
            _line(entry, width, is_selected=place == self._cursor)
            for place, entry in enumerate(self._entries)
        ]
        self._top, in_view = scrolled(lines, self._cursor, self._top, height)
        self._list.show(in_view or [Text(f" Nothing matches. Try {_EXAMPLES}.", styles.FAINT)])
        about = [ruled("", width)]
        if match := self._match:
            about.append(Text(f" {match.feature.title}" if match.setting else "", styles.FAINT))
            about.append(Text(f" workbench {shown(match.command)}", styles.BAR))
        self._about.show([line for line in about if line.plain])

    def action_move(self, rows: int) -> None:
        if places := self._places():
            self._cursor = places[min(max(places.index(self._cursor) + rows, 0), len(places) - 1)]
            self._draw()

    def on_input_submitted(self) -> None:
        if self._match:
            self.action_answer(self._match)

    def on_lines_clicked(self, event: Lines.Clicked) -> None:
        """A click selects a task, and one on the selected task starts it."""
        if event.lines is self._list and (place := self._top + event.y) in self._places():
            if place == self._cursor:
                self.on_input_submitted()
            self._cursor = place
            self._draw()

    def on_mouse_scroll_down(self) -> None:
        self.action_move(3)

    def on_mouse_scroll_up(self) -> None:
        self.action_move(-3)


def _in_groups() -> list[Match | str]:
    entries: list[Match | str] = ["Start here", *(Match(find_feature(n)) for n in FIRST_COMMANDS)]
    for area, title in AREAS.items():
        entries += [title, *map(Match, features_in(area))]
    return entries


def _line(entry: Match | str, width: int, *, is_selected: bool) -> Text:
    if isinstance(entry, str):
        return ruled(entry, width)
    line = Text.assemble(
        ">" if is_selected else " ",
        (f"{entry.feature.name} ".ljust(_COMMAND_CELLS), styles.KEY),
        entry.setting or entry.feature.title.removesuffix("."),
        (f"  {entry.meaning}", styles.FAINT),
    )
    if is_selected:
        line = Text(fitted(line.plain.rstrip(), width), styles.CURSOR)
    return line
