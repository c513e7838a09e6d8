"""Several labels of one text: how likely each is, and what became of it."""

from collections.abc import Sequence

from textual.message import Message

from workbench.features.classify.explanations import sureness
from workbench.features.classify.verdicts import TINTS, Verdict
from workbench.results.columns import ResultColumn
from workbench.results.marks import Marked
from workbench.results.rows import Row, Rows
from workbench.tui.widgets.label_names import listed_names
from workbench.tui.widgets.table import RowTable

_COLUMNS = (
    "label",
    ResultColumn("kind", str, caption=" "),
    ResultColumn("sure", str, align="right"),
    ResultColumn("needs", str, align="right"),
)
_CELLS_BESIDE_NAMES = 25
_NARROWEST, _WIDEST = 36, 48


class LabelPane(RowTable):
    """Its cursor is on the label whose evidence is shown."""

    DEFAULT_CSS = """
    LabelPane { border-left: solid ansi_bright_black; }
    LabelPane:focus { border-left: solid ansi_cyan; }
    """

    class Picked(Message):
        """The user has gone to another label."""

    def __init__(self) -> None:
        super().__init__()
        self._verdicts: Sequence[Verdict] = ()

    @property
    def verdict(self) -> Verdict | None:
        return self._verdicts[self.cursor] if self._verdicts else None

    def show_verdicts(self, verdicts: Sequence[Verdict], label: str | None, room: int) -> None:
        self._verdicts, labels = verdicts, [each.label for each in verdicts]
        self.styles.width = width = min(max(room * 3 // 10, _NARROWEST), _WIDEST)
        rows = map(_row, verdicts, listed_names(labels, width - _CELLS_BESIDE_NAMES))
        self.show(_COLUMNS, Rows.of(rows), cursor=labels.index(label) if label in labels else 0)

    def move_to(self, index: int) -> None:
        before = self.cursor
        super().move_to(index)
        if self.cursor != before:
            self.post_message(self.Picked())

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        """Left and right choose a word, so they are the page's."""
        return action != "shift"


def _row(verdict: Verdict, name: str) -> Row:
    kind = Marked.joined([(verdict.kind, TINTS.get(verdict.kind))])
    sure = sureness(verdict.probability, 0) if verdict.probability >= 0.01 else "<1%"
    return Row(zip(_COLUMNS, (name, kind, sure, sureness(verdict.threshold, 0)), strict=True))
