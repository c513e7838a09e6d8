"""Train and pack the English tagger, from the bundled Brown corpus.

    python data/pack_tagger.py

It prints the accuracy on every tenth text, which it never learns from. Brown is edited print, so
some sentences are first roughened at random into what people type.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from random import Random

import numpy as np

import brown_tags
from pack import PACKAGE
from workbench_analysis.sequence import english
from workbench_analysis.sequence.feature_tagger import FeatureScorer
from workbench_analysis.sequence.tagger import Tagger
from workbench_analysis.sequence.tagsets import penn_tag, ud_tag
from workbench_analysis.stream import TAG, TokenStream, intern
from workbench_analysis.text.clitics import CLITIC
from workbench_data.documents import TaggedSentence

TEST_EVERY = 10
LEAST_WEIGHT = 0.02
"""Smaller ones are most of the file, and change almost no tag."""

RESPELLINGS = {
    "you": "u ya",
    "your": "ur",
    "are": "r",
    "and": "& n",
    "because": "cuz coz bc",
    "please": "pls plz",
    "people": "ppl",
    "though": "tho",
    "through": "thru",
    "with": "w/",
    "at": "@",
    "very": "really super pretty sooo",
    "letter": "email e-mail",
    "letters": "emails e-mails",
}
INTERJECTIONS = "lol LOL haha omg OMG wow ok OK okay yeah yep hi Hi hey Hey hello btw ugh um hmm"
STRAYS = [
    *((word, "UH INTJ") for word in INTERJECTIONS.split()),
    *[(english.AN_ADDRESS, "ADD PROPN"), (english.A_MENTION, "NNP PROPN")] * 5,
    *[(english.A_FACE, "NFP SYM"), (english.A_RULE, "NFP PUNCT"), ("...", ": PUNCT")] * 5,
]
"""What may stand before or after any sentence."""
MARKS = {
    ("--", ": PUNCT"): [("-", ": PUNCT"), ("...", ": PUNCT")],
    (".", ". PUNCT"): [("!", ". PUNCT"), ("...", ". PUNCT")],
    ("or", "CC CCONJ"): [("/", "SYM SYM")],
}


def roughened(sentence: TaggedSentence, random: Random) -> TaggedSentence:
    def sometimes(share: float) -> bool:
        return random.random() < share

    if sometimes(0.6):
        sentence = [('"' if word in ("``", "''") else word, label) for word, label in sentence]
    if sometimes(0.1):
        sentence = list(_with_clitics_joined(sentence, "" if sometimes(0.6) else "'"))
    if sometimes(0.1):
        sentence = [random.choice(MARKS.get(pair, [pair])) for pair in sentence]
    if sometimes(0.03):
        sentence = [(random.choice(RESPELLINGS.get(w, w).split()), label) for w, label in sentence]
    if sometimes(0.3):  # Mr Elliot, the US
        sentence = [(w.replace(".", "") if "NNP" in label else w, label) for w, label in sentence]
    if sometimes(0.3):
        sentence = list(_with_hyphens_apart(sentence))
    if len(sentence) > 1 and sentence[-1][0] == "." and sometimes(0.1):
        sentence = sentence[:-1]
    for share, respell in (0.15, str.lower), (0.01, str.upper), (0.01, str.capitalize):
        if sometimes(share):
            sentence = [(respell(word), label) for word, label in sentence]
    if sometimes(0.04):
        stray = random.choice(STRAYS)
        sentence = [stray, *sentence] if sometimes(0.4) else [*sentence, stray]
    return sentence


def _with_clitics_joined(sentence: TaggedSentence, apostrophe: str) -> Iterator[tuple[str, str]]:
    """As in "dont", and as tokenizers that keep "don't" whole have it."""
    host, label = sentence[0]
    for word, own in sentence[1:]:
        if re.fullmatch(CLITIC, word) and (apostrophe or own != "POS PART"):
            host += word.replace("'", apostrophe)
        else:
            yield host, label
            host, label = word, own
    yield host, label


def _with_hyphens_apart(sentence: TaggedSentence) -> Iterator[tuple[str, str]]:
    """As treebanks have them. Only in a noun or number is the tag of each part fairly sure."""
    for word, label in sentence:
        parts = re.fullmatch(r"(\w{3,})-(\w{3,})", word)
        if parts and label in ("NN NOUN", "NNP PROPN", "CD NUM"):
            yield from ((parts[1], label), ("-", "HYPH PUNCT"), (parts[2], label))
        else:
            yield word, label


def as_stream(sentences: list[TaggedSentence]) -> TokenStream:
    stream = TokenStream.from_documents([[[word for word, _ in each] for each in sentences]])
    return stream.with_layer(TAG, *intern(label for each in sentences for _, label in each))


def trained(sentences: list[TaggedSentence]) -> Tagger:
    random = Random(0)
    stream = as_stream([roughened(sentence, random) for sentence in sentences])
    tagger = Tagger.learn(stream.map_words(english.stand_in), "features")
    assert isinstance(tagger.scorer, FeatureScorer)
    weights = np.where(abs(tagger.scorer.weights) < LEAST_WEIGHT, 0, tagger.scorer.weights)
    return replace(tagger, scorer=replace(tagger.scorer, weights=weights))


def report(name: str, stream: TokenStream) -> None:
    pairs = [(each.ids, each.names) for each in (stream.layers[TAG], english.tag_english(stream))]
    for part in penn_tag, ud_tag:
        true, given = (np.array(list(map(part, names)))[ids] for ids, names in pairs)
        print(f"{name}, {part.__name__}: {np.mean(true == given):.2%} of {len(true):,} tokens")


def main() -> None:
    texts = [list(map(brown_tags.labelled, text)) for text in brown_tags.texts()]
    training = [each for number, text in enumerate(texts) if number % TEST_EVERY for each in text]
    arrays = english.packed(trained(training))
    np.savez_compressed(PACKAGE / "lexicons" / "english-tagger.npz", **arrays)
    test = as_stream([sentence for text in texts[::TEST_EVERY] for sentence in text])
    report("held out", test)
    report("in lower case", test.map_words(str.lower))


if __name__ == "__main__":
    main()
