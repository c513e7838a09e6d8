"""Delta beside scikit-learn and scipy doing the same, in CPU time; and how often it is right."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import cdist, pdist
from sklearn.feature_extraction.text import CountVectorizer
from threadpoolctl import threadpool_limits

import workbench
from benchmarks.solvers import cpu_time
from benchmarks.timing import Bench, Figure, cli, timed
from workbench.api import Workbench
from workbench_analysis.stylometry.delta import USUAL_WORDS
from workbench_data.corpora import BUNDLED

PEER = "scikit-learn and scipy"
MODELS: dict[str, dict[str, Any]] = {
    "Delta": {"model": "delta"},
    "cosine Delta, 1,000 words": {"model": "delta", "distance": "cosine", "mfw": 1000},
    "the default model": {},
}


def measure(bench: Bench) -> Iterator[Figure]:
    store = bench.folder / "authorship.sqlite"
    speeches = list(BUNDLED["speeches"].documents())
    with threadpool_limits(1):
        for times in (1, 10):
            documents = [
                {"text": f"{each.text} {'x' * (copy + 1)}", "label": each.fields["president"]}
                | {"title": f"{number}.{copy}"}
                for copy in range(times)
                for number, each in enumerate(speeches)
            ]
            yield from speeds(store, f"speeches-{times}", documents)
        with workbench.open(store) as wb:
            yield from accuracies(wb, "speeches", label="president", min_class_size=4, folds=10)
            for path in bench.labelled:
                wb.add(path.stem, path)
                yield from accuracies(wb, path.stem, together="title", split="leave-one-out")


def speeds(store: Path, corpus: str, documents: list[dict[str, Any]]) -> Iterator[Figure]:
    texts, labels = ([each[name] for each in documents] for name in ("text", "label"))
    with workbench.open(store) as wb:
        loading = timed(partial(wb.add, corpus, documents=documents))
        tokens = wb.study.corpus(corpus).tokens
    size = f"{len(texts):,} speeches, {tokens / 1e6:.1f}M tokens"
    note = f"the peer starts from text, which `add` has cut once, in {loading:.2f} s"
    with workbench.open(store) as wb:
        seconds, _ = cpu_time(partial(wb.train, corpus, name=corpus, model="delta"))
    peer, _ = cpu_time(partial(cross_validate, texts, np.array(labels)))
    yield Figure(f"train --model delta, 10 folds: {size}", seconds, PEER, peer, 2, note=note)
    with workbench.open(store) as wb:
        seconds, tree = cpu_time(partial(wb.style, corpus, show="tree"))
    peer, _ = cpu_time(partial(cluster, sorted(texts, key=len)[-len(tree) :]))
    yield Figure(f"style --show tree: {len(tree)} of {size}", seconds, PEER, peer, 2, note=note)
    for words in (("train", "--model=delta", "--name=cli", "--replace"), ("style", "--show=tree")):
        seconds, megabytes = cli(store, words[0], corpus, *words[1:])
        yield Figure(f"{' '.join(words[:2])} in a shell: {size}", seconds, megabytes=megabytes)


def accuracies(wb: Workbench, corpus: str, **split: Any) -> Iterator[Figure]:
    for name, model in MODELS.items():
        train = partial(wb.train, corpus, name="measured", replace=True, **model, **split)
        seconds, result = cpu_time(train)
        right = f"{result.summary['correct']} of {result.summary['tested']} right"
        yield Figure(f"{name}: {len(result)} authors of {corpus}", seconds, note=right)


def _counts(texts: list[str]) -> Any:
    return CountVectorizer(token_pattern=r"[^\W\d_]+").fit_transform(texts)


def _z_scores(counts: Any, known: Any) -> Any:
    words = np.argsort(-np.asarray(counts[known].sum(axis=0)).ravel())[:USUAL_WORDS]
    rates = counts[:, words].toarray() / np.asarray(counts.sum(axis=1))
    return (rates - rates[known].mean(axis=0)) / rates[known].std(axis=0, ddof=1)


def cross_validate(texts: list[str], labels: Any) -> None:
    counts, folds = _counts(texts), np.arange(len(texts)) % 10
    for fold in range(11):  # The last learns from them all.
        z = _z_scores(counts, known := folds != fold)
        profiles = [z[known & (labels == each)].mean(axis=0) for each in set(labels[known])]
        cdist(z[~known], profiles, "cityblock").argmin(axis=1)


def cluster(texts: list[str]) -> None:
    linkage(np.sqrt(pdist(_z_scores(_counts(texts), slice(None)), "cityblock")), "ward")
