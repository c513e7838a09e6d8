"""The TUI as a process: however it ends, what was typed is stored or handed back."""

import signal
import sys
from contextlib import ExitStack, suppress
from types import FrameType

from workbench.api import open_store
from workbench.cli.terminal import ProgressLine
from workbench.corpus.study import Study
from workbench.files.drafts import ENDING_SIGNALS, discard_and_end
from workbench.tui.app import WorkbenchApp
from workbench.tui.outbox import Outbox
from workbench_data.controls import visible
from workbench_data.progress import silent


def run_tui(store: str | None, *, ascii_only: bool) -> int:
    with ProgressLine() as progress:
        app = WorkbenchApp(Study(open_store(store, progress)), ascii_only=ascii_only)

    def end(number: int, frame: FrameType | None) -> None:
        if number != signal.SIGTERM:  # The terminal has gone, so there is only the store to see to.
            app.abandon_work()
            app.outbox.wait(silent)
            discard_and_end(number, frame)
        elif app.is_running:
            app.exit_soon(128 + number)
        else:
            raise KeyboardInterrupt

    with ExitStack() as stack:
        for ending in ENDING_SIGNALS:
            stack.callback(signal.signal, ending, signal.signal(ending, end))
        try:
            app.run()
        finally:
            is_all_stored = _finish(app.outbox)
    return app.return_code or (0 if is_all_stored else 1)


def _finish(outbox: Outbox) -> bool:
    with suppress(KeyboardInterrupt), ProgressLine() as line:
        outbox.wait(lambda stage, *_: line(f"{stage}; ctrl+c gives up and lists them", 0, None))
    if failed := outbox.close():
        print(f"workbench: These were not stored. {failed[-1].fault}", file=sys.stderr)
        print(*(visible(str(change.call)) for change in failed), sep="\n", file=sys.stderr)
    return not failed
