"""Loading the benchmark text, and the first commands on it, as whole processes."""

import sqlite3
import statistics
from collections.abc import Iterator
from contextlib import closing
from functools import cache
from pathlib import Path

from benchmarks.timing import Bench, Figure, cli, python, timed

COUNTING = """
from collections import Counter
{setup}
counts = Counter(), Counter(), Counter()
for line in open({path!r}, encoding="utf-8", newline="\\n"):
    words = {tokens}
    for n, counter in enumerate(counts, start=1):
        counter.update(zip(*(words[i:] for i in range(n))) if n > 1 else words)
import os; os._exit(0)  # freeing the counters is no part of the work
"""
PEERS = {
    "re.findall": ("import re", r"re.findall(r'\w+|[^\w\s]', line.lower())"),
    "word_tokenize": ("import nltk", "[w.lower() for w in nltk.word_tokenize(line)]"),
    "TweetTokenizer": (
        "import nltk; tokenize = nltk.TweetTokenizer().tokenize",
        "[w.lower() for w in tokenize(line)]",
    ),
}


@cache
def peer_counting(name: str, path: Path) -> float:
    """Measured once for each file."""
    setup, tokens = PEERS[name]
    return python(COUNTING.format(setup=setup, tokens=tokens, path=str(path)))[0]


def measure(bench: Bench) -> Iterator[Figure]:
    yield from default_tokenizer(bench)
    for tokenizer, name in (("nltk", "word_tokenize"), ("tweet", "TweetTokenizer")):
        seconds, peak = add(bench, tokenizer)
        work, peer = f"add --tokenizer {tokenizer}", f"{name} with Counter"
        yield Figure(work, seconds, peer, peer_counting(name, bench.text), 2, peak)
    for command in ("freq mixed", "freq mixed --n 3", "kwic mixed whale", "kwic mixed the"):
        yield first_command(bench, command)
    yield one_ngram(bench)


def add(bench: Bench, tokenizer: str) -> tuple[float, float]:
    store = bench.folder / "new.sqlite"
    store.unlink(missing_ok=True)
    return cli(store, "add", "c", bench.text, "--unit", "line", "--tokenizer", tokenizer)


def default_tokenizer(bench: Bench) -> Iterator[Figure]:
    runs = [add(bench, "default") for _ in range(3)]
    seconds, peak = statistics.median(s for s, _ in runs), max(peak for _, peak in runs)
    work = "add, with sentences and 1-3-gram counts"
    size = f"the store is {bench.store.stat().st_size / bench.text.stat().st_size:.2f}x the text"
    for name, target, note in (("word_tokenize", 10, ""), ("re.findall", 3, size)):
        peer_seconds = peer_counting(name, bench.text)
        yield Figure(work, seconds, f"{name} with Counter", peer_seconds, target, peak, note)


def one_ngram(bench: Bench) -> Figure:
    """It begins with the commonest word, which has the most n-grams to look through."""
    with closing(sqlite3.connect(bench.store)) as connection:

        def seconds(condition: str) -> float:
            query = f"SELECT count FROM trigrams WHERE corpus = 'mixed' AND {condition}"
            return timed(lambda: connection.execute(query).fetchall())

        ours = seconds("word1 = 'the' AND word2 = 'end' AND word3 = 'of'")
        return Figure("one trigram in SQL", ours, "a scan", seconds("ngram = 'the end of'"), 20)


def first_command(bench: Bench, command: str) -> Figure:
    imports = "import numpy, sqlalchemy"
    floor, _ = python(imports, repeats=9)
    seconds, peak = cli(bench.store, *command.split(), repeats=9)
    return Figure(f"`{command}`, whole process", seconds, imports, floor, 0.5, peak)
