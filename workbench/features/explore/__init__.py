"""Explore a corpus."""

from workbench.commands.signature import FeatureFunction
from workbench.commands.tasks import Task
from workbench.features.explore.collocations import collocates, collocations, pairs
from workbench.features.explore.concordance import kwic
from workbench.features.explore.documents import corpora, documents, fields, read
from workbench.features.explore.frequencies import freq, zipf
from workbench.features.explore.overview import overview
from workbench.features.explore.spread import dispersion, spread
from workbench.features.explore.tokens import tokenize, tokenizers

FEATURES: dict[FeatureFunction, Task] = {
    corpora: Task("corpora"),
    overview: Task("overview", "summary describe dashboard look around glance statistics"),
    documents: Task("documents", is_quick=True),
    fields: Task("fields", is_quick=True),
    read: Task("text", is_quick=True),
    freq: Task("words", is_quick=True),
    zipf: Task("Zipf's law"),
    kwic: Task("lines", is_quick=True),
    spread: Task("spread", is_quick=True),
    dispersion: Task("dispersion"),
    collocations: Task("phrases"),
    collocates: Task("collocates", is_quick=True),
    pairs: Task("pairs of words"),
    tokenize: Task("tokens", is_quick=True),
    tokenizers: Task("tokenizers"),
}
