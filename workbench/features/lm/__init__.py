"""N-gram language models."""

from workbench.commands.signature import FeatureFunction
from workbench.commands.tasks import Task
from workbench.features.lm.generation import generate
from workbench.features.lm.playground import backoff, next_words, playground
from workbench.features.lm.scoring import perplexity, surprises
from workbench.features.lm.training import arpa, lm, lm_ngrams, lm_summary

FEATURES: dict[FeatureFunction, Task] = {
    lm: Task("language model"),
    lm_summary: Task("summary", is_quick=True),
    lm_ngrams: Task("n-grams", is_quick=True),
    arpa: Task("ARPA file"),
    perplexity: Task("perplexity"),
    surprises: Task("surprises"),
    generate: Task("generated"),
    playground: Task("playground", is_quick=True),
    next_words: Task("next words", is_quick=True),
    backoff: Task("working", is_quick=True),
}
