"""Which page shows which result: the one whose VIEW is the class of the result's view."""

from collections.abc import Iterator
from pkgutil import resolve_name

from workbench.results.result import Result
from workbench.tui.pages.page import Page

_CONCORDANCE = "concordance.page:ConcordancePage"
_BEFORE_TYPING = {"kwic": _CONCORDANCE}
"""The pages that open empty, and so before there is any view to go by."""
_PAGES = (
    "overview:OverviewPage",
    _CONCORDANCE,
    "cross_table:CrossTablePage",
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


def page_for(result: Result | None, command: str = "") -> type[Page]:
    if result is None and command in _BEFORE_TYPING:
        return _imported(_BEFORE_TYPING[command])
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
    return map(_imported, _PAGES)


def _imported(name: str) -> type[Page]:
    page: type[Page] = resolve_name(f"workbench.tui.pages.{name}")
    return page
