"""Time the workbench beside its peers, and print one table.

python -m benchmarks [PART...] [--test-data FOLDER]
"""

import argparse
import lzma
import os
import platform
import shutil
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from benchmarks.timing import Bench, Figure, cli

PARTS = (
    *("loading", "appending", "exploring", "classifiers", "language", "vectors"),
    *("interfaces", "shapes"),
)
SLOW_PARTS = ("scale",)


def line(figure: Figure) -> str:
    ratio = figure.peer_seconds / figure.seconds if figure.peer_seconds else None
    verdict = ""
    if ratio and figure.target:
        verdict = f"{figure.target:.3g}x {'met' if ratio >= figure.target else 'MISSED'}"
    cells = (
        figure.work,
        _seconds(figure.seconds),
        f"{figure.megabytes:,.0f}" if figure.megabytes else "",
        f"{figure.peer}: {_seconds(figure.peer_seconds)}" if figure.peer_seconds else figure.peer,
        "" if ratio is None else f"{ratio:,.0f}x" if ratio >= 100 else f"{ratio:.2f}x",
        verdict,
        figure.note,
    )
    return f"| {' | '.join(cells)} |"


def _seconds(seconds: float) -> str:
    return f"{seconds * 1000:.3g} ms" if seconds < 0.1 else f"{seconds:.2f} s"


def main() -> None:
    shared = Path(os.environ.get("WORKBENCH_SHARED", Path(__file__).parents[2] / "shared"))
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(PARTS + SLOW_PARTS)}")
    parser.add_argument("--test-data", type=Path, default=shared / "test-data")
    given = parser.parse_args()
    if not (packed := given.test_data / "mixed.txt.xz").is_file():
        sys.exit(f"{packed} is missing. Give the folder of benchmark files with --test-data.")
    os.environ.setdefault("NLTK_DATA", str(shared / "open-data" / "nltk_data"))

    print(f"Python {platform.python_version()}, {os.cpu_count()} cores, {platform.machine()}\n")
    print("| work | time | peak MB | beside | ratio | target | note |")
    print("| --- | --- | --- | --- | --- | --- | --- |", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        text, store = Path(scratch, "mixed.txt"), Path(scratch, "mixed.sqlite")
        text.write_bytes(lzma.decompress(packed.read_bytes()))
        cli(store, "add", "mixed", text, "--unit", "line")
        for part in given.parts or PARTS:
            (folder := Path(scratch, part)).mkdir()
            bench = Bench(folder, text, store, given.test_data)
            for figure in import_module(f"benchmarks.{part}").measure(bench):
                print(line(figure), flush=True)
            shutil.rmtree(folder)


main()
