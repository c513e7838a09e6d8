"""Encoding beside sentence-transformers, and the trial that chose the default encoders."""

from collections.abc import Iterator
from importlib.util import find_spec

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_score

import workbench
from benchmarks.timing import Bench, Figure, Skipped
from benchmarks.trust import clocked
from workbench.pretrained.identity import OFFERED, has_extra
from workbench.pretrained.loading import Loader
from workbench_analysis.classify.encoding import spread_of

SAMPLE = 2_000
CANDIDATES = (
    *(each.name for each in OFFERED.values()),
    "sentence-transformers/all-MiniLM-L6-v2",
    "ibm-granite/granite-embedding-30m-english",
    "ibm-granite/granite-embedding-107m-multilingual",
)


def measure(bench: Bench) -> Iterator[Figure | Skipped]:
    if not (has_extra() and find_spec("sentence_transformers")):
        yield Skipped("encoding", "it needs the extra [neural] and sentence-transformers")
        return
    with workbench.open(bench.folder / "encoding.sqlite") as study:
        samples = {corpus: sample_of(study, corpus) for corpus in ("movie-sentences", "tweets")}
    for corpus, sample in samples.items():
        yield against_sentence_transformers(corpus, *sample)
    for name in CANDIDATES:
        yield tried(name, samples)


def sample_of(study, corpus):
    """Of the training documents alone."""
    study.train(corpus, name=f"{corpus} split", model="majority", replace=True)
    rows = [row for row in study.parts(f"{corpus} split").rows if row["part"] == "train"]
    some = [rows[at] for at in np.random.default_rng(0).permutation(len(rows))[:SAMPLE]]
    return [str(row["text"]) for row in some], [row["label"] for row in some]


def network_named(name):
    network = Loader().network(Loader().find(name))
    network.output("Warming up.")
    return network


def accuracy(vectors, labels):
    centred = (vectors - vectors.mean(axis=0)) / spread_of(vectors)
    folds = StratifiedKFold(10, shuffle=True, random_state=0)
    return cross_val_score(LogisticRegression(C=3), centred, labels, cv=folds).mean()


def against_sentence_transformers(corpus, texts, labels) -> Figure:
    """The peer is not given the prompt that this model wants, which spares it two tokens a text."""
    from sentence_transformers import SentenceTransformer

    network = network_named(OFFERED["english"].name)
    peer = SentenceTransformer(str(network.folder))
    peer.encode(["Warming up."])
    seconds, ours = clocked(lambda: network.passages(texts).by_document())
    peer_seconds, _ = clocked(lambda: peer.encode(texts))
    theirs = peer.encode(texts, prompt="query: ")
    note = (
        f"{len(texts) / seconds:,.0f} a second; accuracy {accuracy(ours, labels):.1%} in 8 bits, "
        f"and {accuracy(theirs, labels):.1%} in 32"
    )
    work = f"{corpus}: encode {len(texts):,}"
    return Figure(work, seconds, "sentence-transformers", peer_seconds, 2, note=note)


def tried(name, samples) -> Figure:
    network, seconds, notes = network_named(name), 0.0, []
    for corpus, (texts, labels) in samples.items():
        taken, vectors = clocked(lambda texts=texts: network.passages(texts).by_document())
        seconds += taken
        notes.append(f"{corpus} {accuracy(vectors, labels):.1%}")
    return Figure(f"{name}: encode both samples", seconds, note="; ".join(notes))
