import gzip

import pytest

from workbench_data.documents import Document
from workbench_data.errors import WorkbenchError
from workbench_storage.formats import decoding

TOTALS = " \t1999,500,9,1\t2000,1000,9,1\t2001,2000,9,1\t2002,4000,9,1\t"
VERSION_2 = (
    "Cat\t2000\t1\t1\ncat\t2000\t4\t2\ncat\t2002\t8\t3\ncat_NOUN\t2000\t4\t2\n"
    "cats\t2001\t6\t1\nbobcat\t2000\t7\t1\nfat cat\t2001\t2\t1"
)
VERSION_3 = (
    "Cat\t2000,1,1\ncat\t2000,4,2\t2002,8,3\ncat_NOUN\t2000,4,2\n"
    "cats\t2001,6,1\nbobcat\t2000,7,1\nfat cat\t2001,2,1\n"
)


def column(result, name):
    return [row[name] for row in result.rows]


@pytest.fixture
def dated(wb, load):
    texts = {
        "2000-01-05": "war war a b",
        "2001-02-01": "war a b c",
        "2002-02-09": "a",
        "2003-01-01": "",
        "2010-06-01": "war",
        None: "war",
    }
    labels = ["10", "9", "9", "2", "2", "2"]
    load("c", [Document(t, label, d) for (d, t), label in zip(texts.items(), labels, strict=True)])
    return wb


def test_smoothing_reaches_over_years_and_not_over_rows(dated):
    result = dated.trends("c", "war", smoothing=1)
    assert column(result, "per_million") == [500_000, 250_000, 0, 1_000_000]
    assert column(result, "smoothed") == [375_000, 250_000, 125_000, 1_000_000]
    (line,) = result.plot.series
    assert (line.x, line.y) == ([2000, 2001, 2002, 2010], column(result, "smoothed"))
    assert result.notices == ["Left out: 1 of 6 documents, with no year."]


def test_decades_months_and_numbered_labels(dated):
    decades = dated.trends("c", "war", "a", step=10)
    assert column(decades, "period") == ["2000 to 2009"] * 2 + ["2010 to 2019"] * 2
    assert column(decades, "hits") == [3, 3, 1, 0]
    months = dated.trends("c", "war", by="month", smoothing=12)
    assert column(months, "smoothed")[:2] == [500_000, 125_000]
    assert dated.trends("c", "war", by="label").plot.series[0].x == [2, 9, 10]


def test_a_short_span_of_time_is_counted_by_day(wb, load):
    load("c", [Document("a", date=f"2020-03-0{day}T08:00:00") for day in (1, 2, 5)])
    assert column(wb.trends("c", "a"), "period") == ["2020-03-01", "2020-03-02", "2020-03-05"]


def test_what_cannot_be_plotted_is_refused(dated, load):
    load("undated", ["a", "b"])
    load("blank", [Document("", date="2000")])
    for arguments, options, message in (
        (("undated", "a"), {}, "has no dates"),
        (("blank", "a"), {}, "no text"),
        (("c",), {}, "needs a query"),
        (("c", "a"), {"by": "month", "step": 2}, "whole numbers"),
        (("c", "a"), {"by": "split"}, "No document here has"),
        (("d", "a"), {}, "no corpus named"),
    ):
        with pytest.raises(WorkbenchError, match=message):
            dated.trends(*arguments, **options)


def test_yelp_dates(wb, shared):
    wb.add("yelp", shared / "test-data/yelp/review-array.json")
    result = wb.trends("yelp", "pizza")
    assert result.summary["periods"] > 5
    assert sum(column(result, "hits")) == len(wb.kwic("yelp", "pizza").rows) > 0


@pytest.fixture
def export(tmp_path):
    def export(text, totals=TOTALS):
        folder = tmp_path / "books"
        folder.mkdir(exist_ok=True)
        (folder / "totalcounts-1").write_text(totals)
        (folder / "1-00000.gz").write_bytes(gzip.compress(text.encode()))
        return folder / "1-00000.gz"

    return export


@pytest.mark.parametrize("written", ["caf\u00e9's", "cafe\u0301's", "CAFE\u0301\u2019S"])
@pytest.mark.parametrize("typed", ["caf\u00e9's", "cafe\u0301's"])
def test_accents_and_apostrophes_match_however_they_are_written(wb, export, written, typed):
    path = export(f"{written}\t{TOTALS.split()[0][:4]}\t7\t1\n")
    assert list(wb.trends(path, typed).summary["hits"].values()) == [7]


@pytest.mark.parametrize("text", [VERSION_2, VERSION_3], ids=["version 2", "version 3"])
@pytest.mark.parametrize("chunk", [64, 1 << 20])
def test_google_books_exports(wb, export, text, chunk, monkeypatch):
    monkeypatch.setattr(decoding, "CHUNK", chunk)
    path = export(text)
    result = wb.trends(path, "cat")
    assert column(result, "per_million") == [5_000, 0, 2_000]
    assert [line["ngram"] for line in result.rows[0].detail()[0]] == ["Cat", "cat"]
    assert wb.trends(path.parent, "cat|cats", "fat cat", "cat_NOUN", "dog").summary["hits"] == {
        "cat|cats": 19,
        "fat cat": 2,
        "cat_NOUN": 4,
        "dog": 0,
    }
    assert column(wb.trends(path, "cat", case=True, where="year<2001"), "hits") == [0, 4]


def test_a_changed_export_is_read_again(wb, export):
    assert wb.trends(export(VERSION_2), "cats").summary["hits"] == {"cats": 6}
    assert wb.trends(export("cats\t2000\t1\t1")).summary["hits"] == {"cats": 1}


@pytest.mark.parametrize(
    ("text", "totals", "query", "message"),
    [
        ("cat,2000,4,2\n", TOTALS, "cat", "not a Google Books export"),
        ("a\t2000\t1\t1\n\ncat\t2000\tmany\t1\n", TOTALS, "cat", "line 3"),
        (f"{VERSION_2}\n{VERSION_3}", TOTALS, "cat", "line 8: 'Cat' is counted a second time"),
        ("cat\t2019\t1\t1\n", TOTALS, "cat", "no year 2019"),
        (VERSION_2, "2000 1000", "cat", "not a year's total"),
        (VERSION_2, TOTALS, "dog", "none of these"),
        (VERSION_2, TOTALS, "cat*", "only by words and alternatives"),
    ],
)
def test_a_doubtful_export_is_refused(wb, export, text, totals, query, message):
    with pytest.raises(WorkbenchError, match=message):
        wb.trends(export(text, totals), query)


def test_an_export_needs_its_totals(wb, tmp_path):
    (tmp_path / "cats.tsv").write_text(VERSION_2)
    with pytest.raises(WorkbenchError, match="`totals`"):
        wb.trends(tmp_path / "cats.tsv", "cat")


def test_a_real_totals_file(wb, shared):
    path = shared / "test-data/user-files/google-ngram-excerpt.tsv"
    lines = [line.split("\t") for line in path.read_text().splitlines()]
    assert {(r["query"], r["period"]): r["hits"] for r in wb.trends(path).rows} == {
        (word, int(year)): int(matches) for word, year, matches, _ in lines
    }


@pytest.mark.parametrize("field", ["not", 'size in "'])
def test_pooled_periods_open_their_lines_whatever_the_field_is_called(wb, load, field):
    load("c", [Document("war", fields={field: size}) for size in (1, 2, 11)])
    rows = wb.trends("c", "war", by=field, step=10).rows
    assert [wb.study.run(row.opens).summary["hits"] for row in rows] == [2, 1]


def test_smoothing_steps_by_the_usual_gap_thereabouts(wb, load):
    years = [*range(1900, 1932, 4), *range(1932, 1940)]
    texts = {1912: "war", 1936: "war"}
    load("c", [Document(texts.get(year, "calm"), date=str(year)) for year in years])
    rows = wb.trends("c", ["war"], smoothing=1).rows
    smoothed = {row["period"]: round(row["smoothed"]) for row in rows if row["smoothed"]}
    assert smoothed == dict.fromkeys(["1908", "1912", "1916", "1935", "1936", "1937"], 333_333)
