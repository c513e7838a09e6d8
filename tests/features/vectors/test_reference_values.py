"""Figures for the Yelp reviews that were worked out independently with scipy and scikit-learn."""

import pytest

import workbench


@pytest.fixture(scope="module")
def yelp(shared, tmp_path_factory):
    with workbench.open(tmp_path_factory.mktemp("yelp") / "store.sqlite") as wb:
        path = shared / "test-data/yelp/reviews.jsonl.gz"
        wb.add("yelp", path, token_pattern="(?i)[a-z0-9]+('[a-z]+)*")
        yield wb


@pytest.mark.parametrize(
    ("window", "pairs", "first", "last", "inertia"),
    [(1, 2_442_528, 149.2119, 19.9985, 77_237.33), (5, 12_038_120, 132.6869, 13.9210, 38_597.96)],
)
def test_textbook_vectors_and_their_clusters(yelp, window, pairs, first, last, inertia):
    name = f"window{window}"
    built = yelp.embed("yelp", name=name, preset="textbook", window=window, min_count=500)
    assert (built.summary["words"], built.summary["pairs"]) == (548, pairs)
    assert [round(built.rows[i]["singular_value"], 4) for i in (0, 99)] == [first, last]
    assert round(yelp.cluster(name, k=20, start="first").summary["inertia"], 2) == inertia
