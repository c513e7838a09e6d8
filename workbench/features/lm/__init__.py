"""N-gram language models."""

from workbench.commands.signature import FeatureFunction
from workbench.commands.tasks import Task
from workbench.features.lm.exchange import arpa, text_to_arpa
from workbench.features.lm.generation import generate
from workbench.features.lm.playground import backoff, next_words, playground
from workbench.features.lm.scoring import perplexity, surprises
from workbench.features.lm.training import lm, lm_ngrams, lm_summary

FEATURES: dict[FeatureFunction, Task] = {
    lm: Task("language model", words="language-model n-gram markov laplace prune pruning"),
    lm_summary: Task("summary", is_quick=True),
    lm_ngrams: Task("n-grams", is_quick=True),
    arpa: Task("ARPA file"),
    text_to_arpa: Task("ARPA file of a text", words="kenlm lmplz srilm"),
    perplexity: Task("perplexity", words="entropy cross-entropy"),
    surprises: Task("surprises", words="surprisal"),
    generate: Task("generated", words="sample sampling babble"),
    playground: Task("playground", words="autocomplete", is_quick=True),
    next_words: Task("next words", words="autocomplete", is_quick=True),
    backoff: Task("working", words="interpolation", is_quick=True),
}
