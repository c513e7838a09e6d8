"""Files with far more rows than memory could compare one by one."""

import csv
import io
import json
import random
from collections import Counter

import pytest

import workbench
from workbench.corpus import free_memory, loading
from workbench.ingest import doubts, loader, survey
from workbench_data.errors import WorkbenchError
from workbench_storage import blocks, holdings, label_counts
from workbench_storage.sources import read_sources

ROWS, ROWS_THAT_FIT = 400, 30


@pytest.fixture(autouse=True)
def small_machine(monkeypatch):
    monkeypatch.setattr(doubts, "_BYTES_FOR_A_ROW", 10**9)
    monkeypatch.setattr(free_memory, "free_bytes", lambda: ROWS_THAT_FIT * 10**9)
    monkeypatch.setattr(survey, "BYTES_KEPT", 0)
    monkeypatch.setattr(loading, "_DOCUMENTS_IN_A_BATCH", 70)
    monkeypatch.setattr(loader, "_ROWS_BETWEEN_REPORTS", 10)
    monkeypatch.setattr(holdings, "_ROWS_AT_A_TIME", 64)
    monkeypatch.setattr(blocks, "_BLOCKS_AT_A_TIME", 2)
    monkeypatch.setattr(label_counts, "_MOST_UNKEPT", 100)


def reviews(count=ROWS, *, has_ids=True):
    """A third have a stock text, a few have none, and with ids a few come twice."""
    chance, rows = random.Random(0), []
    for number in range(count):
        text = chance.choice(["Good", *[f"Visit {number} was much like any other, all told."] * 2])
        row = {"review_id": f"r{number}"} if has_ids else {}
        row |= {"text": "" if number % 50 == 7 else text, "label": chance.choice("ab")}
        is_repeat = has_ids and number % 100 == 99
        rows.append(next(r for r in rows[-90:] if len(r["text"]) > 9) if is_repeat else row)
    return rows


def written(rows, suffix):
    if suffix == "jsonl":
        return "".join(json.dumps(row) + "\n" for row in rows)
    writer = csv.DictWriter(text := io.StringIO(), rows[0], lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def assert_holds(bench, rows):
    distinct = {row.get("review_id", n): row for n, row in enumerate(rows) if row["text"]}
    expected = Counter((row["text"], row["label"]) for row in distinct.values())
    assert Counter((row["text"], row["label"]) for row in bench.export("c").rows) == expected
    assert bench.check().summary["ok"]


def add_until(bench, path, stage, done):
    def stop(now, so_far, _):
        if now.startswith(stage) and so_far >= done:
            raise KeyboardInterrupt

    with workbench.open(bench.study.store.path, progress=stop) as other:  # noqa: SIM117
        with pytest.raises(KeyboardInterrupt):
            other.add("c", path)


@pytest.mark.parametrize(("suffix", "has_ids"), [("jsonl", True), ("csv", False)])
def test_a_stopped_load_carries_on(wb, write, suffix, has_ids):
    rows = reviews(has_ids=has_ids)
    path = write(f"all.{suffix}", written(rows, suffix))
    for _ in range(2):
        add_until(wb, path, "Loading", 160)
    assert wb.study.corpus("c").documents == 280
    assert wb.add("c", path).summary["already_loaded"] == 280
    assert_holds(wb, rows)


def test_a_load_that_was_stopped_while_counting_reads_nothing_again(wb, write):
    path = write("all.jsonl", written(reviews(), "jsonl"))
    add_until(wb, path, "Counting", 0)
    summary = wb.add("c", path).summary
    assert summary["files_unchanged"] == 1
    assert wb.sql("SELECT sum(count) AS n FROM unigram_counts").rows[0]["n"] == summary["tokens"]


def test_a_table_that_has_grown_completes_its_last_row(wb, write):
    rows = [{"label": row["label"], "text": row["text"]} for row in reviews(has_ids=False)]
    whole = written(rows, "csv")
    wb.add("c", write("all.csv", whole[: whole.index("\n", len(whole) // 2) + 4].rstrip('"')))
    wb.add("c", write("all.csv", whole))
    assert_holds(wb, rows)


def test_a_wider_filter_adds_the_other_rows(wb, write):
    rows = reviews()
    path = write("all.jsonl", written(rows, "jsonl"))
    first = wb.add("c", path, where="label=a").summary["added"]
    assert wb.add("c", path).summary["already_loaded"] == first
    assert_holds(wb, rows)


@pytest.mark.parametrize("gaps", [True, False])
def test_a_further_file_is_known_where_it_overlaps(wb, write, gaps):
    texts = ["" if gaps and n % 9 == 4 else f"No. {n}" for n in range(ROWS)]
    rows = [{"text": text, "label": "a"} for text in texts]
    wb.add("c", write("all.jsonl", written(rows[:302], "jsonl")))
    wb.add("c", write("day.jsonl", written(rows[298:], "jsonl")))
    assert_holds(wb, rows)


@pytest.mark.parametrize(("name", "options"), [("all", {"replace": True}), ("copy", {})])
def test_comparing_every_row_is_refused(wb, write, name, options):
    rows = reviews()
    wb.add("c", write("all.jsonl", written(rows, "jsonl")))
    with pytest.raises(WorkbenchError, match=r"needs about .* Nothing was added"):
        wb.add("c", write(f"{name}.jsonl", written(reviews(ROWS + 5), "jsonl")), **options)
    assert_holds(wb, rows)


def test_a_source_knows_when_its_rows_have_no_gaps(wb, write):
    def unbroken_rows(text):
        wb.add("c", write("log.txt", text), unit="line")
        return read_sources(wb.study.store, wb.study.corpus("c").id)[0].unbroken_rows

    texts = ["a\nb\n", "a\nb\nc\n", "a\nb\nc\n\n", "a\nb\nc\n\nd\n"]
    assert list(map(unbroken_rows, texts)) == [2, 3, None, None]


def test_kept_label_counts_follow_additions_corrections_and_removals(wb, write):
    def add(name, label, count):
        rows = [{"text": f"{name} {number}", "label": label} for number in range(count)]
        return wb.add("c", write(f"{name}.jsonl", written(rows, "jsonl"))).summary["labels"]

    def kept():
        return [row["value"] for row in wb.sql("SELECT value FROM settings").rows]

    assert add("one", "secret", 150) == {"secret": 150}
    assert add("two", "b", 5) == {"secret": 150, "b": 5}
    assert "secret" in str(kept())
    wb.relabel(1, "b")
    assert add("three", "b", 1) == {"secret": 149, "b": 7}
    wb.remove("c", "one.jsonl", yes=True)
    assert "secret" not in str(kept())
    assert add("four", "b", 1) == {"b": 7}
