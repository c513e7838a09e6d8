"""Which page shows which result. Each is imported when first needed, to keep the launch quick."""

from importlib import import_module

from workbench.results import Result
from workbench.tui.page import Page

# By the name of the type of a result's `view`.
_PAGES = {
    "FileColumns": "add_screen.PreviewPage",
    "Browse": "errors.browser.ErrorsPage",
    "WhatIf": "errors.what_if.WhatIfPage",
    "History": "history_page.HistoryPage",
    "Map": "vectors.map.MapPage",
    "Reading": "reader.ReaderPage",
    "Generated": "language.generated.GeneratedPage",
    "Transcript": "steps.StepsPage",
    "Trellis": "language.trellis.TrellisPage",
}


def page_for(result: Result | None) -> type[Page]:
    path = _PAGES.get(type(result and result.view).__name__, "result_page.ResultPage")
    module, _, name = path.rpartition(".")
    page: type[Page] = getattr(import_module(f"workbench.tui.{module}"), name)
    return page
