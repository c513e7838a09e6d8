from math import log2

import pytest

from workbench.corpus import chunking, loading
from workbench_data.documents import Document
from workbench_data.errors import WorkbenchError

WORDS = {
    **{"she": "she PRON", "he": "he PRON", "a": "a DET", "and": "and CCONJ", "rich": "rich ADJ"},
    **{"married": "marry VERB", "loves": "love VERB", "love": "love NOUN", "true": "true ADJ"},
    **{"man": "man NOUN", "men": "man NOUN", "money": "money NOUN", "tea": "tea NOUN"},
}
TEXTS = {
    "old": ["she married a rich man", "she married men", "he married money", "he loves money"],
    "new": ["she loves tea", "she loves men", "true love", "money and money", "she married tea"],
}


def document(label, sentences):
    words = " ".join(sentences).split()
    lemmas, tags = zip(*(WORDS[word].split() for word in words), strict=True)
    tagged = [[(word, WORDS[word].split()[1]) for word in each.split()] for each in sentences]
    return Document(" ".join(words), label, tagged=tagged, layers={"lemma": lemmas, "pos": tags})


@pytest.fixture
def corpus(load):
    return load("c", [document(*each) for each in TEXTS.items()])


def entries(result, relation, *columns):
    rows = (row for row in result.rows if row["relation"] == relation)
    return {row["collocate"]: tuple(row[name] for name in columns) for row in rows}


def test_a_worked_example(wb, corpus):
    result = wb.sketch(corpus, "marry")
    assert list(result.columns) == ["relation", "collocate", "count", "score"]
    assert result.summary.items() >= {"pos": "VERB", "hits": 4, "source": "tag patterns"}.items()
    # Marry has 4 objects. Man is an object 3 times and modified once, and tea an object twice.
    objects = entries(result, "object", "count", "score")
    assert objects["man"] == (2, pytest.approx(14 + log2(2 * 2 / (4 + 4))))
    assert objects["tea"] == (1, pytest.approx(14 + log2(2 * 1 / (4 + 2))))
    assert entries(result, "subject", "count") == {"she": (3,), "he": (1,)}
    assert [row["collocate"] for row in wb.sketch(corpus, "marry", min_count=2)] == ["she", "man"]
    assert len(wb.sketch(corpus, "marry", relation="subject")) == 2


def test_the_commonest_part_of_speech_is_the_default(wb, corpus):
    assert wb.sketch(corpus, "love").summary["pos"] == "VERB"
    assert entries(wb.sketch(corpus, "love", pos="noun"), "modifier", "count") == {"true": (1,)}


def test_a_form_stands_for_its_lemma(wb, corpus):
    result = wb.sketch(corpus, "Married")
    assert result.rows == wb.sketch(corpus, "marry").rows
    assert result.notices == ["Married is a form of marry."]


def test_two_words_and_two_subcorpora(wb, corpus):
    columns = "count", "other_count", "typical_of"
    assert entries(wb.sketch(corpus, "marry", "love"), "object", *columns)["man"] == (2, 1, "both")
    parts = wb.sketch(corpus, "marry", against="label=new")
    assert entries(parts, "object", *columns) == {
        "man": (2, 0, "first"),
        "money": (1, 0, "first"),
        "tea": (0, 1, "other"),
    }
    alone = entries(wb.sketch(corpus, "marry", where="label=new"), "object", "score")
    assert entries(parts, "object", "other_score")["tea"] == alone["tea"]


def check_lines(wb, result):
    assert result.rows
    for row in result.rows:
        count = row["other_count" if row.get("typical_of") == "other" else "count"]
        assert len(wb.study.run(row.opens).rows) == count, row


@pytest.mark.parametrize("lemma", ["marry", "man", "money", "rich", "she"])
def test_every_entry_opens_the_lines_that_it_counted(wb, corpus, lemma):
    check_lines(wb, wb.sketch(corpus, lemma))


def test_a_comparison_opens_each_sides_lines(wb, corpus):
    check_lines(wb, wb.sketch(corpus, "marry", "love", where="label=old", against="label=new"))


def test_a_line_runs_from_the_word_to_its_collocate(wb, corpus):
    [man] = (row for row in wb.sketch(corpus, "marry") if row["collocate"] == "man")
    assert [line["match"] for line in wb.study.run(man.opens)] == [
        "married a rich man",
        "married men",
    ]


def test_chunks_make_no_difference(wb, corpus, load, monkeypatch):
    whole = wb.sketch(corpus, "marry").rows
    monkeypatch.setattr(loading, "CHARACTERS_IN_A_BATCH", 1)
    monkeypatch.setattr(chunking, "TOKENS_IN_A_CHUNK", 1)
    load("d", [document(*each) for each in TEXTS.items()])
    assert len(wb.study.select("d").chunks()) > 1
    assert wb.sketch("d", "marry").rows == whole


def test_a_treebank_goes_by_its_dependencies(wb, shared):
    wb.add("ewt", shared / "test-data" / "gold" / "en_ewt-ud-dev.conllu")
    result = wb.sketch("ewt", "take")
    assert result.summary["source"] == "dependencies"
    check_lines(wb, result)
    labelled = wb.kwic("ewt", '[lemma="take"] -compound:prt-> []').summary["hits"]
    assert labelled == sum(row["count"] for row in result if row["relation"] == "particle") > 0


@pytest.mark.parametrize(
    ("words", "options", "said"),
    [
        (["zebra"], {}, "has no word 'zebra'"),
        (["rich man"], {}, "of one word"),
        ([""], {}, "has no word"),
        (["a"], {}, "'a' is DET"),
        (["marry"], {"pos": "NOUN"}, "VERB"),
        (["marry"], {"pos": "VREB"}, "Did you mean 'VERB'"),
        (["marry"], {"relation": "objects"}, "Did you mean 'object'"),
        (["marry", "tea"], {}, "the same on both sides"),
        (["marry", "married"], {}, "The two sides are the same"),
        (["tea"], {"against": "label=old"}, "where label=old"),
    ],
)
def test_mistakes_are_explained(wb, corpus, words, options, said):
    with pytest.raises(WorkbenchError) as fault:
        wb.sketch(corpus, *words, **options)
    assert said in str(fault.value)


async def test_from_a_word_to_its_sketch_and_on_to_its_lines(wb, corpus, terminal):
    async with terminal(wb) as screen:
        await screen.command("kwic c loves")
        await screen.press("Z")
        assert "its subjects" in screen.text and "from tag patterns" in screen.text
        await screen.press("]")
        assert "its modifiers" in screen.text
        await screen.press("enter")
        assert "true love" in screen.text and "1 hit" in screen.text


async def test_a_comparison_finds_either_sides_lines(wb, corpus, terminal):
    async with terminal(wb) as screen:
        await screen.command("sketch c marry --relation subject")
        await screen.press("c", *"label=new", "enter")
        assert "◀ the rest (3)" in screen.text
        await screen.press("c", *"love", "enter")
        assert "◀ marry (4)" in screen.text and "love (3) ▶" in screen.text
        await screen.press("w")
        assert '[lemma="love" & pos="VERB"] -subject->' in screen.text
