"""Two fields are compared as scikit-learn compares them, and each count opens its documents."""

import random

import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score

from workbench_data.documents import Document
from workbench_data.errors import WorkbenchError
from workbench_data.labels import joined_labels


def judged(load, pairs):
    return load("c", [Document("A text", one, fields={"by ann": other}) for one, other in pairs])


@pytest.fixture
def stars(load):
    rng = random.Random(0)
    ones = [rng.choice([1, 2, 3, 10]) for _ in range(80)]
    others = [one if rng.random() < 0.6 else rng.choice([1, 2, 3, 10]) for one in ones]
    judged(load, [*zip(map(str, ones), others, strict=True), ("1", None), (None, 2)])
    return ones, others


def test_the_figures_are_scikit_learns(wb, stars):
    found = wb.agreement("c", "label", "by ann")
    ones, others = np.array(stars)
    assert found.summary["kappa"] == pytest.approx(cohen_kappa_score(*stars))
    weighted = cohen_kappa_score(*stars, weights="quadratic")
    assert found.summary["weighted_kappa"] == pytest.approx(weighted)
    assert found.summary["agreement"] == np.mean(ones == others)
    assert found.summary["class_kappa"]["2"] == pytest.approx(
        cohen_kappa_score(ones == 2, others == 2)
    )
    assert [row["document"] - 1 for row in found] == np.flatnonzero(ones != others).tolist()
    assert found.notices == ["Left out, without one field or both: 2 documents."]


def test_sets_agree_whatever_their_order_and_kappa_is_the_mean_of_the_classes(wb, load):
    rng = random.Random(0)
    pairs = [[rng.sample("xyz", rng.randint(1, 2)) for _ in range(2)] for _ in range(60)]
    judged(load, [map(joined_labels, pair) for pair in pairs])
    found = wb.agreement("c", "label", "by ann")
    assert len(found) == sum(set(one) != set(other) for one, other in pairs)
    kappas = [cohen_kappa_score(*([k in p[i] for p in pairs] for i in (0, 1))) for k in "xyz"]
    assert found.summary["kappa"] == pytest.approx(np.mean(kappas))
    for row in wb.agreement("c", "label", "by ann", matrix=True):
        assert len(wb.study.run(row.opens)) == row["documents"]


def test_each_count_opens_its_documents(wb, stars):
    for row in wb.agreement("c", "label", "by ann", matrix=True, where="document>9 or label=1"):
        assert len(wb.study.run(row.opens)) == row["documents"]
    for row in wb.agreement("c", "label", "by ann").panels[1].rows:
        assert len(wb.study.run(row.opens)) == row["one"]


def test_one_label_has_no_kappa_and_no_shared_document_is_refused(wb, load):
    judged(load, [("x", "x"), ("x", "x"), ("y", None)])
    assert wb.agreement("c", "label", "by ann").summary["kappa"] is None
    with pytest.raises(WorkbenchError, match="has both"):
        wb.agreement("c", "label", "by ann", where="label=y")
