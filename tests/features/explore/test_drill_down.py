"""Every count equals the number of lines that Enter opens, however awkward the text."""

import random
from itertools import pairwise, product

import pytest

from tests.features.explore.tagged_text import random_sentences, tagged_document
from workbench_analysis.text.language import ENGLISH
from workbench_analysis.text.tokenizers import TOKENIZERS
from workbench_data.documents import Document, Region
from workbench_data.errors import WorkbenchError

PIECES = [
    *("the", "The", "cat", "CAT", "of", "thing", "don't", "Don’t", "cannot", "gonna", "wanna"),
    *("Mr.", "mr", "U.S.", "end.", "so,", "why?", "...", "--", "well-known", "3.50", "$5", "'tis"),
    *(
        '"so"',
        '"',
        "''",
        "(a)",
        "a|b",
        "*",
        "a*b",
        "a?b",
        "{2}",
        "/x/",
        "<s>",
        "</s>",
        "<NN>",
        "\\",
    ),
    *(":)", ":-(", "#Tag", "@bob", "http://a.b/c?d", "&amp;", "soooooo", "camelCase", "camelcase"),
    *(
        "café",
        "cafe\u0301",
        "İz",
        "ΟΔΟΣ",
        "straße",
        "日本語",
        "👍🏽",
        "a\u200bb",
        "\n",
        "\n\n",
        ". . .",
    ),
    *("(555) 123 4567", "-"),
]
LABELS = ["pos", 'it\'s "or" (not)', "5", "5.0", "10", None]
FIELDS = [3, 2.5, "3", "", None, "a b", "2014-03", "2014-03-09", True, "1e3", 1000]
DATES = ["2001", "2001-03-09", "2001-03-09T10:00:00", "2002-11-01", "2015-01-01", None]
EVERY_TOKENIZER = [*TOKENIZERS, r"pattern:[A-Z][a-z]*|[a-z]{1,3}|\d+ \d+|\S"]


every_tokenizer = pytest.mark.parametrize("awkward", EVERY_TOKENIZER, indirect=True)


@pytest.fixture
def awkward(request, wb, load):
    tokenizer = getattr(request, "param", "default")
    rng = random.Random(tokenizer)
    documents = [
        Document(
            " ".join(rng.choices(PIECES, k=rng.choice([0, 1, 12, 25]))),
            rng.choice(LABELS),
            rng.choice(DATES),
            fields={"odd one": rng.choice(FIELDS)},
        )
        for _ in range(50)
    ]
    load("c", documents, tokenizer)
    return wb


def check(wb, result, column, most=12):
    rows = [row for row in result.rows if row[column] is not None]
    assert rows, result.call
    for row in random.Random(0).sample(rows, min(most, len(rows))):
        assert len(wb.study.run(row.opens).rows) == row[column], (result.call, row.opens)


@every_tokenizer
def test_every_word(awkward):
    for case in (False, True):
        check(awkward, awkward.freq("c", case=case), "count", most=1_000)


@every_tokenizer
def test_ngrams_under_every_option(awkward):
    rng = random.Random(1)
    names = ("case", "punctuation", "stop_words", "sentence_marks")
    for switches in product((False, True), repeat=4):
        options = dict(zip(names, switches, strict=True))
        options |= {"where": rng.choice([None, "label!=pos"]), "first": rng.choice([None, 150])}
        check(awkward, awkward.freq("c", n=rng.randint(1, 4), **options), "count", most=6)


@every_tokenizer
def test_collocations_and_keywords(awkward):
    for case, n in ((False, 2), (True, 3)):
        same = {"case": case, "where": "date>2001 or label=pos"}
        check(awkward, awkward.collocations("c", n=n, min_count=1, **same), "count")
        check(awkward, awkward.collocates("c", "*t*", left=n, min_count=1, **same), "count")
        check(awkward, awkward.keywords("c", n=n - 1, **same), "count")
        result = awkward.keywords("c", direction="less", **same)
        for row in result.rows[:10]:
            assert len(awkward.study.run(result.actions[0].call(row)).rows) == row["ref_count"]


@pytest.fixture
def annotated(wb, load):
    """Its speeches begin and end within sentences."""
    rng, documents = random.Random(0), []
    for number in range(10):
        document = tagged_document(
            random_sentences(rng, 5), label="xy"[number % 2], date=str(2000 + number % 3)
        )
        spaces = [at for at, character in enumerate(document.text) if character == " "]
        spans = pairwise(sorted(rng.sample(spaces, 5)))
        document.regions = [Region("speech", *s, {"speaker": rng.choice("AB")}) for s in spans]
        documents.append(document)
    load("c", documents)
    return wb


@pytest.mark.parametrize("attribute", ["word", "lemma", "pos", "tag"])
def test_lemmas_tags_and_one_part_of_speech(annotated, attribute):
    wb, rng = annotated, random.Random(attribute)
    for pos, case, where in product((None, "NOUN"), (False, True), ("label=x", "speaker=A")):
        same = {"attribute": attribute, "pos": pos, "case": case, "where": where}
        hiding = {name: rng.random() < 0.5 for name in ("punctuation", "stop_words")}
        check(wb, wb.freq("c", **same, ignore_accents=rng.random() < 0.5), "count", most=20)
        more = {name: rng.random() < 0.5 for name in ("sentence_marks", "ignore_accents")}
        check(
            wb,
            wb.freq("c", n=2, first=rng.choice([None, 90]), **same, **hiding, **more),
            "count",
            4,
        )
        check(
            wb, wb.collocations("c", n=2 if pos else 3, min_count=1, **same, **hiding), "count", 3
        )
        check(wb, wb.collocates("c", "married|the", min_count=1, **same, **hiding), "count", 3)
        check(
            wb,
            wb.trends("c", **same) if pos or attribute != "word" else wb.trends("c", "saw"),
            "hits",
            3,
        )
        for direction in ("more", "less"):
            result = wb.keywords("c", n=2, direction=direction, **same, **hiding)
            for row in result.rows[:2]:
                assert len(wb.study.run(row.opens).rows) == row["count"]
                assert len(wb.study.run(result.actions[0].call(row)).rows) == row["ref_count"]


def test_groups_of_every_kind(awkward):
    for by in ("label", "odd one", "year", "month", "day", "date", "document"):
        check(awkward, awkward.spread("c", "*", by=by, where="words>1 or(label=pos)"), "hits")
        check(awkward, awkward.dispersion("c", "*e*", by=by), "hits", most=5)
        check(awkward, awkward.trends("c", ["*", "the"], by=by), "hits", most=8)
        check(awkward, awkward.fields("c", by), "documents")
    check(awkward, awkward.trends("c", "*", step=10), "hits")


def test_profiles_and_measures(awkward):
    for row in awkward.freq("c").rows[:60:6]:
        result = awkward.profile("c", row.word)
        assert result.summary["hits"] == row["count"]
        check(awkward, result, "count", most=5)
    for group in awkward.style("c", first=40, word_list="*t* *", phrase_length=2).rows:
        for row in awkward.study.run(group.opens).rows:
            behind = awkward.study.run(row.opens)
            if row["measure"] == "words":
                assert behind.summary["occurrences"] == row["value"]
            elif isinstance(row["value"], int):
                assert len(behind.rows) == row["value"], row.opens
            assert group.get(row["measure"]) in (None, row["value"])


@every_tokenizer
def test_each_line_shows_the_token_that_was_found(awkward):
    for row in awkward.freq("c").rows:
        if row["ngram"].isalpha() and "ooo" not in row["ngram"]:
            lines = awkward.study.run(row.opens).rows
            assert {ENGLISH.fold(line["match"]) for line in lines} == {row["ngram"]}


OWN_TOKENS = ["don't", "Bob's", "cannot", "U.S.A.", "``", "1/2", "and/or", "cat", "the", "Dog", "."]


@pytest.fixture(params=["own tokens", "tagged later", "cut again"])
def trained(request, wb, load):
    """A corpus `c` with a run and a tagger. Its tokens are not always what its tokenizer gives."""
    rng = random.Random(0)
    sentences = [[(w, rng.choice("XY")) for w in rng.choices(OWN_TOKENS, k=9)] for _ in range(60)]
    texts = [" ".join(word for word, _ in sentence) for sentence in sentences]
    given = [
        Document(t, rng.choice("ab"), tagged=[s]) for t, s in zip(texts, sentences, strict=True)
    ]
    if request.param == "own tokens":
        load("c", given)
    else:
        load("c", [Document(document.text, document.label) for document in given])
        wb.tagger(load("given", given), name="first")
        wb.tag_corpus("first", "c")
    wb.train("c", name="run", model="multinomial-nb", ngrams="1-2")
    wb.tagger("given" if request.param != "own tokens" else "c", name="tagger", test_every=2)
    if request.param == "cut again":
        wb.retokenize("c", token_pattern=r"\w+", yes=True)
    return wb


@pytest.mark.parametrize("asked", ["cat", "dog", "don't", "Don’t", "cannot", "bob's", "the cat"])
def test_the_marked_text_is_the_word_asked_for(trained, asked):
    for lines in (trained.kwic("c", asked), trained.usage("run", asked)):
        assert {ENGLISH.fold(str(line["match"])) for line in lines.rows} == {ENGLISH.fold(asked)}, (
            lines.call
        )
    mistakes = trained.tag_errors("tagger", word=asked).rows
    assert mistakes
    for line in mistakes:
        assert ENGLISH.fold(line["word"]) in ENGLISH.fold(asked).split()
        assert ENGLISH.fold(asked) in ENGLISH.fold(f"{line['left']} {line['word']} {line['right']}")
    holding = {row["document"] for row in trained.kwic("c", asked).rows}
    tested = {row["document"] for row in trained.predictions("run").rows}
    listed = trained.errors("run", word=asked, show="all").rows
    assert {row["document"] for row in listed} == holding & tested


@pytest.mark.parametrize("trained", ["own tokens"], indirect=True)
def test_a_token_that_no_tokenizer_gives_is_found_in_any_case(trained):
    for lines in (trained.kwic("c", "And/Or"), trained.usage("run", "And/Or")):
        assert {str(line["match"]) for line in lines.rows} == {"and/or"}


def test_a_document_is_explained_by_the_tokens_that_it_was_tested_by(trained):
    for row in trained.predictions("run").rows:
        explained = trained.explain("run", document=row["document"]).summary
        [predicted] = trained.predict("run", document=row["document"]).rows
        assert explained["confidence"] == pytest.approx(row["confidence"], rel=1e-4)
        assert predicted["confidence"] == pytest.approx(row["confidence"], rel=1e-4)


def test_a_phrase_of_nothing_is_refused(trained):
    with pytest.raises(WorkbenchError, match="drop"):
        trained.usage("run", " ")
