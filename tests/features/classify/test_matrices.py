"""z = θ·x, worked out again from what is exported."""

import csv
from collections import defaultdict

import numpy as np
import pytest
from scipy import sparse
from scipy.special import expit, softmax

from workbench_data.errors import WorkbenchError


def exported(result, path):
    result.save(path)
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def logged(wb, run):
    return {row["document"]: row["confidence"] for row in wb.predictions(run)}


def test_class_frequencies_and_theta_give_z(reviews, tmp_path):
    reviews.train("reviews", name="sums", preset="tweet-frequencies", test_last=5)
    weights = exported(reviews.theta("sums"), tmp_path / "theta.csv")
    theta = {row["feature"]: float(row["theta"]) for row in weights}
    assert list(theta) == ["bias", "sum(neg)", "sum(pos)"]
    rows = exported(reviews.feature_matrix("sums", part="test"), tmp_path / "x.csv")
    z = {int(r["document"]): sum(float(r[name]) * theta[name] for name in theta) for r in rows}
    assert list(z.values()) == pytest.approx([float(row["z"]) for row in rows])
    assert {number: expit(abs(each)) for number, each in z.items()} == pytest.approx(
        logged(reviews, "sums")
    )
    working = reviews.explain("sums", document=61).summary
    assert np.dot(working["theta"], working["vector"]) == pytest.approx(z[61]) == working["z"]


@pytest.mark.parametrize("model", ["bernoulli-nb", "multinomial-nb", "nb-logistic"])
def test_the_cells_of_a_sparse_matrix_and_theta_give_z(reviews, tmp_path, model):
    reviews.train("reviews", name="run", model=model, calibrate=False)
    theta = {row["column"]: row for row in exported(reviews.theta("run"), tmp_path / "theta.csv")}
    z = defaultdict(float)
    for cell in exported(reviews.feature_matrix("run", part="test"), tmp_path / "x.csv"):
        assert cell["feature"] == theta[cell["column"]]["feature"]
        z[int(cell["document"])] += float(cell["value"]) * float(theta[cell["column"]]["theta"])
    assert {number: expit(abs(each)) for number, each in z.items()} == pytest.approx(
        logged(reviews, "run")
    )


@pytest.mark.parametrize("options", [{}, {"svd": 4}])
def test_scipy_reads_a_folds_matrix_for_several_classes(reviews, tmp_path, options):
    options = {"calibrate": False, **options}
    reviews.train(
        "reviews", name="run", model="logistic", label="stars", extra=["votes"], folds=3, **options
    )
    result = reviews.feature_matrix("run", part="test", fold=2, npz=(path := tmp_path / "x.npz"))
    x, theta = sparse.load_npz(path), reviews.theta("run", fold=2)
    assert (x != sparse.csr_array(result.view.x)).nnz == 0
    weights = [[row[f"theta({stars})"] for stars in "125"] for row in theta]
    with np.load(path) as saved:
        expected = [logged(reviews, "run")[document] for document in saved["documents"]]
        assert saved["labels"].tolist() == result.view.labels
    assert softmax(x @ np.array(weights), axis=1).max(axis=1) == pytest.approx(expected)
    with pytest.raises(WorkbenchError, match="fold"):
        reviews.feature_matrix("run", part="test")


def test_the_parts_hold_each_document_once_and_a_long_export_every_cell(reviews, tmp_path):
    reviews.train("reviews", name="run", char_ngrams=(1, 9), across_words=True)
    parts = {part: reviews.feature_matrix("run", part=part) for part in ("train", "dev", "test")}
    dealt = {(int(n), part) for part, result in parts.items() for n in result.view.documents}
    assert dealt == {(row["document"], row["part"]) for row in reviews.parts("run")}
    cells = exported(parts["train"], tmp_path / "x.csv")
    assert len(cells) == parts["train"].summary["nonzero"] > 5000
    assert cells[-1]["feature"] == parts["train"].rows[-1]["feature"]
