"""A run's learning curve and threshold beside scikit-learn's, in CPU time on one thread."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import learning_curve
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from threadpoolctl import threadpool_limits

import workbench
from benchmarks.driving import arrow_time
from benchmarks.solvers import cpu_time
from benchmarks.timing import Bench, Figure
from workbench.api import Workbench

CORPORA = ("movie-sentences", "movie-reviews")


def measure(bench: Bench) -> Iterator[Figure]:
    store = bench.folder / "curves.sqlite"
    with workbench.open(store) as wb, threadpool_limits(1):
        for corpus in CORPORA:
            wb.train(corpus, name=corpus, model="multinomial-nb")
            yield learning(wb, corpus)
        tested = wb.train(CORPORA[0], name="folded", model="multinomial-nb", folds=5).summary
        work = f"threshold: an arrow key, among {tested['tested']:,} documents"
        yield Figure(work, arrow_time(store, "threshold folded"))


def learning(wb: Workbench, run: str) -> Figure:
    seconds, ours = cpu_time(partial(wb.learning_curve, run))
    rows = list(wb.parts(run))
    texts, labels, parts = ([row[name] for row in rows] for name in ("text", "label", "part"))
    split = [np.flatnonzero(np.array(parts) == part) for part in ("train", "test")]
    pipeline = make_pipeline(CountVectorizer(), MultinomialNB())
    options = {"train_sizes": [row["trained"] for row in ours], "shuffle": True, "random_state": 0}
    peer_seconds, _ = cpu_time(
        partial(learning_curve, pipeline, texts, labels, cv=[split], **options)
    )
    return Figure(
        f"learning-curve: Naive Bayes on {run}",
        seconds,
        "scikit-learn's learning_curve",
        peer_seconds,
        target=2,
        note="ours fits up to 15 models to stored tokens, with intervals; the peer fits 5 to text",
    )
