"""A run's page, and its confusion matrix's: panels that take the room their classes need."""

from collections.abc import Sequence

from textual.containers import Horizontal, Vertical
from textual.widget import Widget

from workbench.commands.effects import CORPUS
from workbench.features.classify.report import ConfusionReport, RunReport
from workbench.results.keys import Key
from workbench.results.panels import Panel
from workbench.tui.pages.panels import PanelsPage
from workbench.tui.pages.preview import Preview
from workbench.tui.widgets.bars import Hint
from workbench.tui.widgets.confusion_grid import ConfusionGrid
from workbench.tui.widgets.panel_views import PanelView
from workbench.tui.widgets.table import RowTable

_SCORES_WIDTH, _WIDE_SCORES_WIDTH, _STEPS_WIDTH, _PAIRS_WIDTH = 31, 42, 48, 70
_WIDE = 130
_BORDERS, _TITLE_AND_KEYS = 2, 3
_LOWEST_LIST, _LOWEST_PREVIEW, _RECIPE_HEIGHT = 6, 9, 7


class Behind(Preview):
    """What lies behind the cursor."""

    def _show(self, panels: Sequence[Panel]) -> None:
        super()._show(panels)
        self.call_after_refresh(self._fit_tables)

    def _fit_tables(self) -> None:
        """Textual sends no Resize to a widget whose size was asked for before its first layout."""
        for table in self.query(RowTable):
            table.on_resize()


class MatrixPage(PanelsPage):
    """A subclass arranges the panels. Spare height shows what lies behind the cursor."""

    DEFAULT_CSS = """
    MatrixPage .bands { height: auto; min-height: 100%; }
    MatrixPage #behind { layout: horizontal; height: 1fr; }
    MatrixPage #behind > PanelView { width: 1fr; min-height: 100%; }
    MatrixPage #behind > PanelView:last-child { width: 3fr; }
    """

    def arranged(self, width: int, height: int) -> list[tuple[Widget, int]]:
        """The bands of the page from the top, each with its height."""
        raise NotImplementedError

    def _lay_out(self, place: int) -> None:
        assert self.result is not None
        width, height = self.room
        if self._zoomed is not None:
            super()._lay_out(place)
        elif self._laid_out_for != (width, height):
            self._laid_out_for = width, height
            height -= _TITLE_AND_KEYS + (CORPUS in self.subject())  # and its strip of tools
            self._views = list(map(PanelView, self.result.panels))
            bands = self.arranged(width, height)
            for band, lines in bands:
                band.styles.height = lines
            if height - sum(lines for _, lines in bands) >= _LOWEST_PREVIEW:
                bands.append((Behind(id="behind"), 0))
            self._board.remove_children()
            whole = Vertical(*(band for band, _ in bands), classes="bands")
            self.call_next(self._board.mount(whole))
            self.call_next(self.go_to, place)

    @property
    def grid(self) -> ConfusionGrid:
        return next(view.main for view in self._views if isinstance(view.main, ConfusionGrid))

    def _follow_cursor(self) -> None:
        if (row := self.row) is not None and row.preview:
            for preview in self.query(Preview):
                preview.ask_for(row.preview)

    def on_descendant_focus(self) -> None:
        self._follow_cursor()

    def on_row_table_moved(self) -> None:
        self._follow_cursor()

    def on_confusion_grid_moved(self) -> None:
        self._follow_cursor()

    def on_confusion_grid_chosen(self) -> None:
        if (row := self.grid.row) is not None and row.opens:
            self.workbench.open(row.opens)


class RunPage(MatrixPage):
    VIEW = RunReport

    def places(self) -> list[str]:
        """Whichever command made it, the run is named."""
        assert self.result is not None
        return [self.result.summary["run"], "scores"]

    def arranged(self, width: int, height: int) -> list[tuple[Widget, int]]:
        scores, confidence, matrix, classes, steps, recipe = self._views
        left_width = _WIDE_SCORES_WIDTH if width >= _WIDE else _SCORES_WIDTH
        spare_width = width - left_width - self.grid.natural_width - _BORDERS
        lowest_list = min(classes.natural_height, max(_LOWEST_LIST, height // 4))
        figures = scores.natural_height + confidence.natural_height
        advice = steps.natural_height + _RECIPE_HEIGHT
        top = max(figures, min(matrix.natural_height, height - lowest_list))
        left, below = [scores, confidence], list[tuple[Widget, int]]()
        beside: list[Widget] = [matrix]
        if spare_width >= _STEPS_WIDTH:
            beside.append(_column([steps, recipe], max(_STEPS_WIDTH, spare_width * 3 // 5)))
            top = max(top, min(advice, height - lowest_list))
        elif top >= figures + advice:
            left += [steps, recipe]
        elif top - matrix.natural_height >= _LOWEST_LIST - 1:
            beside, below = [_column([matrix, steps], "1fr")], [(recipe, _RECIPE_HEIGHT)]
        else:
            below = [(Horizontal(steps, recipe), steps.natural_height)]
        listed = min(classes.natural_height, max(height - top, lowest_list))
        return [(Horizontal(_column(left, left_width), *beside), top), (classes, listed), *below]

    def on_row_table_chosen(self, event: RowTable.Chosen) -> None:
        if key := event.row.get("key"):
            self.app.simulate_key(key)

    def keys(self) -> list[Hint]:
        """The panes and export come before the further ways of looking, which the menu has too."""
        later = {
            key.shown for key in (Key.FEATURES, Key.VECTORS, Key.SCORES, Key.TRAIN, Key.OPTIONS)
        }
        last = {key.shown for key in (Key.FIND, Key.MENU, Key.BACK, Key.HELP)}
        return sorted(super().keys(), key=lambda hint: (hint[0] in last, hint[0] in later))


class ConfusionPage(MatrixPage):
    VIEW = ConfusionReport

    def arranged(self, width: int, height: int) -> list[tuple[Widget, int]]:
        matrix, pairs = self._views
        if (needed := self.grid.natural_width + _BORDERS) + _PAIRS_WIDTH <= width:
            matrix.styles.width = max(needed, width // 3)
            lines = max(matrix.natural_height, min(pairs.natural_height, height // 2))
            return [(Horizontal(matrix, pairs), min(lines, height))]
        top = min(matrix.natural_height, height - min(pairs.natural_height, _LOWEST_LIST))
        return [(matrix, top), (pairs, min(pairs.natural_height, height - top))]


def _column(views: list[PanelView], width: int | str) -> Vertical:
    """The last takes the height that the others leave."""
    for view in views[:-1]:
        view.styles.height = view.natural_height
    column = Vertical(*views)
    column.styles.width = width
    return column
