"""Choosing several labels for one document."""

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.widgets import Input

from workbench.results.result import Row, Rows
from workbench.tui.widgets.dialogs import Chooser, Dialog, TextLine
from workbench.tui.widgets.table import RowTable

_MOST_LINES = 12


class LabelSetChooser(Dialog[list[str]]):
    """Typing narrows a list of (label, remark). The answer is the labels that are ticked."""

    BINDINGS = Chooser.BINDINGS

    def __init__(
        self, title: str, choices: Sequence[tuple[str, str]], ticked: Sequence[str]
    ) -> None:
        super().__init__(title)
        # A label that the document has can be taken off, even if it is not on offer.
        self._remarks = {**dict.fromkeys(ticked, ""), **dict(choices)}
        self._ticked, self._typed = list(ticked), ""
        self._line, self._table = TextLine(), RowTable(headings=False)
        self._table.can_focus = False
        self._table.styles.height = min(len(self._remarks), _MOST_LINES)

    def content(self) -> ComposeResult:
        yield self._line
        yield self._table

    def on_mount(self) -> None:
        self._list()

    def _list(self, selected: str | None = None) -> None:
        typed = self._typed.casefold()
        labels = [label for label in self._remarks if typed in label.casefold()]
        labels.sort(key=lambda label: (label != typed, not label.casefold().startswith(typed)))
        rows = (
            Row({"tick": "[x]" if each in self._ticked else "[ ]", "label": each, "remark": remark})
            for each, remark in zip(labels, map(self._remarks.get, labels), strict=True)
        )
        cursor = labels.index(selected) if selected in labels else 0
        columns = "tick", "label", "remark"
        self._table.show(columns, Rows.of(rows), empty="Nothing matches.", cursor=cursor)
        enter = "tick" if typed else f"store {len(self._ticked)}" if self._ticked else ""
        keys = ["type to narrow", "space tick", enter and f"enter {enter}", "esc cancel"]
        self.show_keys("   ".join(filter(None, keys)))

    def _tick(self) -> None:
        if (row := self._table.row) is None:
            return
        label = row["label"]
        (self._ticked.remove if label in self._ticked else self._ticked.append)(label)
        self._typed = ""
        self._list(label)

    def on_input_changed(self) -> None:
        """Keys that arrive together are in the line at once, so it is read space by space."""
        *before_spaces, rest = self._line.value.split(" ")
        for typed in before_spaces:
            self._narrow(typed)
            self._tick()
        self._narrow(rest)
        if before_spaces:
            self._line.value = rest

    def _narrow(self, typed: str) -> None:
        if typed != self._typed:
            self._typed = typed
            self._list()

    def action_move(self, rows: int) -> None:
        self._table.action_move(rows)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        if event.value:
            self.on_row_table_chosen()
        elif self._ticked:
            self.action_answer(self._ticked)

    def on_row_table_chosen(self) -> None:
        self._tick()
        self._line.value = self._typed
