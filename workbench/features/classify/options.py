"""The options that the classifier commands share."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Annotated, Any, Literal

from workbench.commands.about import About, described
from workbench.commands.options import DEFAULT_SEED, Positive, Seed, StopList
from workbench.commands.parser import shell_words
from workbench.corpus.stop_lists import read_stop_list
from workbench.features.classify.forms import AIMS, RECIPE_FORM, SPLIT_FORM
from workbench.features.classify.python_forms import ClassWeights, NgramRange
from workbench.features.delta_options import Culling, Mfw
from workbench.features.encoder_option import EncoderName
from workbench_analysis.classify.learners import Trainable
from workbench_analysis.classify.preprocessing import base_form
from workbench_analysis.classify.presets import Preset
from workbench_analysis.classify.recipe import Droppable, Orders, Recipe, Weights
from workbench_analysis.classify.targets import Aim
from workbench_analysis.stylometry.delta import Distance
from workbench_analysis.text.language import Language
from workbench_data.errors import WorkbenchError
from workbench_data.numerals import as_float

RunName = Annotated[str, About("A stored run.", names="run")]
DocumentId = Annotated[int, About("A document's number.", least=1, most=2**62)]
Part = Annotated[Literal["test", "dev"], About("Which held-out documents.", label="Documents")]
TuneBy = Annotated[
    Aim, About("What the best value is best at.", label="Best by", offers=AIMS, rank=1)
]
Folds = Annotated[int, About(least=2, most=50)]
Share = Annotated[float, About(least=0, most=1)]

_RENAMED = {"ngrams": "words", "char_ngrams": "characters"}


@described(RECIPE_FORM)
@dataclass(frozen=True)
class RecipeOptions:
    """Whatever is left out comes from the preset, or else suits the model.

    Attributes:
        model: The kind of classifier. Default: the preset's, or else nb-logistic.
        encoder: For the models encoder and fine-tuned: default (for the corpus's language),
            english, multilingual, a name on the Hugging Face hub, or a folder.
        preset: A ready pipeline, which the other options then change.
        alpha: Additive smoothing for Naive Bayes (1).
        c: Inverse strength of regularisation (1; nb-logistic 100, or 3 to 30 for sets of labels;
            encoder 3, for its vector).
        k: How many neighbours vote (7).
        metric: How kNN measures nearness (cosine).
        mfw: How many of the most frequent words Delta compares (150).
        culling: Delta takes only words that are in at least this per cent of the texts (0).
        distance: Burrows's Delta, or cosine Delta (burrows).
        epochs: The most passes that fine-tuning makes (1 to 8, the fewer the more text there is).
        learning_rate: How fast fine-tuning changes the encoder (0.0015).
        ngrams: Word n-grams, such as 1 or 1-2, or none.
        char_ngrams: Character n-grams, such as 2-5, or none.
        across_words: Let character n-grams run across word bounds.
        case: Keep capitals apart.
        stop_words: Drop the words of a stop list: default or nltk (the language's), sklearn,
            pronouns, a file, 'words:a an', or none.
        drop: Drop a kind of token.
        hashtags: Keep hashtags whole, strip the #, or split them into words.
        stem: Reduce words to stems: Porter's for English, and otherwise Snowball's.
        lemma: Reduce words to lemmas: WordNet's for English, and otherwise simplemma's.
        ignore_accents: Take words that differ only in their accents for one.
        drop_empty: Leave out documents that have no word left.
        tokenizer: Tokenise afresh with this tokenizer, or with pattern:REGEX.
        min_count: Keep features that occur at least this often in training.
        min_documents: Keep features in at least this many training documents.
        max_share: Keep features in at most this share of the training documents.
        max_features: Keep this many of the commonest features; ties go alphabetically.
        weights: What a feature's value is.
        unit_length: Scale each document's vector to length 1.
        svd: Reduce the vectors to this many dimensions.
        class_frequencies: Replace the words by their summed training counts in each class.
        extra: Add a number as a feature: length, or a numeric field.
        fit_on_all: Fit vocabulary, IDF and SVD on held-out text too, which flatters the result.
        class_weights: How much each class matters: balanced (nb-logistic's default), none, or
            such as 'spam=5 ham=1'.
        calibrate: Fit the confidence to held-out documents. A preset keeps its textbook values.
        seed: The seed for the split and the solver.
    """

    model: Trainable | None = None
    encoder: EncoderName = None
    preset: Preset | None = None
    alpha: float | None = None
    c: float | None = None
    k: Positive | None = None
    metric: Literal["cosine", "euclidean"] | None = None
    mfw: Mfw | None = None
    culling: Culling | None = None
    distance: Distance | None = None
    epochs: Annotated[float, About(least=0.01)] | None = None
    learning_rate: float | None = None
    ngrams: NgramRange = None
    char_ngrams: NgramRange = None
    across_words: bool | None = None
    case: bool | None = None
    stop_words: StopList = None
    drop: Sequence[Droppable] = ()
    hashtags: Literal["keep", "strip", "split"] | None = None
    stem: bool | None = None
    lemma: bool | None = None
    ignore_accents: bool | None = None
    drop_empty: bool | None = None
    tokenizer: str | None = None
    min_count: Positive | None = None
    min_documents: Positive | None = None
    max_share: Share | None = None
    max_features: Positive | None = None
    weights: Weights | None = None
    unit_length: bool | None = None
    svd: Annotated[int, About(least=1, most=1000)] | None = None
    class_frequencies: bool | None = None
    extra: Sequence[str] = ()
    fit_on_all: bool | None = None
    class_weights: ClassWeights = None
    calibrate: bool | None = None
    seed: Seed = DEFAULT_SEED

    @property
    def is_general(self) -> bool:
        """Whether it is left to the corpus's size to say if character n-grams are used."""
        return not (self.preset or self.char_ngrams)

    def recipe(self, language: Language) -> Recipe:
        given = ((field.name, getattr(self, field.name)) for field in fields(self))
        changes: dict[str, Any] = {name: v for name, v in given if v is not None and v != ()}
        for option, name in _RENAMED.items():
            if option in changes:
                changes[name] = _orders(changes.pop(option))
        if "case" in changes:
            changes["case"] = "keep" if self.case else "fold"
        if self.stem and self.lemma:
            raise WorkbenchError("A word has either a stem or a lemma.", "Give --stem or --lemma.")
        if self.stem is not None or self.lemma is not None:
            changes.pop("stem", None)
            changes.pop("lemma", None)
            changes["form"] = "stem" if self.stem else "lemma" if self.lemma else "word"
        if stop_list := changes.pop("stop_words", None):
            changes["stop_list"] = None if stop_list == "none" else stop_list
        if "calibrate" in changes:
            changes["calibrated"] = changes.pop("calibrate")
        if weights := changes.pop("class_weights", None):
            changes |= {"balanced": weights == "balanced", "class_weights": _by_class(weights)}
        recipe = Recipe.of(**changes)
        for name in ("alpha", "c", "k", "mfw", "culling", "distance", "epochs", "learning_rate"):
            if name in changes and not _has_setting(recipe, name):
                raise WorkbenchError(
                    f"{recipe.model} has no --{name.replace('_', '-')}.",
                    "Leave it out, or choose another --model.",
                )
        base_form(recipe, language)  # A language that has none is refused before any work.
        return recipe.with_stop_words(read_stop_list(recipe.stop_list or "none", language))


@described(SPLIT_FORM)
@dataclass(frozen=True)
class SplitOptions:
    """With none of these: the draw of `label`, the files' split, or else a stratified one.

    Delta, and any model of the pieces of a few works, is cross-validated instead.

    Attributes:
        test_last: Test on the last N documents of each class.
        test_where: Test on the documents that meet this condition, such as 'date>=2014'.
        folds: Test every document, by cross-validation in this many folds.
        split: Use the split that the files gave or a random one, or test each work in turn.
        dev: The share of the documents that is set aside for tuning.
        test: The share of the documents that a random split tests on.
        together: Keep documents with one value of this field, such as title, in one part; or none.
            Default: the pieces that `copy` cut from one document, and for Delta those of a title.
    """

    test_last: Positive | None = None
    test_where: str | None = None
    folds: Folds | None = None
    split: Literal["given", "random", "leave-one-out"] | None = None
    dev: Share = 0.15
    test: Share = 0.15
    together: str | None = None


def _has_setting(recipe: Recipe, name: str) -> bool:
    if name in ("epochs", "learning_rate"):
        return recipe.learner.tunes_encoder
    if name in ("culling", "distance"):
        return recipe.learner.is_delta
    return name == recipe.parameter or (name == "alpha" and recipe.learner.counts_words)


def _by_class(text: str) -> dict[str, float]:
    if text in ("balanced", "none"):
        return {}
    fault = WorkbenchError(
        f"--class-weights cannot be {text!r}.",
        "Give balanced, none, or weights from 0.001 to 1000 such as 'spam=5 ham=1'.",
    )
    try:
        pairs = json.loads(text).items() if text.startswith('{"') else map(_pair, shell_words(text))
        weights = {name: as_float(weight) for name, weight in pairs}
    except ValueError:
        raise fault from None
    if not all(name and 1e-3 <= weight <= 1e3 for name, weight in weights.items()):
        raise fault
    return weights


def _pair(word: str) -> tuple[str, str]:
    """A class's name may have an equals sign, and a comma may part one pair from the next."""
    name, _, weight = word.rpartition("=")
    return name, weight.removesuffix(",")


def _orders(text: str) -> Orders | None:
    if text in ("none", "0"):
        return None
    if not (found := re.fullmatch(r"(\d{1,3})(?:\s*[-,]\s*(\d{1,3}))?", text.strip())):
        raise WorkbenchError(f"{text!r} is not a range of n-grams.", "Write 1, 1-2 or none.")
    return int(found[1]), int(found[2] or found[1])
