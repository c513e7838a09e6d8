"""Concordances, collocations and comparisons, beside NLTK given ready tokens."""

import io
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout

import workbench
from benchmarks.timing import Bench, Figure, timed
from workbench.api import Workbench
from workbench.results.result import Result

PAGE = 25
RARE_WORD = "serendipity"


def measure(bench: Bench) -> Iterator[Figure]:
    from nltk import BigramAssocMeasures, BigramCollocationFinder, Text

    def first_page(ask: Callable[[Workbench], Result], *, everything: bool = False) -> float:
        """From a store just opened, with nothing in memory."""

        def work() -> None:
            with workbench.open(bench.store) as fresh:
                rows = ask(fresh).rows
                rows[:PAGE]
                if everything:
                    rows[-PAGE:]

        return timed(work, 3)

    with workbench.open(bench.store) as wb:
        stream = wb.study.select("mixed").stream()
        tokens = stream.tokens(0, len(stream))

    def concordance(word: str) -> None:
        with redirect_stdout(io.StringIO()):
            Text(tokens).concordance(word, lines=PAGE)

    for word in (RARE_WORD, "the"):
        yield Figure(
            f"concordance of {word!r}: first page and total",
            first_page(lambda wb, word=word: wb.kwic("mixed", word)),
            "NLTK's first concordance",
            timed(lambda word=word: concordance(word)),
            target=20,
            note=f"{tokens.count(word):,} hits",
        )
    yield Figure(
        "rank all bigrams by PMI, to the last row",
        first_page(lambda wb: wb.collocations("mixed", min_count=1), everything=True),
        "NLTK's collocation finder",
        timed(
            lambda: BigramCollocationFinder.from_words(tokens).score_ngrams(BigramAssocMeasures.pmi)
        ),
        target=10,
    )
    tokens.clear()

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
        yield Figure(work, first_page(ask))
