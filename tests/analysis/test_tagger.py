import numpy as np
import pytest

from workbench_analysis.sequence.tag_states import shifted
from workbench_analysis.sequence.tagger import Tagger
from workbench_analysis.stream import TAG, TokenStream, intern

SENTENCES = [
    "the/D duck/N swims/V",
    "they/P duck/V quickly/R",
    "the/D cat/N walks/V slowly/R",
    "we/P swim/V",
    "a/D walk/N helps/V greatly/R",
    "they/P walk/V",
]


def tagged(sentences):
    pairs = [[piece.split("/") for piece in sentence.split()] for sentence in sentences]
    stream = TokenStream.from_documents([[[word for word, _ in s] for s in pairs]])
    tags, names = intern(tag for sentence in pairs for _, tag in sentence)
    return stream.with_layer(TAG, tags, names)


def tags_of(tagger, text):
    stream = TokenStream.from_documents([[text.split()]])
    return " ".join(tagger.tag_names[tag] for tag in tagger.tag(stream))


@pytest.fixture(scope="module", params=["hmm", "features"])
def tagger(request):
    learnt = Tagger.learn(tagged(SENTENCES * 4), request.param)
    return Tagger.unpack(learnt.kind, learnt.tag_names, learnt.pack())


def test_context_settles_an_ambiguous_word(tagger):
    assert tags_of(tagger, "a duck walks") == "D N V"
    assert tags_of(tagger, "we duck") == "P V"


def test_an_unknown_word_is_tagged_by_its_ending(tagger):
    assert tags_of(tagger, "they walk frumiously") == "P V R"


def test_a_sentence_of_any_length_is_tagged(tagger):
    assert tags_of(tagger, "").split() == []
    assert tags_of(tagger, "the cat swims " * 400).split() == ["D", "N", "V"] * 400


@pytest.mark.parametrize("kind", ["hmm", "features"])
@pytest.mark.parametrize("sentences", [["a/X"], ["a/X b/Y"], ["a/X", "b/Y"]])
def test_the_smallest_corpora_give_a_sound_tagger(kind, sentences):
    assert tags_of(Tagger.learn(tagged(sentences), kind), "a") == "X"


def test_neighbours_stop_at_the_edge_of_a_sentence():
    values, bounds = np.arange(1, 7), np.array([0, 1, 4, 6])
    assert shifted(values, bounds, 2, 0).tolist() == [0, 4, 0, 0, 0, 0]
    assert shifted(values, bounds, -1, 0).tolist() == [0, 0, 2, 3, 0, 5]
