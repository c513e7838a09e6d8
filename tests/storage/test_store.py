import random
import shutil
import sqlite3
from collections import Counter
from contextlib import closing

import numpy as np
import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

import workbench
from workbench import WorkbenchError
from workbench.corpus import stored_counts
from workbench.models.kinds import WORD_SPACE
from workbench.models.saving import claim_name
from workbench.models.stored_model import find_model
from workbench.models.word_space import WordSpaceDetails
from workbench_data.corpora import BUNDLED
from workbench_data.progress import silent
from workbench_storage import counts, packs
from workbench_storage.cancelling import cancellably
from workbench_storage.schema import metadata


def query(wb, sql):
    with closing(sqlite3.connect(wb.study.store.path)) as connection, connection:
        return connection.execute(sql).fetchall()


def test_the_migrations_make_the_schema(wb):
    with wb.study.store.reading() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_views_equal_a_plain_count_after_many_appends(wb, load):
    chance, lines = random.Random(0), []
    for size in (400, 3, 2, 5, 90, 1):
        batch = [" ".join(chance.choices("aAbcd.é", k=9)) for _ in range(size)]
        lines += [line.lower().split() for line in batch]
        load("c", batch, "whitespace")
        for n, view in enumerate(("unigrams", "bigrams", "trigrams"), start=1):
            plain = Counter(" ".join(w[i : i + n]) for w in lines for i in range(len(w) - n + 1))
            assert dict(query(wb, f"SELECT ngram, count FROM {view} WHERE corpus = 'c'")) == plain
            ranked = sorted(plain.items(), key=lambda pair: (-pair[1], pair[0]))
            result = wb.freq("c", n=n)
            assert [(row["ngram"], row["count"]) for row in result.rows[:5]] == ranked[:5]
            assert [(row["ngram"], row["count"]) for row in result.rows] == ranked
            wordy = [count for ngram, count in ranked if "." not in ngram]
            summary = wb.freq("c", n=n, punctuation=False).summary
            assert (summary["total"], summary["occurrences"]) == (len(wordy), sum(wordy))
    assert query(wb, "SELECT tokens FROM segments") == [(3600,), (900,), (9,)]


@pytest.mark.parametrize(("view", "rows"), [("unigrams", 500), ("bigrams", 499), ("trigrams", 498)])
@pytest.mark.parametrize("where", ["", "WHERE corpus = 'c'"])
def test_a_view_takes_steps_in_proportion_to_its_rows(wb, load, view, rows, where):
    load("c", [" ".join(f"w{n}" for n in range(500))])
    with closing(sqlite3.connect(wb.study.store.path)) as connection:
        connection.set_progress_handler(lambda: True, 200 * rows)  # interrupts at that many steps
        assert len(connection.execute(f"SELECT * FROM {view} {where}").fetchall()) == rows


@pytest.mark.parametrize("view", ["bigrams", "trigrams"])
def test_a_view_goes_straight_to_an_ngrams_words(wb, load, view):
    load("c", [" ".join(f"w{n}" for n in range(5_000)), *["w7 w8 w9"] * 5, "w8 w9 w10"])
    with closing(sqlite3.connect(wb.study.store.path)) as connection:
        connection.set_progress_handler(lambda: True, 2_000)
        ask = f"SELECT word2, count FROM {view} WHERE corpus = 'c' AND word1 = ? AND word2 = ?"
        assert connection.execute(ask, ("w7", "w8")).fetchall() == [("w8", 6)]
        assert connection.execute(ask, ("w10", "w11")).fetchall() == [("w11", 1)]


def test_a_common_words_rare_ngrams_take_several_packs(wb, load, monkeypatch):
    monkeypatch.setattr(packs, "_MOST_IN_A_PACK", 7)
    load("c", [f"the w{n} x{n % 3}" for n in range(30) for _ in range(n % 6)])
    expected = {f"the w{n} x{n % 3}": n % 6 for n in range(30) if n % 6}
    assert dict(query(wb, "SELECT ngram, count FROM trigrams WHERE word1 = 'the'")) == expected
    assert query(wb, "SELECT count(*), sum(count) FROM trigram_counts") == [(25, 75)]
    assert query(wb, "SELECT count(*) FROM trigram_packs") == [(3,)]


def test_an_interrupted_count_is_never_seen_and_carries_on(wb, load):
    load("c", ["a b"] * 50)

    def stop(stage, done, total):
        if stage == "Counting 2-grams":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        workbench.open(wb.study.store.path, progress=stop).freq("tweets")
    assert query(wb, "SELECT DISTINCT corpus FROM unigrams") == [("c",)]
    top = wb.freq("tweets").rows[0]
    wb.add("tweets")
    stored = query(wb, "SELECT max(count) FROM unigrams WHERE corpus = 'tweets'")
    assert stored == [(top["count"],)]


def test_a_wrong_stored_count_is_found(wb, load):
    load("c", ["a b c"])
    assert stored_counts.counts_are_right(wb.study.store, wb.study.corpus("c"), silent)
    query(wb, "UPDATE trigram_packs SET packed = json_array(json_extract(packed, '$[0]') + 1)")
    assert not stored_counts.counts_are_right(wb.study.store, wb.study.corpus("c"), silent)


def test_counts_of_a_huge_vocabulary_are_stored_exactly(wb, load):
    load("c", ["a"])
    grams = np.unique(np.random.default_rng(0).integers(0, 2**31 - 1, (50, 3)), axis=0)
    counts.write_counts(
        wb.study.store, iter([counts.insertion(99, grams, np.arange(50) * 10**6 + 1)])
    )
    (stored, numbers), _ = counts.read_counts(wb.study.store, 99, 3, range(2**31))
    assert stored.tolist() == grams.tolist() and numbers[-1] == 49 * 10**6 + 1


def test_reopening_loads_and_counts_nothing(wb):
    first = wb.freq("tweets", n=2).rows[:5]
    stages = []
    again = workbench.open(wb.study.store.path, progress=lambda stage, *_: stages.append(stage))
    assert again.freq("tweets", n=2).rows[:5] == first and stages == []


def test_a_newer_store_is_refused_untouched(wb):
    query(wb, "UPDATE alembic_version SET version_num = '9999'")
    before = wb.study.store.path.read_bytes()
    with pytest.raises(WorkbenchError, match="newer release"):
        workbench.open(wb.study.store.path)
    assert wb.study.store.path.read_bytes() == before


@pytest.mark.parametrize("content", [b"x", b"my thesis\n" * 500, None])
def test_another_file_is_never_overwritten(tmp_path, content):
    path = tmp_path / "other"
    if content:
        path.write_bytes(content)
    else:
        with closing(sqlite3.connect(path)) as connection:
            connection.execute("CREATE TABLE mine (a)")
    before = path.read_bytes()
    with pytest.raises(WorkbenchError, match="not a workbench store"):
        workbench.open(path)
    assert path.read_bytes() == before


def test_a_path_with_odd_characters(tmp_path):
    with workbench.open(tmp_path / "100% my ?store#.db") as wb:
        assert wb.corpora().rows == []
    assert (tmp_path / "100% my ?store#.db").stat().st_size


def test_models_come_back_as_stored(wb):
    arrays = {
        "m": np.arange(6.0).reshape(2, 3).T,
        "none": np.zeros((0, 4), "i2"),
        "words": ["é", ""],
    }
    claim_name(wb.study, WORD_SPACE, "s", replace=False).save(
        None, {}, WordSpaceDetails("é"), arrays
    )
    model = find_model(workbench.open(wb.study.store.path).study, "space", "s")
    read = model.arrays
    assert read["m"].tolist() == arrays["m"].tolist() and read["none"].shape == (0, 4)
    assert (read["words"], model.details["definition"]) == (["é", ""], "é")
    with pytest.raises(WorkbenchError, match="already"):
        claim_name(wb.study, WORD_SPACE, "s", replace=False)


def test_bundled_corpora_are_as_described():
    documents = {name: list(corpus.documents()) for name, corpus in BUNDLED.items()}
    assert all(len(documents[name]) == corpus.size for name, corpus in BUNDLED.items())
    assert Counter(d.label for d in documents["tweets"]) == {"pos": 2873, "neg": 1287, None: 40}
    assert sum(len(d.tagged) for d in documents["brown"]) == 57_340
    assert len({d.label for d in documents["brown"]}) == 15
    assert documents["austen"][3].fields == {"title": "Emma", "year": 1815}
    assert not any("¡" in d.text or "\ufffd" in d.text for d in documents["speeches"])


def test_the_tests_copy_of_a_bundled_corpus_is_what_a_load_stores(tmp_path, empty_store, request):
    def stored(name):
        with workbench.open(shutil.copy(empty_store, tmp_path / name)) as bench:
            bench.add("own", documents=["One text.", "Another one."])
            bench.add("tweets")
        with closing(sqlite3.connect(tmp_path / name)) as connection:
            tables = ("sqlite_sequence", *metadata.tables)
            return {table: set(connection.execute(f"SELECT * FROM {table}")) for table in tables}

    loaded = stored("loaded.sqlite")
    request.getfixturevalue("copied_corpora")
    assert stored("copied.sqlite") == loaded


def test_a_long_change_is_cancelled_and_rolled_back(wb, load):
    load("c", ["a b"])
    endless = (
        "WITH RECURSIVE up(n) AS (VALUES (1) UNION ALL SELECT n + 1 FROM up) SELECT max(n) FROM up"
    )

    def cancel(*_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), wb.study.store.writing(large=True) as connection:
        statements = ("DELETE FROM documents", endless)
        cancellably(
            connection, lambda: list(map(connection.exec_driver_sql, statements)), "", cancel
        )
    assert query(wb, "SELECT text FROM documents") == [("a b",)]
    assert wb.check().summary["ok"]
