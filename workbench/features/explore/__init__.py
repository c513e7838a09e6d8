"""Explore a corpus."""

from workbench.commands.tasks import Task

FEATURES = {
    "documents.corpora": Task("corpora", words="datasets collections"),
    "overview.overview": Task(
        "overview", "summary describe dashboard look around glance statistics"
    ),
    "documents.documents": Task(
        "documents", words="texts browse rows chapters speeches contents", is_quick=True
    ),
    "fields.fields": Task(
        "fields", words="columns attributes labels classes regions speakers", is_quick=True
    ),
    "reading.read": Task("text", words="view open reader", is_quick=True),
    "frequencies.freq": Task(
        "words",
        words="frequency wordlist word-count vocabulary n-grams ngrams unigrams bigrams "
        "trigrams hapax top common bag-of-words lemma-list",
        is_quick=True,
    ),
    "frequencies.zipf": Task("Zipf's law", words="power-law rank long-tail"),
    "concordance.kwic": Task(
        "lines",
        words="concordance concordancer keyword-in-context grep regex wildcard find search "
        "examples",
        is_quick=True,
    ),
    "spread.spread": Task(
        "spread", words="distribution breakdown crosstab pivot node-forms", is_quick=True
    ),
    "spread.dispersion": Task("dispersion", words="barcode lexical-dispersion"),
    "collocations.collocations": Task(
        "phrases", words="phrases multiword association mutual-information mwe"
    ),
    "collocates.collocates": Task(
        "collocates", words="co-occurrence cooccurrence association window", is_quick=True
    ),
    "collocations.pairs": Task("pairs of words", words="bigram-matrix"),
    "tokens.tokenize": Task(
        "tokens",
        words="tokenise tokenization tokenisation sentence-splitting segmentation",
        is_quick=True,
    ),
    "tokens.tokenizers": Task("tokenizers", words="tokenisers"),
}
