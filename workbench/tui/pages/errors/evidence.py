"""Two columns of bars: what speaks for the predicted class, and what speaks against it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from rich.cells import cell_len
from rich.style import Style
from rich.text import Text
from textual import events
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from workbench.features.classify.weighting import feature_name
from workbench.results.keys import Key
from workbench.results.tables import shown
from workbench.tui import styles
from workbench.tui.bindings import bind
from workbench.tui.widgets.panes import SCROLL_BINDINGS
from workbench_analysis.text.forms import is_punctuation

if TYPE_CHECKING:
    from workbench_analysis.classify.attribution import Evidence

_NARROWEST_NAME, _WIDEST_NAME = 12, 24
_LONGEST_BAR = 30
_NUMBER_CELLS = 9
_NAMES_MEASURED = 60
_ROWS_IN_A_PAGE = 10


def name_of(evidence: "Evidence") -> str:
    return feature_name(shown(evidence.name), evidence.kind)


class EvidenceBars(Widget, can_focus=True):
    ALLOW_SELECT = False
    BINDINGS = [
        *SCROLL_BINDINGS,
        bind(Key.LEFT, "side(0)", "left column", show=False),
        bind(Key.RIGHT, "side(1)", "right column", show=False),
    ]

    class Moved(Message):
        pass

    def __init__(self) -> None:
        super().__init__()
        self.selected: Evidence | None = None
        self._all: Sequence[Evidence] = ()
        self._sides: list[list[Evidence]] = [[], []]
        self._heads: Sequence[tuple[str, Style]] = ()
        self._top = self._name_cells = self._digits = 0

    def show(self, evidence: Sequence["Evidence"], heads: Sequence[tuple[str, Style]]) -> None:
        """The evidence is weightiest first; `heads` has each side's class and colour."""
        self._all, self._heads, self._top = evidence, heads, 0
        self._sides = [[e for e in evidence if e.contribution * sign > 0] for sign in (1, -1)]
        names = [cell_len(name_of(e) + _times(e)) for e in evidence[:_NAMES_MEASURED]]
        self._name_cells = min(max([_NARROWEST_NAME, *names]), _WIDEST_NAME)
        most = abs(evidence[0].contribution) if evidence else 1
        self._digits = 2 if most >= 0.5 else 3 if most >= 0.05 else 4
        words = (each for each in self._sides[0][:3] if not is_punctuation(each.name))
        self.selected = next(words, None) or next(iter(self._sides[0] or evidence), None)
        self.refresh()

    def select(self, evidence: "Evidence | None") -> None:
        self.selected, (_, row) = evidence, self._place(evidence)
        self._top = min(max(self._top, row - self.size.height + 2), row)
        self.refresh()

    def step(self, steps: int) -> None:
        """On through both sides, in order of weight."""
        if self._all:
            now = self._all.index(self.selected) if self.selected in self._all else -1
            self._move_to(self._all[min(max(now + steps, 0), len(self._all) - 1)])

    def _place(self, evidence: "Evidence | None") -> tuple[int, int]:
        for side, entries in enumerate(self._sides):
            if evidence in entries:
                return side, entries.index(evidence)
        return int(not self._sides[0]), 0

    def _go(self, side: int, row: int) -> None:
        if entries := self._sides[side]:
            self._move_to(entries[min(max(row, 0), len(entries) - 1)])

    def _move_to(self, evidence: "Evidence") -> None:
        self.select(evidence)
        self.post_message(self.Moved())

    def action_move(self, rows: int) -> None:
        side, row = self._place(self.selected)
        self._go(side, row + rows)

    def action_page(self, pages: int) -> None:
        self.action_move(pages * _ROWS_IN_A_PAGE)

    def action_jump(self, end: int) -> None:
        self._go(self._place(self.selected)[0], len(self._all) if end else 0)

    def action_side(self, side: int) -> None:
        self._go(side, self._place(self.selected)[1])

    def on_click(self, event: events.Click) -> None:
        self._go(int(event.x >= self.size.width // 2), self._top + event.y - 1)

    def on_mouse_scroll_down(self) -> None:
        self.action_move(1)

    def on_mouse_scroll_up(self) -> None:
        self.action_move(-1)

    def render_line(self, y: int) -> Strip:
        line, width = Text(), self.size.width // 2
        for entries, (label, colour) in zip(self._sides, self._heads, strict=False):
            row = self._top + y - 1
            if y == 0:
                total = sum(each.contribution for each in entries)
                cell = Text.assemble(
                    " towards ",
                    (shown(label), colour + styles.HEADING),
                    (f"  {total:+.{max(self._digits - 1, 2)}f}", styles.FAINT),
                )
            else:
                cell = self._bar(entries[row], colour, width) if row < len(entries) else Text()
            cell.truncate(width, pad=True)
            line += cell
        return styles.strip(self, line)

    def _bar(self, evidence: "Evidence", colour: Style, width: int) -> Text:
        name_cells = max(min(self._name_cells, width // 2), 1)
        room = min(width - name_cells - _NUMBER_CELLS - 3, _LONGEST_BAR)
        length = round(room * abs(evidence.contribution / self._all[0].contribution))
        is_selected = evidence == self.selected
        style = (styles.CURSOR if self.has_focus else styles.HEADING) if is_selected else ""
        name = Text.assemble((name_of(evidence), style), (_times(evidence), styles.FAINT))
        name.truncate(name_cells, overflow="ellipsis", pad=True)
        return Text.assemble(
            ">" if is_selected else " ",
            name,
            f"{evidence.contribution:+{_NUMBER_CELLS - 1}.{self._digits}f} ",
            ("▇" * length, colour),
        )


def _times(evidence: "Evidence") -> str:
    is_repeated = evidence.kind != "extra" and evidence.value > 1 and evidence.value % 1 == 0
    return f" ×{evidence.value:.0f}" if is_repeated or evidence.by_absence else ""
