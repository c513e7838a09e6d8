"""Explore a corpus."""

from workbench.commands.signature import FeatureFunction
from workbench.features.explore.collocations import collocates, collocations, pairs
from workbench.features.explore.concordance import kwic
from workbench.features.explore.documents import corpora, documents, fields, read
from workbench.features.explore.frequencies import freq, zipf
from workbench.features.explore.spread import dispersion, spread
from workbench.features.explore.tokens import tokenize, tokenizers

FEATURES: tuple[FeatureFunction, ...] = (
    corpora,
    documents,
    fields,
    read,
    freq,
    zipf,
    kwic,
    spread,
    dispersion,
    collocations,
    collocates,
    pairs,
    tokenize,
    tokenizers,
)
