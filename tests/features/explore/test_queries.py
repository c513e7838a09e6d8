import random
import re
from itertools import count

import pytest

from workbench_analysis.query import finding
from workbench_analysis.query.finding import find_hits
from workbench_analysis.query.parser import parse_query
from workbench_analysis.stream import TokenStream
from workbench_analysis.text import patterns
from workbench_data.documents import Document
from workbench_data.errors import WorkbenchError

WORDS = ["a", "b", "ab", "ba", "abb", "c"]
# Each part as it is typed, and as a regular expression over tokens that each end in a space.
PARTS = {
    **{word: f"{word} " for word in WORDS},
    "*": r"\S+ ",
    "a*": r"a\S* ",
    "*b": r"\S*b ",
    "a?b": r"a\Sb ",
    "/[ab]+/": "[ab]+ ",
    "a|c": "(?:a |c )",
    "(a b|c|b {0,1} a)": r"(?:a b |c |b (?:\S+ )?a )",
}
GAPS = {"{1}": r"\S+ ", "{0,2}": r"(?:\S+ ){0,2}", "{2,3}": r"(?:\S+ ){2,3}"}


def random_query(rng):
    pieces = [rng.choice(list(PARTS))]
    for _ in range(rng.randrange(3)):
        pieces += rng.sample(list(GAPS), rng.randrange(2)) + rng.sample(list(PARTS), 1)
    return pieces, rng.random() < 0.2, rng.random() < 0.2


def plain_hits(sentences, pieces, at_start, at_end):
    """Try every span of every sentence, shortest first."""
    pattern = re.compile("".join((PARTS | GAPS)[piece] for piece in pieces))
    base = 0
    for tokens in sentences:
        for start in range(1 if at_start else len(tokens)):
            for end in range(len(tokens) if at_end else start + 1, len(tokens) + 1):
                if pattern.fullmatch(" ".join(tokens[start:end]) + " "):
                    yield base + start, base + end
                    break
        base += len(tokens)


@pytest.mark.parametrize("batch", [40, 1_000_000])
def test_hits_equal_those_of_a_plain_matcher(batch, monkeypatch):
    monkeypatch.setattr(finding, "_ENDS_AT_A_TIME", batch)
    rng = random.Random(batch)
    sentences = [rng.choices(WORDS, k=rng.randint(1, 9)) for _ in range(25)]
    stream = TokenStream.from_documents([sentences[:10], [], sentences[10:]])
    total = 0
    for _ in range(150):
        pieces, at_start, at_end = random_query(rng)
        query = " ".join(["<s>"] * at_start + pieces + ["</s>"] * at_end)
        hits = find_hits(stream, parse_query(query, str.split, str), case=True)
        expected = list(plain_hits(sentences, pieces, at_start, at_end))
        assert list(zip(hits.starts, hits.ends, strict=True)) == expected, query
        total += len(expected)
    assert total > 1_000


def matches(wb, query, **options):
    return [row["match"] for row in wb.kwic("c", query, **options).rows]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("don't", ["Don’t", "don't"]),
        ("cafe\u0301", ["Café"]),
        ('"*"', ["*"]),
        ("(", ["("]),
        ("?", ["?"]),
        (":)", [":)"]),
        ("go ? i", []),
        ("<s>", ["Do", "I"]),
        ("know * 5", ["know (5"]),
    ],
)
def test_typed_words_find_the_text_as_written(wb, load, query, expected):
    load("c", ["Don’t go? I don't know (5 * 3) the Café :)"])
    assert matches(wb, query) == expected


def test_case_is_told_apart_only_on_request(wb, load):
    load("c", ["Rose rose ROSE"])
    assert len(matches(wb, "ROSE")) == len(matches(wb, "/R.*/")) == 3
    assert matches(wb, "R*", case=True) == ["Rose", "ROSE"]


def test_tags(wb, load):
    tagged = [[("We", "PP"), ("run", "VB"), ("a", "AT"), ("run", "NN"), ("mills", "NNS")]]
    load("c", [Document("We run a run mills", tagged=tagged)])
    assert matches(wb, "<nn*>") == ["run", "mills"]
    assert matches(wb, "run<VB> *") == ["run a"]
    assert matches(wb, "<PP|AT> run") == ["We run", "a run"]
    assert matches(wb, "run<VB>|mills") == ["run", "mills"]


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("", "needs a word"),
        ("(very good", "closing bracket at the arrow: (very good-->"),
        ("very) good", "very-->) good"),
        ("good|", "needs a word at the arrow: good|-->"),
        ("{1} good", "before its gap"),
        ("good {1}", "after its gap"),
        ("a {3,1} b", "a -->{3,1} b"),
        ("a {0,99} b", "at most 30"),
        ("a {0,2 b", "needs a gap like"),
        ("/[a/", "is not valid"),
        ("/a{99999999999}/", "regular expression"),
        ("<NX>", "No tag matches"),
        ("(" * 99 + "a" + ")" * 99, "levels of brackets"),
        ("a " * 3_000, "parts"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_query_says_where_it_went_wrong(wb, load, query, message):
    load("c", ["very good"])
    with pytest.raises(WorkbenchError) as fault:
        wb.kwic("c", query)
    assert message in fault.value.message
    assert fault.value.hint


def test_any_jumble_is_a_query_or_a_clear_error(wb, load):
    load("c", ["a b. A (b) | c"])
    rng = random.Random(0)
    pieces = [*'ab ()|*?/"\\{},<>1 ', "<s>", "</s>", "{0,2}", "\u200b", "\0", "\udc80"]
    outcomes = set()
    for _ in range(300):
        try:
            list(wb.kwic("c", "".join(rng.choices(pieces, k=rng.randint(1, 6)))).rows)
            outcomes.add("ran")
        except WorkbenchError:
            outcomes.add("refused")
    assert outcomes == {"ran", "refused"}


def test_a_slow_regex_is_stopped(wb, load, monkeypatch):
    monkeypatch.setattr(patterns, "_SECONDS", 0.05)
    load("c", ["a" * 60 + "c"])
    with pytest.raises(WorkbenchError, match="too slow"):
        wb.kwic("c", "/(a|aa|a?a)+[bd]/")


def test_a_long_search_can_be_cancelled():
    stream = TokenStream.from_documents([[["a", "b"] * 250]])

    checks = count()

    def cancel(stage, done, total):
        if next(checks) == 3:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        find_hits(stream, parse_query("a {0,30} a * a", str.split, str), case=True, progress=cancel)
