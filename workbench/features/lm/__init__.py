"""N-gram language models."""

from workbench.commands.signature import FeatureFunction
from workbench.features.lm.generation import generate
from workbench.features.lm.playground import backoff, next_words, playground
from workbench.features.lm.scoring import perplexity, surprises
from workbench.features.lm.training import arpa, lm, lm_ngrams, lm_summary

FEATURES: tuple[FeatureFunction, ...] = (
    lm,
    lm_summary,
    lm_ngrams,
    arpa,
    perplexity,
    surprises,
    generate,
    playground,
    next_words,
    backoff,
)
