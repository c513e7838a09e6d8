"""What a classifier is made of: the steps from text to features, and the model over them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import PurePath
from typing import Any, Literal, Self

from workbench_analysis.classify.learners import LEARNERS, WHOLE_NUMBERS, Learner, Model
from workbench_analysis.classify.presets import (
    CLASS_FREQUENCIES,
    FEATURES_OF_MODEL,
    PRESETS,
    Preset,
)
from workbench_analysis.stylometry.delta import MOST_WORDS, NAMES, USUAL_WORDS, Distance
from workbench_data.errors import WorkbenchError

Weights = Literal["binary", "count", "tfidf", "tfidf-log2", "binary-idf"]
Droppable = Literal[
    "handles", "urls", "emoticons", "retweets", "punctuation", "letterless", "non-latin"
]
Orders = tuple[int, int]

LONGEST_NGRAM = 10
_IN_BLOCKS = ("nb-logistic", "majority")


@dataclass(frozen=True)
class Recipe:
    tokenizer: str | None = None
    """A tokenizer of its own, in place of the corpus's stored tokens."""

    case: Literal["fold", "lower", "keep"] = "fold"
    """`lower` is str.lower, as other libraries have it; `fold` is the corpus's own."""
    drop: tuple[Droppable, ...] = ()
    hashtags: Literal["keep", "strip", "split"] = "keep"
    stop_list: str | None = None
    stop_words: tuple[str, ...] = ()
    """The words of `stop_list`, kept so that a run does not depend on a file."""
    form: Literal["word", "stem", "lemma"] = "word"
    ignore_accents: bool = False
    drop_empty: bool = False

    words: Orders | None = (1, 1)
    characters: Orders | None = None
    across_words: bool = False
    min_count: int = 1
    min_documents: int = 1
    max_share: float = 1.0
    max_features: int | None = None

    weights: Weights = "binary"
    unit_length: bool = False
    svd: int | None = None
    class_frequencies: bool = False
    extra: tuple[str, ...] = ()
    fit_on_all: bool = False

    encoder: str | None = None
    """The pretrained network's name on the hub, or its folder."""
    revision: str = ""
    """Empty until the name has been looked up."""
    epochs: float | None = None
    learning_rate: float = 0.0015
    usual_says: bool = False
    """Whether n-grams and vector get their usual say, which spares the fits that would judge it."""

    model: Model = "bernoulli-nb"
    alpha: float = 1.0
    c: float = 1.0
    k: int = 7
    metric: Literal["cosine", "euclidean"] = "cosine"
    mfw: int = USUAL_WORDS
    """How many of the most frequent words Delta compares."""
    culling: float = 0.0
    """Delta takes only words that are in at least this per cent of the training documents."""
    distance: Distance = "burrows"
    balanced: bool = False
    """Whether small classes count as much as large ones."""
    class_weights: Mapping[str, float] = field(default_factory=dict, hash=False)
    """By name, in place of `balanced`. A class that is left out weighs 1."""
    calibrated: bool = False
    seed: int = 0

    @classmethod
    def of(cls, model: Model | None = None, preset: Preset | None = None, **changes: Any) -> Self:
        """A preset's features, or else those that suit the model, with some steps changed."""
        projects = changes.get("svd") or changes.get("class_frequencies")
        general: Model = "logistic" if projects else "nb-logistic"
        model = model or ("encoder" if changes.get("encoder") else None)
        model = model or (PRESETS[preset]["model"] if preset else general)
        base = PRESETS[preset] if preset else FEATURES_OF_MODEL[model]
        if "weights" in changes:
            changes.setdefault("unit_length", changes["weights"] in ("tfidf", "binary-idf"))
        if changes.get("class_frequencies"):
            base = base | CLASS_FREQUENCIES
        if LEARNERS[model].weighs_absence:
            base = base | {"weights": "binary", "unit_length": False}
        if model == "nb-logistic":
            base = base | {"c": NB_LOGISTIC_C, "balanced": True}
        if LEARNERS[model].has_network:
            base = base | {"encoder": "default", "c": _VECTOR_C, "balanced": True}
        base = base | {"calibrated": not preset and model not in ("majority", "pretrained")}
        if "drop" in changes:
            changes["drop"] = tuple(dict.fromkeys((*base.get("drop", ()), *changes["drop"])))
        settings: dict[str, Any] = {**base, **changes, "model": model}
        recipe = cls(**settings)
        recipe.check()
        return recipe

    @property
    def learner(self) -> Learner:
        return LEARNERS[self.model]

    @property
    def parameter(self) -> str | None:
        """The name of the setting that tuning varies."""
        return self.learner.parameter

    @property
    def value(self) -> float:
        """Of that setting."""
        return float(getattr(self, self.parameter or "c"))

    @property
    def learns_in_blocks(self) -> bool:
        """Whether it can learn from documents that it never has in memory together."""
        is_plain = not (self.characters or self.svd or self.class_frequencies or self.fit_on_all)
        return is_plain and (self.learner.is_naive_bayes or self.model in _IN_BLOCKS)

    @property
    def drops_tokens(self) -> bool:
        return bool(self.drop or self.stop_words)

    @property
    def shares_outputs(self) -> bool:
        """Whether its network makes of a document just what any other use of that would."""
        return bool(self.encoder) and not (self.learner.tunes_encoder or self.drops_tokens)

    def with_stop_words(self, words: Iterable[str]) -> Self:
        return replace(self, stop_words=tuple(sorted(words)))

    def for_sets_of_labels(self, documents: int) -> Self:
        """With the usual C for them. Each label is rare, and is learnt better held tighter."""
        c = float(round(min(max(_COST_OF_ALL_SETS / documents, 3), 30)))
        return replace(self, c=c) if self.model == "nb-logistic" else self

    def of_its_words(self, documents: int, *, several: bool) -> Self:
        """For a recipe with an encoder, the general model of its n-grams, with no balancing."""
        words = replace(self.of_its_vector(), model="nb-logistic", c=NB_LOGISTIC_C)
        return words.for_sets_of_labels(documents) if several else words

    def of_its_vector(self) -> Self:
        return replace(self, model="logistic", encoder=None, balanced=False, class_weights={})

    def as_judge_of_labels(self, encoder: str | None = None) -> "Recipe":
        """The same steps, then the general recipe, held too tightly to learn wrong labels.

        It has the `encoder` that is given, or else any that this one has.
        """
        if encoder or (self.encoder and self.model != "pretrained"):
            own = {"encoder": encoder or self.encoder, "revision": "" if encoder else self.revision}
            return self._steps_then(
                "encoder", c=_JUDGE_C_OF_VECTOR, usual_says=True, drop_empty=self.drop_empty, **own
            )
        return self._steps_then("nb-logistic", c=_JUDGE_C, drop_empty=self.drop_empty)

    def as_second_opinion(self) -> Self:
        """Naive Bayes on the same features, which errs elsewhere than a judge of labels does."""
        return replace(self, model="multinomial-nb", alpha=_SECOND_ALPHA, encoder=None)

    def _steps_then(self, model: Model, **changes: Any) -> "Recipe":
        steps = ("tokenizer", "case", "drop", "hashtags", "stop_list", "stop_words", "form")
        kept = {name: getattr(self, name) for name in (*steps, "ignore_accents", "seed")}
        return Recipe.of(model, **kept, **changes)

    def with_parameter(self, value: float) -> Self:
        name = self.parameter or "c"
        setting: dict[str, Any] = {name: int(value) if name in WHOLE_NUMBERS else value}
        return replace(self, **setting)

    def check(self) -> None:
        """Refuse settings that make no sense, alone or together."""
        for name in ("alpha", "c", "k", "min_count", "min_documents", "max_features", "svd"):
            value = getattr(self, name)
            if value is not None and not 1e-10 <= value <= 1e10:
                raise WorkbenchError(
                    f"--{name.replace('_', '-')} cannot be {value}.",
                    "Give a positive number, from 1e-10 to 1e10.",
                )
        if not 0 < self.max_share <= 1:
            raise WorkbenchError(
                "--max-share is a share of the documents.", "Give one such as 0.9."
            )
        self._check_network()
        if self.learner.is_delta:
            self._check_delta()
        if not (self.words or self.characters or self.encoder):
            raise WorkbenchError(
                "That leaves no features.", "Give --ngrams 1 or --char-ngrams 2-5."
            )
        for orders in filter(None, (self.words, self.characters)):
            if not 1 <= orders[0] <= orders[1] <= LONGEST_NGRAM:
                raise WorkbenchError(
                    f"N-grams cannot run from {orders[0]} to {orders[1]}.",
                    f"Give a rising range within 1-{LONGEST_NGRAM}, such as 1-2.",
                )
        if self.svd and self.class_frequencies:
            raise WorkbenchError(
                "--svd and --class-frequencies both replace the words.", "Use one."
            )
        if self.learner.counts_words and (self.svd or self.class_frequencies):
            raise WorkbenchError(
                f"{self.model} counts words, which --svd and --class-frequencies replace.",
                "Add --model logistic, svm or knn.",
            )
        if self.learner.is_naive_bayes and self.extra:
            raise WorkbenchError(
                f"{self.model} counts words, and cannot weigh the numbers of --extra.",
                "Use --model logistic, svm or knn.",
            )
        if self.learner.weighs_absence and (self.weights != "binary" or self.unit_length):
            raise WorkbenchError(
                f"{self.model} sees only whether a feature is present.",
                "Leave out --weights and --unit-length, or use --model multinomial-nb.",
            )

    def _check_delta(self) -> None:
        if not (1 <= self.mfw <= MOST_WORDS and 0 <= self.culling <= 100):
            raise WorkbenchError(
                f"--mfw is from 1 to {MOST_WORDS:,}, and --culling from 0 to 100.",
                f"The usual are {USUAL_WORDS} and 0.",
            )
        if self.max_features:
            raise WorkbenchError("delta has no --max-features.", "--mfw is its number of words.")
        unsuited = {
            "weights": self.weights != "count",
            "unit-length": self.unit_length,
            "svd": self.svd,
            "class-frequencies": self.class_frequencies,
            "extra": self.extra,
            "class-weights": self.class_weights or self.balanced,
        }
        if flag := next((flag for flag, is_given in unsuited.items() if is_given), None):
            raise WorkbenchError(
                f"delta compares the z-scores of words' rates, and has no --{flag}.",
                "Leave it out, with any --preset that sets it, or choose another --model.",
            )

    def _check_network(self) -> None:
        if bool(self.encoder) != self.learner.has_network:
            raise WorkbenchError(
                f"{self.model} has {'no' if self.encoder else 'to have an'} --encoder.",
                "Name one with --model encoder or --model fine-tuned.",
            )
        if not 0 < self.learning_rate <= 1 or not 0 < (self.epochs or 1) <= 100:
            raise WorkbenchError(
                "--learning-rate is above 0 and at most 1, and --epochs at most 100.",
                "The usual rate is 0.0015.",
            )

    def describe(self) -> str:
        """The whole pipeline in one line."""
        network = f"{self.encoder}@{self.revision[:7]}"
        if self.encoder and not (self.words or self.characters):
            return "; plus ".join([f"the text as {network} reads it", *self.extra])
        bounds = "across" if self.across_words else "within"
        steps = [
            self.tokenizer and f"{self.tokenizer} tokens",
            "case kept" if self.case == "keep" else "lower case",
            self.drop and f"without {', '.join(self.drop)}",
            self.hashtags != "keep" and f"{self.hashtags} hashtags",
            self.stop_list and f"stop list {self.stop_list}",
            self.form != "word" and f"{self.form}s",
            self.ignore_accents and "without accents",
            self.words and f"word {_span(self.words)}-grams",
            self.characters and f"character {_span(self.characters)}-grams {bounds} words",
            self.min_count > 1 and f"count {self.min_count}+",
            self.min_documents > 1 and f"in {self.min_documents}+ documents",
            self.max_share < 1 and f"in at most {self.max_share:.0%} of documents",
            self.max_features and f"at most {self.max_features:,} features",
            self.culling > 0 and f"in {self.culling:g}% of documents or more",
            f"z-scores of the rates of the {self.mfw:,} most frequent"
            if self.learner.is_delta
            else f"{self.weights} weights{' at unit length' if self.unit_length else ''}",
            self.svd and f"SVD to {self.svd}",
            self.class_frequencies and "summed by class",
            self.fit_on_all and "fitted on held-out text too",
            self.encoder and f"beside the vector of {network}",
            self.extra and f"plus {', '.join(self.extra)}",
        ]
        return "; ".join(step for step in steps if isinstance(step, str) and step)

    def describe_model(self) -> str:
        if self.encoder:
            setting = f", c={self.c:g}" if self.parameter else ""
            return f"{self.model} ({PurePath(self.encoder).name}{setting})"
        if self.parameter is None:
            return self.model
        if self.learner.is_delta:
            return f"{NAMES[self.distance]} (mfw={self.mfw})"
        metric = f", {self.metric}" if self.learner.votes else ""
        weights = "".join(f", {name} ×{weight:g}" for name, weight in self.class_weights.items())
        if self.balanced and self.model != "nb-logistic":
            weights = ", balanced"
        return f"{self.model} ({self.parameter}={self.value:g}{metric}{weights})"


def _span(orders: Orders) -> str:
    return str(orders[0]) if orders[0] == orders[1] else f"{orders[0]}-{orders[1]}"


NB_LOGISTIC_C, _JUDGE_C, _COST_OF_ALL_SETS = 100.0, 3.0, 100_000
_SECOND_ALPHA, _VECTOR_C, _JUDGE_C_OF_VECTOR = 0.1, 3.0, 1.0
