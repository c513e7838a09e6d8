"""TF-IDF, SVD and nearest neighbours against scikit-learn and plain numpy."""

import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn.feature_extraction.text import TfidfTransformer

from workbench_analysis.matrices import neighbours, svd
from workbench_analysis.matrices.neighbours import nearest
from workbench_analysis.matrices.svd import fit_svd
from workbench_analysis.matrices.tfidf import TfIdf, fit_idf
from workbench_data.errors import WorkbenchError


def zipf_counts(rows, columns, seed=0):
    rates = 8 / np.arange(1, columns + 1)
    return sparse.csr_array(np.random.default_rng(seed).poisson(rates, (rows, columns)))


@pytest.mark.parametrize("sublinear", [False, True])
@pytest.mark.parametrize("unit_length", [False, True])
def test_smooth_tfidf_is_scikit_learns(sublinear, unit_length):
    counts = zipf_counts(40, 200)
    peer = TfidfTransformer(sublinear_tf=sublinear, norm="l2" if unit_length else None)
    ours = TfIdf(fit_idf(counts, "smooth", np.arange(25)), sublinear, unit_length)
    expected = peer.fit(counts[:25]).transform(counts)
    assert ours.apply(counts).toarray() == pytest.approx(expected.toarray())


def test_log2_tfidf_by_hand_with_an_empty_document_and_an_unseen_term():
    counts = sparse.csr_array([[2, 1, 0], [0, 3, 0], [0, 0, 0], [0, 0, 0], [0, 0, 5]])
    idf = fit_idf(counts, "log2", np.arange(4))
    assert idf.tolist() == [2, 1, 0]
    assert TfIdf(idf, unit_length=False).apply(counts).toarray()[:2].tolist() == [
        [4, 1, 0],
        [0, 3, 0],
    ]
    assert not TfIdf(idf).apply(counts).toarray()[2:].any()


@pytest.mark.parametrize("limit", [10, 1000], ids=["lanczos", "direct"])
@pytest.mark.parametrize("shape", [(300, 500), (500, 300)])
@pytest.mark.parametrize("as_dense", [False, True])
def test_svd_is_lapacks(monkeypatch, limit, shape, as_dense):
    monkeypatch.setattr(svd, "DIRECT_LIMIT", limit)
    matrix = zipf_counts(*shape)
    left, values, _ = np.linalg.svd(matrix.toarray(), full_matrices=False)
    fitted = fit_svd(matrix.toarray() if as_dense else matrix, 12)
    assert fitted.singular_values == pytest.approx(values[:12], rel=1e-4)
    assert abs(fitted.project(matrix)) == pytest.approx(abs(left * values)[:, :12], abs=0.03)


@pytest.mark.parametrize("limit", [10, 1000], ids=["lanczos", "direct"])
def test_svd_stops_at_the_rank(monkeypatch, limit):
    monkeypatch.setattr(svd, "DIRECT_LIMIT", limit)
    matrix = sparse.csr_array(np.tile(zipf_counts(3, 200).toarray(), (80, 1)))
    fitted = fit_svd(matrix, 20)
    assert len(fitted.singular_values) == 3
    assert fitted.project(matrix) @ fitted.components == pytest.approx(matrix.toarray(), abs=1e-3)


def test_svd_of_zeros_is_refused():
    with pytest.raises(WorkbenchError, match="zero"):
        fit_svd(sparse.csr_array((3, 4)), 2)


@pytest.mark.parametrize("metric", ["cosine", "euclidean"])
@pytest.mark.parametrize("as_dense", [False, True])
@pytest.mark.parametrize("query_count", [1, 50])
def test_neighbours_are_those_of_the_full_matrix(monkeypatch, metric, as_dense, query_count):
    monkeypatch.setattr(neighbours, "BATCH_CELLS", 3000)
    queries, points = zipf_counts(query_count, 400, 1), zipf_counts(300, 400, 2)
    distances = cdist(queries.toarray(), points.toarray(), metric)
    expected = np.argsort(distances.round(11), kind="stable")[:, :7]
    if as_dense:
        queries, points = queries.toarray(), points.toarray()
    found = nearest(queries, points, 7, metric)
    assert found.indices.tolist() == expected.tolist()
    scores = 1 - found.scores if metric == "cosine" else found.scores
    assert scores == pytest.approx(np.take_along_axis(distances, expected, 1))


def test_ties_go_to_the_earlier_point_and_zero_rows_score_zero():
    points = np.array([[0, 0], [3, 3], [1, 1], [7, 7], [1, 0]], np.float32)
    found = nearest(np.array([[2, 2], [0, 0]]), points, 9)
    assert found.indices.tolist() == [[1, 2, 3, 4, 0], [0, 1, 2, 3, 4]]
    assert not found.scores[1].any()


def test_svd_converges_when_its_basis_is_too_small(monkeypatch):
    monkeypatch.setattr(svd, "DIRECT_LIMIT", 10)
    monkeypatch.setattr(svd, "BASIS_PER_DIMENSION", 2)
    monkeypatch.setattr(svd, "SPARE_BASIS", 8)
    noise = sparse.csr_array(np.random.default_rng(0).standard_normal((400, 300)))
    values = np.linalg.svd(noise.toarray(), compute_uv=False)
    fitted = fit_svd(noise, 12)
    assert fitted.singular_values == pytest.approx(values[:12], rel=1e-4)
    assert np.linalg.norm(fitted.project(noise), axis=0) == pytest.approx(values[:12], rel=1e-4)
