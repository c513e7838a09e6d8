import gzip
import math
import random

import pytest
from scipy.stats import chi2_contingency

from workbench.results.keys import Key
from workbench_data.documents import Document
from workbench_data.errors import WorkbenchError
from workbench_data.progress import silent
from workbench_storage.formats.word_counts import read_word_counts


@pytest.fixture
def reviews(wb, load):
    load(
        "c", [Document("Good good good film fun", "pos"), Document("bad film film good a a", "neg")]
    )
    return wb


def counts(result):
    return {row["ngram"]: (row["count"], row["ref_count"]) for row in result.rows}


def test_scores_and_ranks_against_the_rest(reviews):
    good, fun = reviews.keywords("c", where="label=pos").rows
    g2 = chi2_contingency([[3, 2], [1, 5]], correction=False, lambda_="log-likelihood").statistic
    assert good == {
        "ngram": "good",
        "count": 3,
        "ref_count": 1,
        "log_likelihood": pytest.approx(g2),
        "log_ratio": pytest.approx(math.log2((3 / 5) / (1 / 6))),
        "rank": 1,
        "ref_rank": 3,
        "range": 1,
        "dp": 0,
        "adjusted": pytest.approx(g2),
    }
    assert (fun["log_ratio"], fun["ref_rank"]) == (pytest.approx(math.log2(0.2 / (0.5 / 6))), None)
    assert "log2((1/5) / (0.5/6))" in fun.detail()[1]


@pytest.fixture
def genres(wb, load):
    """Each tragedy has a name of its own, far more often than all have "woe"."""
    names = ("ann", "bo", "cy", "di")
    load("c", [Document(f"{name} " * 60 + "woe " * 5 + "so " * 935, "tragic") for name in names])
    load("c", [Document("so " * 1_000, "comic")] * 4)
    return wb


def test_one_books_names_do_not_head_a_genres_keywords(genres):
    plain = genres.keywords("c", where="label=tragic", measure="log-likelihood").rows
    assert [row["ngram"] for row in plain] == ["ann", "bo", "cy", "di", "woe"]
    result = genres.keywords("c", where="label=tragic")
    woe, ann, *_ = result.rows
    assert (woe, ann) == (plain[-1], plain[0])
    assert (woe["range"], woe["dp"], woe["adjusted"]) == (4, 0, woe["log_likelihood"])
    assert (ann["range"], ann["dp"]) == (1, 0.75)
    assert ann["adjusted"] == pytest.approx(ann["log_likelihood"] / 60)
    assert "/ bunching 60.000" in ann.detail()[1]
    assert genres.overview("c").rows[1]["distinctive_words"][0] == "woe"
    assert genres.keywords("c", where="document=1").rows[0]["ngram"] == "ann"
    assert genres.keywords("c", where="document<3").rows[0]["ngram"] != "ann"
    assert list(counts(genres.keywords("c", where="label=tragic", min_range=2))) == ["woe"]
    by_dp = genres.keywords("c", where="label=tragic", measure="log-ratio", sort="dp")
    assert list(counts(by_dp)) == ["woe", "ann", "bo", "cy", "di"]


def test_the_bundled_genres_and_authors_are_not_known_by_names(bundled):
    def head(*corpora, **options):
        return {row["ngram"] for row in bundled.keywords(*corpora, **options).rows[:30]}

    heroes, heroines = {"caesar", "antony", "hamlet", "romeo", "timon"}, {"emma", "fanny", "elinor"}
    assert heroes & head("shakespeare", where="genre=tragedy", measure="log-likelihood")
    assert not heroes & head("shakespeare", where="genre=tragedy")
    assert not heroines & head("austen", "shakespeare")
    assert {"emma", "knightley", "harriet"} <= head("austen", where="title=Emma")
    plain = head("tweets", where="label=pos", measure="log-likelihood")
    assert len(plain & head("tweets", where="label=pos")) >= 25


def test_the_adjusted_score_equals_a_plain_version(wb, load):
    rng = random.Random(0)
    texts = [
        rng.choices("abcdefgh", [rng.random() ** 3 for _ in range(8)], k=20 * n)
        for n in range(1, 9)
    ]
    load("c", list(map(" ".join, texts)))
    load("other", ["z y x h g"])
    shares = [len(text) / sum(map(len, texts)) for text in texts]
    more, less = wb.keywords("c", "other").rows, wb.keywords("other", "c", direction="less").rows
    for row in more:
        f, each = row["count"], [text.count(row["ngram"]) for text in texts]
        squares = sum((v - f * s) ** 2 for v, s in zip(each, shares, strict=True))
        bunching = squares / (f * (1 - sum(s * s for s in shares)))
        assert 1 < bunching < f
        assert row["adjusted"] == pytest.approx(row["log_likelihood"] / bunching)
    assert [(r["ngram"], r["dp"], pytest.approx(r["adjusted"])) for r in more] == [
        (r["ngram"], r["dp"], r["adjusted"]) for r in less
    ]


def test_a_list_has_no_dispersion(reviews, write):
    options = {"counts": write("list.txt", "sea 9\nfilm 1\n"), "direction": "less"}
    [sea] = reviews.keywords("c", **options).rows
    assert "dp" not in sea and sea["adjusted"] == sea["log_likelihood"]
    with pytest.raises(WorkbenchError, match="no parts"):
        reviews.keywords("c", **options, max_dp=0.5)


def test_words_keep_their_names_after_documents_have_left(wb, load, write):
    wb.add("c", gone := write("a.txt", "one two three"))
    wb.add("c", write("b.txt", "whale whale sea"))
    wb.remove("c", gone, yes=True)
    assert counts(wb.keywords("c", load("other", ["sea sky"]))) == {"whale": (2, 0)}


def test_used_less_mirrors_used_more(reviews):
    less = reviews.keywords("c", where="label=pos", direction="less")
    more = reviews.keywords("c", against="label=pos")
    assert counts(less) == {"a": (0, 2), "bad": (0, 1), "film": (1, 2)}
    assert [(r["ngram"], -r["log_ratio"]) for r in less.rows] == [
        (r["ngram"], pytest.approx(r["log_ratio"])) for r in more.rows
    ]


def test_with_no_sides_given_a_key_steps_through_the_labels(reviews):
    result = reviews.keywords("c")
    step = next(action for action in result.actions if action.key is Key.NEXT)
    assert result.summary["target"] == "label=neg"
    assert reviews.study.run(step.call(result.rows[0])).summary["target"] == "label=pos"


def test_another_corpus_with_its_own_vocabulary(reviews, load):
    load("other", ["the end , good film , the end"])
    assert counts(reviews.keywords("c", "other", n=2, min_count=2)) == {"good good": (2, 0)}
    options = {"direction": "less", "punctuation": False, "stop_words": False}
    assert counts(reviews.keywords("c", "other", **options)) == {"end": (0, 2)}
    load("other", ["end"])
    assert counts(reviews.keywords("c", "other", **options)) == {"end": (0, 3)}


def test_tokens_that_only_one_tokenizer_makes_are_not_keywords(wb, load):
    load("split", ["I don't don't sing"])
    load("whole", ["I don't do"], "whitespace")
    result = wb.keywords("split", "whole")
    assert counts(result) == {"sing": (1, 0)}
    assert "different rules" in result.notices[0]


def test_overlap_is_pointed_out(reviews):
    assert "same documents" in reviews.keywords("c", "c", where="label=pos").notices[0]


def test_against_a_list_which_has_no_punctuation(wb, load, tmp_path):
    load("c", ["Whale, whale, the sea."])
    path = tmp_path / "web.txt"
    path.write_text("the\t600000000000\nThe\t100\nwhale\t50\nthe sea\t9\nof the\t99\n")
    result = wb.keywords("c", counts=path)
    assert counts(result) == {"whale": (2, 50), "sea": (1, 0)}
    assert (result.summary["target_size"], result.summary["reference_size"]) == (4, 600000000150)
    assert "stops at a count of 50" in result.notices[0]
    assert wb.keywords("c", counts=path, total=10**12).summary["reference_size"] == 10**12
    assert counts(wb.keywords("c", counts=path, n=2)) == {"the sea": (1, 9)}


@pytest.mark.parametrize(
    "content",
    [
        b"the\t1200\ncaf\xc3\xa9\t30\n1984\t2\n",
        b"the 1200\r\ncaf\xc3\xa9 30\r\n\r\n1984 2",
        b"the 1,200\ncaf\xc3\xa9 30\n1984 2",
        "   1200 the\n     30 café\n      2 1984\n".encode(),
        'word,count\nthe,"1,200"\ncafé,30\n1984,2\nTotal,1232\n'.encode("utf-8-sig"),
        "#Word Types: 3\n#Word Tokens: 1232\n1\t1.2E+03\tthe\n2\t30\tcafé\n3\t2\t1984\n".encode(),
        "1;the;1200\n2;café;30\n3;1984;2\n".encode("utf-16"),
        gzip.compress("ngram,count,per_million\nthe,1200,9.5\ncafé,30,1.5\n1984,2,0.1\n".encode()),
    ],
    ids=[
        "tabs",
        "spaces",
        "thousands",
        "uniq",
        "spreadsheet",
        "AntConc",
        "ranked",
        "our own export",
    ],
)
def test_lists_as_people_hold_them(tmp_path, content):
    (tmp_path / "list").write_bytes(content)
    assert read_word_counts(tmp_path / "list", None, silent) == {"the": 1200, "café": 30, "1984": 2}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no words|not a text"),
        ("the\t5\nof\t1.234\nand\t3\n", "line 2"),
        ("the\t5\nof\t-1\nand\t3\n", "line 2"),
        ("the\nof\n", "not clear|line 1"),
        ("the\t50\t7\nof\t30\t6\n", "not clear"),
        ("the\t0\n", "no words to compare"),
    ],
)
def test_a_doubtful_list_is_refused(reviews, tmp_path, text, message):
    (tmp_path / "list").write_text(text)
    with pytest.raises(WorkbenchError, match=message):
        reviews.keywords("c", counts=tmp_path / "list")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"where": "words>0"}, "none is left"),
        ({"counts": "absent.txt"}, "absent.txt"),
        ({"counts": "a.txt", "against": "label=pos"}, "of its own"),
        ({"total": 5}, "`counts`"),
    ],
)
def test_sides_that_make_no_comparison(reviews, options, message):
    with pytest.raises(WorkbenchError, match=message):
        reviews.keywords("c", **options)


@pytest.mark.parametrize(
    "listing",
    [
        "WORD  COUNT  PERCENT  bar graph\nthe  53.10 B  7.14%  the\ncat  1.5 M  0.01%  cat\n",
        "word\tcount\nthe\t53.10 B\ncat\t1.5M\n",
        "1 the 53.1 billion\n2 cat 1,5 million\n",
    ],
)
def test_counts_that_are_rounded_to_millions_and_billions(wb, load, write, listing):
    load("c", ["the cat"])
    result = wb.keywords("c", counts=write("counts.txt", listing))
    assert result.summary["reference_size"] == 53_101_500_000
    assert [(row["ngram"], row["ref_count"]) for row in result.rows] == [("cat", 1_500_000)]
