import numpy as np
import pytest
from scipy import sparse, stats
from sklearn import metrics

from workbench_analysis.classify import splits
from workbench_analysis.classify.copies import fingerprints, first_copies
from workbench_analysis.classify.giveaways import holders_of, telling_features
from workbench_analysis.classify.label_noise import doubts_of
from workbench_analysis.classify.linear import softmax
from workbench_analysis.classify.metrics import Confusion, mcnemar, wilson_interval
from workbench_analysis.classify.slices import weak_slices
from workbench_analysis.stream import TokenStream


def test_stratified_split_has_exact_sizes_and_keeps_each_class_share():
    labels = np.repeat(np.arange(10), [100] * 8 + [93, 50])
    split = splits.stratified(labels, np.arange(943), 0.15, 0.15, seed=0)
    assert list(map(len, split)) == [660, 141, 142]
    assert np.abs(np.bincount(labels[split.test]) - 0.15 * np.bincount(labels)).max() <= 1
    other = splits.stratified(labels, np.arange(943), 0.15, 0.15, seed=1)
    assert split.test.tolist() != other.test.tolist()


@pytest.mark.parametrize("seed", range(5))
def test_copies_never_straddle_a_random_split(seed):
    random = np.random.default_rng(seed)
    copies, labels = random.integers(80, size=300), random.integers(3, size=300)
    folds = splits.k_folds(labels, copies, 5, seed)
    assert sorted(np.concatenate([fold.test for fold in folds])) == list(range(300))
    for split in [splits.stratified(labels, copies, 0.15, 0.15, seed), *folds]:
        assert sum(len(set(copies[part])) for part in split) == len(set(copies))


def test_copies_across_a_given_split_are_found():
    stream = TokenStream.from_documents([[["a", "b"]], [["c"]], [["a"], ["b"]], [["d"]]])
    split = splits.last_of_each_class(np.array([0, 1, 0, 1]), 1)
    assert splits.straddling(split, first_copies(fingerprints(stream))).tolist() == [2]


def test_class_scores_are_scikit_learns():
    random = np.random.default_rng(0)
    labels, predicted = random.integers(4, size=90), random.integers(3, size=90)
    confusion = Confusion.of(labels, predicted, 5)
    expected = metrics.precision_recall_fscore_support(labels, predicted, zero_division=0)
    ours = [confusion.precision, confusion.recall, confusion.f1, confusion.support]
    np.testing.assert_allclose(np.array(ours)[:, :4], expected)
    assert confusion.macro(confusion.f1) == pytest.approx(expected[2].mean())


@pytest.mark.parametrize(("hits", "trials"), [(0, 5), (27, 58), (529, 662), (3, 3), (5, 10)])
def test_interval_and_mcnemar_are_scipys(hits, trials):
    test = stats.binomtest(hits, trials)
    assert wilson_interval(hits, trials) == pytest.approx(test.proportion_ci(method="wilson"))
    assert mcnemar(hits, trials - hits) == pytest.approx(test.pvalue)


def test_a_planted_slice_is_found_and_chance_ones_are_not():
    random = np.random.default_rng(0)
    membership = random.random((600, 1500)) < 0.06
    wrong = random.random(600) < np.where(membership[:, 7], 0.8, 0.2)
    found = weak_slices(sparse.csr_array(membership), wrong, min_support=10)
    assert found.columns[found.q < 0.05].tolist() == [7]
    assert (found.p < 0.05).sum() > 20
    table = metrics.confusion_matrix(membership[:, 7], wrong)
    assert found.p[0] == pytest.approx(stats.fisher_exact(table, "greater").pvalue)


def test_a_giveaway_must_beat_the_prior():
    labels = np.repeat([0, 1], [990, 30])
    everywhere, telling = np.ones(1020), labels
    counts = sparse.csr_array(np.column_stack([everywhere, telling]))
    found = telling_features(holders_of(counts, labels, 2), labels)
    assert list(found) == [(1, 1, 1.0, 1.0)]


@pytest.mark.parametrize(("class_count", "share"), [(2, 0.1), (5, 0.2), (5, 0)])
def test_the_share_of_wrong_labels_and_each_ones_doubt_are_recovered(class_count, share):
    random = np.random.default_rng(0)
    chances = softmax(4 * random.normal(size=(6000, class_count)))
    true = (chances.cumsum(axis=1) < random.random((6000, 1))).sum(axis=1)
    is_wrong = random.random(6000) < share
    labels = (true + is_wrong * random.integers(1, class_count, 6000)) % class_count
    doubts = doubts_of([np.log(chances) / 2, random.normal(size=chances.shape)], labels)
    assert doubts.share == pytest.approx(share, abs=0.02)
    assert doubts.chances[doubts.rows].sum() == pytest.approx(
        is_wrong[doubts.rows].sum(), rel=0.1, abs=5
    )
    assert (np.diff(doubts.chances[doubts.rows]) <= 0).all()
