"""Which page shows which result. Each is imported when first needed, to keep the launch quick."""

from importlib import import_module

from workbench.results.result import Result
from workbench.tui.pages.page import Page

# By the name of the type of a result's `view`.
_PAGES = {
    "FileColumns": "add.PreviewPage",
    "Browse": "errors.browser.ErrorsPage",
    "WhatIf": "errors.what_if.WhatIfPage",
    "History": "history.HistoryPage",
    "Map": "map.MapPage",
    "OpenDocument": "reader.ReaderPage",
    "Generated": "generated.GeneratedPage",
    "Transcript": "script.StepsPage",
    "Trellis": "trellis.TrellisPage",
}


def page_for(result: Result | None) -> type[Page]:
    path = _PAGES.get(type(result and result.view).__name__, "result.ResultPage")
    module, _, name = path.rpartition(".")
    page: type[Page] = getattr(import_module(f"workbench.tui.pages.{module}"), name)
    return page
