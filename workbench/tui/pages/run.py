"""A run's page, and those of its matrix and its confidence: panels with the room they need."""

from collections.abc import Sequence
from functools import partial
from itertools import accumulate
from typing import ClassVar

from textual.containers import Horizontal, Vertical
from textual.widget import Widget

from workbench.commands.effects import CORPUS
from workbench.commands.parser import call_named
from workbench.features.classify.next_steps import editions_of
from workbench.features.classify.reliability import ReliabilityReport
from workbench.features.classify.report import ConfusionReport, RunReport
from workbench.results.keys import Key
from workbench.tui.pages.panels import PanelsPage
from workbench.tui.pages.preview import Preview
from workbench.tui.widgets.bars import Hint
from workbench.tui.widgets.confusion_grid import ConfusionGrid
from workbench.tui.widgets.panel_views import PanelView
from workbench.tui.widgets.steps import StepList
from workbench.tui.widgets.table import RowTable

_SCORES_WIDTH, _WIDE_SCORES_WIDTH, _STEPS_WIDTH, _PAIRS_WIDTH = 31, 42, 48, 70
_BANDS_WIDTH, _TALLEST_PLOT = 32, 28
_WIDE, _TALL = 130, 28
_FIRST = (Key.MISTAKES, Key.COMPARE, Key.SCORES)
_BORDERS, _TITLE_AND_KEYS = 2, 3
_LOWEST_LIST, _LOWEST_PREVIEW, _RECIPE_HEIGHT, _FURTHER_HEIGHT = 6, 9, 7, 11

Band = tuple[Widget, int]
"""What fills the page's width, and its height."""


class MatrixPage(PanelsPage):
    """A subclass arranges the panels. Spare height shows what lies behind the cursor."""

    DEFAULT_CSS = """
    MatrixPage .bands { height: auto; min-height: 100%; }
    MatrixPage #behind { layout: horizontal; height: 1fr; }
    MatrixPage #behind > PanelView { width: 1fr; min-height: 100%; }
    MatrixPage #behind > PanelView:last-child { width: 3fr; }
    """

    def bands(self, views: Sequence[PanelView], width: int, height: int) -> list[Band]:
        """The bands of the page from the top."""
        raise NotImplementedError

    def arranged(self, views: Sequence[PanelView]) -> list[Widget]:
        width, height = self.room
        height -= _TITLE_AND_KEYS + (CORPUS in self.subject())  # and its strip of tools
        assert self.result is not None and isinstance(self.result.view, tuple)
        own = len(self.result.view)
        bands = self.bands(views[:own], width, height)
        for further in views[own:]:
            # It follows the bands that are in view, ahead of those that must be scrolled to.
            fitting = sum(end <= height for end in accumulate(lines for _, lines in bands))
            bands.insert(fitting, (further, min(further.natural_height, _FURTHER_HEIGHT)))
        for band, lines in bands:
            band.styles.height = lines
        has_spare = height - sum(lines for _, lines in bands) >= _LOWEST_PREVIEW
        behind = [Preview(id="behind")] if has_spare else []
        return [Vertical(*(band for band, _ in bands), *behind, classes="bands")]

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


class RunPage(MatrixPage):
    VIEW: ClassVar[type] = RunReport

    @property
    def _run(self) -> str:
        assert self.result is not None
        return str(self.result.summary["run"])

    def places(self) -> list[str]:
        """Whichever command made it, the run is named."""
        return [self._run, "scores"]

    def _editions(self) -> list[tuple[int, int]]:
        return self.workbench.glance.at(("editions", self._run), partial(editions_of, self._run))

    def fill(self, *, keep_place: bool) -> None:
        self._edition_shown = self._editions()
        super().fill(keep_place=keep_place)

    def on_screen_resume(self) -> None:
        """A page above this one may have stored a threshold."""
        if self.call and self._editions() not in ([], self._edition_shown):
            self.call = call_named(
                "scores", run=self._run, part=self.call.arguments.get("part", "test")
            )
            self.workbench.run_again(self)

    def bands(self, views: Sequence[PanelView], width: int, height: int) -> list[Band]:
        """Scores and next steps are always in view. What has no room is further down the page."""
        scores, matrix, classes, steps, confidence, recipe = views
        assert isinstance(steps.main, StepList)
        left_width = _WIDE_SCORES_WIDTH if width >= _WIDE else _SCORES_WIDTH
        spare_width = width - left_width - _width_of(matrix)
        has_side = spare_width >= _STEPS_WIDTH and height >= _TALL
        steps.main.is_spelt_out = has_side
        below: list[Band] = [] if has_side else [(steps, steps.natural_height)]
        height -= sum(lines for _, lines in below)
        most = height - min(classes.natural_height, max(_LOWEST_LIST, height // 4))
        top = matrix.natural_height if matrix.natural_height <= height else most
        top = max(top, min(scores.natural_height, most))
        left, beside = [scores], list[Widget]([matrix])
        rest = [confidence, recipe]
        if (figures := scores.natural_height + confidence.natural_height) <= max(top, most):
            left.append(rest.pop(0))
            top = max(top, figures)
        if has_side:
            beside.append(_column([steps, rest.pop()], max(_STEPS_WIDTH, spare_width * 3 // 5)))
            top = max(top, min(steps.natural_height + _RECIPE_HEIGHT, most))
        listed = min(classes.natural_height, max(height - top, _LOWEST_LIST))
        below.insert(0 if top + listed <= height else len(below), (classes, listed))
        if rest:
            lines = confidence.natural_height if confidence in rest else 0
            below.append((Horizontal(*rest), max(lines, _RECIPE_HEIGHT)))
        return [(Horizontal(_column(left, left_width), *beside), top), *below]

    def on_row_table_chosen(self, event: RowTable.Chosen) -> None:
        if isinstance(steps := self.focused, StepList):
            self.act(steps.action)

    def keys(self) -> list[Hint]:
        """The pane of next steps shows the keys of those, so they come after the others."""
        actions = self.result.actions if self.result else ()
        steps = {action.key.shown for action in actions if action.key and action.key not in _FIRST}
        last = {key.shown for key in (Key.FIND, Key.MENU, Key.BACK, Key.HELP)}
        hints = sorted(super().keys(), key=lambda hint: (hint[0] in last, hint[0] in steps))
        return [("enter", "do it"), *hints] if isinstance(self.focused, StepList) else hints


class ConfusionPage(MatrixPage):
    VIEW = ConfusionReport

    def bands(self, views: Sequence[PanelView], width: int, height: int) -> list[Band]:
        matrix, pairs = views
        if (needed := _width_of(matrix)) + _PAIRS_WIDTH <= width:
            matrix.styles.width = max(needed, width // 3)
            lines = max(matrix.natural_height, min(pairs.natural_height, height // 2))
            return [(Horizontal(matrix, pairs), min(lines, height))]
        top = min(matrix.natural_height, height - min(pairs.natural_height, _LOWEST_LIST))
        return [(matrix, top), (pairs, min(pairs.natural_height, height - top))]


class ReliabilityPage(MatrixPage):
    VIEW = ReliabilityReport

    def bands(self, views: Sequence[PanelView], width: int, height: int) -> list[Band]:
        table, plot = views
        table.styles.width = _BANDS_WIDTH
        return [(Horizontal(table, plot), min(height, _TALLEST_PLOT))]


def _width_of(matrix: PanelView) -> int:
    assert isinstance(matrix.main, ConfusionGrid)
    return matrix.main.natural_width + _BORDERS


def _column(views: list[PanelView], width: int | str) -> Vertical:
    """The last takes the height that the others leave."""
    for view in views[:-1]:
        view.styles.height = view.natural_height
    column = Vertical(*views)
    column.styles.width = width
    return column
