"""Explore a corpus."""

from workbench.commands.signature import FeatureFunction
from workbench.commands.tasks import Task
from workbench.features.explore.collocates import collocates
from workbench.features.explore.collocations import collocations, pairs
from workbench.features.explore.concordance import kwic
from workbench.features.explore.documents import corpora, documents
from workbench.features.explore.fields import fields
from workbench.features.explore.frequencies import freq, zipf
from workbench.features.explore.overview import overview
from workbench.features.explore.reading import read
from workbench.features.explore.spread import dispersion, spread
from workbench.features.explore.tokens import tokenize, tokenizers

FEATURES: dict[FeatureFunction, Task] = {
    corpora: Task("corpora", words="datasets collections"),
    overview: Task("overview", "summary describe dashboard look around glance statistics"),
    documents: Task(
        "documents", words="texts browse rows chapters speeches contents", is_quick=True
    ),
    fields: Task(
        "fields", words="columns attributes labels classes regions speakers", is_quick=True
    ),
    read: Task("text", words="view open reader", is_quick=True),
    freq: Task(
        "words",
        words="frequency wordlist word-count vocabulary n-grams ngrams unigrams bigrams "
        "trigrams hapax top common bag-of-words lemma-list",
        is_quick=True,
    ),
    zipf: Task("Zipf's law", words="power-law rank long-tail"),
    kwic: Task(
        "lines",
        words="concordance concordancer keyword-in-context grep regex wildcard find search "
        "examples",
        is_quick=True,
    ),
    spread: Task("spread", words="distribution breakdown crosstab pivot node-forms", is_quick=True),
    dispersion: Task("dispersion", words="barcode lexical-dispersion"),
    collocations: Task("phrases", words="phrases multiword association mutual-information mwe"),
    collocates: Task(
        "collocates", words="co-occurrence cooccurrence association window", is_quick=True
    ),
    pairs: Task("pairs of words", words="bigram-matrix"),
    tokenize: Task(
        "tokens",
        words="tokenise tokenization tokenisation sentence-splitting segmentation",
        is_quick=True,
    ),
    tokenizers: Task("tokenizers", words="tokenisers"),
}
