"""Lists of lemmas and tags, and dispersion, beside Counter on tokens that are already tagged."""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, pairwise

import workbench
from benchmarks.exploring import PAGE, first_page
from benchmarks.timing import Bench, Figure, cli, timed
from workbench.api import Workbench
from workbench.corpus.layers import layered_chunks
from workbench.results.result import Result
from workbench_analysis.stream import LEMMA, POS

Tagged = list[list[tuple[str, str]]]
"""Each document's lemmas, with their parts of speech."""
LONG, WINDOW, PERIOD = 100, 4, 1_000


def measure(bench: Bench) -> Iterator[Figure]:
    bench = replace(bench, store=bench.copy_of_store())
    documents = tagged_documents(bench)
    adjectives = {"attribute": "lemma", "pos": "ADJ"}
    races: dict[str, tuple[Callable[[Workbench], Result], Callable[[Tagged], object]]] = {
        "adjectives' lemmas": (lambda wb: wb.freq("mixed", **adjectives), count_adjectives),
        "pairs of parts of speech": (lambda wb: wb.freq("mixed", attribute="pos", n=2), tag_pairs),
        "lemmas by DP": (lambda wb: wb.freq("mixed", attribute="lemma", sort="dp"), by_dp),
        "collocations of lemmas": (
            lambda wb: wb.collocations("mixed", attribute="lemma"),
            lemma_pairs,
        ),
        "adjectives near the lemma 'be'": (
            lambda wb: wb.collocates("mixed", "be", **adjectives),
            adjectives_near,
        ),
        "key lemmas of long documents": (
            lambda wb: wb.keywords("mixed", where=f"words>{LONG}", attribute="lemma"),
            key_lemmas,
        ),
        "trend of adjectives": (
            lambda wb: wb.trends("mixed", pos="ADJ", by="document", step=PERIOD),
            adjectives_by_period,
        ),
    }
    for work, (ours, theirs) in races.items():
        peer_seconds = timed(partial(theirs, documents))
        cold = f"{first_page(bench, ours):.2f} s from a store just opened"
        yield Figure(work, in_memory(bench, ours), "Counter", peer_seconds, target=2, note=cold)
    del documents
    for options in "", "--dispersion", "--format csv", "--format csv --dispersion":
        seconds, peak = cli(bench.store, "freq", "mixed", *options.split(), repeats=3)
        yield Figure(f"`{f'freq mixed {options}'.strip()}`, whole process", seconds, megabytes=peak)


def in_memory(bench: Bench, ask: Callable[[Workbench], Result]) -> float:
    """As the peer is timed: with the tokens and their layers read, and nothing counted."""
    with workbench.open(bench.store) as wb:
        selection = wb.study.select("mixed")
        selection.field("words"), selection.field("document")
        list(layered_chunks(selection, [LEMMA, POS]).each())
        return timed(lambda: ask(wb).rows[:PAGE])


def tagged_documents(bench: Bench) -> Tagged:
    documents: Tagged = []
    with workbench.open(bench.store) as wb:
        for _, stream in layered_chunks(wb.study.select("mixed"), [LEMMA, POS]).each():
            layers = stream.layers[LEMMA], stream.layers[POS]
            lemmas, tags = (map(layer.names.__getitem__, layer.ids.tolist()) for layer in layers)
            tokens = list(zip(lemmas, tags, strict=True))
            documents += (tokens[a:b] for a, b in pairwise(stream.document_bounds.tolist()))
    return documents


def count_adjectives(documents: Tagged) -> object:
    return Counter(lemma for d in documents for lemma, pos in d if pos == "ADJ").most_common(PAGE)


def tag_pairs(documents: Tagged) -> object:
    return Counter(pairwise(pos for d in documents for _, pos in d)).most_common(PAGE)


def by_dp(documents: Tagged) -> object:
    each = [Counter(lemma for lemma, _ in document) for document in documents]
    totals = Counter(lemma for document in documents for lemma, _ in document)
    size, dp = totals.total(), dict.fromkeys(totals, 0.0)
    for document, counts in zip(documents, each, strict=True):
        for lemma, count in counts.items():
            dp[lemma] += max(count / totals[lemma] - len(document) / size, 0)
    return sorted(dp, key=dp.__getitem__)


def lemma_pairs(documents: Tagged) -> object:
    lemmas = [lemma for document in documents for lemma, _ in document]
    singles, pairs = Counter(lemmas), Counter(pairwise(lemmas))
    scores = {(a, b): n / singles[a] / singles[b] for (a, b), n in pairs.items() if n >= 5}
    return sorted(scores, key=scores.__getitem__)


def adjectives_near(documents: Tagged) -> object:
    windows = (
        document[max(at - WINDOW, 0) : at + WINDOW + 1]
        for document in documents
        for at, (lemma, _) in enumerate(document)
        if lemma == "be"
    )
    near = Counter(lemma for lemma, pos in chain.from_iterable(windows) if pos == "ADJ")
    return near.most_common(PAGE), count_adjectives(documents)


def key_lemmas(documents: Tagged) -> object:
    """By log-likelihood alone, without dispersion."""
    ours, theirs = (
        Counter(lemma for d in documents if (len(d) > LONG) == is_long for lemma, _ in d)
        for is_long in (True, False)
    )
    share = ours.total() / (ours.total() + theirs.total())

    def evidence(lemma: str) -> float:
        both = ours[lemma] + theirs[lemma]
        cells = (ours[lemma], both * share), (theirs[lemma], both * (1 - share))
        return sum(seen * math.log(seen / expected) for seen, expected in cells if seen)

    return sorted(ours, key=evidence)


def adjectives_by_period(documents: Tagged) -> object:
    return Counter(n // PERIOD for n, d in enumerate(documents) for _, pos in d if pos == "ADJ")
