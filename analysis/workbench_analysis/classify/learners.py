"""The kinds of classifier, and the values that tuning tries for each."""

from dataclasses import dataclass
from typing import Literal

Trainable = Literal[
    "nb-logistic", "bernoulli-nb", "multinomial-nb", "logistic", "svm", "nbsvm", "knn", "majority",
    "delta", "encoder", "fine-tuned",
]  # fmt: skip
Model = Literal[Trainable, "pretrained"]
"""The last is a whole classifier that someone else trained."""

GRIDS: dict[str, list[float]] = {
    "alpha": [step / 10 for step in range(1, 31)],
    "c": [0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100, 300, 1000],
    "k": list(range(1, 32, 2)),
    "mfw": [50, 100, 150, 200, 300, 400, 500, 750, 1000, 1500, 2000],
}
"""The values of each parameter that tuning tries."""
WHOLE_NUMBERS = ("k", "mfw")


@dataclass(frozen=True)
class Learner:
    """What sets a kind of classifier apart, for everything but fitting it."""

    parameter: Literal["alpha", "c", "k", "mfw"] | None
    """The setting that tuning varies."""
    counts_words: bool = False
    """It counts features by class and smooths the counts with alpha, so they must be words."""
    is_naive_bayes: bool = False
    """Its weights are those counts as log probabilities, and nothing else."""
    weighs_absence: bool = False
    """It sees only whether a feature is present, and one that is absent is evidence too."""
    votes: bool = False
    """It has no weights: the nearest training documents decide."""
    is_delta: bool = False
    """It compares the rates of the most frequent words, and the nearest class wins."""
    gives_margins: bool = False
    """Its scores are not log odds."""
    has_network: bool = False
    """A pretrained network reads the text itself, and its outputs stand beside any n-grams."""
    tunes_encoder: bool = False


LEARNERS: dict[Model, Learner] = {
    "nb-logistic": Learner("c", counts_words=True),
    "bernoulli-nb": Learner("alpha", counts_words=True, is_naive_bayes=True, weighs_absence=True),
    "multinomial-nb": Learner("alpha", counts_words=True, is_naive_bayes=True),
    "logistic": Learner("c"),
    "svm": Learner("c", gives_margins=True),
    "nbsvm": Learner("c", counts_words=True, gives_margins=True),
    "knn": Learner("k", votes=True),
    "majority": Learner(None),
    "delta": Learner("mfw", is_delta=True),
    "encoder": Learner("c", counts_words=True, has_network=True),
    "fine-tuned": Learner(None, counts_words=True, has_network=True, tunes_encoder=True),
    "pretrained": Learner(None, has_network=True),
}
