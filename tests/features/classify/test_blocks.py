"""Training and reading a run a block of documents at a time, against doing it all at once."""

import random

import numpy as np
import pytest

from workbench.corpus import chunking, free_memory, loading
from workbench.features.classify import examples
from workbench.models import run_training
from workbench.models.run import Run
from workbench_analysis.classify import block_experiment, shuffled_rows
from workbench_data.documents import Document
from workbench_data.errors import WorkbenchError

SIGNS = {"a": ["warm", "tender"], "b": ["dull", "flat"], "c": ["loud", "odd"]}
COMMON = ["the", "film", "films", "and", "was", "not", ",", ".", "Story", "cast"]


def review(chance, number):
    """The classes are uneven and come one after another. Some texts are empty, or copies."""
    label = "a" if number < 150 else "b" if number < 240 else "c"
    words = chance.choices(COMMON, k=chance.randint(2, 9)) + chance.choices(SIGNS[label], k=2)
    words += [f"w{chance.randrange(200)}", chance.choice(SIGNS[chance.choice("abc")])]
    text = "" if number % 41 == 0 else " ".join(chance.sample(words, len(words)))
    sets = f'["{label}", "x"]' if "cast" in text else label
    text = "the same film" if number % 37 == 0 else text
    return Document(text, label, fields={"votes": number % 7, "sets": sets, "odd": number % 2})


@pytest.fixture
def corpus(load, monkeypatch):
    monkeypatch.setattr(loading, "_DOCUMENTS_IN_A_BATCH", 41)
    chance = random.Random(0)
    return load("c", [review(chance, number) for number in range(300)])


@pytest.fixture
def shrink(wb, monkeypatch):
    def shrink():
        monkeypatch.setattr(chunking, "TOKENS_IN_A_CHUNK", 500)
        monkeypatch.setattr(examples, "MOST_TOKENS_AT_ONCE", 0)
        monkeypatch.setattr(run_training, "MOST_TOKENS_KEPT", 0)
        monkeypatch.setattr(block_experiment, "WORDS_IN_A_PILE", 1000)
        monkeypatch.setattr(shuffled_rows, "MOST_BYTES_IN_MEMORY", 1000)
        wb.study.cache.clear()
        assert len(wb.study.select("c").chunks()) > 3

    return shrink


def is_in_blocks(result):
    return any("a block at a time" in notice for notice in result.notices)


@pytest.mark.parametrize(
    "options",
    [
        {"model": "multinomial-nb"},
        {"model": "bernoulli-nb", "ngrams": "1-3", "min_documents": 2, "where": "odd=1"},
        {"model": "multinomial-nb", "ngrams": "2", "weights": "tfidf", "stem": True},
        {"model": "bernoulli-nb", "label": "sets", "case": True, "folds": 2, "ngrams": "1-2"},
        {"preset": "tweet-words", "max_share": 0.3},
        {"model": "majority"},
    ],
    ids=str,
)
def test_naive_bayes_in_blocks_is_that_of_one_matrix(wb, corpus, shrink, options):
    whole = wb.train(corpus, name="whole", **options)
    shrink()
    blocks = wb.train(corpus, name="blocks", **options)
    assert is_in_blocks(blocks) and not is_in_blocks(whole)
    for fact in ("accuracy", "trained", "features", "nonzero", "duplicates"):
        assert blocks.summary[fact] == whole.summary[fact]
    first, second = (Run.open(wb.study, name).probabilities() for name in ("whole", "blocks"))
    np.testing.assert_allclose(first, second, atol=1e-4)
    stored = (wb.explain(name, document=5).summary["confidence"] for name in ("whole", "blocks"))
    assert next(stored) == pytest.approx(next(stored), abs=1e-4)


@pytest.mark.parametrize(
    "options", [{}, {"label": "sets"}, {"label": "odd", "extra": ["length", "votes"]}], ids=str
)
def test_the_default_learns_in_blocks_from_a_corpus_in_order_of_class(wb, corpus, shrink, options):
    whole = wb.train(corpus, name="whole", char_ngrams="none", **options).summary
    shrink()
    result = wb.train(corpus, name="blocks", **options)
    assert is_in_blocks(result)
    assert (result.summary["trained"], result.summary["nonzero"]) == (
        whole["trained"],
        whole["nonzero"],
    )
    assert result.summary["accuracy"] >= whole["accuracy"] - 0.15
    wb.retrain("blocks", name="again")
    first, second = (Run.open(wb.study, name).probabilities() for name in ("blocks", "again"))
    assert first.tolist() == second.tolist()


def test_a_planted_word_is_found_in_blocks(wb, load, corpus, shrink):
    load("tagged", [Document(f"tag{n % 2} film {n}", "xy"[n % 2]) for n in range(100)])
    shrink()
    notices = wb.train("tagged", name="nb", model="bernoulli-nb").notices
    assert any("'tag0' gives the label away" in notice for notice in notices)


def test_a_runs_pages_are_the_same_in_blocks(wb, corpus, shrink):
    wb.train(corpus, name="nb", model="multinomial-nb", stem=True, test_last=40)

    def pages():
        results = [
            wb.errors("nb", show="all", word="films"),
            wb.errors("nb", show="all", duplicates=True),
            wb.usage("nb", "The films"),
            wb.usage("nb", "end", characters=True, label="a"),
            wb.nearest("nb", "a warm story w7 unheard"),
            wb.class_frequencies("nb"),
            wb.slices("nb", min_support=2, false_discovery=1.0, repeats=True),
            wb.drift("nb", corpus, where="label=b"),
            wb.drift("nb", corpus, word="loud"),
        ]
        assert all(len(result.rows) for result in results)
        return [(result.summary, list(result.rows)) for result in results]

    whole = pages()
    shrink()
    for (summary, rows), expected in zip(pages(), whole, strict=True):
        assert (summary, rows) == (expected[0], list(map(pytest.approx, expected[1])))


def test_what_needs_one_matrix_is_refused_where_blocks_fit(wb, corpus, shrink, monkeypatch):
    shrink()
    monkeypatch.setattr(examples, "_BYTES_FOR_BLOCKS", 0)
    monkeypatch.setattr(examples, "_BYTES_FOR_A_DOCUMENT", 0)
    monkeypatch.setattr(free_memory, "SURELY_FREE", 0)
    monkeypatch.setattr(free_memory, "free_bytes", lambda: 60_000)
    wb.train(corpus, name="nb", model="multinomial-nb")
    for refused in (
        lambda: wb.train(corpus, name="knn", model="knn"),
        lambda: wb.train(corpus, name="tuned", model="multinomial-nb", tune=True),
        lambda: wb.suspects("nb"),
        lambda: wb.learning_curve("nb"),
    ):
        with pytest.raises(WorkbenchError, match=r"Training needs.*sample.*Naive Bayes"):
            refused()
