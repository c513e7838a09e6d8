"""Filling in a page that was shown with only what was known at once."""

from collections.abc import Callable

from textual.widget import Widget

from workbench.results.result import Result
from workbench.tui.errands import Errand

_SECONDS_BETWEEN_PROGRESS = 0.3


class Filling(Errand):
    def __init__(
        self, page: Widget, show: Callable[[Result], object], redraw: Callable[[], object]
    ) -> None:
        super().__init__(page)
        self._show, self._redraw = show, redraw

    def follow(self, result: Result | None) -> None:
        """Go on to what is fuller than this, if anything is."""
        self.cancel()
        if not (result and (make := result.fuller)):
            return

        def work() -> Result:
            fuller = make()
            fuller.call = result.call
            for rows in (fuller.rows, *(panel.rows for panel in fuller.panels)):
                rows.page(0)
            return fuller

        def tick() -> None:
            if self.job is job:
                self._redraw()
                self._owner.set_timer(_SECONDS_BETWEEN_PROGRESS, tick)

        self.start(work, self._show, self._redraw)
        job = self.job
        tick()

    @property
    def progress(self) -> str:
        """Empty if there is nothing to wait for."""
        if not self.job:
            return ""
        stage, done, total = self.job.progress
        return f"{stage or 'Reading'}…" + (f" {done / total:.0%}" if total else "")
