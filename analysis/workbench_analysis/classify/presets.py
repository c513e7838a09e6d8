"""Ready sets of a recipe's settings: those that suit each model, and whole pipelines."""

from typing import Any, Literal

from workbench_analysis.classify.learners import Model

Preset = Literal[
    "count-vectorizer",
    "tfidf-vectorizer",
    "character-vectorizer",
    "tweet-words",
    "tweet-frequencies",
    "tfidf-svd",
]

_TFIDF: dict[str, Any] = {"weights": "tfidf", "unit_length": True}
CLASS_FREQUENCIES: dict[str, Any] = {
    "words": (1, 1),
    "characters": None,
    "weights": "count",
    "unit_length": False,
}
_VECTORIZER: dict[str, Any] = {"tokenizer": "vectorizer", "case": "lower"}

_GENERAL: dict[str, Any] = {
    "words": (1, 2),
    "characters": (2, 5),
    "max_features": 200_000,
    "weights": "binary-idf",
    "unit_length": True,
}

FEATURES_OF_MODEL: dict[Model, dict[str, Any]] = {
    "nb-logistic": _GENERAL,
    "bernoulli-nb": {},
    "multinomial-nb": {"weights": "count"},
    "logistic": {"words": (1, 2), **_TFIDF},
    "svm": {"words": (1, 2), **_TFIDF},
    "nbsvm": {"words": (1, 2)},
    "knn": _TFIDF,
    "majority": {},
    "delta": {"weights": "count", "drop": ("letterless",)},
    "encoder": _GENERAL,
    "fine-tuned": _GENERAL,
    "pretrained": {"words": None},
}

PRESETS: dict[Preset, dict[str, Any]] = {
    "count-vectorizer": {**_VECTORIZER, "model": "bernoulli-nb"},
    "tfidf-vectorizer": {**_VECTORIZER, **_TFIDF, "model": "svm"},
    "character-vectorizer": {
        "tokenizer": "whitespace",
        "case": "lower",
        "words": None,
        "characters": (2, 5),
        "max_features": 100_000,
        "model": "bernoulli-nb",
    },
    "tweet-words": {
        "tokenizer": "tweet",
        "case": "lower",
        "drop": ("non-latin",),
        "stop_list": "nltk",
        "drop_empty": True,
        "weights": "count",
        "model": "multinomial-nb",
    },
    "tweet-frequencies": {
        "tokenizer": "tweet",
        "case": "lower",
        "drop": ("handles", "urls", "retweets", "punctuation"),
        "hashtags": "strip",
        "stop_list": "nltk",
        "form": "stem",
        "class_frequencies": True,
        **CLASS_FREQUENCIES,
        "model": "logistic",
    },
    "tfidf-svd": {
        "tokenizer": r"pattern:(?i)[a-z0-9]+(?:'[a-z]+)*",
        "case": "lower",
        "weights": "tfidf-log2",
        "min_count": 200,
        "svd": 100,
        "model": "knn",
    },
}
