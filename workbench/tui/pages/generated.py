"""Generated sentences in full, with two models' in two columns."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from rich.text import Text
from textual.app import ComposeResult

from workbench.features.lm.generation import Generated
from workbench.tui import styles
from workbench.tui.pages.page import Page
from workbench.tui.widgets.panes import Pane

_GUTTER = " │ "
_WIDEST = 100


class GeneratedPage(Page):
    VIEW = Generated
    DEFAULT_CSS = "GeneratedPage > Pane { height: 1fr; }"

    def body(self) -> ComposeResult:
        self._pane = Pane()
        yield self._pane

    def fill(self, *, keep_place: bool) -> None:
        assert self.result is not None and isinstance(self.result.view, Generated)
        models = self.result.view.models
        width = min(max((self.room.width + 1) // len(models) - len(_GUTTER), 4), _WIDEST)
        lines = list(self._side_by_side(models, width))
        for line in lines:
            line.stylize(styles.HEADING)
        for row in self.result.rows:
            lines += self._side_by_side([" "] * len(models), width)
            lines += self._side_by_side(list(row.values()), width)
        self._pane.show(Text("\n").join(lines))

    def on_resize(self) -> None:
        self.fill(keep_place=True)

    def _side_by_side(self, texts: Sequence[str], width: int) -> Iterator[Text]:
        wrapped = (styles.painted(text).wrap(self.app.console, width) for text in texts)
        for cells in zip_longest(*wrapped, fillvalue=Text()):
            for cell in cells:
                cell.truncate(width, overflow="crop", pad=True)
            yield Text.assemble((_GUTTER, styles.FAINT)).join(cells)
