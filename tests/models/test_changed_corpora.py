"""Tags and held-out sentences, once documents have been added to a corpus or removed from it."""

import pytest

from workbench import WorkbenchError
from workbench.commands.parser import parse_command
from workbench_data.documents import Document

TAGS = {"the": "DET", "good": "ADJ", "old": "ADJ", "dog": "NOUN", "ran": "VERB"}
TEXTS = [("the good dog ran", "2020"), ("the old good dog", "2021"), ("the dog ran", "2021")]


def tagged():
    return [
        Document(text, date[-1], date, tagged=[[(word, TAGS[word]) for word in text.split()]])
        for text, date in TEXTS
    ]


@pytest.fixture
def partly(wb, load):
    """`whole` is tagged; `partly` is the same, and then has two documents without tags."""
    load("whole", tagged())
    load("partly", tagged())
    load("partly", [Document("good dog", "1", "2021"), Document("the good old dog", "2", "2022")])
    return wb


@pytest.mark.parametrize("query", ["<ADJ>", "'good|<VERB>'", "'the <*>'"])
@pytest.mark.parametrize(
    ("line", "columns"),
    [
        ("kwic {} {}", ["match"]),
        ("kwic {} dog --near {}", ["match"]),
        ("trends {} {} --by year", ["period", "hits", "tokens", "per_million"]),
        ("collocates {} {} --min-count 1 --measure pmi", ["ngram", "count", "score"]),
        ("profile {} {}", ["part", "count", "per_million"]),
    ],
)
def test_figures_by_tag_are_those_of_the_tagged_text(partly, line, columns, query):
    whole, part = (
        partly.study.run(parse_command(line.format(corpus, query)))
        for corpus in ("whole", "partly")
    )
    assert part.summary == whole.summary and whole.rows
    assert [[row[c] for c in columns] for row in part.rows] == [
        [row[c] for c in columns] for row in whole.rows
    ]
    assert whole.notices == []
    assert "6 tokens in 2 of 5 documents. `tag-corpus TAGGER partly`" in part.notices[0]


def test_a_group_without_tags_has_no_rate(partly):
    spread = partly.spread("partly", "<ADJ>", by="label").rows
    assert [row["per_million"] for row in spread] == [1e6 / 4, 2e6 / 7, None]
    style = partly.style("partly", by="label", word_list="<ADJ>", first=100).rows
    assert [row["list_rate"] for row in style] == [1 / 4, 2 / 7, None]
    assert partly.dispersion("partly", "<ADJ>", by="label").rows[2]["start_to_end"] == "(untagged)"
    with pytest.raises(WorkbenchError, match="these documents have none"):
        partly.kwic("partly", "<ADJ>", where="label=2")


def test_a_query_without_tags_searches_everything(partly):
    rows = partly.trends("partly", ["<s> good", "<ADJ>"], by="year").rows
    assert [(row["query"], row["tokens"]) for row in rows][2:] == [
        ("<s> good", 9),
        ("<ADJ>", 7),
        ("<s> good", 4),
    ]


def test_tag_corpus_fills_in_only_what_is_untagged(partly, load):
    load("partly", [Document("dog", tagged=[[("dog", "VERB")]])])
    assert "2 sentences" in partly.tagger("partly", name="own", test_every=0).notices[0]
    partly.tagger("whole", name="t", test_every=0)
    assert partly.tag_corpus("t", "partly").summary["tagged"] == 6
    adjectives = partly.kwic("partly", "<ADJ>")
    assert (adjectives.summary["hits"], adjectives.notices) == (6, [])
    assert partly.kwic("partly", "dog<VERB>").summary["hits"] == 1
    with pytest.raises(WorkbenchError, match="has tags already"):
        partly.tag_corpus("t", "partly")


def test_two_sets_of_tags_are_not_mixed(partly, load):
    load("other", [Document("good dog", tagged=[[("good", "JJ"), ("dog", "NN")]])])
    partly.tagger("other", name="penn", test_every=0)
    with pytest.raises(WorkbenchError, match="would be mixed"):
        partly.tag_corpus("penn", "partly")


@pytest.fixture
def add_lines(wb, tmp_path):
    """Each word has a tag of its own, so a tagger gets every held-out sentence wrong."""

    def add_lines(name, numbers):
        (tmp_path / name).write_text("".join(f"the/DET w{n}/T{n}\n" for n in numbers))
        wb.add("c", tmp_path / name, input_format="tagged", unit="line")

    return add_lines


def test_held_out_sentences_stay_held_out(wb, add_lines):
    def held_out():
        sentences = sorted(row["document"] for row in wb.surprises("m").rows)
        assert sentences == sorted(row["document"] for row in wb.tag_errors("t").rows)
        return sentences

    add_lines("one.txt", range(1, 8))
    add_lines("two.txt", range(8, 18))
    wb.lm("c", name="m", order=2, test_every=5)
    wb.tagger("c", name="t", test_every=5)
    assert held_out() == [5, 10, 15]
    wb.remove("c", "one.txt", yes=True)
    for result in (wb.surprises("m"), wb.tag_errors("t")):
        assert {row["document"] for row in result.rows} == {None, 10, 15}
        assert "1 of its 3 documents with held-out sentences" in result.notices[-1]
    add_lines("three.txt", range(18, 26))
    wb.refresh("m")
    wb.refresh("t")
    assert held_out() == [10, 15, 20, 25]
