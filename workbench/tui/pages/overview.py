"""A corpus's overview: short lists in one column, and charts and text in a wider one."""

from collections.abc import Sequence
from functools import partial

from textual.containers import Horizontal, Vertical
from textual.widget import Widget

from workbench.commands.effects import CORPUS
from workbench.features.contents import corpus_item, corpus_tools
from workbench.features.explore.overview import Overview
from workbench.results.keys import Key
from workbench.tui.bindings import bind
from workbench.tui.pages.page import Step
from workbench.tui.pages.panels import PanelsPage
from workbench.tui.pages.strip import TABS
from workbench.tui.widgets.figures import WordFlow
from workbench.tui.widgets.panel_views import PanelView

_LOWEST = 4
_WIDEST_LIST = 60
_CHART_WIDTH = 44


class OverviewPage(PanelsPage):
    VIEW = Overview
    BINDINGS = [bind(Key.TRAIN, "ask_for_labels", "train", show=False)]

    _has_classes = False

    def fill(self, *, keep_place: bool) -> None:
        self._look_for_classes()
        super().fill(keep_place=keep_place)

    def on_screen_resume(self) -> None:
        self._look_for_classes()

    def _look_for_classes(self) -> None:
        """Among the labels in view, or in another field that is being labelled."""
        view = self.result and self.result.view
        item = corpus_item(self.workbench.glance.contents(), self.subject()[CORPUS])
        is_elsewhere = item is not None and item.class_field not in (None, "label")
        self._has_classes = is_elsewhere or (isinstance(view, Overview) and view.has_classes)

    def places(self) -> list[str]:
        """What is opened from here is simply the corpus's."""
        return super().places()[: None if self.app.screen is self else 1]

    def steps(self) -> list[Step]:
        corpus = self.subject()[CORPUS]
        in_the_strip = {tab.command for tab in TABS.values()}
        # On a selected document, the key labels that one.
        keyed = [Key.WORD, Key.TOPICS, *([] if self.selected else [Key.LABEL])]
        return [
            Step(tool.key, tool.label, partial(self.strip.start, tool, corpus))
            for tool in corpus_tools(has_classes=self._has_classes)
            if tool.form or tool.key in keyed or tool.command not in in_the_strip
        ]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "ask_for_labels":
            return not self._has_classes
        return super().check_action(action, parameters)

    def action_ask_for_labels(self) -> None:
        self.say(
            "A classifier learns from two labels or more, and these documents lack them. "
            "Press l to label some. `add` also reads labels from a column or from folders, and "
            "`join` from a spreadsheet."
        )

    def arranged(self, views: Sequence[PanelView]) -> list[Widget]:
        if all(view.panel.is_wide for view in views):
            return [self._column(views)]
        lists = self._column([view for view in views if not view.panel.is_wide])
        wide = self._column([view for view in views if view.panel.is_wide])
        width = self.room.width
        lists.styles.width = max(min(width - _CHART_WIDTH, _WIDEST_LIST), width // 3)
        columns = Horizontal(lists, wide)
        columns.styles.min_height = _LOWEST * sum(view.panel.is_wide for view in views)
        return [columns]

    def _column(self, views: Sequence[PanelView]) -> Vertical:
        # The title, the strip and the keys take the other lines.
        heights = _shared([view.natural_height for view in views], self.room.height - 4)
        is_cut = [height < view.natural_height for view, height in zip(views, heights, strict=True)]
        # Spare lines go to the typical words, of which there are always more.
        roomy = next((view for view in views if isinstance(view.main, WordFlow)), views[-1])
        for view, height, was_cut in zip(views, heights, is_cut, strict=True):
            gives = was_cut or (view is roomy and not any(is_cut))
            view.styles.min_height = min(height, _LOWEST)
            view.styles.height = f"{height}fr" if gives else height
        return Vertical(*views)


def _shared(wanted: Sequence[int], room: int) -> list[int]:
    """Each gets what it wants, up to an equal share of what the more modest leave."""
    heights = [0] * len(wanted)
    for done, place in enumerate(sorted(range(len(wanted)), key=wanted.__getitem__)):
        share = room // (len(wanted) - done)
        heights[place] = min(wanted[place], max(share, _LOWEST))
        room -= heights[place]
    return heights
