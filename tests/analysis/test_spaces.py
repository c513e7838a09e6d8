"""Analogies, evaluation, k-means, maps and text formats."""

import numpy as np
import pytest
from scipy import sparse, stats
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA

from workbench_analysis.vectors.evaluation import read_judgements, spearman, spearman_interval
from workbench_analysis.vectors.exchange import read_rows, read_word_vectors, vector_text
from workbench_analysis.vectors.kmeans import kmeans, telling_terms
from workbench_analysis.vectors.maps import flatten
from workbench_analysis.vectors.space import Space
from workbench_data.errors import WorkbenchError

POINTS = np.random.default_rng(0).standard_normal((200, 8)).astype(np.float32)
SPACE = Space([f"w{row}" for row in range(200)], POINTS)


def cosine(first, second):
    return first @ second / np.linalg.norm(first) / np.linalg.norm(second)


def add(d, a, b, c):
    return cosine(d, b) - cosine(d, a) + cosine(d, c)


def multiply(d, a, b, c):
    to_a, to_b, to_c = ((cosine(d, word) + 1) / 2 for word in (a, b, c))
    return to_b * to_c / (to_a + 0.001)


@pytest.mark.parametrize(("method", "formula"), [("3cosadd", add), ("3cosmul", multiply)])
def test_analogies_follow_their_formulas_and_leave_out_the_question(method, formula):
    questions = np.random.default_rng(1).integers(0, 200, (20, 3))
    expected = [
        max(set(range(200)) - set(asked), key=lambda d: formula(POINTS[d], *POINTS[asked]))
        for asked in questions
    ]
    assert SPACE.answer(questions, method).tolist() == expected


def test_equally_similar_words_are_alphabetical():
    space = Space(["q", "z", "far", "a"], np.array([[1.0, 0], [1, 1], [0, 0], [1, 1]]))
    assert space.ranked(space.cosines(0), [0]).tolist() == [3, 1, 2]


def test_spearman_is_scipys_with_ties_and_none_where_undefined():
    first, second = POINTS[:, 0].round(), POINTS[:, :2].sum(axis=1)
    assert spearman(first, second) == pytest.approx(stats.spearmanr(first, second).statistic)
    assert spearman(np.ones(5), np.arange(5.0)) is None
    assert spearman_interval(0, 103) == pytest.approx((-0.1935, 0.1935), abs=1e-4)
    assert spearman_interval(1, 103) is spearman_interval(0.5, 3) is None


@pytest.mark.parametrize(
    "text",
    [
        "# note\ncat\tdog\t7.5\n\ncar\tsky\t1",
        "Word 1,Word 2,Human (mean)\ncat,dog,7.5\ncar,sky,1",
        "word1\tword2\tPOS\tscore\ncat\tdog\tN\t7.5\ncar\tsky\tN\t1",
        "cat dog 7.5\ncar sky 1.0",
        "word1;word2;rating\ncat;dog;7,5\ncar;sky;1\n;;",
        "cat,dog,7.50E+00\ncar,sky,1\n,,",
    ],
)
def test_layouts_of_rated_pairs(text):
    assert read_judgements(text.split("\n")) == ([("cat", "dog", 7.5), ("car", "sky", 1)], [])


def test_questions_keep_their_section_and_a_bad_line_is_named():
    assert read_judgements([": family", "a b c d"]) == ([], [("family", ("a", "b", "c", "d"))])
    with pytest.raises(WorkbenchError, match="Line 3"):
        read_judgements(["a b 1", "c d 2", "e f"])


@pytest.mark.parametrize("start", ["first", "k-means++"])
@pytest.mark.parametrize("layout", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize(("k", "seed"), [(1, 0), (6, 3), (25, 7)])
def test_kmeans_is_scikit_learns(start, layout, k, seed):
    points = POINTS.astype(float)
    init = points[:k] if start == "first" else start
    peer = KMeans(k, init=init, n_init=1, tol=0, random_state=seed).fit(points)
    ours = kmeans(layout(points), k, start, seed=seed)
    assert ours.assignments.tolist() == peer.labels_.tolist()
    assert ours.inertia == pytest.approx(peer.inertia_)
    assert ours.converged


@pytest.mark.parametrize("spherical", [False, True])
@pytest.mark.parametrize("seed", range(4))
def test_kmeans_skips_no_point_that_would_have_moved(spherical, seed):
    random = np.random.default_rng(seed)
    points = random.normal(size=(3000, 3)) * 10.0 ** random.uniform(-1, 1, (3000, 1)) + seed
    centroids = start = points[:7] / np.linalg.norm(points[:7], axis=1, keepdims=True)
    for _ in range(12):
        nearest = np.linalg.norm(points[:, None] - centroids, axis=2).argmin(axis=1)
        centroids = np.array([points[nearest == each].mean(axis=0) for each in range(7)])
        centroids /= np.linalg.norm(centroids, axis=1, keepdims=True) if spherical else 1
    ours = kmeans(points, 7, start, max_iter=12, spherical=spherical)
    assert ours.assignments.tolist() == nearest.tolist()


def test_an_empty_cluster_takes_the_point_of_its_number():
    points = np.array([[0.0], [0], [9], [11]])
    once = kmeans(points, 2, "first", max_iter=1)
    assert (once.assignments.tolist(), once.centroids.tolist()) == ([0] * 4, [[5], [0]])
    assert not once.converged
    assert kmeans(points, 2, "first").assignments.tolist() == [1, 1, 0, 0]


def test_kmeans_on_too_few_or_identical_points():
    assert kmeans(np.zeros((4, 2)), 3).inertia == 0
    with pytest.raises(WorkbenchError, match="--k 4"):
        kmeans(np.zeros((4, 2)), 5)


def test_telling_terms_pass_over_what_every_cluster_has():
    weights = sparse.csr_array(np.array([[9.0, 2, 0], [9, 4, 0], [9, 0, 1]]))
    telling = telling_terms(weights, np.array([0, 0, 1]), 2, 5)
    assert [(terms.tolist(), lead.tolist()) for terms, lead in telling] == [([1], [3]), ([2], [1])]


def test_a_map_is_pca():
    peer, ours = PCA(2).fit(POINTS), flatten(POINTS)
    assert ours.coordinates == pytest.approx(peer.transform(POINTS), abs=1e-3)
    assert ours.variance_shown == pytest.approx(peer.explained_variance_ratio_.sum(), rel=1e-4)
    assert flatten(np.ones((1, 1))).coordinates.tolist() == [[0, 0]]


def lines_of(pieces):
    return b"".join(pieces).decode().split("\n")


def test_vectors_survive_the_round_trip_to_the_last_bit():
    words, vectors = read_word_vectors(lines_of(vector_text(POINTS, SPACE.words)))
    assert words == SPACE.words
    assert np.array_equal(vectors, POINTS)
    assert np.array_equal(read_rows(lines_of(vector_text(sparse.csr_array(POINTS)))), POINTS)


def test_glove_lines_with_odd_words():
    words, vectors = read_word_vectors(["1 0.5 2 ", ". . . 3 4", "# 5 6", "cut 7 8"], most=3)
    assert words == ["1", ". . .", "#"]
    assert vectors.tolist() == [[0.5, 2], [3, 4], [5, 6]]


@pytest.mark.parametrize(
    ("lines", "complaint"),
    [
        ([], "no vectors"),
        (["a 1 2", "b 1"], "Line 2"),
        (["a 1 2", "b 1 2 3"], "Line 2"),
        (["a 1 2", "b nan 2"], "Line 2"),
        (["just some prose"], "Line 1"),
        (["word"], "Line 1"),
        (["3 2", "a 1 2"], "promises 3"),
    ],
)
def test_damaged_vector_files_are_refused(lines, complaint):
    with pytest.raises(WorkbenchError, match=complaint):
        read_word_vectors(lines)


def test_spherical_kmeans_settles_beside_a_point_of_zeros():
    for seed in range(60):
        points = np.random.default_rng(seed).normal(size=(8, 5)).astype(np.float32)
        points /= np.linalg.norm(points, axis=1, keepdims=True)
        points[6] = 0
        assert kmeans(points, 2, points[:2], max_iter=20, spherical=True).converged
