"""Word vectors against gensim; neighbours, search and k-means against scikit-learn."""

from collections.abc import Iterator
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse.linalg import svds
from sklearn.cluster import KMeans
from sklearn.neighbors import NearestNeighbors

import workbench
from benchmarks.timing import Bench, Figure, Skipped, cli, python, timed
from workbench.api import Workbench
from workbench.features.vectors.stages import open_stage
from workbench.models.document_space import DocumentRecipe
from workbench.models.word_space import WordSpace
from workbench_analysis.matrices.neighbours import nearest
from workbench_analysis.vectors.kmeans import kmeans
from workbench_data.progress import silent

QUERY = "a slow and boring plot"
LARGE_VOCABULARY = 50_000
NO_GENSIM = "gensim is not installed"


def measure(bench: Bench) -> Iterator[Figure | Skipped]:
    store = bench.copy_of_store()
    with workbench.open(store) as wb:
        counts = np.sort(wb.study.select("mixed").stream().counts())
        least = counts[counts > 0][-LARGE_VOCABULARY:][0]
        seconds, megabytes = cli(store, "embed", "mixed", "--name", "large", "--min-count", least)
        words = wb.similar("large").summary["words"]
        yield Figure(f"embed {words:,} words", seconds, megabytes=megabytes, note="limit 2,000 MB")
        yield _search(bench, store)
        figure, word2vec = embedding(bench, store)
        agreement = f"{_agreement(wb):.2%} of ten nearest neighbours are the exact SVD's"
        yield replace(figure, note=f"{figure.note}; {agreement} (target 95%)")
        if word2vec:
            yield from _beside_gensim(bench, store, wb, word2vec)
        else:
            yield Skipped("export, import, similar words and analogies", NO_GENSIM)
        yield _word_clusters(bench, store, wb)
        yield from _documents(wb)


def _search(bench: Bench, store: Path) -> Figure:
    seconds, megabytes = cli(store, "search", "mixed", QUERY, repeats=3)
    peer, _ = python(
        "from sklearn.feature_extraction.text import TfidfVectorizer\n"
        "weighting = TfidfVectorizer(sublinear_tf=True)\n"
        f"weights = weighting.fit_transform(open({str(bench.text)!r}, encoding='utf-8'))\n"
        f"(weights @ weighting.transform([{QUERY!r}]).T).toarray().argsort(axis=0)"
    )
    return Figure("search by TF-IDF, whole process", seconds, "scikit-learn", peer, 2, megabytes)


def embedding(bench: Bench, store: Path) -> tuple[Figure, Any]:
    """Stores the space `ours`. Also gives gensim's vectors of the same text, if it is installed."""
    work = "embed, count 50+, window 5, whole process"
    seconds, megabytes = cli(
        store, "embed", "mixed", "--name", "ours", "--min-count", 50, "--replace", repeats=3
    )
    if not find_spec("gensim"):
        return Figure(work, seconds, megabytes=megabytes, note=f"no peer: {NO_GENSIM}"), None
    from gensim.models import Word2Vec

    with workbench.open(store) as wb:
        # gensim gets the same tokens, ready in memory.
        stream = wb.study.select("mixed").stream()
        texts = [stream.document(index) for index in range(stream.document_count)]
        trained = []
        peer_seconds = timed(lambda: trained.append(Word2Vec(texts, min_count=50, window=5).wv))
        trained[0].save_word2vec_format(bench.folder / "word2vec.txt")
        wb.import_vectors(bench.folder / "word2vec.txt", name="word2vec")
        scores = [
            _both_scores(wb, "WordSim-353", "wordsim353.tsv", "spearman"),
            _both_scores(wb, "SimLex-999", "simlex999.txt", "spearman"),
            _both_scores(wb, "analogies", "questions-words.txt", "accuracy"),
        ]
    note = "; ".join(scores)
    return Figure(work, seconds, "gensim word2vec", peer_seconds, 3, megabytes, note), trained[0]


def _beside_gensim(bench: Bench, store: Path, wb: Workbench, word2vec: Any) -> Iterator[Figure]:
    from gensim.models import KeyedVectors
    from gensim.test.utils import datapath

    path, saved = bench.folder / "large.txt", str(bench.folder / "large.kv")
    seconds = timed(lambda: wb.export_vectors("large", path))
    loaded: list[KeyedVectors] = []
    peer_seconds = timed(lambda: loaded.append(KeyedVectors.load_word2vec_format(path)))
    peer = loaded[0]
    copy = bench.folder / "copy.txt"
    yield Figure(
        "export vectors", seconds, "gensim", timed(lambda: peer.save_word2vec_format(copy)), 2
    )
    seconds = timed(lambda: wb.import_vectors(path, name="copy"))
    yield Figure("import vectors", seconds, "gensim", peer_seconds, 2)

    peer.save(saved)
    seconds, _ = cli(store, "similar", "large", "happy", repeats=3)
    script = f"import gensim; gensim.models.KeyedVectors.load({saved!r}).most_similar('happy')"
    yield Figure("similar words, whole process", seconds, "gensim", python(script, repeats=3)[0], 2)

    questions = datapath("questions-words.txt")
    seconds = timed(lambda: wb.evaluate_space("ours", questions))
    peer_seconds = timed(lambda: word2vec.evaluate_word_analogies(questions))
    yield Figure("score the analogy set", seconds, "gensim", peer_seconds, 2)


def _word_clusters(bench: Bench, store: Path, wb: Workbench) -> Figure:
    seconds, _ = cli(store, "cluster", "ours", "--k", 100, repeats=3)
    np.save(array := bench.folder / "ours.npy", WordSpace.open(wb.study, "ours").space.vectors)
    script = f"import numpy, sklearn.cluster as c; c.KMeans(100).fit(numpy.load({str(array)!r}))"
    peer_seconds, _ = python(script, repeats=3)
    return Figure("cluster words, k=100, whole process", seconds, "scikit-learn", peer_seconds, 2)


def _both_scores(wb: Workbench, title: str, file: str, measure: str) -> str:
    from gensim.test.utils import datapath

    ours, theirs = (wb.evaluate_space(s, datapath(file)).summary for s in ("ours", "word2vec"))
    return f"{title} {ours[measure]:.3f} against {theirs[measure]:.3f}"


def _agreement(wb: Workbench) -> float:
    words = WordSpace.open(wb.study, "ours")
    left, values, _ = svds(open_stage(words, "ppmi").matrix.astype(float), 100, tol=0)
    exact = left * values**words.details.settings.power
    ours, theirs = (nearest(v, v, 11).indices[:, 1:] for v in (words.space.vectors, exact))
    return float((ours[:, :, None] == theirs[:, None, :]).sum() / ours.size)


def _documents(wb: Workbench) -> Iterator[Figure]:
    matrix = DocumentRecipe(min_count=5, dims=100).build(wb.study.select("mixed"), silent).matrix
    points, queries = matrix.weights, matrix.weights[::30]
    peer = NearestNeighbors(n_neighbors=7, metric="cosine").fit(points)
    yield Figure(
        f"7 neighbours of {queries.shape[0]:,} documents among {points.shape[0]:,}",
        timed(lambda: nearest(queries, points, 7)),
        "scikit-learn",
        timed(lambda: peer.kneighbors(queries)),
        2,
    )
    reduced = matrix.vectors
    yield Figure(
        "k-means of documents, k=20, 100 dimensions",
        timed(lambda: kmeans(reduced, 20), 3),
        "scikit-learn",
        timed(lambda: KMeans(20, random_state=0, tol=0).fit(reduced), 3),
        2,
    )
