import pytest

from workbench import WorkbenchError
from workbench_analysis.text import patterns
from workbench_analysis.text.patterns import UserPattern

EXPLOSIVE = "(((a{1000}){1000}){1000})"


@pytest.mark.parametrize(
    "expression",
    [
        EXPLOSIVE,
        "a{1000000000}",
        "(a{1000,}?){1000,2000}+",
        "(" * 30 + "a" + ")+" * 30,
        "(?:" * 30 + "a" + "){2}" * 30,
        "a{9000}" * 1000,
        "(?=(b|[(]{1000}){1000})",
        "(b)?(?(1)c|(a{1000}){1000})",
        "(?x) (a{1 000} # )[\n) {1 000}",
        "(?V1)([[a-z]--[)]]{1000}){1000}",
        "(?:(a{1000}){1000}){e<=1}",
    ],
    ids=lambda expression: expression[:30],
)
def test_repeats_that_would_fill_memory_are_refused(expression):
    with pytest.raises(WorkbenchError, match="too large"):
        UserPattern(expression)


@pytest.mark.parametrize(
    ("expression", "word"),
    [
        (r"(\w{4}-){200}", "abcd-" * 200),
        ("a{0,100000000}", "aaa"),
        (r"a\{1000000}[{1000000}]", "a{1000000}{"),
        (r"(?V1)[\p{L}--[a-z]]+", "éÉ"),
        (r"(?r)\X{2}", "ab"),
        ("(?:{})+".format("|".join(f"word{n}" for n in range(3000))), "word7word2999"),
    ],
    ids=lambda text: text[:20],
)
def test_large_but_harmless_expressions_match(expression, word):
    assert UserPattern(expression).matches_whole([word, "?"]).tolist() == [True, False]


@pytest.mark.parametrize(
    ("expression", "cause"),
    [
        ("(a", "not valid: missing"),
        ("a)", "not valid: unbalanced"),
        ("(?au)a", "not valid"),
        ("(?V0)(?V1)a", "not valid"),
        ("a{99999999999}", "not valid"),
        pytest.param("(" * 2000 + ")" * 2000, "too many levels", id="deep"),
    ],
)
def test_a_bad_expression_is_explained_briefly(expression, cause):
    with pytest.raises(WorkbenchError, match=cause) as refusal:
        UserPattern(expression)
    assert len(refusal.value.message) < 200


def test_a_group_that_calls_itself_without_end_is_stopped():
    with pytest.raises(WorkbenchError, match=r"too much memory|too slow"):
        UserPattern("(?R)").find_all("a")


def test_texts_that_are_each_a_little_slow_add_up_to_a_refusal(monkeypatch):
    monkeypatch.setattr(patterns, "_SECONDS", 0.3)
    pattern = UserPattern("(a|aa)+[bd]")
    assert pattern.find_all("a" * 22) == []
    with pytest.raises(WorkbenchError, match="too slow"):
        for _ in range(500):
            pattern.find_all("a" * 22)
    assert [match[0] for match in pattern.find_all("ab aad")] == ["ab", "aad"]


def test_every_way_in_refuses(wb, load, tmp_path):
    load("c", ["a b"])
    (tmp_path / "a.txt").write_text("a b")
    for attempt in (
        lambda: wb.kwic("c", f"/{EXPLOSIVE}/"),
        lambda: wb.read("c", 1, query=f"a /{EXPLOSIVE}/"),
        lambda: wb.tokenize("a b", token_pattern=EXPLOSIVE),
        lambda: wb.add("d", tmp_path / "a.txt", token_pattern=EXPLOSIVE),
    ):
        with pytest.raises(WorkbenchError, match="too large"):
            attempt()
    assert [row["name"] for row in wb.corpora().rows] == ["c"]


def test_a_pattern_that_passes_over_stops_keeps_the_sentences(wb):
    text = 'Mr. Ode came. "Go!" she said.\n\nIt cost 3.50 in all... Did it?'
    rows = wb.tokenize(text, token_pattern=r"\p{L}+").rows
    firsts = {row["sentence"]: row["token"] for row in reversed(rows)}
    assert [firsts[number] for number in sorted(firsts)] == ["Mr", "Go", "It", "Did"]
