"""Inputs of other shapes, on which nothing was tuned."""

import json
import statistics
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from zlib import crc32

import workbench
from benchmarks.driving import WORKLOAD, shell_figures
from benchmarks.generated import write_reviews
from benchmarks.loading import peer_counting
from benchmarks.timing import Bench, Figure, cli, timed

PIECES = 500
CHARACTERS = 5000


def write_labelled(path: Path, texts: list[str], classes: int = 2) -> Path:
    with path.open("w") as file:
        for number, text in enumerate(texts):
            label = f"class{classes * number // len(texts)}"
            file.write(
                json.dumps({"text": text, "label": label, "date": f"{2010 + number % 8}-01-01"})
                + "\n"
            )
    return path


def _in_characters(text: str) -> str:
    """Text without spaces, as Chinese is written: each word becomes one character."""
    codes = (crc32(word.encode()) % CHARACTERS for word in text.split())
    return "".join(chr(ord("一") + code) for code in codes)


def _loaded(
    label: str, bench: Bench, texts: list[str], source: Path, *flags: str
) -> Iterator[Figure]:
    plain = bench.folder / f"{label}.txt"
    plain.write_text("\n".join(" ".join(text.split()) for text in texts), "utf-8")
    (store := bench.folder / "store.sqlite").unlink(missing_ok=True)
    seconds, peak = cli(store, "add", "c", source, *flags)
    peer = peer_counting("re.findall", plain)
    yield Figure(f"{label}: add", seconds, "re.findall with Counter", peer, 2, peak)


def _worked(
    label: str, bench: Bench, common: str = "the", rare: str = "whale", skip: tuple[str, ...] = ()
) -> Iterator[Figure]:
    commands = [c.format(common=common, rare=rare) for c in WORKLOAD if not c.startswith(skip)]
    yield from shell_figures(label, bench.folder / "store.sqlite", commands)


def measure(bench: Bench) -> Iterator[Figure]:
    lines = bench.text.read_text("utf-8").split("\n")[:-1]
    source = bench.folder / "source.jsonl"

    write_reviews(source, 18_000_000, mean_length=18)
    with source.open() as file:
        tweets = [json.loads(line)["text"] for line in islice(file, 1_000_000)]
    yield from _loaded("a million short documents", bench, tweets, write_labelled(source, tweets))
    yield from _worked("a million short documents", bench, rare="waiter")

    books = ["\n\n".join(lines[start::6]) for start in range(6)]
    yield from _loaded("six huge documents", bench, books, write_labelled(source, books))
    yield from _worked("six huge documents", bench, skip=("train", "errors", "predict"))

    yield from _loaded("100 classes", bench, lines[::4], write_labelled(source, lines[::4], 100))
    yield from _worked("100 classes", bench)

    chinese = [_in_characters(line) for line in lines[::10]]
    yield from _loaded("Chinese characters", bench, chinese, write_labelled(source, chinese))
    yield from _worked("Chinese characters", bench, _in_characters("the"), _in_characters("king"))

    (folder := bench.folder / "many").mkdir()
    for number, text in enumerate(lines[::3]):
        (folder / f"{number}.txt").write_text(text, "utf-8")
    yield from _loaded(f"{len(lines[::3]):,} files", bench, lines[::3], folder)
    yield from _worked(
        "many files",
        bench,
        skip=("freq c --n 2", "keywords", "trends", "train", "errors", "predict"),
    )

    (store := bench.folder / "store.sqlite").unlink()
    size = len(lines) // PIECES + 1
    paths = [
        write_labelled(bench.folder / f"{at}.jsonl", lines[at : at + size])
        for at in range(0, len(lines), size)
    ]
    with workbench.open(store) as opened:
        seconds = [timed(lambda path=path: opened.add("c", path)) for path in paths]
    note = f"median piece {statistics.median(seconds):.3f} s, slowest {max(seconds):.1f} s"
    yield Figure(f"{len(paths)} pieces: add them all, in process", sum(seconds), note=note)
    yield from _worked("in pieces", bench)
