"""Timing work beside its peer. Each benchmark module has `measure(bench)`, which yields Figures."""

import shutil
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
class Skipped:
    work: str
    reason: str


@dataclass(frozen=True)
class Bench:
    folder: Path
    """For scratch files."""
    text: Path
    """The benchmark text, one document a line."""
    store: Path
    """A store that has that text loaded as the corpus `mixed`. Only read it."""
    hashtags: Path | None
    """Hashtags with their right splits, if the user has some."""
    labelled: tuple[Path, ...] = ()
    """Files of labelled documents to use in place of the bundled ones."""
    treebanks: tuple[Path, ...] = ()
    """CoNLL-U files whose names begin with their language's code."""

    def copy_of_store(self) -> Path:
        return Path(shutil.copy(self.store, self.folder / "copy.sqlite"))


def timed(work: Callable[[], object], repeats: int = 1) -> float:
    """The median seconds."""
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds)


# A child's peak memory starts at its parent's, so a small process in between starts and times it.
_STARTER = """
import os, sys, time
start = time.perf_counter()
silence = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
child = os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ, file_actions=silence)
_, status, usage = os.wait4(child, 0)
print(time.perf_counter() - start, usage.ru_maxrss / 1024)
sys.exit(status != 0)
"""


def process(*command: object, repeats: int = 1) -> tuple[float, float]:
    """The median seconds and the peak megabytes of a whole process."""
    words = [sys.executable, "-S", "-c", _STARTER, *map(str, command)]
    runs = []
    for _ in range(repeats):
        done = subprocess.run(words, capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(f"{' '.join(words[4:])} failed:\n{done.stderr}")
        runs.append(tuple(map(float, done.stdout.split())))
    return statistics.median(seconds for seconds, _ in runs), max(peak for _, peak in runs)


def cli(store: Path, *words: object, repeats: int = 1) -> tuple[float, float]:
    return process(sys.executable, "-m", "workbench", "--store", store, *words, repeats=repeats)


def python(code: str, *, repeats: int = 1) -> tuple[float, float]:
    return process(sys.executable, "-c", code, repeats=repeats)
