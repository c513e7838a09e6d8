"""Timing work beside its peer. Each benchmark module has `measure(bench)`, which yields Figures."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Figure:
    work: str
    seconds: float
    peer: str = ""
    peer_seconds: float | None = None
    target: float | None = None
    """The least that peer_seconds / seconds should be."""
    megabytes: float | None = None
    note: str = ""
    """Anything else that was measured, such as the accuracy of both."""


@dataclass(frozen=True)
class Bench:
    folder: Path
    """For scratch files."""
    text: Path
    """The benchmark text, one document a line."""
    store: Path
    """A store that has that text loaded as the corpus `mixed`. Copy it before adding to that."""
    test_data: Path


def timed(work: Callable[[], object], repeats: int = 1) -> float:
    """The median seconds."""
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds)


def process(*command: object, repeats: int = 1) -> tuple[float, float]:
    """The median seconds and the peak megabytes of a whole process."""
    peaks = []

    def run() -> None:
        child = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode:
            raise subprocess.CalledProcessError(child.returncode, child.args)
        peaks.append(usage.ru_maxrss / 1024)

    return timed(run, repeats), max(peaks)


def cli(store: Path, *words: object, repeats: int = 1) -> tuple[float, float]:
    return process(sys.executable, "-m", "workbench", "--store", store, *words, repeats=repeats)


def python(code: str, *, repeats: int = 1) -> tuple[float, float]:
    return process(sys.executable, "-c", code, repeats=repeats)
