"""Verse and older prose: elided endings, old verb forms, dashes and italics."""

import pytest

from workbench_analysis.text.english_lemmas import lemma_of
from workbench_analysis.text.language import Language
from workbench_analysis.text.tokenizers import get_tokenizer


def sentences(text, *language):
    stream = get_tokenizer("default", *language).encode([text])
    return [" ".join(stream.sentence(at)) for at in range(stream.sentence_count)]


def test_d_is_a_word_of_its_own_only_after_a_pronoun():
    text = "She'd have lov'd him, who’d OK'd it"
    assert sentences(text) == ["She 'd have lov'd him , who ’d OK'd it"]
    assert sentences(text, Language("en", 1)) == ["She 'd have lov 'd him , who ’d OK 'd it"]


def test_tis_is_two_words():
    assert sentences("'Tis so, 'twas 'tidy'") == ["'T is so , 't was ' tidy '"]
    assert lemma_of("'T") == "it"


def test_a_dash_goes_with_the_stop_before_it():
    text = "He left.--She stayed!--and wept.—Then Mr.--Smith came"
    assert sentences(text) == [
        "He left . --",
        "She stayed ! -- and wept . —",
        "Then Mr. -- Smith came",
    ]
    assert len(sentences(text, Language("en", 1))) == 1


@pytest.mark.parametrize(
    "pairs",
    [
        "lov'd love, Kill'd kill, cry'd cry, stopp'd stop, stol'n steal, ne'er never",
        "know'st know, cam'st come, runn'st run, lovest love, liest lie, teacheth teach, hath have",
        "we'd we, he'd he, John'd John, Forrest Forrest, tempest tempest, scariest scary",
    ],
)
def test_lemmas(pairs):
    expected = dict(pair.split() for pair in pairs.split(", "))
    assert {form: lemma_of(form) for form in expected} == expected


def test_old_forms_are_found_as_verbs(wb, load):
    load(
        "verse", ["She lov'd him well, and he loveth her. Thou lov'st the night. My love is gone."]
    )
    found = wb.kwic("verse", '[lemma="love" & pos="VERB"]').rows
    assert [row["match"] for row in found] == ["lov'd", "loveth", "lov'st"]


def test_a_gutenberg_books_italics_break_no_phrase(wb, write):
    start = "Project Gutenberg\n*** START OF THE PROJECT GUTENBERG EBOOK TALE ***\n\n"
    book = write("tale.txt", f"{start}He does _not\nsay_ so to Mr. ____.\n")
    wb.add("tale", book)
    assert wb.export("tale").rows[0]["text"] == "He does not\nsay so to Mr. ____."
    wb.add("marked", book, keep_markup=True)
    assert "_not" in wb.export("marked").rows[0]["text"]
