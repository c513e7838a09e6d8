"""Counting by speakers, beside a script that has the speeches as strings."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import workbench
from benchmarks.timing import Bench, Figure, timed
from workbench.api import Workbench
from workbench.corpus.loading import load_documents, open_corpus
from workbench_data.corpora import BUNDLED
from workbench_data.documents import Document
from workbench_data.progress import silent
from workbench_storage.sources import SourceState, sole_source

_COPIES = (1, 10)
_WORD = re.compile(r"\w+")


def measure(bench: Bench) -> Iterator[Figure]:
    plays = list(BUNDLED["shakespeare"].documents())
    for copies in _COPIES:
        path = bench.folder / f"plays-{copies}.sqlite"
        with workbench.open(path) as wb, wb.study.store.sole_writer():
            store = wb.study.store
            corpus = open_corpus(store, "plays")
            source, _ = sole_source(store, corpus.id, "benchmark", SourceState())
            each = ((source, replace(d, position=n)) for n, d in enumerate(plays * copies))
            load_documents(store, corpus, each, silent)

        def afresh(work: Callable[[Workbench], object], path=path) -> None:
            with workbench.open(path) as opened:
                work(opened)

        for name, ours, peer in (
            ("all speakers but one", lambda wb: wb.freq("plays", where="speaker!=Iago"), _others),
            ("a word by speaker", lambda wb: wb.spread("plays", "love", by="speaker"), _by_speaker),
        ):
            yield Figure(
                f"{name}, {copies}x Shakespeare, from an unopened store",
                timed(partial(afresh, ours), 3),
                "re.findall and Counter",
                timed(partial(peer, plays * copies), 3),
                2,
            )


def _speeches(plays: list[Document]) -> Iterator[tuple[str, list[str]]]:
    for play in plays:
        for region in play.regions:
            if region.kind == "speech":
                words = _WORD.findall(play.text[region.start : region.stop].lower())
                yield region.fields["speaker"], words


def _others(plays: list[Document]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for speaker, words in _speeches(plays):
        if speaker != "Iago":
            counts.update(words)
    return counts


def _by_speaker(plays: list[Document]) -> tuple[Counter[str], Counter[str]]:
    hits: Counter[str] = Counter()
    sizes: Counter[str] = Counter()
    for speaker, words in _speeches(plays):
        hits[speaker] += words.count("love")
        sizes[speaker] += len(words)
    return hits, sizes
