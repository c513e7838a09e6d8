"""CQL and sketches, beside a regular expression over tagged text and NLTK's TokenSearcher.

The peers have the tagged text in memory. Ours is timed from a store just opened, and then with the
corpus in memory too, as it is in the TUI or a Python session.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import count

from nltk.text import TokenSearcher

import workbench
from benchmarks.exploring import PAGE, first_page
from benchmarks.timing import Bench, Figure, timed
from workbench.api import Workbench
from workbench.corpus.layers import layered_chunks
from workbench_analysis.stream import LEMMA, POS

_FIELD = r"[^\t\n]*"


def _token(word: str = _FIELD, lemma: str = _FIELD, pos: str = _FIELD) -> str:
    return rf"(?:\n{word}\t{lemma}\t{pos}\t)"


_ADJECTIVE, _NOUN = _token(pos="ADJ"), _token(pos="NOUN")
QUERIES = {
    '[lemma="marry"]': _token(lemma="marry"),
    '[lemma="go" & pos="VERB"] []{0,2} "home"': (
        f"{_token(lemma='go', pos='VERB')}{_token()}{{0,2}}?{_token('home')}"
    ),
    '[pos="ADJ"]+ [pos="NOUN"]': f"{_ADJECTIVE}+{_NOUN}",
    '[pos="DET"]? [pos="ADJ"]* [pos="NOUN"]': f"{_token(pos='DET')}?{_ADJECTIVE}*{_NOUN}",
    '[] "of" []': f"{_token()}{_token('of')}{_token()}",
    '[word=".*ing"] [pos="ADP"]': f"{_token(_FIELD + 'ing')}{_token(pos='ADP')}",
}
"""Each with the nearest expression. That skips overlapping matches, and runs across documents."""


def measure(bench: Bench) -> Iterator[Figure]:
    bench = replace(bench, store=bench.copy_of_store())
    with workbench.open(bench.store) as wb:
        tokens = tagged_tokens(wb)
        text = "".join(f"\n{word}\t{lemma}\t{pos}\t" for word, lemma, pos in tokens)
        for query, expression in QUERIES.items():
            yield from beside_expression(bench, wb, query, re.compile(expression), text)

        searcher = TokenSearcher([f"{word}/{pos}" for word, _, pos in tokens])
        yield Figure(
            "adjectives and a noun, from a store just opened",
            first_page(bench, lambda fresh: fresh.kwic("mixed", '[pos="ADJ"]+ [pos="NOUN"]')),
            "NLTK's TokenSearcher",
            timed(lambda: searcher.findall("<.*/ADJ>+<.*/NOUN>")),
            target=2,
        )
        wb.sketch("mixed", "go")
        yield Figure("a further sketch", timed(lambda: wb.sketch("mixed", "time").rows[:PAGE]))
    yield Figure("the first sketch", first_page(bench, lambda fresh: fresh.sketch("mixed", "go")))


def tagged_tokens(wb: Workbench) -> list[tuple[str, ...]]:
    tokens: list[tuple[str, ...]] = []
    for _, stream in layered_chunks(wb.study.select("mixed"), (LEMMA, POS)).each():
        layers = (stream.layers[LEMMA], stream.layers[POS])
        columns = (map(layer.names.__getitem__, layer.ids.tolist()) for layer in layers)
        tokens += zip(stream.tokens(0, len(stream)), *columns, strict=True)
    return tokens


def beside_expression(
    bench: Bench, wb: Workbench, query: str, expression: re.Pattern[str], text: str
) -> Iterator[Figure]:
    peer = "re over tagged text", timed(lambda: expression.findall(text))
    note = f"{len(wb.kwic('mixed', query)):,} hits"
    opened = first_page(bench, lambda fresh: fresh.kwic("mixed", query))
    yield Figure(f"`{query}`, from a store just opened", opened, *peer, note=note)
    spaces = count(1)  # So that no answer is one that was kept.
    again = timed(lambda: wb.kwic("mixed", query + " " * next(spaces)).rows[:PAGE], 3)
    yield Figure(f"`{query}`, in memory", again, *peer, target=2)
