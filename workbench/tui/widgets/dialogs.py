"""Small questions asked at the foot of the screen."""

import re
from collections.abc import Sequence
from typing import TypeVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.events import Click, Key
from textual.screen import ModalScreen
from textual.widgets import Input

from workbench.commands.call import Call
from workbench.results.rows import Row, Rows
from workbench.results.tables import shown
from workbench.tui import styles
from workbench.tui.widgets.panes import Pane
from workbench.tui.widgets.table import RowTable
from workbench_data.errors import ChoiceError

T = TypeVar("T")

_BETWEEN_KEYS = "   "
_CORNER_CELLS = 3
_KEY = re.compile("enter|esc|tab|space|[↑↓←→]+|.")

MOVES_IN_A_LIST = [
    Binding(key, f"move({rows})", show=False)
    for key, rows in (("down", 1), ("up", -1), ("pagedown", 10), ("pageup", -10))
]
"""For a dialog whose line keeps the focus, so that letters are typed and do not move."""


class TextLine(Input):
    """An input whose cursor does not blink, so that an idle app sends nothing."""

    def __init__(self, value: str = "", *, placeholder: str = "", id: str | None = None) -> None:
        super().__init__(shown(value), placeholder, id=id, compact=True, select_on_focus=False)
        self.cursor_blink = False


class Dialog(ModalScreen[T | None]):
    """Escape closes it with None."""

    BINDINGS = [Binding("escape", "answer", "cancel")]

    def __init__(self, title: str, hint: str = "") -> None:
        super().__init__()
        self._box = Vertical(classes="dialog")
        self._box.border_title, self._hint_shown = Text(shown(title)), ""
        self.show_keys(hint)

    def show_keys(self, hint: str) -> None:
        """Keys, three spaces apart, each before what it does. A click on one presses it."""
        if hint != self._hint_shown:
            self._hint_shown, entries = hint, hint.split(_BETWEEN_KEYS)
            self._box.border_subtitle = Text(_BETWEEN_KEYS).join(map(_key_entry, entries))

    def on_click(self, event: Click) -> None:
        box, hint = self._box.region, self._hint_shown
        place = event.screen_x - (box.right - _CORNER_CELLS - len(hint))
        if event.screen_y == box.bottom - 1 and 0 <= place < len(hint):
            key = hint.split(_BETWEEN_KEYS)[hint[:place].count(_BETWEEN_KEYS)].partition(" ")[0]
            if _KEY.fullmatch(key) and key.isascii():
                self.app.simulate_key("escape" if key == "esc" else key)

    def compose(self) -> ComposeResult:
        with self._box:
            yield from self.content()

    def content(self) -> ComposeResult:
        raise NotImplementedError

    def action_answer(self, answer: T | None = None) -> None:
        # Keys that arrive together, as over a slow link, can answer twice.
        if self.is_current and self.app.screen is self:
            self.dismiss(answer)


def _key_entry(entry: str) -> Text:
    key = entry.partition(" ")[0]
    return Text.assemble((key, styles.KEY if _KEY.fullmatch(key) else ""), entry[len(key) :])


class Prompt(Dialog[str]):
    def __init__(self, title: str, value: str = "", hint: str = "") -> None:
        super().__init__(title, f"{hint}   esc cancel".lstrip())
        self.line = TextLine(value)

    def content(self) -> ComposeResult:
        yield self.line

    def on_input_submitted(self) -> None:
        self.action_answer(self.line.value)


class Confirmation(Dialog[bool]):
    BINDINGS = [Binding("y,Y", "answer(True)", "yes"), Binding("n,N,q", "answer(False)", "no")]

    def __init__(self, question: str) -> None:
        super().__init__("Are you sure?", "y yes   n no")
        self._question = question

    def content(self) -> ComposeResult:
        yield (pane := Pane())
        pane.show([self._question])


class Offer(Dialog[Call]):
    """The ways in which a call that has stopped can go on, each on the key of its initial."""

    def __init__(self, call: Call, offer: ChoiceError) -> None:
        keys = "   ".join(f"{switch[0]} {switch}" for switch in offer.effects)
        super().__init__("How should it go on?", f"{keys}   esc cancel")
        self._call, self._offer = call, offer

    def content(self) -> ComposeResult:
        yield (pane := Pane())
        ways = (
            f"{name.capitalize()} would {effect}." for name, effect in self._offer.effects.items()
        )
        pane.show([self._offer.message, "", *ways])

    def on_key(self, event: Key) -> None:
        for switch in self._offer.effects:
            if event.key == switch[0]:
                event.stop()
                self.action_answer(self._call.changed(**{switch: True}))


class Chooser(Dialog[int]):
    """Typing narrows a list of (name, meaning); the answer is the index of the one chosen."""

    BINDINGS = [*MOVES_IN_A_LIST]

    def __init__(self, title: str, choices: Sequence[tuple[str, str]]) -> None:
        super().__init__(title, "type to narrow   ↑↓ move   enter choose   esc cancel")
        self._choices = choices
        self._table = RowTable(headings=False)
        self._table.can_focus = False
        self._table.styles.height = max(min(len(choices), 14), 1)

    def content(self) -> ComposeResult:
        yield TextLine()
        yield self._table

    def on_mount(self) -> None:
        self._narrow("")

    def on_input_changed(self, event: Input.Changed) -> None:
        self._narrow(event.value.casefold())

    def _narrow(self, typed: str) -> None:
        rows = [
            Row({"name": name, "meaning": meaning, "index": index})
            for index, (name, meaning) in enumerate(self._choices)
            if all(word in f"{name} {meaning}".casefold() for word in typed.split())
        ]
        if typed:
            rows.sort(key=lambda row: (row["name"] != typed, not row["name"].startswith(typed)))
        self._table.show(("name", "meaning"), Rows.of(rows), empty="Nothing matches.")

    def action_move(self, rows: int) -> None:
        self._table.action_move(rows)

    def on_input_submitted(self) -> None:
        self._table.action_choose()

    def on_row_table_chosen(self, event: RowTable.Chosen) -> None:
        self.action_answer(event.row["index"])


class Notice(Dialog[None]):
    """Text to read, such as help."""

    BINDINGS = [Binding("q,enter,question_mark", "answer", "close")]

    def __init__(self, title: str, text: Text, hint: str) -> None:
        super().__init__(title, f"↑↓ scroll   {hint}   esc close")
        self._text = text

    def content(self) -> ComposeResult:
        yield (pane := Pane())
        pane.show(self._text)
