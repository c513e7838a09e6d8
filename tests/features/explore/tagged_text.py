"""Random text that brings its own lemmas and tags, some of which are awkward in a query."""

from typing import NamedTuple

from workbench_data.documents import Document


class Token(NamedTuple):
    word: str
    lemma: str
    pos: str
    tag: str


TOKENS = [
    Token(*entry.split())
    for entry in (
        *("the the DET DT", "The the DET DT", "her her PRON PRP$", "is be AUX VBZ"),
        *("marries marry VERB VBZ", "married marry VERB VBD", "married married ADJ JJ"),
        *("saw see VERB VBD", "saw saw NOUN NN", "Rose Rose PROPN NNP", "rose rose NOUN NN"),
        *("café café NOUN NN", "cafe cafe NOUN NN", "C++ C++ PROPN NNP", "good good ADJ JJ"),
        *(". . PUNCT .", "( ( PUNCT -LRB-", "\" \" PUNCT ''", "O’Neil O’Neil PROPN NNP"),
    )
]


def random_sentences(rng, count):
    return [rng.choices(TOKENS, k=rng.randint(1, 14)) for _ in range(count)]


def tagged_document(sentences, **more):
    tokens = [token for sentence in sentences for token in sentence]
    return Document(
        " ".join(token.word for token in tokens),
        tagged=[[(token.word, token.tag) for token in sentence] for sentence in sentences],
        layers={name: [getattr(token, name) for token in tokens] for name in ("lemma", "pos")},
        **more,
    )
