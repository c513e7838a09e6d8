"""The relations in worked sentences: by their tags alone, and by a parse in either scheme."""

import numpy as np
import pytest

from workbench_analysis.stream import DEP, HEAD, POS, TokenStream, intern
from workbench_analysis.syntax.triples import links

POS_OF = {
    "NOUN": "man letter owner house book tea milk sugar town friend",
    "PROPN": "Emma Mr. Elton",
    "PRON": "she he him her it his",
    "DET": "the a",
    "ADJ": "rich old kind",
    "ADV": "very never quietly",
    "VERB": "married written sold gave said sang danced walking thinks",
    "AUX": "was has is",
    "ADP": "by of up to",
    "PART": "not 's",
    "CCONJ": "and",
    "PUNCT": ', "',
}
TAGS = {word: pos for pos, words in POS_OF.items() for word in words.split()}


def relations(*sentences):
    """A token is a word, or word/label/the number of its head."""
    tokens = [[token.split("/") for token in sentence.split()] for sentence in sentences]
    stream = TokenStream.from_documents([[[token[0] for token in each] for each in tokens]])
    placed = [(at, token) for each in tokens for at, token in enumerate(each, 1)]
    columns = {
        POS: [TAGS[token[0]] for _, token in placed],
        DEP: [token[1] if token[1:] else "" for _, token in placed],
        HEAD: [str(int(token[2]) - at) if token[1:] else "" for at, token in placed],
    }
    for name, values in columns.items():
        ids, names = intern(["", *values])
        stream = stream.with_layer(name, ids[1:], names)
    words, found = stream.document(0), links(stream, np.arange(len(tokens)), by_patterns=True)
    return sorted(
        f"{words[head]} {link.forward} {words[dependent]}"
        for link, arcs in found
        for head, dependent in zip(*arcs, strict=True)
    )


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        (
            "she has never married a very rich man",
            "married subject she, married modifier never, married object man, "
            "man modifier rich, rich modifier very",
        ),
        (
            "the owner of the house sold it",
            "sold subject owner, sold object it, owner preposition of, of complement house",
        ),
        ("he gave her a book", "gave subject he, gave object book"),
        ("he gave it up", "gave subject he, gave object it, gave particle up"),
        ("he sold her book", "sold subject he, sold object book, book possessor her"),
        ("Emma 's town house", "house possessor Emma, house modifier town"),
        (', " said Mr. Elton', "said subject Elton"),
        ("she thinks the man is kind", "thinks subject she, man predicate kind"),
        ("a kind , old man", "kind and_or old, man modifier kind, man modifier old"),
        ("sang and danced quietly", "sang and_or danced, danced modifier quietly"),
        ("a married man walking", "man modifier married"),
    ],
)
def test_tag_patterns(sentence, expected):
    assert relations(sentence) == sorted(expected.split(", "))


def test_no_pattern_reaches_into_another_sentence():
    assert relations("she", "married", "rich", "man") == []


@pytest.mark.parametrize(
    ("universal", "spacy", "expected"),
    [
        (
            "it/nsubj:pass/3 was/aux:pass/3 written/root/3 by/case/5 Emma/obl:agent/3",
            "it/nsubjpass/3 was/auxpass/3 written/ROOT/3 by/agent/3 Emma/pobj/4",
            "written object it, written subject Emma, written preposition by, by complement Emma",
        ),
        (
            "his/nmod:poss/2 friend/nsubj/5 is/cop/5 not/advmod/5 rich/root/5",
            "his/poss/2 friend/nsubj/3 is/ROOT/3 not/neg/3 rich/acomp/3",
            "friend possessor his, friend predicate rich",
        ),
        (
            "tea/root/1 ,/punct/3 milk/conj/1 and/cc/5 sugar/conj/1",
            "tea/ROOT/1 ,/punct/1 milk/conj/1 and/cc/3 sugar/conj/3",
            "tea and_or milk, milk and_or sugar",
        ),
        (
            "Mr./nsubj/3 Elton/flat/1 gave/root/3 up/compound:prt/3 tea/obj/3",
            "Mr./compound/2 Elton/nsubj/3 gave/ROOT/3 up/prt/3 tea/dobj/3",
            "gave subject Elton, gave particle up, gave object tea",
        ),
    ],
)
def test_both_schemes_and_the_patterns_agree(universal, spacy, expected):
    expected = sorted(expected.split(", "))
    bare = " ".join(token.split("/")[0] for token in spacy.split())
    assert relations(spacy) == relations(bare) == expected
    assert relations(universal) == [each.replace("Elton", "Mr.") for each in expected]


def test_each_sentence_goes_by_what_it_has():
    parsed = "man/obj/2 married/root/2 she/nsubj/2"
    assert relations(parsed, "he sang") == [
        "married object man",
        "married subject she",
        "sang subject he",
    ]


def test_a_head_that_is_cut_away_is_no_head():
    assert relations("she/nsubj/2", "sang/root/1") == []
