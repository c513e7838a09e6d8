"""Exporting, counting and coding all the lines of "the"."""

import csv
from collections.abc import Iterator

from nltk import Text

from benchmarks.exploring import tokens_of
from benchmarks.timing import Bench, Figure, cli, timed


def measure(bench: Bench) -> Iterator[Figure]:
    tokens = tokens_of(bench)

    def by_nltk() -> None:
        lines = Text(tokens).concordance_list("the", width=100, lines=len(tokens))
        with (bench.folder / "nltk.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows((n.left_print, n.query, n.right_print) for n in lines)

    def figure(work: str, *words: object, repeats: int = 1) -> Figure:
        seconds, megabytes = cli(store, *words, repeats=repeats)
        return Figure(work, seconds, megabytes=megabytes)

    store, sheet = bench.copy_of_store(), bench.folder / "lines.csv"
    export = "kwic", "mixed", "the", "--overwrite", "--output"
    seconds, megabytes = cli(store, *export, sheet, repeats=3)
    peer = "NLTK given ready tokens, with no offsets"
    yield Figure("export as CSV", seconds, peer, timed(by_nltk), target=2, megabytes=megabytes)
    yield figure("export as CSV, sorted", *export, sheet, "--sort", "right")
    for form in ("json", "xlsx"):
        yield figure(f"export as {form}", *export, sheet.with_suffix(f".{form}"))
    yield figure("count by the next word", "spread", "mixed", "the", "--by", "R1", repeats=3)
    yield figure("code every line", "code", "mixed", "sense", "article", "--query", "the")
    yield figure("count by code", "spread", "mixed", "the", "--by", "sense")
    cli(store, *export, sheet)
    yield figure(
        "take every line back from CSV",
        "code",
        "mixed",
        "again",
        "--file",
        sheet,
        "--column",
        "sense",
    )
