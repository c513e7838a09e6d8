"""Progress, questions and results, where they go to a terminal."""

import io
import shutil
import sys
import time
from collections.abc import Callable
from typing import Self, TextIO

from workbench.corpus.study import refuse
from workbench.results.tables import shown
from workbench_data.controls import visible, visible_json
from workbench_storage.store import WAITING

_SECONDS_BETWEEN_DRAWS = 0.2
_SECONDS_OF_QUIET_WAITING = 1
_BAR_CELLS = 24
_ERASE_LINE = "\r\x1b[K"


class HarmlessText(io.StringIO):
    """Passes text on to a terminal with its control characters made visible, but for tabs."""

    def __init__(
        self, terminal: TextIO, before_writing: Callable[[], None], *, is_json: bool
    ) -> None:
        super().__init__()
        self._before_writing = before_writing
        self._terminal, self._made_visible = terminal, visible_json if is_json else visible

    def write(self, text: str) -> int:
        self._before_writing()
        cells = text.replace("\r\n", "\n").split("\t")
        self._terminal.write("\t".join(map(self._made_visible, cells)))
        return len(text)


class ProgressLine:
    def __init__(self) -> None:
        self._is_terminal = sys.stderr.isatty()
        self._drawn_at = time.monotonic()
        self._showing = self._has_told_of_waiting = False

    def __call__(self, stage: str, done: float, total: float | None) -> None:
        quiet_seconds = time.monotonic() - self._drawn_at
        if self._is_terminal:
            if quiet_seconds >= _SECONDS_BETWEEN_DRAWS:
                self._draw(stage, done, total)
        elif stage != WAITING:
            self._drawn_at = time.monotonic()
        elif quiet_seconds >= _SECONDS_OF_QUIET_WAITING and not self._has_told_of_waiting:
            # A log gets no progress, but it should say why nothing is happening.
            print(f"{WAITING}.", file=sys.stderr, flush=True)
            self._has_told_of_waiting = True

    def _draw(self, stage: str, done: float, total: float | None) -> None:
        line = shown(stage)
        if total:
            share = min(done / total, 1)
            line += f" [{'#' * round(share * _BAR_CELLS):<{_BAR_CELLS}}] {share:.0%}"
        elif done:
            line += f" {done:,.0f}"
        line = line[: shutil.get_terminal_size().columns - 1]
        print(_ERASE_LINE + line, end="", file=sys.stderr, flush=True)
        self._drawn_at, self._showing = time.monotonic(), True

    def clear(self) -> None:
        if self._showing:
            print(_ERASE_LINE, end="", file=sys.stderr, flush=True)
            self._showing = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.clear()


def ask(question: str) -> bool:
    if not (sys.stdin.isatty() and sys.stderr.isatty()):
        return refuse(question)
    print(f"{_ERASE_LINE}{visible(question)} [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")
