import math
import random

import numpy as np
import pytest
from nltk.collocations import BigramCollocationFinder, TrigramCollocationFinder
from nltk.metrics import BigramAssocMeasures, TrigramAssocMeasures

from workbench.results.keys import Key
from workbench_analysis.counts.association import MEASURES, Tables

SENTENCE = (
    "Rain, hail, a broken weather vane and two lost goats could not keep anyone from "
    "the village fair today!"
)
NLTK_NAMES = {
    "score": "pmi",
    "chi_square": "chi_sq",
    "log_likelihood": "likelihood_ratio",
    "t_score": "student_t",
}


def row_of(result, ngram):
    return next(row for row in result.rows if row["ngram"] == ngram)


def test_pmi_of_a_typed_sentence(wb):
    result = wb.pairs(SENTENCE, tokenizer="basic")
    assert (result.summary["tokens"], result.summary["bigrams"]) == (22, 21)
    assert row_of(result, "weather vane")["score"] == pytest.approx(4.526546, abs=1e-6)
    as_nltk = wb.pairs(SENTENCE, tokenizer="basic", over_tokens=True)
    assert row_of(as_nltk, "weather vane")["score"] == pytest.approx(4.459432, abs=1e-6)


def test_new_companies_in_manning_and_schutze():
    counts = {(0,): [15_828], (1,): [4_675], (0, 1): [8]}
    tables = Tables({key: np.array(n) for key, n in counts.items()}, 2, 14_307_668, 14_307_668)
    assert {measure: tables.score(measure)[0] for measure in MEASURES} == pytest.approx(
        {
            "t-score": 0.99993199,
            "chi-square": 1.54886921,
            "log-likelihood": 1.32538940,
            "pmi": 0.62934321,
            "log-dice": 14 + math.log2(16 / (15_828 + 4_675)),
        },
        abs=1e-7,
    )


@pytest.mark.parametrize(
    ("n", "finder", "measures"),
    [
        (2, BigramCollocationFinder, BigramAssocMeasures),
        (3, TrigramCollocationFinder, TrigramAssocMeasures),
    ],
)
def test_scores_agree_with_nltk(wb, load, n, finder, measures):
    rng = random.Random(n)
    sentences = [rng.choices("abcdefgh", range(8, 0, -1), k=rng.randint(1, 30)) for _ in range(80)]
    load("c", map(" ".join, sentences), "whitespace")
    rows = wb.collocations("c", n=n, min_count=1, over_tokens=True).rows
    peer = finder.from_documents(sentences)
    assert {tuple(row["ngram"].split()): row["count"] for row in rows} == peer.ngram_fd
    for column, name in NLTK_NAMES.items():
        expected = dict(peer.score_ngrams(getattr(measures, name)))
        scores = {tuple(row["ngram"].split()): row[column] for row in rows}
        assert scores == pytest.approx(expected, abs=1e-6), name


@pytest.mark.parametrize("text", ["a a", "a a a a", "a b", "a b a b", "a b c", "a a a b"])
def test_empty_cells_give_finite_scores_and_workings(wb, load, text):
    load("c", [text])
    for measure in MEASURES:
        rows = [
            *wb.pairs(text, measure=measure).rows,
            *wb.collocations("c", n=3, measure=measure).rows,
            *wb.collocates("c", "a", min_count=1, measure=measure).rows,
        ]
        assert rows
        for row in rows:
            assert all(math.isfinite(v) for v in row.values() if not isinstance(v, str))
            assert row.detail()[1].endswith(f"= {row['score']:,.3f}")


def test_the_pane_has_the_table_and_the_filled_in_formula(wb):
    result = wb.pairs("the cat saw the cat and the dog")
    table, formula = row_of(result, "the cat").detail()
    assert [list(line.values()) for line in table] == [
        ["the", "2 (0.75)", "1 (2.25)"],
        ["not the", "0 (1.25)", "5 (3.75)"],
    ]
    assert formula == "pmi = log2((2/7) / (3/8 × 2/8)) = 1.608"
    assert list(result.lead[0][-1].values()) == ["5 the", 0, 2, 1, 0, 0]


def test_collocates_count_each_token_once_within_the_sentence(wb, load):
    load("c", ["x a y a x\nx z", "q a"], "whitespace")
    result = wb.collocates("c", "a", left=1, right=2, min_count=1)
    assert {row["ngram"]: row["count"] for row in result.rows} == {"x": 2, "y": 1, "q": 1}
    assert row_of(result, "x")["score"] == pytest.approx(14 + math.log2(2 * 2 / (3 + 3)))


def test_one_key_steps_the_minimum_count(wb, load):
    load("c", [f"a{n} b{n}" for n in range(60) for _ in range(n)])
    result, seen = wb.collocations("c"), []
    for _ in range(5):
        seen.append((result.summary["min_count"], min(row["count"] for row in result.rows)))
        result = wb.study.run(next(a.call for a in result.actions if a.key is Key.LESS))
    assert seen == [(least, least) for least in (5, 10, 25, 50, 50)]
