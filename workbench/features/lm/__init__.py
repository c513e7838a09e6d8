"""N-gram language models."""

from workbench.commands.tasks import Task

FEATURES = {
    "training.lm": Task(
        "language model", words="language-model n-gram markov laplace prune pruning"
    ),
    "training.lm_summary": Task("summary", is_quick=True),
    "training.lm_ngrams": Task("n-grams", is_quick=True),
    "exchange.arpa": Task("ARPA file"),
    "exchange.text_to_arpa": Task("ARPA file of a text", words="kenlm lmplz srilm"),
    "scoring.perplexity": Task("perplexity", words="entropy cross-entropy"),
    "scoring.surprises": Task("surprises", words="surprisal"),
    "generation.generate": Task("generated", words="sample sampling babble"),
    "playground.playground": Task("playground", words="autocomplete", is_quick=True),
    "playground.next_words": Task("next words", words="autocomplete", is_quick=True),
    "playground.backoff": Task("working", words="interpolation", is_quick=True),
}
