"""Small made-up corpora for the classifier tests."""

import numpy as np

from workbench_analysis.classify.experiment import Experiment
from workbench_analysis.classify.preprocessing import apply_steps, steps_of
from workbench_analysis.text.language import ENGLISH
from workbench_analysis.text.tokenizers import get_tokenizer


def random_texts(count, class_count=2, seed=0):
    """Texts of made-up words, in which each class favours words of its own. One is empty."""
    random = np.random.default_rng(seed)
    words = ["".join(random.choice(list("abcdÉ'"), random.integers(1, 6))) for _ in range(120)]
    tastes = random.dirichlet(np.full(len(words), 0.4), class_count)
    labels = np.arange(count) % class_count
    texts = [" ".join(random.choice(words, random.integers(1, 14), p=tastes[c])) for c in labels]
    texts[3] = ""
    return texts, labels


def words_of(recipe, texts):
    tokens = get_tokenizer(recipe.tokenizer or "default").encode(texts)
    return apply_steps(steps_of(recipe, ENGLISH), tokens)[0]


def extras_of(recipe, texts):
    return np.array([[len(text)] * len(recipe.extra) for text in texts], float)


def experiment_on(recipe, texts, labels):
    classes = [f"class {label}" for label in range(labels.max() + 1)]
    return Experiment.over(
        recipe, words_of(recipe, texts), extras_of(recipe, texts), labels, classes
    )
