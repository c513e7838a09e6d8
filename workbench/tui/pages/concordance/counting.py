"""A page that shows the first rows of a result at once, and works out the rest meanwhile."""

from functools import partial

from workbench.results.keys import Key
from workbench.results.result import Result
from workbench.tui.errands import Job
from workbench.tui.pages.result import ResultPage
from workbench.tui.widgets.bars import Hint


class CountingPage(ResultPage):
    _count: Job | None = None
    _is_stopped = False
    """By the user, or by a fault. A count that only gave way to other work is taken up again."""

    @property
    def is_partial(self) -> bool:
        return self.result is not None and self.result.is_partial

    @property
    def _is_counting(self) -> bool:
        return self._count is not None and self.workbench.jobs.running is self._count

    def show(self, result: Result | None, *, keep_place: bool = False) -> None:
        self._is_stopped = False
        super().show(result, keep_place=keep_place)
        self._count_on()

    def on_screen_resume(self) -> None:
        if not self._is_stopped:
            self.call_later(self._count_on)

    def _count_on(self) -> None:
        host, first = self.workbench, self.result
        if not (first and first.call and first.is_partial and self.is_current) or host.jobs.running:
            return

        def count() -> Result:
            assert first.call
            try:
                return host.result_of(first.call, in_full=True)
            except Exception:
                self._is_stopped = True
                raise

        self._is_stopped = False
        show = partial(self._show_all, first)
        self._count = Job("Counting", count, show, disposable=True, holds_keys=False)
        host.jobs.take_up(self._count)
        self.draw_frame()

    def _show_all(self, first: Result, result: Result) -> None:
        if self.result is first:
            self._is_typed = True  # The input line stays as it is.
            self.show(result, keep_place=True)
            self.say(" ".join(result.notices) or None)

    def _arrange(self, result: Result, cursor: int = 0) -> None:
        """A filter waits for all the rows."""
        if not (result.is_partial and self._filter):
            super()._arrange(result, cursor)
            return
        wanted, self._filter = self._filter, ""
        super()._arrange(result, cursor)
        self._filter = wanted
        self._count_on()

    def headline(self) -> str:
        if not (self.result and self.result.is_partial):
            return super().headline()
        return f"{self.result.headline}; {'counting…' if self._is_counting else 'stopped'}"

    def action_back(self) -> None:
        if self._is_counting:
            self._is_stopped = True
            self.workbench.jobs.cancel(quietly=True)
            self.say(f"Stopped counting. {Key.UPDATE.shown} counts them all.")
        else:
            super().action_back()

    def action_update(self) -> None:
        if self.is_partial:
            self._count_on()
        else:
            super().action_update()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "update" and self.is_partial:
            return not self._is_counting
        return super().check_action(action, parameters)

    def keys(self) -> list[Hint]:
        hints = dict(super().keys())
        if self._is_counting:
            hints[Key.BACK.shown] = "stop counting"
        elif self.is_partial and Key.UPDATE.shown in hints:
            hints[Key.UPDATE.shown] = "count all"
        return list(hints.items())
