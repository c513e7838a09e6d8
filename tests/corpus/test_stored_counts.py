"""Appending never counts much again, and the head of a list outlasts it."""

import random
from collections import Counter
from itertools import product

import numpy as np
import pytest

import workbench
from workbench import WorkbenchError
from workbench.corpus import heads, stored_counts
from workbench.corpus.selection import Selection
from workbench_analysis.counts import ngrams, piles
from workbench_analysis.counts.leaders import Leaders
from workbench_analysis.counts.ngrams import NgramCounts
from workbench_analysis.stream import TokenStream
from workbench_data.progress import silent
from workbench_storage import counts as stored_rows
from workbench_storage import packs, segments


def stored(wb):
    return segments.complete_segments(wb.study.store, wb.study.corpus("c").id)


def lines_of(chance, many):
    words = [f"w{number}" for number in range(40)] + ["."]
    weights = [1 / rank for rank in range(1, 41)] + [0.5]
    return [" ".join(chance.choices(words, weights, k=10)) for _ in range(many)]


def plain_list(lines, n, punctuation):
    each = (line.split() for line in lines)
    seen = Counter(" ".join(w[i : i + n]) for w in each for i in range(len(w) - n + 1))
    kept = [pair for pair in seen.items() if punctuation or "." not in pair[0]]
    return sorted(kept, key=lambda pair: (-pair[1], pair[0].split()))


def test_a_large_segment_is_never_counted_again_and_small_ones_merge(wb, load, monkeypatch):
    monkeypatch.setattr(stored_counts, "_MOST_TOKENS_RECOUNTED", 150)
    chance = random.Random(0)
    load("c", lines_of(chance, 20), "whitespace")
    [first] = stored(wb)
    for _ in range(40):
        before = stored(wb)
        load("c", lines_of(chance, 1))
        assert stored(wb)[0] == first and stored(wb)[:-1] == before[: len(stored(wb)) - 1]
        assert stored(wb)[-1].tokens <= 160
    assert len(stored(wb)) < 8 and wb.check().summary["ok"]


def test_a_much_larger_append_takes_in_what_was_there(wb, load, monkeypatch):
    monkeypatch.setattr(stored_counts, "_MOST_TOKENS_RECOUNTED", 10)
    for many in (5, 20):
        load("c", lines_of(random.Random(many), many), "whitespace")
    assert [segment.tokens for segment in stored(wb)] == [250]


@pytest.mark.parametrize("n", [1, 2, 3])
def test_after_appends_a_list_opens_without_the_tokens(wb, load, monkeypatch, n):
    monkeypatch.setattr(stored_counts, "HEAD", 12)
    monkeypatch.setattr(stored_counts, "_TOKENS_READ_AT_A_TIME", 300)
    chance, lines = random.Random(n), []
    for many in (300, 30, 8):
        lines += (new := lines_of(chance, many))
        load("c", new, "whitespace")
    assert len(stored(wb)) == 3

    def head(punctuation):
        with workbench.open(wb.study.store.path) as again:
            result = again.freq("c", n=n, punctuation=punctuation, dispersion=False)
            rows = [(row["ngram"], row["count"]) for row in result.rows[:4]]
            return rows, result.summary["distinct"], result.summary["occurrences"]

    with monkeypatch.context() as patch:
        patch.delattr(Selection, "_read")
        for punctuation in (True, False):
            plain = plain_list(lines, n, punctuation)
            assert head(punctuation) == (plain[:4], len(plain), sum(dict(plain).values()))
            patch.delattr(heads, "summed_in_parts", raising=False)  # The first list kept both.
    everything = [(row["ngram"], row["count"]) for row in wb.freq("c", n=n).rows]
    assert everything == plain_list(lines, n, True)


@pytest.mark.parametrize("n", [1, 2, 3])
def test_a_days_text_carries_the_head_on_without_adding_everything_up(wb, load, monkeypatch, n):
    for module in (stored_counts, heads):
        monkeypatch.setattr(module, "HEAD", 16)
    monkeypatch.setattr(heads, "_SUMMED_FOR_EACH_SOUGHT", 5)
    monkeypatch.delattr(heads, "_summed_up")
    chance = random.Random(n)
    load("c", lines := lines_of(chance, 1500), "whitespace")
    for day in range(8):
        news = [f"new{day} w39 w38 w37"] * (400 if day == 4 else 1)
        lines += (new := lines_of(chance, chance.randint(1, 12)) + news)
        load("c", new, "whitespace")
        for punctuation in (True, False) if day % 3 else ():
            plain = plain_list(lines, n, punctuation)
            head = heads.ranked_head(
                wb.study.select("c"), n, punctuation=punctuation, progress=silent
            )
            rows = [(" ".join(w), count) for w, count in map(head.row, range(len(head.commonest)))]
            assert len(rows) >= 8 and rows == plain[: len(rows)]
            assert (head.types, head.occurrences) == (len(plain), sum(dict(plain).values()))


@pytest.mark.parametrize("n", [1, 2, 3])
def test_ngrams_are_looked_up_in_rows_and_packs(wb, load, monkeypatch, n):
    monkeypatch.setattr(packs, "_MOST_IN_A_PACK", 7)
    monkeypatch.setattr(stored_counts, "_NGRAMS_IN_AN_INSERTION", 50)
    monkeypatch.setattr(stored_rows, "_NGRAMS_SOUGHT_AT_A_TIME", 1000)
    load("c", lines_of(random.Random(n), 200), "whitespace")
    [segment], store = stored(wb), wb.study.store
    [every] = stored_counts.summed_in_parts(store, [segment], n, silent)
    plain = dict(zip(map(tuple, every.grams.tolist()), every.counts.tolist(), strict=True))
    sought = list(product([*range(43), 64, 65, 1000], repeat=n))
    found = stored_rows.look_up(store, segment.id, np.array(sought), silent)
    assert found.tolist() == [plain.get(gram, 0) for gram in sought]


def test_removing_the_latest_file_leaves_the_earlier_counts(wb, tmp_path):
    for name, many in (("years", 200), ("day", 5)):
        (tmp_path / f"{name}.txt").write_text("\n".join(lines_of(random.Random(many), many)))
        wb.add("c", tmp_path / f"{name}.txt", unit="line")
    first, _ = stored(wb)
    wb.remove("c", source="day.txt", yes=True)
    assert stored(wb) == [first] and wb.check().summary["ok"]
    left = wb.sql("SELECT DISTINCT segment_id FROM trigram_counts").rows
    assert [row["segment_id"] for row in left] == [first.id]


def test_old_counts_are_swept_in_several_steps(wb, load, monkeypatch):
    monkeypatch.setattr(segments, "_ROWS_SWEPT_AT_A_TIME", 3)
    monkeypatch.setattr(segments, "_PACKS_SWEPT_AT_A_TIME", 3)
    load("c", lines_of(random.Random(0), 100))
    store, steps = wb.study.store, []
    with store.writing() as connection:
        segments.discard(connection, wb.study.corpus("c").id)
    segments.sweep(store, lambda *report: steps.append(report))
    for table in ("unigram_counts", "bigram_counts", "trigram_counts", "segments", "count_heads"):
        assert wb.sql(f"SELECT * FROM {table}").rows == []
    assert len(steps) > 20


def test_leaders_are_the_commonest_without_a_broken_tie():
    chance = np.random.default_rng(0)
    for most in (1, 5, 30, 500):
        counts, leaders = chance.zipf(1.5, 200), Leaders(1, most)
        every = NgramCounts(np.arange(200)[:, None], counts)
        for start in range(0, 200, 17):
            leaders.take_in(every.take(slice(start, start + 17)))
        expected = [word for word in range(200) if (counts >= counts[word]).sum() <= most]
        assert leaders.commonest.grams[:, 0].tolist() == expected
        assert (leaders.types, leaders.occurrences) == (200, counts.sum())


@pytest.mark.parametrize("n", [3, 4, 5])
def test_ngrams_of_a_vocabulary_too_large_for_one_key(monkeypatch, n):
    monkeypatch.setattr(ngrams, "_TOKENS_AT_A_TIME", 100)
    monkeypatch.setattr(ngrams, "_TOKENS_IN_A_PILE", 100)
    words = np.array([1, 2, 3, 900_000, 2_200_000, 2_200_001], np.int32)
    ids, bounds = np.random.default_rng(n).choice(words, 900), np.array([0, 900])
    counted = ngrams.count_ngrams(TokenStream(ids, range(2_200_002), bounds, bounds), n)
    plain = Counter(tuple(ids[at : at + n].tolist()) for at in range(901 - n))
    assert list(zip(map(tuple, counted.grams.tolist()), counted.counts, strict=True)) == sorted(
        plain.items()
    )


def test_counting_is_refused_beforehand_without_room_on_the_disk(monkeypatch):
    monkeypatch.setattr(ngrams, "_TOKENS_AT_A_TIME", 2)
    usage = piles.shutil.disk_usage(".")._replace(free=20)
    monkeypatch.setattr(piles.shutil, "disk_usage", lambda _: usage)
    with pytest.raises(WorkbenchError, match="needs room on the disk"):
        ngrams.count_ngrams(TokenStream.from_documents([[list("abcd")]]), 2)
