"""The page of a run that gives a document several labels."""

from collections.abc import Sequence

from textual.containers import Horizontal

from workbench.features.classify.set_scores import SetsReport
from workbench.tui.pages.run import Band, RunPage
from workbench.tui.widgets.panel_views import PanelView
from workbench.tui.widgets.steps import StepList

_SCORES_WIDTH, _BANDS_WIDTH, _WIDE = 31, 32, 130
_SCORES_ALWAYS_SHOWN, _LOWEST_LIST, _LOWEST_RECIPE = 8, 6, 7


class SetsPage(RunPage):
    VIEW = SetsReport

    def bands(self, views: Sequence[PanelView], width: int, height: int) -> list[Band]:
        """The list of labels takes the height that the scores and next steps leave."""
        scores, mix_ups, labels, steps, confidence, recipe = views
        assert isinstance(steps.main, StepList)
        steps.main.is_spelt_out = False
        scores.styles.width, confidence.styles.width = _SCORES_WIDTH, _BANDS_WIDTH
        height -= steps.natural_height
        top, rest = [scores, mix_ups], [confidence, recipe]
        lines = _SCORES_ALWAYS_SHOWN
        if width >= _WIDE:
            top, rest = [*top, *rest], []
            lines = max(scores.natural_height, confidence.natural_height)
        listed = min(labels.natural_height, max(height - lines, _LOWEST_LIST))
        lines = max(lines, min(scores.natural_height, height - listed))
        bands: list[Band] = [(Horizontal(*top), lines), (labels, listed)]
        bands.append((steps, steps.natural_height))
        if rest:
            bands.append((Horizontal(*rest), max(confidence.natural_height, _LOWEST_RECIPE)))
        return bands
