"""Dropping and coding lines, and what becomes of the codes afterwards."""

import random
import re

import pytest

from tests.corpus.test_regions import play
from workbench_data.documents import Document, Region
from workbench_data.errors import WorkbenchError
from workbench_storage.anchoring import followed

ROWS = {
    "a": "They will marry in June, and so will we.",
    "b": "Marry, sir, I know not what you would have of me.",
    "c": "I shall never marry for money, she said to him.",
}


def as_file(write, rows):
    return write("rows.csv", "id,text\n" + "".join(f'{k},"{text}"\n' for k, text in rows.items()))


@pytest.fixture
def coded(wb, write):
    wb.add("c", as_file(write, ROWS), id="id")
    wb.code("c", "sense", "wed", query="marry", only="R1 in (in, for)")
    wb.code("c", "sense", drop=True, document=2, start=0, end=5)
    return wb


def senses(wb, corpus="c", query="marry", **options):
    return [row.get("sense") for row in wb.kwic(corpus, query, **options).rows]


def test_a_drop_holds_only_where_its_scheme_is_named(coded):
    assert senses(coded) == senses(coded, query="marr*") == ["wed", "dropped", "wed"]
    assert "Dropped in 'sense'" in coded.kwic("c", "marry").notices[0]
    for narrowed in (coded.kwic, coded.spread, coded.dispersion):
        summary = narrowed("c", "marry", scheme="sense").summary
        assert (summary["hits"], summary["dropped"]) == (2, 1)
    assert senses(coded, scheme="subject") == ["wed", "dropped", "wed"]
    assert senses(coded, scheme="subject,sense") == senses(coded, only="sense!=x") == ["wed"] * 2
    assert senses(coded, only="sense=dropped", scheme="sense") == ["dropped"]
    assert senses(coded, scheme="sense", dropped=True, sort="sense") == ["dropped", "wed", "wed"]
    coded.code("c", "sense", clear=True, query="marry", only="sense=dropped")
    assert senses(coded, scheme="sense") == ["wed", None, "wed"]


@pytest.mark.parametrize("dropped", [False, True])
@pytest.mark.parametrize("by", ["sense", "key,sense", "key", "match"])
def test_counts_of_codes_open_their_lines(coded, by, dropped):
    rows = coded.spread("c", "marry|will", by=by, scheme="sense", dropped=dropped).rows
    assert sum(row["hits"] for row in rows) == 4 + dropped
    assert all(len(coded.study.run(row.opens)) == row["hits"] for row in rows)


def test_dropping_a_line_of_a_sample_changes_no_other(wb, load):
    load("c", [f"the {number}" for number in range(50)])
    first, *rest = wb.kwic("c", "the", sample=5, scheme="s").rows
    wb.code("c", "s", drop=True, **{name: first[name] for name in ("document", "start", "end")})
    assert wb.kwic("c", "the", sample=5, scheme="s").rows == rest


def test_a_code_is_replaced_only_on_request_and_each_change_can_be_undone(coded):
    everything = {"query": "marry|will", "dropped": True}
    with pytest.raises(WorkbenchError, match=r"3 lines.*Nothing was stored"):
        coded.code("c", "sense", "other", **everything)
    assert coded.code("c", "Sense", " WED", keep=True, **everything).summary["changed"] == 2
    assert coded.code("c", "sense", "other", replace=True, **everything).summary["replaced"] == 5
    assert [row["change"] for row in coded.changes("c").rows] == [4, 3, 2, 1]
    with pytest.raises(WorkbenchError, match="change 4 has coded"):
        coded.undo("c", change=2)
    coded.undo("c")
    coded.undo("c", change=2)
    assert senses(coded, query="marry|will") == ["wed", "wed", "wed", None, "wed"]
    coded.code("c", "sense", clear=True)
    assert not coded.codes("c").rows
    coded.undo("c")
    [row] = coded.codes("c").rows
    assert len(coded.study.run(row.opens).rows[:]) == row["lines"] == 4


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "one way to name"),
        ({"query": "marry", "drop": True}, "one of a"),
        ({"query": "absent"}, "nothing was coded"),
        ({"document": 1}, "needs"),
        ({"document": 9, "start": 0, "end": 4}, "no document 9"),
        ({"document": 1, "start": 1, "end": 4}, "No words"),
        ({"document": 1, "start": 0, "end": 4, "match": "Them"}, "has 'They' there"),
        ({"document": 1, "start": 0, "end": 4, "sample": 3}, "applies only"),
    ],
)
def test_a_slip_codes_nothing(coded, options, message):
    with pytest.raises(WorkbenchError, match=message):
        coded.code("c", "sense", "x", **options)


def test_codes_survive_loads_and_other_tokens(coded, write):
    coded.add("c", as_file(write, {"z": "Do marry.", **ROWS}))
    assert senses(coded) == ["wed", "dropped", "wed", None]
    coded.retokenize("c", tokenizer="whitespace", yes=True)
    assert senses(coded) == ["wed", "wed"]
    assert [row["match"] for row in coded.codes("c", "sense").rows] == ["marry", "Marry", "marry"]
    coded.retokenize("c", tokenizer="nltk", yes=True)
    assert senses(coded) == ["wed", "dropped", "wed", None]


def test_codes_follow_their_words_through_an_edit_or_are_reported(coded, write):
    edits = {"a": f"I may marry. Yes!  {ROWS['a']}", "c": "Whom would you marry, if you could?"}
    added = coded.add("c", as_file(write, ROWS | edits), replace=True, yes=True)
    assert any("lost 1 code" in notice for notice in added.notices)
    assert senses(coded) == [None, "wed", "dropped", None]
    lost = {"document": 3, "start": 14, "end": 19, "scheme": "sense", "code": "wed"}
    assert coded.codes("c", lost=True).rows == [lost]
    coded.code("c", "sense", clear=True, lost=True)
    assert coded.codes("c").summary == {"schemes": 1, "codes": 2, "lost": 0, "total": 2}
    for _ in range(3):
        coded.undo("c")
    assert senses(coded) == [None] * 4


def test_a_code_never_moves_to_another_use_of_its_word():
    rng, found = random.Random(0), 0
    for _ in range(150):
        old = [(rng.choice("abcdefghijklmnopqrstuvw") if n % 4 else "x", n) for n in range(80)]
        new = list(old)
        for at in (rng.randrange(50, 80), rng.randrange(30)):
            typed = rng.choices("yz", k=rng.randrange(3))
            new[at : at + rng.randrange(10)] = [(word, None) for word in typed]
        own = [n for word, n in old if word == "x"]
        texts = (" ".join(word for word, _ in each) for each in (old, new))
        for n, span in zip(own, followed(*texts, [(2 * n, 2 * n + 1) for n in own]), strict=True):
            assert span is None or new[span[0] // 2][1] == n
            found += span is not None
    assert found > 2_400


@pytest.mark.parametrize("typed", ["for love, said she", "for money, said she", "so, said she"])
def test_a_cut_between_two_uses_of_a_word_loses_both_codes(typed):
    old = "It was long ago that I told him I would never marry him nor marry for love, said she."
    spans = [found.span() for found in re.finditer("marry", old)]
    assert followed(old, f"{old[: spans[0][1]]} {typed}.", spans) == [None, None]


def test_codes_stay_while_the_words_around_them_are_set_aside_and_taken_back(wb, write):
    path = write("talk.txt", "ANN: yes (coughs yes)\nBOB: yes\nANN: (laughs) yes\nBOB: no yes\n")
    wb.add("c", path, unit="file")
    for number, row in enumerate(wb.kwic("c", "yes").rows):
        wb.code("c", "sense", "abcde"[number], document=1, start=row["start"], end=row["end"])
    wb.add("c", path, region=["^(?P<speaker>[A-Z]+):"], aside=[r"\(.*?\)"])
    assert senses(wb, query="yes") == ["a", "c", "d", "e"]
    wb.add("c", path, region=["none"], aside=["none"])
    assert senses(wb, query="yes") == ["a", None, "c", "d", "e"]


def test_the_log_does_not_keep_a_word_that_was_edited_away(coded, write):
    coded.code("c", "topic", "time", query="June")
    coded.add("c", as_file(write, ROWS | {"a": ROWS["a"].replace("June", "May")}), replace=True)
    assert b"June" not in coded.study.store.path.read_bytes()
    assert "--query marry" in str(coded.changes("c").rows[-1])


def test_codes_go_with_their_documents_after_a_warning(coded, write):
    assert coded.notes("c").summary["codes"] == 3
    without = as_file(write, {key: ROWS[key] for key in "ac"})
    with pytest.raises(WorkbenchError, match="1 of them with marks, notes, codes"):
        coded.add("c", without, replace=True)
    coded.add("c", without, replace=True, yes=True)
    assert [(row["code"], row["lines"]) for row in coded.codes("c").rows] == [("wed", 2)]
    assert len(coded.changes("c")) == 1
    coded.remove("c", yes=True)
    assert not coded.sql("SELECT id FROM lines UNION SELECT id FROM schemes").rows


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, ["x", "y", None]),
        ({"tokenizer": "basic"}, ["x", "y", None]),
        ({"each": "speech"}, ["x", "y", None]),
        ({"where": "speaker=Bo"}, ["y", None]),
        ({"words": 2}, ["x", "y", None]),
        ({"asides": True}, ["x", "y", None]),
    ],
)
def test_a_copy_has_the_codes(wb, load, options, expected):
    text = play("One", [[("Ann", "we go"), ("Bo", "and go now")]])
    text.regions = [*text.regions, *(Region("stage", at, at, aside="Exit") for at in (3, 5))]
    load("c", [text, play("Two", [[("Bo", "and go now")]]), Document("")])
    wb.code("c", "sense", "x", query="go", only="speaker=Ann")
    wb.code("c", "sense", "y", query="go", only="speaker=Bo and title=One")
    wb.copy("c", "d", **options)
    assert senses(wb, "d", "go") == expected
    wb.code("d", "sense", clear=True)
    assert wb.copy("c", "d", **options).summary["added"] == 0
    assert not wb.codes("d").rows
