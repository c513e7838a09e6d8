"""`add(documents=...)`."""

from collections import namedtuple
from datetime import date

import numpy as np
import pandas as pd
import pytest

from workbench import WorkbenchError

TEXTS = [f"This is review number {n}, which is long enough to be known alone." for n in range(6)]


def stored(wb, corpus="c"):
    rows = wb.export(corpus).rows
    return [
        {k: v for k, v in row.items() if k != "document" and v not in (None, "")} for row in rows
    ]


def texts(wb):
    return [row["text"] for row in stored(wb)]


@pytest.mark.parametrize("shape", [list, tuple, iter, np.array, pd.Series])
def test_strings_are_kept_exactly_and_added_once(wb, shape):
    given = ["Good", "Good", "two\nlines", '{"text": 1}', "42", "naïve 😀", " NaN "]
    assert wb.add("c", documents=shape(given)).summary["added"] == len(given)
    assert wb.add("c", documents=shape(given)).summary["added"] == 0
    assert texts(wb) == given


def test_overlapping_lists_give_their_union(wb):
    wb.add("c", documents=TEXTS[:4])
    assert wb.add("c", documents=TEXTS[2:]).summary["added"] == 2
    assert wb.add("c", documents=TEXTS[::-1]).summary["added"] == 0
    assert texts(wb) == TEXTS
    assert wb.check().summary["ok"]


def test_a_list_that_grows_adds_its_new_end(wb):
    answers = ["Good", "Bad", "Good", "Fine"]
    for size in (2, 4, 2, 4):
        wb.add("c", documents=answers[:size])
    assert texts(wb) == answers
    assert wb.check().summary["ok"]


def test_replace_takes_the_labels_of_rows_with_ids(wb):
    rows = [{"id": n, "text": text, "label": "a"} for n, text in enumerate(TEXTS)]
    wb.add("c", documents=rows, id="id")
    rows[0]["label"] = "b"
    wb.add("c", documents=rows, id="id", replace=True, yes=True)
    assert [row["label"] for row in stored(wb)] == list("baaaaa")


def test_a_frame_is_the_same_rows_as_its_file(wb, tmp_path):
    frame = pd.DataFrame({"body": TEXTS, "stars": [1, 5, np.nan, 2, 5, 4], "shop": list("aabbcc")})
    frame["day"] = pd.to_datetime(["2020-01-02"] * 5 + [None])
    frame.to_csv(path := tmp_path / "a.csv", index=False)
    roles = {"text": "body", "label": "stars", "date": "day"}
    wb.add("c", documents=frame, **roles)
    wb.add("filed", path, **roles)
    assert [row.get("label") for row in stored(wb)] == ["1", "5", None, "2", "5", "4"]
    assert stored(wb) == stored(wb, "filed")
    assert wb.add("c", path, **roles).summary["added"] == 0
    assert wb.add("filed", documents=frame, **roles).summary["added"] == 0


def test_every_way_of_being_missing(wb):
    missing = [None, np.nan, pd.NA, pd.NaT, np.float32("nan"), np.datetime64("NaT", "s")]
    rows = [
        {"text": text, "label": gap, "n": gap} for text, gap in zip(TEXTS, missing, strict=True)
    ]
    wb.add("c", documents=rows)
    assert stored(wb) == [{"text": text} for text in TEXTS]
    assert wb.add("d", documents=["a b", *missing]).summary["added"] == 1


def test_cells_of_numpy_and_the_standard_library(wb):
    row = {
        "text": "a",
        "n": np.int64(3),
        "big": 2**70,
        "date": date(2020, 5, 17),
        7: np.float64(0.5),
    }
    wb.add("c", documents=[row])
    assert stored(wb) == [{"text": "a", "n": 3, "big": str(2**70), "date": "2020-05-17", "7": 0.5}]


def test_tuples_and_a_named_index(wb):
    wb.add("c", documents=[(TEXTS[0], "pos"), (TEXTS[1], "neg")])
    wb.add("c", documents=[namedtuple("Review", "label text")("odd", TEXTS[2])])
    wb.add("c", documents=pd.DataFrame({"text": TEXTS[3:4], "label": "x"}).set_index("label"))
    assert [row["label"] for row in stored(wb)] == ["pos", "neg", "odd", "x"]


def test_a_polars_frame(wb):
    polars = pytest.importorskip("polars")
    wb.add("c", documents=polars.DataFrame({"text": TEXTS[:2], "label": ["a", None]}))
    assert stored(wb) == [{"text": TEXTS[0], "label": "a"}, {"text": TEXTS[1]}]


def test_filters_apply(wb):
    rows = [{"text": text, "user": n // 3, "stars": n} for n, text in enumerate(TEXTS)]
    wb.add("c", documents=rows, where="stars>0", max_per={"user": 1})
    assert texts(wb) == [TEXTS[1], TEXTS[3]]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"documents": "reviews.csv"}, "Give a list of strings"),
        ({"documents": {"text": ["a"]}}, "Give a list of strings"),
        ({"path": pd.DataFrame({"text": ["a"]})}, "not a DataFrame.*documents="),
        ({"documents": [1, 2]}, "A document cannot be 1"),
        ({"documents": [b"a"]}, "bytes, not text"),
        ({"documents": []}, "no text in the documents"),
        ({"documents": ["a"], "path": "a.txt"}, "Leave out `path`"),
        ({"documents": [{"a": "b c"}], "text": "body"}, "no column in documents named 'body'"),
        ({"documents": pd.DataFrame([["a", "b"]], columns=["x", "x"])}, "Several columns"),
    ],
)
def test_mistakes_leave_no_corpus(wb, options, cause):
    with pytest.raises(WorkbenchError, match=cause):
        wb.add("c", **options)
    assert "c" not in wb.study.names("corpus")
