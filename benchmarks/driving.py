"""Timing one command through each interface."""

import asyncio
import statistics
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from textual import events

import workbench
from benchmarks.timing import Figure, cli, timed
from workbench.commands.effects import Annotates, effects_of
from workbench.commands.parser import parse_command, split_command
from workbench.tui.app import WorkbenchApp

SCREEN = (120, 40)
_SECONDS_BEFORE_ASKING_AGAIN = 0.1

# For a corpus `c` with labels and dates. {rare} is a word that it has a few times.
WORKLOAD = (
    "freq c",
    "freq c --n 3 --no-punctuation",
    "freq c --n 2 --where date>=2014",
    "kwic c {rare}",
    "kwic c {common} --sort right",
    "collocations c",
    "collocates c {common}",
    "keywords c --where date>=2014",
    "trends c {common} {rare}",
    "profile c {common}",
    "lm c --name m --replace",
    "generate m",
    "embed c --name s --replace",
    "similar s {common}",
    "train c --name r --replace",
    "errors r",
    "predict r '{common} {rare}'",
)


def in_python(store: Path, commands: Sequence[str]) -> list[float]:
    """Seconds to the first page of each result, in one sitting."""
    with workbench.open(store) as opened:
        return [timed(lambda c=c: opened.study.run(parse_command(c)).rows[:20]) for c in commands]


def in_shell(store: Path, commands: Sequence[str]) -> list[tuple[float, float]]:
    return [cli(store, *split_command(command)) for command in commands]


async def _until_painted(app: WorkbenchApp, act: Callable[[], object]) -> float:
    """Seconds from an act until its page is drawn and takes keys. A total may still follow."""
    start = time.perf_counter()
    act()
    calm = 0
    while calm < 2:
        drawn = asyncio.Event()
        app.call_after_refresh(drawn.set)
        # Textual never calls back from a page that another has covered in the meantime.
        with suppress(TimeoutError):
            await asyncio.wait_for(drawn.wait(), _SECONDS_BEFORE_ASKING_AGAIN)
        job = app.jobs.running
        is_busy = job.holds_keys if job else bool(app.workers)
        calm = 0 if is_busy or not drawn.is_set() else calm + 1
        if is_busy:
            await asyncio.sleep(0.003)
    return time.perf_counter() - start


def in_tui(store: Path, commands: Sequence[str]) -> list[float]:
    """Seconds from opening each command to its painted result, in one sitting."""

    async def sitting() -> list[float]:
        seconds = []
        app = WorkbenchApp(workbench.open(store).study)
        async with app.run_test(size=SCREEN) as pilot:
            for command in commands:
                call = parse_command(command)
                seconds.append(await _until_painted(app, partial(app.open, call)))
                if effects_of(call, Annotates):  # A mark, note or label opens no page.
                    continue
                if len(app.screen_stack) < 2:
                    raise RuntimeError(f"{command} opened no page")
                await app.pop_screen()
                await pilot.pause()
        return seconds

    return asyncio.run(sitting())


def key_times(store: Path, command: str) -> dict[str, float]:
    """The median seconds from a key to the painted screen, on a command's result."""

    async def sitting() -> dict[str, float]:
        app = WorkbenchApp(workbench.open(store).study)

        async def press(key: str) -> float:
            return await _until_painted(app, lambda: app.post_message(events.Key(key, None)))

        async with app.run_test(size=SCREEN):
            await _until_painted(app, lambda: app.open(parse_command(command)))
            seconds = {key: [await press(key) for _ in range(15)] for key in ("down", "pagedown")}
            seconds["enter"] = []
            for _ in range(7):
                seconds["enter"].append(await press("enter"))
                await press("escape")
                await press("down")
        return {key: statistics.median(each) for key, each in seconds.items()}

    return asyncio.run(sitting())


def arrow_time(store: Path, command: str) -> float:
    """The median seconds from the right or left arrow to the painted screen."""

    async def sitting() -> float:
        app = WorkbenchApp(workbench.open(store).study)
        async with app.run_test(size=SCREEN):
            await _until_painted(app, partial(app.open, parse_command(command)))
            presses = (
                partial(app.post_message, events.Key(k, None)) for k in ("right", "left") * 10
            )
            return statistics.median([await _until_painted(app, press) for press in presses])

    return asyncio.run(sitting())


def shell_figures(label: str, store: Path, commands: Sequence[str]) -> Iterator[Figure]:
    for command in commands:
        seconds, peak = cli(store, *split_command(command))
        yield Figure(f"{label}: `{command}`", seconds, megabytes=peak)
