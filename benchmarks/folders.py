"""Many small files in a folder for each class, as review data usually comes."""

from collections.abc import Iterator

from benchmarks.timing import Bench, Figure, cli, python

FILES = 50_000
CLASSES = ("pos", "neg")
COUNTING = r"""
import os, re
from collections import Counter
from pathlib import Path
counts = Counter(), Counter(), Counter()
for path in sorted(Path({folder!r}).rglob("*.txt")):
    words = re.findall(r'\w+|[^\w\s]', path.read_text("utf-8").lower())
    for n, counter in enumerate(counts, start=1):
        counter.update(zip(*(words[i:] for i in range(n))) if n > 1 else words)
os._exit(0)  # freeing the counters is no part of the work
"""


def measure(bench: Bench) -> Iterator[Figure]:
    texts = bench.text.read_text("utf-8").split("\n")[:-1][:FILES]
    folder, store = bench.folder / "reviews", bench.folder / "reviews.sqlite"
    for start, name in enumerate(CLASSES):
        (folder / name).mkdir(parents=True)
        for number, text in enumerate(texts[start :: len(CLASSES)]):
            (folder / name / f"{number}.txt").write_text(f"{text}\n", "utf-8")
    peer, _ = python(COUNTING.format(folder=str(folder)))
    first, peak = cli(store, "add", "c", folder)
    work = f"add {len(texts):,} files in class folders"
    yield Figure(work, first, "re.findall with Counter", peer, 2, peak)
    again, peak = cli(store, "add", "c", folder)
    yield Figure("add that folder again", again, "the first add", first, 4, peak)
