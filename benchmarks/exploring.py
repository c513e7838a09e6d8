"""Concordances, collocations and comparisons, beside NLTK given ready tokens."""

import io
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout

from nltk import BigramAssocMeasures, BigramCollocationFinder, Text

import workbench
from benchmarks.timing import Bench, Figure, timed
from workbench.api import Workbench
from workbench.results.result import Result

PAGE = 25
RARE_WORD = "whale"


def measure(bench: Bench) -> Iterator[Figure]:
    tokens = tokens_of(bench)
    for word in (RARE_WORD, "the"):
        yield concordance(bench, tokens, word)
    yield ranked_bigrams(bench, tokens)
    del tokens

    with workbench.open(bench.store) as wb:
        wb.kwic("mixed", "the").rows[:PAGE]
        yield Figure(
            "sort the open concordance of 'the' by three places",
            timed(lambda: wb.kwic("mixed", "the", sort="right").rows[:PAGE]),
        )
        wb.collocations("mixed").rows[:PAGE]
        yield Figure(
            "step the minimum count of open collocations",
            timed(lambda: wb.collocations("mixed", min_count=10).rows[:PAGE]),
        )
    for work, ask in {
        "keywords of long documents": lambda wb: wb.keywords("mixed", where="words>100"),
        "profile of 'the'": lambda wb: wb.profile("mixed", "the"),
        "style of the whole corpus": lambda wb: wb.measures("mixed"),
    }.items():
        yield Figure(work, first_page(bench, ask))


def tokens_of(bench: Bench) -> list[str]:
    with workbench.open(bench.store) as wb:
        stream = wb.study.select("mixed").stream()
        return stream.tokens(0, len(stream))


def first_page(bench: Bench, ask: Callable[[Workbench], Result], *, last: bool = False) -> float:
    """From a store just opened, with nothing in memory."""

    def work() -> None:
        with workbench.open(bench.store) as fresh:
            rows = ask(fresh).rows
            rows[:PAGE]
            if last:
                rows[-PAGE:]

    return timed(work, 3)


def concordance(bench: Bench, tokens: list[str], word: str) -> Figure:
    with redirect_stdout(io.StringIO()):
        peer_seconds = timed(lambda: Text(tokens).concordance(word, lines=PAGE))
    return Figure(
        f"concordance of {word!r}: first page and total",
        first_page(bench, lambda wb: wb.kwic("mixed", word)),
        "NLTK's first concordance",
        peer_seconds,
        target=20,
        note=f"{tokens.count(word):,} hits",
    )


def ranked_bigrams(bench: Bench, tokens: list[str]) -> Figure:
    pmi = BigramAssocMeasures.pmi
    return Figure(
        "rank all bigrams by PMI, to the last row",
        first_page(bench, lambda wb: wb.collocations("mixed", min_count=1), last=True),
        "NLTK's collocation finder",
        timed(lambda: BigramCollocationFinder.from_words(tokens).score_ngrams(pmi)),
        target=10,
    )
