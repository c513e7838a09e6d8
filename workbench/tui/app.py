"""The app: a stack of pages, and the ways from a call to a page."""

import asyncio
import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from rich.text import Text
from textual import events
from textual.app import App
from textual.binding import Binding
from textual.driver import Driver
from textual.filter import LineFilter
from textual.notifications import SeverityLevel
from textual.screen import Screen

from workbench.commands.call import Call
from workbench.commands.effects import CORPUS, Annotates, effects_of, only_looks
from workbench.corpus.study import Study
from workbench.features.reopening import look, resumed
from workbench.results.keys import Key
from workbench.results.result import Result
from workbench.results.rows import PAGE
from workbench.tui import outbox
from workbench.tui.ansi import shortening
from workbench.tui.errands import report_progress
from workbench.tui.glance import Glance
from workbench.tui.glyphs import AsciiFilter, ControlFilter
from workbench.tui.jobs import Jobs
from workbench.tui.keyboard import Keyboard
from workbench.tui.pages.home import HomePage
from workbench.tui.pages.host import Host
from workbench.tui.pages.page import Page
from workbench.tui.pages.registry import page_for
from workbench.tui.session import Session
from workbench.tui.starting import starting_call, unknown_name, with_subject
from workbench.tui.threads import in_background
from workbench.tui.watching import SECONDS_BETWEEN_LOOKS, StoreWatch
from workbench.tui.widgets.dialogs import Dialog, Offer
from workbench_data.errors import ChoiceError, WorkbenchError

if TYPE_CHECKING:
    from workbench.tui.pages.annotator import Annotator

T = TypeVar("T")


class WorkbenchApp(App[None]):
    CSS_PATH = Path(__file__).with_name("app.tcss")
    ENABLE_COMMAND_PALETTE = False
    BINDINGS = [Binding("ctrl+c", "interrupt", "quit", show=False, priority=True, id=Key.QUIT.name)]

    def __init__(self, study: Study, *, ascii_only: bool = False) -> None:
        self._glyph_filters: list[LineFilter] = [ControlFilter()]
        if ascii_only or os.environ.get("WORKBENCH_ASCII"):
            self._glyph_filters.append(AsciiFilter())
        # Without this, Textual answers NO_COLOR by painting black on black.
        super().__init__(ansi_color=True)
        self.theme = "ansi-dark"
        self.animation_level = "none"
        self.jobs = Jobs(self, self._say)
        self._session = Session(study)
        self._is_place_shown = self._is_abandoned = False
        study = study.reporting_waits_to(self._wait_for_store)
        self.study = replace(
            study,
            progress=report_progress,
            ask=self.jobs.confirm,
            interactive=True,
            downloads="asked",
        )
        self.glance = Glance(self.study)
        self.outbox = outbox.Outbox(self.study, partial(self.call_later, self._on_settled))
        self._keyboard = Keyboard(self, self._take_key, self._keeps_keys_waiting)
        self._awaited = 0
        self._store_watch = StoreWatch(study.store.path, self.glance)

    def get_default_screen(self) -> Screen[None]:
        return HomePage()

    def get_driver_class(self) -> type[Driver]:
        return shortening(super().get_driver_class())

    def get_line_filters(self) -> Sequence[LineFilter]:
        return [*super().get_line_filters(), *self._glyph_filters]

    def on_mount(self) -> None:
        self.set_interval(SECONDS_BETWEEN_LOOKS, self._look_for_changes)
        if self._session.last_place:
            self.call_after_refresh(self._offer_to_resume)

    def on_unmount(self) -> None:
        self.abandon_work()
        self.jobs.cancel(quietly=True)
        self._session.close()

    def abandon_work(self) -> None:
        """Have every thread but the outbox's stop at its next chance."""
        self._is_abandoned = True
        if self.jobs.running:
            self.jobs.running.cancelled = True

    def exit_soon(self, status: int) -> None:
        """For a signal handler, which runs between any two steps of the event loop."""
        asyncio.get_running_loop().call_soon_threadsafe(partial(self.exit, return_code=status))

    def _wait_for_store(self, stage: str, done: float, total: float | None) -> None:
        if self._is_abandoned:
            raise WorkbenchError("The app has closed.")
        report_progress(stage, done, total)

    @property
    def pages(self) -> list[Page]:
        return [screen for screen in self.screen_stack if isinstance(screen, Page)]

    def notify(
        self,
        message: str,
        *,
        title: str = "",
        severity: SeverityLevel = "information",
        timeout: float | None = None,
        markup: bool = False,
    ) -> None:
        """Messages go to the foot of the page, as plain text."""
        if self.pages:
            self.pages[-1].say(message, is_fault=severity != "information")

    def _say(self, message: Text | None) -> None:
        if self.pages:
            self.pages[-1].say(message)

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key | events.Paste) and not event.is_forwarded:
            self._keyboard.add(event)
        else:
            await super().on_event(event)

    def _keeps_keys_waiting(self) -> bool:
        return self._awaited > 0 or self.jobs.keeps_keys_waiting()

    def before_next_key(self, work: Callable[[], T], then: Callable[[T], object]) -> None:
        """For short work in a thread, on which the meaning of the keys that follow depends."""

        def release() -> None:
            self._awaited -= 1

        def done(answer: T) -> None:
            release()
            then(answer)

        self._awaited += 1
        in_background(self.screen_stack[0], work, done, release)

    async def _take_key(self, event: events.Event) -> None:
        if self.pages:
            if self.jobs.running is None:
                self.pages[-1].say(None)
            self.remember_place()
            await super().on_event(event)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action in ("store_again", "discard_unstored"):
            return bool(self.outbox.failed)
        return bool(self._session.last_place) if action == "resume" else True

    def action_cancel(self) -> None:
        self.jobs.cancel()

    def action_interrupt(self) -> None:
        if not self.jobs.cancel():
            self.exit()

    def ask(self, dialog: Dialog[T], then: Callable[[T], object]) -> None:
        """Go on with a dialog's answer, unless it is cancelled, empty or no."""

        def answered(answer: T | None) -> None:
            if answer:
                then(answer)

        self.push_screen(dialog, answered)

    # Calls and pages.

    def result_of(self, call: Call, *, in_full: bool = False) -> Result:
        """Run a call and fetch its first rows. For a job's thread.

        Unless it is wanted `in_full`, the result may be one that `is_partial`.
        """
        # A model or a file must have every correction that was typed before it. A view can go on.
        self.outbox.wait(report_progress, only_until_late=only_looks(call))
        result = self.study.run(call, first_rows=0 if in_full else PAGE)
        for rows in (result.rows, *(panel.rows for panel in result.panels)):
            rows.page(0)
        return result

    def run_call(
        self,
        call: Call,
        then: Callable[[Result], object],
        refused: Callable[[WorkbenchError], object] | None = None,
    ) -> None:
        """Unless `refused` takes it, an error is shown as a message."""

        def work() -> Result | WorkbenchError:
            try:
                return self.result_of(call)
            except WorkbenchError as fault:
                return fault

        def done(answer: Result | WorkbenchError) -> None:
            if isinstance(answer, ChoiceError):
                self.ask(Offer(call, answer), partial(self.run_call, then=then, refused=refused))
            elif isinstance(answer, WorkbenchError):
                (refused or self._complain)(answer)
            else:
                self.record(call)
                self._store_watch.catch_up()
                then(answer)

        self.jobs.start(call.feature.name, work, done)

    def _complain(self, fault: WorkbenchError) -> None:
        self.notify(str(fault), severity="error")

    def run_again(self, page: Page, after: Result | None = None) -> None:
        """Show a page's result afresh, with the notices of the change that it comes `after`.

        Nothing that would change anything is repeated.
        """

        def show(result: Result) -> None:
            page.show(result, keep_place=True)
            if after and after.notices:
                page.say(" ".join(after.notices))

        if page.call and page.result:
            work = partial(look, self.study, page.call)
            self.jobs.start("Refreshing", work, show, disposable=True)

    def open(self, call: Call, over: Page | None = None, *, is_from_form: bool = False) -> None:
        """Show a call's result on a new page, or in place of one. An error brings its form back."""
        refused = partial(self.edit, call, over)

        def show(result: Result) -> None:
            self.present(result.call or call, result, over)

        if any(not option.about.live for option in call.missing):
            self.edit(call, over)
        elif call.missing or call.awaits_typing:
            if (fault := unknown_name(self.glance, call)) is None:
                self.present(call, None, over)
            elif call.missing:
                refused(fault)
            else:
                self.run_call(call, show, refused)  # It may make something else of the name.
        elif effects_of(call, Annotates):
            self.send(outbox.Change.of(call))
        else:
            self.run_call(call, show, refused if is_from_form else None)

    def present(self, call: Call, result: Result | None, over: Page | None = None) -> Page:
        kind = page_for(result, call.feature.name)
        if over is not None and over is self.screen:
            if type(over) is kind and over.call and over.call.function is call.function:
                over.call = call
                over.show(result)
                self.remember_place()
                return over
            self.pop_screen()
        page = kind(call, result)
        page.lesson = page.lesson or (over.lesson if over else None)
        self.push_screen(page)
        self.remember_place()
        return page

    def edit(
        self, call: Call, over: Page | None = None, refusal: WorkbenchError | None = None
    ) -> None:
        """Open a call once the user has seen to its options."""
        from workbench.tui.widgets.form import OptionsForm

        form = OptionsForm(self.study, self.glance, call, refusal)
        self.ask(form, partial(self.open, over=over, is_from_form=True))

    def begin(self, command: str, subject: dict[str, str], *, form: bool = False) -> None:
        """Start a command on the corpus or model in view."""
        try:
            call = starting_call(self.glance, command, subject)
        except WorkbenchError as fault:
            self._complain(fault)
        else:
            (self.edit if form and call.feature.options else self.open)(call)

    def back(self, page: Page) -> None:
        is_waiting = self.jobs.running is not None and not self.jobs.running.disposable
        self.jobs.cancel(quietly=not is_waiting)
        if not is_waiting and page is self.screen and len(self.screen_stack) > 1:
            self.pop_screen()
            if page.lesson and self.pages[-1].call == page.lesson.contents:
                self.pages[-1].go_to(page.lesson.index)
            self.remember_place()

    def action_command(self) -> None:
        from workbench.tui.widgets.command_line import CommandLine

        def start(call: Call) -> None:
            if call.lacks_subject:
                self.edit(with_subject(self.glance, call, self.pages[-1].subject()))
            else:
                self.open(call)

        self.ask(CommandLine(self.glance), start)

    # Marks, notes and labels.

    @cached_property
    def annotator(self) -> "Annotator":
        from workbench.tui.pages.annotator import Annotator

        return Annotator(self, self)

    def send(self, change: outbox.Change) -> None:
        stored = self.outbox.add(change)

        async def show_if_late() -> None:
            await asyncio.wait([asyncio.wrap_future(stored)], timeout=outbox.SECONDS_UNTIL_LATE)
            self._show_changes()

        self._show_changes()
        self.run_worker(show_if_late())

    def _on_settled(self, change: outbox.Change) -> None:
        self._show_changes()
        if self.pages and not change.fault:
            self.record(change.call)
            self.pages[-1].acknowledge(change)

    def _show_changes(self) -> None:
        """A page beneath shows them when it is come back to."""
        for page in self.pages[-1:]:
            page.show_changes()

    def action_store_again(self) -> None:
        for change in self.outbox.discard_failed():
            self.send(change)

    def action_discard_unstored(self) -> None:
        self.outbox.discard_failed()
        self._show_changes()

    # Where the user has been.

    def record(self, call: Call | None) -> None:
        if call:
            self._session.record(str(call))

    def _place(self) -> list[tuple[str, int]]:
        return [
            (str(page.call), page.place) for page in self.pages if page.call and page.is_mounted
        ]

    def remember_place(self) -> None:
        self._session.later(self._place)

    def _offer_to_resume(self) -> None:
        commands = (c.removeprefix("workbench ") for c, _ in self._session.last_place)
        offer = f"Press r to go back to where you were: {' › '.join(commands)}"
        self._is_place_shown = self.pages[-1].has_room_for(offer)
        self.notify(offer if self._is_place_shown else "Press r to go back to where you were.")

    def action_resume(self) -> None:
        def show(found: list[tuple[Result, int]]) -> None:
            for result, place in found:
                assert result.call is not None
                page = self.present(result.call, result)
                page.call_after_refresh(page.go_to, place)
            if not found:
                self.notify("That view cannot be opened again. H lists what you have run.")

        reopen = partial(
            resumed, self.study, self._session.last_place, is_shown=self._is_place_shown
        )
        self.jobs.start("Going back", reopen, show)

    def _look_for_changes(self) -> None:
        if self.jobs.running or not isinstance(page := self.screen, Page):
            return
        if page.keeps_still:
            return
        if (changed := self._store_watch.changed_corpora()) is None:
            return
        if isinstance(page, HomePage):
            page.fill(keep_place=True)
        elif page.subject().get(CORPUS) in changed and page.call and only_looks(page.call):
            self.run_again(page)


if TYPE_CHECKING:
    _: type[Host[Page]] = WorkbenchApp  # so that mypy holds the app to what its pages expect
