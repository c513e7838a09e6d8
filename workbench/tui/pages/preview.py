"""Beside a list: what Enter would open, drawn once the cursor has come to rest."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from textual.containers import Vertical
from textual.timer import Timer
from textual.widget import Widget

from workbench.commands.call import Call
from workbench.corpus.study import Study
from workbench.features.reopening import look_unasked
from workbench.results.columns import CITATION, DOCUMENT, LEFT_CONTEXT, MATCH, RIGHT_CONTEXT
from workbench.results.panels import Panel
from workbench.results.rows import PAGE
from workbench.tui.errands import Job
from workbench.tui.threads import in_background
from workbench.tui.trail import BETWEEN, places_of
from workbench.tui.widgets.panel_views import PanelView
from workbench_data.errors import WorkbenchError

SECONDS_OF_REST = 0.25
_LONGEST_TEXT = 8_000

Work = Callable[[], Sequence[Panel]]


def previewed(study: Study, call: Call) -> list[Panel]:
    """A call's result as one panel, if it can be had without asking the user."""
    if (result := look_unasked(study, call, first_rows=PAGE)) is None:
        return []
    title = BETWEEN.join(places_of(call)[1:])
    lead = [block[:_LONGEST_TEXT] if len(block) > _LONGEST_TEXT else block for block in result.lead]
    if len(result.columns) < 2 and lead:
        return [Panel(title, text=lead)]
    # Lines need the little room that there is for their context.
    is_cited = any(name is CITATION for name in result.columns)
    only = (DOCUMENT, LEFT_CONTEXT, MATCH, RIGHT_CONTEXT) if is_cited else ()
    return [replace(Panel.of(title, result, *only), headings=True)]


class Preview(Vertical):
    def __init__(self, *, id: str | None = None) -> None:
        super().__init__(id=id)
        self._wanted: Work | None = None
        self._fuller: list[Work] = []
        self._job: Job | None = None
        self._resting: Timer | None = None

    def ask_for(self, work: Work | None, *fuller: Work) -> None:
        """The first is drawn at once. Only the newest waits, so a held key builds no queue.

        Any `fuller` work is then done in turn, and each takes the place of the last.
        """
        self._wanted, self._fuller = work or (lambda: ()), list(fuller)
        if self._job:
            self._job.cancelled = True
        if self._resting:
            self._resting.stop()
        if self.children:
            self._resting = self.set_timer(SECONDS_OF_REST, self._start)
        else:  # Its thread would hold up the page's first painting.
            self.call_after_refresh(self._start)

    @property
    def is_behind(self) -> bool:
        return bool(self._wanted or self._job)

    def give_up(self) -> None:
        """What is drawn stays."""
        self._wanted = None
        if self._job:
            self._job.cancelled = True

    def on_unmount(self) -> None:
        self.give_up()

    def _start(self) -> None:
        self._resting = None
        if self._job or (wanted := self._wanted) is None:
            return

        def work() -> Sequence[Panel]:
            try:
                panels = wanted()
            except WorkbenchError as fault:
                return [Panel("No preview", text=[str(fault)])]
            for panel in panels:
                panel.rows.page(0)
            return panels

        self._wanted, self._job = None, Job("", work, self._show)
        in_background(self, self._job.run, self._finish, lambda: self._finish(None))

    def _finish(self, panels: Sequence[Panel] | None) -> None:
        job, self._job = self._job, None
        if job and not job.cancelled:
            self._show(panels or ())
            if self._fuller:
                self._wanted = self._fuller.pop(0)
                self._start()
        elif not self._resting:
            self._start()

    def arranged(self, views: Sequence[PanelView]) -> Sequence[Widget]:
        """What holds the views, from the top down."""
        for view in views[:-1]:
            view.styles.max_height = view.natural_height
        return views

    def _show(self, panels: Sequence[Panel]) -> None:
        views = self.arranged([PanelView(panel, can_focus=False) for panel in panels])
        with self.app.batch_update():
            self.remove_children()
            self.mount_all(views)
