"""A corpus at a glance: every figure opens what it counted."""

from dataclasses import replace

import pytest

from workbench.commands.parser import parse_command
from workbench.features.portrait.subcorpora import subcorpora
from workbench_data.documents import Document

SOUP, WAIT = "The hot soup was lovely soup.", "We waited and waited for the bill."


def panels_of(wb, line):
    result = replace(wb.study, interactive=True).run(parse_command(f"workbench overview {line}"))
    return {panel.title: panel for panel in result.panels}


@pytest.fixture
def cafes(load):
    labels = ["food", '["food", "service"]', "service", "service", None]
    days = ["2019-01-05", "2019-03-09", "2021-11-30T10:00:00", None, "2020-02-29"]
    return load(
        "cafes",
        [
            Document(text, label, date=day, fields={"town": town})
            for text, label, day, town in zip(
                [SOUP, f"{SOUP} {WAIT}", WAIT, WAIT, "Fine."],
                labels,
                days,
                ["York", "York", "St Ives", "St Ives", "York"],
                strict=True,
            )
        ],
    )


def test_the_summary_and_a_row_for_each_label(wb, cafes):
    result = wb.overview(cafes)
    assert result.summary["labels"] == {"service": 3, "food": 2}
    assert result.summary["typical_words"][:2] == ["waited", "soup"]
    assert {row["part"]: row["distinctive_words"][0] for row in result} == {
        "service": "waited",
        "food": "soup",
    }


@pytest.mark.parametrize("where", ["", "--where town=York", "--where 'label=food or town=York'"])
def test_every_figure_opens_what_it_counted(wb, cafes, where):
    checked = set()
    for panel in panels_of(wb, f"cafes {where}").values():
        for row in (row for row in panel.rows if row.opens):
            opened = wb.study.run(row.opens)
            if words := row.get("distinctive_words"):
                assert words == [each["ngram"] for each in opened.rows[: len(words)]]
            elif count := row.get("documents") or row.get("count"):
                assert len(opened.rows) == count
            checked.add(row.opens.feature.name)
    assert checked == {"documents", "keywords", "kwic", "fields", "read"}


def test_every_subcorpus_on_offer_has_the_size_that_it_shows(wb, cafes):
    offered = subcorpora(wb.study, cafes, "town=York").choices
    assert {"label", "date", "town", "length", "and label"} <= {each.field for each in offered}
    for each in offered:
        assert len(wb.study.select(cafes, each.condition)) == each.documents


@pytest.mark.parametrize(
    ("days", "title", "sizes"),
    [
        (["2020-02-28", "2020-03-01"], "Documents by day", [1, 0, 1]),
        (["2019-11-02", "2020-09", None], "Documents by month, 1 undated", [1, *[0] * 9, 1]),
        (["2018", "2020-03-01", "2020-04-01"], "Documents by year", [1, 0, 2]),
        (["0800-01-01", "2020-03-01"], "Documents by 50 years", [1, *[0] * 23, 1]),
    ],
)
def test_periods_suit_the_span_and_keep_their_gaps(wb, load, days, title, sizes):
    load("c", [Document(f"text {n}", date=day) for n, day in enumerate(days)])
    assert [row["documents"] for row in panels_of(wb, "c")[title].rows] == sizes


def test_numbers_and_words_cut_in_two_are_no_phrases_or_distinctive_words(wb, load):
    load("c", [Document("Gonna pay 42 dollars. Hot soup.", "a"), Document("Cold tea.", "b")])
    result = wb.overview("c")
    assert {"hot soup", "cold tea"} <= set(result.summary["phrases"])
    assert "42" not in str(result.rows[0]) and not {"gon na", "pay 42"} & {
        *result.summary["phrases"]
    }


def test_another_language_is_not_set_against_english(wb, write):
    wb.add("de", write("de.txt", "Der Hund und die Katze. Der Hund ist im Haus."), language="de")
    assert [row["word"] for row in panels_of(wb, "de")["Common words"].rows][:1] == ["hund"]


@pytest.mark.parametrize("texts", [["..."], ["the"], ["a", "!"]])
def test_a_corpus_with_nothing_to_say(wb, load, texts):
    load("c", [Document(text, str(n)) for n, text in enumerate(texts)])
    assert wb.overview("c").summary["typical_words"] == []
    assert not panels_of(wb, "c")["Common phrases"].rows
