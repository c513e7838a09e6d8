"""Word vectors against gensim; neighbours, search and k-means against scikit-learn."""

import shutil
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from gensim.models import KeyedVectors, Word2Vec
from gensim.test.utils import datapath
from scipy.sparse.linalg import svds
from sklearn.cluster import KMeans
from sklearn.neighbors import NearestNeighbors

import workbench
from benchmarks.timing import Bench, Figure, cli, python, timed
from workbench.api import Workbench
from workbench.features.vectors.documents import Weighting
from workbench.features.vectors.stages import open_stage
from workbench.models.stored_model import find_model
from workbench_analysis.matrices.neighbours import nearest
from workbench_analysis.vectors.kmeans import kmeans
from workbench_data.progress import silent

QUERY = "a slow and boring plot"


def measure(bench: Bench) -> Iterator[Figure]:
    store = Path(shutil.copy(bench.store, bench.folder / "vectors.sqlite"))
    with workbench.open(store) as wb:
        # Whole processes go first: a child's peak memory is never less than its parent's size.
        counts = np.sort(wb.study.select("mixed").stream().counts())
        seconds, megabytes = cli(
            store, "embed", "mixed", "--name", "large", "--min-count", counts[-50_000]
        )
        words = wb.similar("large").summary["words"]
        yield Figure(f"embed {words:,} words", seconds, megabytes=megabytes, note="limit 2,000 MB")
        yield _search(bench, store)
        yield from _words(bench, store, wb)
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


def _words(bench: Bench, store: Path, wb: Workbench) -> Iterator[Figure]:
    seconds, megabytes = cli(
        store, "embed", "mixed", "--name", "ours", "--min-count", 50, "--replace", repeats=3
    )
    # gensim gets the same tokens, ready in memory; our time is that of the whole process.
    stream = wb.study.select("mixed").stream()
    texts = [stream.document(index) for index in range(stream.document_count)]
    trained: list[Word2Vec] = []
    peer_seconds = timed(lambda: trained.append(Word2Vec(texts, min_count=50, window=5)))
    trained[0].wv.save_word2vec_format(bench.folder / "word2vec.txt")
    wb.import_vectors(bench.folder / "word2vec.txt", name="word2vec")
    scores = [
        _both_scores(wb, "WordSim-353", "wordsim353.tsv", "spearman"),
        _both_scores(wb, "SimLex-999", "simlex999.txt", "spearman"),
        _both_scores(wb, "analogies", "questions-words.txt", "accuracy"),
        f"{_agreement(wb):.2%} of ten nearest neighbours are the exact SVD's (target 95%)",
    ]
    work = "embed, count 50+, window 5"
    yield Figure(work, seconds, "gensim word2vec", peer_seconds, 3, megabytes, "; ".join(scores))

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

    seconds, _ = cli(store, "cluster", "ours", "--k", 100, repeats=3)
    np.save(
        array := bench.folder / "ours.npy", find_model(wb.study, "space", "ours").arrays["vectors"]
    )
    script = f"import numpy, sklearn.cluster as c; c.KMeans(100).fit(numpy.load({str(array)!r}))"
    peer_seconds, _ = python(script, repeats=3)
    yield Figure("cluster words, k=100, whole process", seconds, "scikit-learn", peer_seconds, 2)

    questions = datapath("questions-words.txt")
    seconds = timed(lambda: wb.evaluate_space("ours", questions))
    peer_seconds = timed(lambda: trained[0].wv.evaluate_word_analogies(questions))
    yield Figure("score the analogy set", seconds, "gensim", peer_seconds, 2)


def _both_scores(wb: Workbench, title: str, file: str, measure: str) -> str:
    ours, theirs = (wb.evaluate_space(s, datapath(file)).summary for s in ("ours", "word2vec"))
    return (
        f"{title} {ours[measure]:.3f} on {ours['covered']:,} "
        f"against {theirs[measure]:.3f} on {theirs['covered']:,}"
    )


def _agreement(wb: Workbench) -> float:
    model = find_model(wb.study, "space", "ours")
    left, values, _ = svds(open_stage(wb.study, model, "ppmi").matrix.astype(float), 100, tol=0)
    exact = left * values ** model.details["settings"]["power"]
    ours, theirs = (nearest(v, v, 11).indices[:, 1:] for v in (model.arrays["vectors"], exact))
    return float((ours[:, :, None] == theirs[:, None, :]).sum() / ours.size)


def _documents(wb: Workbench) -> Iterator[Figure]:
    matrix = Weighting(min_count=5, dims=100).build(wb.study.select("mixed"), silent).matrix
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
