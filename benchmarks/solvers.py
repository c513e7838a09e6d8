"""Our SVD, k-means and logistic solver beside the libraries', in CPU time on one BLAS thread."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.sparse.linalg import svds
from scipy.special import expit
from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import CountVectorizer
from threadpoolctl import threadpool_limits

import workbench
from benchmarks.timing import Bench, Figure
from workbench_analysis.classify.logistic import LogisticSolver
from workbench_analysis.matrices.sparse import Matrix, Sparse, unit_rows
from workbench_analysis.matrices.svd import TOLERANCE, fit_svd
from workbench_analysis.matrices.tfidf import TfIdf, fit_idf
from workbench_analysis.vectors.contexts import Window, count_contexts, ppmi
from workbench_analysis.vectors.documents import count_terms
from workbench_analysis.vectors.kmeans import kmeans
from workbench_analysis.vectors.vocabulary import choose_vocabulary
from workbench_data.corpora import BUNDLED

DIMS, CLUSTERS = 100, 20


def measure(bench: Bench) -> Iterator[Figure]:
    with workbench.open(bench.store) as wb:
        stream = wb.study.select("mixed").stream()
    vocabulary = choose_vocabulary(stream.words, stream.counts(), 5)
    words = ppmi(count_contexts(stream, vocabulary, Window(5)), 0.75)
    counts = count_terms(stream, vocabulary)
    documents = TfIdf(fit_idf(counts).astype(np.float32), sublinear=True).apply(counts)
    with threadpool_limits(1):
        yield from decompositions("PPMI", words)
        yield from decompositions("TF-IDF", documents)
        yield clustering("dense", unit_rows(fit_svd(documents, DIMS).project(documents)))
        yield clustering("sparse", documents)
        yield logistic_regression()


def cpu_time(work: Callable[[], object]) -> tuple[float, Any]:
    start = time.process_time()
    result = work()
    return time.process_time() - start, result


def shape_of(matrix: Matrix) -> str:
    return " by ".join(f"{side:,}" for side in matrix.shape)


def decompositions(name: str, matrix: Sparse) -> Iterator[Figure]:
    seconds, ours = cpu_time(partial(fit_svd, matrix, DIMS))
    # scipy squares the tolerance that it hands to ARPACK.
    for solver, tolerance in (("arpack", TOLERANCE**0.5), ("propack", TOLERANCE)):
        peer = partial(svds, matrix, DIMS, tol=tolerance, solver=solver, random_state=0)
        peer_seconds, (_, values, _) = cpu_time(peer)
        gap = np.abs(np.sort(values)[::-1] / ours.singular_values - 1).max()
        work, note = f"SVD of {name}, {shape_of(matrix)}", f"singular values within {gap:.0e}"
        yield Figure(work, seconds, f"svds with {solver.upper()}", peer_seconds, note=note)


def clustering(name: str, points: Matrix) -> Figure:
    seconds, ours = cpu_time(partial(kmeans, points, CLUSTERS))
    peer_seconds, theirs = cpu_time(partial(KMeans(CLUSTERS, random_state=0, tol=0).fit, points))
    note = f"{ours.iterations} rounds and {theirs.n_iter_}"
    work = f"k-means of {name} points, {shape_of(points)}"
    return Figure(work, seconds, "KMeans", peer_seconds, note=note)


def logistic_regression() -> Figure:
    """scipy is stopped as soon as its loss is within 0.1% of ours."""
    reviews = list(BUNDLED["movie-reviews"].documents())
    vectorizer = CountVectorizer(ngram_range=(1, 2), binary=True, dtype=np.float32)
    matrix = unit_rows(vectorizer.fit_transform(review.text for review in reviews))
    signs = np.array([1.0 if review.label == "pos" else -1.0 for review in reviews])
    c, width = 100.0, matrix.shape[1]

    def loss_and_gradient(weights):
        margins = signs * (matrix @ weights[:-1].astype(np.float32) + weights[-1])
        errors = (c * signs * expit(-margins)).astype(np.float32)
        loss = weights @ weights / 2 + c * np.logaddexp(0, -margins).sum()
        return loss, weights - np.append(errors @ matrix, errors.sum())

    solver = LogisticSolver(matrix, c, most_passes=1000)
    seconds, fitted = cpu_time(partial(solver.fit, signs > 0, np.ones(width), lambda: None))
    goal = 1.001 * loss_and_gradient(np.append(*fitted))[0]

    def stop_at_goal(intermediate_result):
        if intermediate_result.fun <= goal:
            raise StopIteration

    settings = {"method": "L-BFGS-B", "callback": stop_at_goal, "options": {"maxcor": 6}}
    peer = partial(minimize, loss_and_gradient, np.zeros(width + 1), jac=True, **settings)
    work = f"logistic regression, {shape_of(matrix)}"
    return Figure(work, seconds, "scipy's L-BFGS-B", cpu_time(peer)[0])
