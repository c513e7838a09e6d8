"""The shares of a field's values over time."""

import pytest
from scipy.stats import binomtest

from workbench_data.documents import Document
from workbench_data.errors import WorkbenchError

YEARS = {"2020": ["a", "a", "b", None], "2021": ['["a", "b"]', "b"], "2023": ["b"], None: ["a"]}


@pytest.fixture
def c(wb, load):
    load("c", [Document("A text", label, year) for year in YEARS for label in YEARS[year]])
    return wb


def test_a_share_is_of_the_labelled_documents_and_opens_them(c):
    found = c.trends("c", field="label")
    assert [(row["value"], row["documents"], row["of"]) for row in found] == [
        *(("a", 2, 3), ("b", 1, 3), ("a", 1, 2), ("b", 2, 2), ("a", 0, 1), ("b", 1, 1))
    ]
    for row in found:
        interval = binomtest(row["documents"], row["of"]).proportion_ci(method="wilson")
        assert (row["low"], row["high"]) == pytest.approx(interval)
        assert (len(c.study.run(row.opens)) if row.opens else 0) == row["documents"]
    assert found.notices == ["Left out: 2 of 8 documents, with no label or no year."]


def test_smoothing_pools_documents_and_values_can_be_named(c):
    [line] = c.trends("c", ["a"], field="label", smoothing=1).plot.series
    assert line.y == pytest.approx([3 / 5, 3 / 5, 0])
    assert line.intervals[0] == pytest.approx(binomtest(3, 5).proportion_ci(method="wilson"))
    with pytest.raises(WorkbenchError, match="name its values"):
        c.trends("c", ["text"], field="label")


def test_it_says_when_the_values_are_a_models(reviews):
    reviews.apply("nb", "reviews", field="guess")
    [notice] = reviews.trends("reviews", field="guess").notices
    assert notice == "Guessed by the model 'nb': all values of 'guess'."
