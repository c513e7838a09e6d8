"""Appending 1% to a corpus, against loading it and against appending to one ten times larger."""

import shutil
import statistics
import time
from collections.abc import Iterator
from pathlib import Path

import workbench
from benchmarks.timing import Bench, Figure, timed
from workbench.api import Workbench

_APPENDS = 7


def measure(bench: Bench) -> Iterator[Figure]:
    lines = bench.text.read_bytes().split(b"\n")
    # Every hundredth line, so that each append has the text's own mix of sources.
    # A word at its end makes it a new row.
    extras = [b" too\n".join([*lines[start::100], b""]) for start in range(1, 4 * _APPENDS)]
    folder = bench.folder / "appending"
    folder.mkdir()
    growing = Path(shutil.copy(bench.text, folder / "growing.txt"))

    with workbench.open(folder / "small.sqlite") as small:
        load = timed(lambda: small.add("mixed", growing, unit="line"))
        as_files, _ = _append(small, extras[:_APPENDS], folder)
        grown, slowest = _append(small, extras[_APPENDS:], folder, onto=growing)
    peer = "loading the whole text"
    yield Figure("append 1% as a new file", as_files, peer, load, target=20)
    yield Figure("append 1% to the file that was loaded", grown, peer, load, target=20)
    yield Figure("the slowest of those appends, which merges small segments", slowest, peer, load)

    with growing.open("wb") as file:
        for copy in range(10):
            file.writelines(b"%b %d\n" % (line, copy) for line in lines if line)
    with workbench.open(folder / "large.sqlite") as large:
        large.add("mixed", growing, unit="line")
        large_files, _ = _append(large, extras[:_APPENDS], folder)
        large_grown, _ = _append(large, extras[_APPENDS : 2 * _APPENDS], folder, onto=growing)
    peer = "the same append to the text itself"
    yield Figure("append a new file to ten times the text", large_files, peer, as_files, target=0.5)
    note = "The file's earlier bytes are read again, to be sure that none was edited."
    yield Figure("append to a file of ten times the text", large_grown, peer, grown, 0.5, note=note)
    shutil.rmtree(folder)


def _append(
    opened: Workbench, extras: list[bytes], folder: Path, onto: Path | None = None
) -> tuple[float, float]:
    """The median seconds of the appends, and the most."""
    seconds = []
    for number, extra in enumerate(extras):
        path = onto or folder / f"extra-{number}.txt"
        with path.open("ab" if onto else "wb") as file:
            file.write(extra)
        start = time.perf_counter()
        added = opened.add("mixed", path, unit="line").summary["added"]
        seconds.append(time.perf_counter() - start)
        assert added, "an append that adds nothing measures nothing"
    return statistics.median(seconds), max(seconds)
