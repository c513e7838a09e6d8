"""Which page shows which result: the one whose VIEW is the class of the result's view."""

from collections.abc import Iterator
from pkgutil import resolve_name

from workbench.results.result import Result
from workbench.tui.pages.page import Page

_PAGES = (
    "overview:OverviewPage",
    "reader:ReaderPage",
    "add:PreviewPage",
    "sketch:SketchPage",
    "tree:TreePage",
    "run:RunPage",
    "run:ConfusionPage",
    "sets:SetsPage",
    "run:ReliabilityPage",
    "sweep:SweepPage",
    "threshold:ThresholdPage",
    "errors.browser:ErrorsPage",
    "errors.what_if:WhatIfPage",
    "labelling.page:LabellingPage",
    "topics:TopicsPage",
    "topics:TopicPage",
    "map:MapPage",
    "generated:GeneratedPage",
    "trellis:TrellisPage",
    "history:HistoryPage",
    "script:StepsPage",
    "script:LabsPage",
)


def page_for(result: Result | None) -> type[Page]:
    if result is not None and result.view is not None:
        for page in special_pages():
            if page.VIEW and isinstance(result.view, page.VIEW):
                return page
    if result is not None and result.panels:
        from workbench.tui.pages.panels import PanelsPage

        return PanelsPage
    from workbench.tui.pages.result import ResultPage

    return ResultPage


def special_pages() -> Iterator[type[Page]]:
    """Each is imported when it is reached, in the order in which the areas of features are."""
    for name in _PAGES:
        yield resolve_name(f"workbench.tui.pages.{name}")
