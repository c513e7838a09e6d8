"""The shipped tagger and lemmas."""

import numpy as np
import pytest

from workbench_analysis.sequence import english
from workbench_analysis.sequence.tagsets import PENN_TAGS, UD_TAGS, penn_tag, ud_tag
from workbench_analysis.stream import TokenStream
from workbench_analysis.text.language import ENGLISH, Language
from workbench_analysis.text.lemmas import LemmaMap


def stream_of(*sentences):
    return TokenStream.from_documents([[sentence.split() for sentence in sentences]])


def labels_of(stream):
    layer = english.tag_english(stream)
    return [layer.names[at] for at in layer.ids]


def lemmas_of(stream, language=ENGLISH, case=True):
    known = LemmaMap.empty(language, case=case).extended(stream.words)
    return [known.names[at] for at in known.lemmas(stream)]


@pytest.mark.parametrize(
    ("text", "penn", "universal"),
    [
        ("I do n't think that Emma has gone .", "PRP VBP RB VB IN NNP VBZ VBN .", None),
        ("She has a dog", "PRP VBZ DT NN", "PRON VERB DET NOUN"),
        (
            "They will refuse to go if it is late",
            None,
            "PRON AUX VERB PART VERB SCONJ PRON AUX ADJ",
        ),
        ("i love john 's blorfs 😀", "PRP VBP NNP POS NNS NFP", None),
        ("see http://a.org/b !!! :)", None, "VERB PROPN PUNCT SYM"),
        ("“ He ’s late … ”", "`` PRP VBZ JJ . ''", None),
    ],
)
def test_worked_examples(text, penn, universal):
    labels = labels_of(stream_of(text))
    assert penn in (None, " ".join(map(penn_tag, labels)))
    assert universal in (None, " ".join(map(ud_tag, labels)))


def test_it_gives_exactly_the_tags_that_are_listed():
    labels = english.tag_english(stream_of("a")).names[1:]
    assert set(map(penn_tag, labels)) == set(PENN_TAGS)
    assert set(map(ud_tag, labels)) == set(UD_TAGS)


def test_skipping_sure_tokens_changes_no_tag():
    random, tagger = np.random.default_rng(0), english._shipped()
    words = "the the of , and . was saw that left to light her"
    stream = stream_of(*(" ".join(random.choice(words.split(), n % 19 + 1)) for n in range(300)))
    assert np.array_equal(tagger.tag(stream, margin=np.inf), tagger.tag(stream))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I ca n't , wo n’t and sha n't", "I can not , will not and shall not"),
        ("It 's Emma 's book", "it be Emma 's book"),
        ("He 'd go , but she 'd gone", "he would go , but she have go"),
        ("We gave her an apple for her children", "we give she a apple for her child"),
        ("He saw the rose and rose", "he see the rose and rise"),
        ("Their lives were interesting", "their life be interesting"),
        ("She lives there", "she live there"),
        ("Marrying Miss Bates in the 1990s", "marry Miss Bates in the 1990s"),
        ("The Americans hoped for news of US", "the American hope for news of US"),
        ("bigger bloggers tweeted , don't they", "big blogger tweet , do they"),
        ("marry marries married marrying", "marry marry marry marry"),
    ],
)
def test_english_lemmas(text, expected):
    assert " ".join(lemmas_of(stream_of(text))) == expected


def test_german_nouns_go_by_their_capitals():
    stream = stream_of("die Reden reden von Straßen")
    assert lemmas_of(stream, Language("de")) == ["der", "Rede", "reden", "von", "Straße"]
    assert lemmas_of(stream, Language("de"), case=False)[1:] == ["rede", "reden", "von", "strasse"]


@pytest.mark.parametrize(
    ("code", "text", "expected"),
    [
        ("fr", "Elle dit qu' ils , J’ , ELLES", "elle dire que il , je , elle"),
        ("de", "DIE US GINGEN", "der US gehen"),
    ],
)
def test_pronouns_and_acronyms_in_other_languages(code, text, expected):
    assert " ".join(lemmas_of(stream_of(text), Language(code))) == expected


def test_web_text_is_tagged_as_well_as_the_manual_says(shared):
    blocks = (shared / "test-data/gold/en_ewt-ud-dev.conllu").read_text("utf-8").split("\n\n")
    cells = ([line.split("\t") for line in block.splitlines()] for block in blocks)
    sentences = [[word for word in sentence if word[0].isdigit()] for sentence in cells]
    stream = TokenStream.from_documents([[[word[1] for word in each] for each in sentences]])
    _, _, lemmas, universal, penn, *_ = zip(*(w for each in sentences for w in each), strict=True)
    labels = labels_of(stream)
    assert np.mean(np.array(universal) == list(map(ud_tag, labels))) > 0.93
    assert np.mean(np.array(penn) == list(map(penn_tag, labels))) > 0.91
    assert np.mean(np.char.lower(lemmas) == lemmas_of(stream, case=False)) > 0.97
