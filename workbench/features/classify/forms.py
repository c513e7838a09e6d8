"""How the forms of `train` and `sweep` name, group and explain their options."""

from collections.abc import Callable, Iterator
from typing import Any

from workbench.commands.about import FRONT, MORE, About, Choice, folded
from workbench.commands.call import Call
from workbench.commands.options import TOKENIZERS, WORDS
from workbench.corpus.fields import Column
from workbench.corpus.study import Study
from workbench.features.classify.examples import MOST_TOKENS_TO_SPELL
from workbench.features.classify.works import APART
from workbench.features.delta_options import DISTANCES
from workbench.features.encoder_option import NEEDS
from workbench.features.portrait.parts import sampled_fields
from workbench_analysis.classify.extras import LENGTH
from workbench_analysis.classify.learners import GRIDS
from workbench_analysis.classify.recipe import Recipe
from workbench_data.errors import WorkbenchError

_MODELS = (
    Choice("nb-logistic", "NB-weighted logistic", "the best all-rounder on words"),
    Choice("bernoulli-nb", "Naive Bayes, Bernoulli", "fast; asks whether each word is there"),
    Choice("multinomial-nb", "Naive Bayes, multinomial", "fast; counts each word"),
    Choice("logistic", "logistic regression", "learns a weight for each word"),
    Choice("svm", "linear SVM", "a support vector machine"),
    Choice("nbsvm", "NB-weighted SVM", "strong on sentiment"),
    Choice("knn", "k nearest neighbours", "the most similar documents vote"),
    Choice("delta", "Burrows's Delta", "authorship, by the most frequent words"),
    Choice("majority", "majority baseline", "always the commonest class"),
    Choice("fine-tuned", "fine-tuned encoder", f"the fewest mistakes; takes minutes{NEEDS}"),
    Choice("encoder", "pretrained encoder", f"far fewer mistakes, even from few labels{NEEDS}"),
)
_PRESETS = (
    Choice("count-vectorizer", meaning="scikit-learn's words, for Naive Bayes"),
    Choice("tfidf-vectorizer", meaning="scikit-learn's TF-IDF, for an SVM"),
    Choice("character-vectorizer", meaning="character 2- to 5-grams, for Naive Bayes"),
    Choice("tweet-words", meaning="tweets' words without stop words, for Naive Bayes"),
    Choice("tweet-frequencies", meaning="stems' counts in each class, for logistic regression"),
    Choice("tfidf-svd", meaning="TF-IDF in 100 dimensions, for kNN"),
)
SETTINGS = {"alpha": "α", "c": "C", "k": "k", "mfw": "MFW"}
"""Each model's parameter, as textbooks write it."""
_WEIGHTS = (
    Choice("binary", "present or not", "1 or 0"),
    Choice("count", "counts", "a bag of words"),
    Choice("tfidf", "TF-IDF", "counts, with rare words weighing more"),
    Choice("tfidf-log2", "TF-IDF, log₂", "count × log₂(N/df), as in textbooks"),
    Choice("binary-idf", "IDF if present", "rare words weigh more; repeats do not"),
)
_WORD_NGRAMS = (
    Choice("1", meaning="single words (unigrams)"),
    Choice("1-2", meaning="words and pairs (bigrams)"),
    Choice("1-3", meaning="words, pairs and triples (trigrams)"),
    Choice("none", meaning="only character n-grams"),
)
_STOP_LISTS = (
    Choice("none", "keep them"),
    Choice("default", "drop them", "the language's own list"),
    Choice("nltk", "drop NLTK's", "the same list, where NLTK has the language"),
    Choice("sklearn", "drop scikit-learn's", "318 English words"),
    Choice("pronouns", "drop pronouns", "personal and possessive ones"),
)
_DROPPABLE = (
    Choice("handles", meaning="@names"),
    Choice("urls", "URLs"),
    Choice("retweets", meaning="the mark RT"),
    Choice("letterless", meaning="tokens without a letter"),
    Choice("non-latin", meaning="words in other alphabets"),
)
_CLASS_WEIGHTS = (
    Choice("balanced", meaning="small classes count as much as large ones"),
    Choice("none", meaning="every document counts alike"),
)
AIMS = (
    Choice("accuracy", meaning="the most right answers"),
    Choice("macro-f1", "macro F1", "every class counts alike"),
)


def _recipe(call: Call) -> Recipe:
    """That of the model and preset, with those other options that change the rest's defaults."""
    model, preset = call.value("model"), call.value("preset")
    names = ("weights", "svd", "class_frequencies", "encoder")
    changes = {name: value for name in names if (value := call.value(name))}
    try:
        return Recipe.of(model, preset, **changes)
    except WorkbenchError:  # They are left over from another model.
        return Recipe.of(model, preset)


def _setting(name: str, otherwise: str = "none") -> Callable[[Call], Any]:
    def read(call: Call) -> Any:
        value = getattr(_recipe(call), name)
        return otherwise if value is None else value

    return read


def _range_of(name: str) -> Callable[[Call], str]:
    def read(call: Call) -> str:
        return "-".join(map(str, dict.fromkeys(getattr(_recipe(call), name) or ["none"])))

    return read


def _tunes(parameter: str) -> Callable[[Call], bool]:
    return lambda call: _recipe(call).parameter == parameter


def _is_chosen_by_hand(parameter: str) -> Callable[[Call], bool]:
    """Only a command that can tune a model takes one value for it."""
    return lambda call: call.value("tune") is False and _tunes(parameter)(call)


def _fine_tunes(call: Call) -> bool:
    return _recipe(call).learner.tunes_encoder


def _is_delta(call: Call) -> bool:
    return bool(call.value("model") == "delta")


def _is_not_delta(call: Call) -> bool:
    return not _is_delta(call)


def _takes_vectors(call: Call) -> bool:
    """With no model named, projecting the words picks one that can take that."""
    is_named = call.value("model") or call.value("preset")
    return not (is_named and _recipe(call).learner.counts_words) and not _is_delta(call)


def _takes_weights(call: Call) -> bool:
    return not (_recipe(call).learner.weighs_absence or _is_delta(call))


def _has_characters(call: Call) -> bool:
    return (call.value("char_ngrams") or _range_of("characters")(call)) != "none"


def _character_ngrams(study: Study, call: Call) -> Iterator[Choice]:
    is_large = study.corpus(call.value("corpus")).tokens > MOST_TOKENS_TO_SPELL
    if is_large and _recipe(call).characters and not call.value("preset"):
        yield Choice(None, "2-5, if small", f"none past {MOST_TOKENS_TO_SPELL:,} words")
    yield Choice("none")
    yield Choice("2-5", meaning="copes with misspellings and endings")
    yield Choice("1-3", meaning="tells languages apart")


def _numeric_fields(study: Study, call: Call) -> Iterator[Choice]:
    yield Choice(LENGTH, meaning="the document's length")
    selection = study.select(call.value("corpus"))
    for name, values in sampled_fields(selection).items():
        if name != call.value("label") and Column.of(list(values)).holds_quantities:
            yield Choice(name, meaning="a field")


RECIPE_FORM = {
    **folded(
        FRONT,
        model=About(offers=_MODELS, unset=_setting("model"), rank=-1),
        encoder=About(
            unset="the default for this language",
            applies=lambda call: _recipe(call).learner.has_network,
        ),
        epochs=About(label="Most epochs", unset="as suits the amount of text", applies=_fine_tunes),
        alpha=About(
            label="Smoothing α",
            words="laplace",
            unset=_setting("alpha"),
            applies=_is_chosen_by_hand("alpha"),
        ),
        c=About(
            label="Inverse penalty C",
            words="regularisation regularization l2",
            unset=_setting("c"),
            applies=_is_chosen_by_hand("c"),
        ),
        k=About(label="Neighbours k", unset=_setting("k"), applies=_is_chosen_by_hand("k")),
        metric=About(label="Nearness", unset=_setting("metric"), applies=_tunes("k")),
        mfw=About(unset=_setting("mfw"), applies=_is_chosen_by_hand("mfw")),
        distance=About(offers=DISTANCES, unset=_setting("distance"), applies=_is_delta),
    ),
    **folded(
        "Features",
        preset=About(offers=_PRESETS, unset="none"),
        ngrams=About(label="Word n-grams", offers=_WORD_NGRAMS, unset=_range_of("words")),
        char_ngrams=About(
            label="Character n-grams", offers=_character_ngrams, unset=_range_of("characters")
        ),
        across_words=About(unset=_setting("across_words"), applies=_has_characters),
        weights=About(offers=_WEIGHTS, unset=_setting("weights"), applies=_takes_weights),
        unit_length=About(unset=_setting("unit_length"), applies=_takes_weights),
        culling=About(unset="none", applies=_is_delta),
        min_count=About(label="Least count", unset=_setting("min_count"), rank=1),
        min_documents=About(label="Least documents", unset=_setting("min_documents"), rank=1),
        max_share=About(label="Largest share", unset=_setting("max_share"), rank=1),
        max_features=About(
            label="Most features",
            unset=_setting("max_features", "all"),
            applies=_is_not_delta,
            rank=1,
        ),
    ),
    **folded(
        WORDS,
        stop_words=About(label="Stop words", offers=_STOP_LISTS, unset=_setting("stop_list")),
        case=About(label="Keep capitals apart", unset=lambda call: _recipe(call).case == "keep"),
        stem=About(
            label="Reduce to stems",
            words="porter snowball",
            unset=lambda call: _recipe(call).form == "stem",
            applies=lambda call: call.value("stem") or not call.value("lemma"),
        ),
        lemma=About(
            label="Reduce to lemmas",
            words="lemmatise lemmatize wordnet",
            unset=lambda call: _recipe(call).form == "lemma",
            applies=lambda call: call.value("lemma") or not call.value("stem"),
        ),
        drop=About(
            label="Drop tokens",
            offers=_DROPPABLE,
            unset=lambda call: " ".join(_recipe(call).drop) or "none",
        ),
        hashtags=About(unset=_setting("hashtags")),
        ignore_accents=About(unset=_setting("ignore_accents")),
        drop_empty=About(label="Drop empty texts", unset=_setting("drop_empty")),
        tokenizer=About(offers=TOKENIZERS, unset=_setting("tokenizer", "the corpus's own")),
    ),
    **folded(
        MORE,
        class_weights=About(
            offers=_CLASS_WEIGHTS,
            words="imbalanced unbalanced uneven cost",
            unset=lambda call: "balanced" if _recipe(call).balanced else "none",
            applies=_is_not_delta,
        ),
        learning_rate=About(unset=_setting("learning_rate"), applies=_fine_tunes),
        calibrate=About(label="Calibrate confidence", unset=_setting("calibrated")),
        svd=About(label="SVD dimensions", unset=_setting("svd"), applies=_takes_vectors),
        class_frequencies=About(unset=_setting("class_frequencies"), applies=_takes_vectors),
        extra=About(
            label="Extra numbers",
            offers=_numeric_fields,
            unset="none",
            applies=lambda call: not (_recipe(call).learner.is_naive_bayes or _is_delta(call)),
        ),
        fit_on_all=About(label="Fit on test text too", unset=_setting("fit_on_all")),
    ),
}

_WAYS_TO_TEST = (
    Choice("random", "a random share", "in proportion from each class"),
    Choice("given", "the files' split", "as their split column says"),
    Choice(None, "cross-validation", "every document, in k folds", {"folds": 10}),
    Choice("leave-one-out", "each work in turn", "leave one out; for a few texts"),
    Choice(None, "the last of each class", "in the order they were added", {"test_last": 100}),
    Choice(None, "a condition", "such as the latest year", {"test_where": ""}),
)


def _is_split_at_random(call: Call) -> bool:
    ways = ("folds", "test_last", "test_where")
    usual = ("random",) if _is_delta(call) else ("random", None)
    return call.value("split") in usual and not any(map(call.value, ways))


def _fields_of_works(study: Study, call: Call) -> Iterator[Choice]:
    yield Choice(APART, meaning="pieces of a work may be on both sides")
    yield from map(Choice, study.corpus(call.value("corpus")).fields)


def _usual_test(call: Call) -> str:
    if _is_delta(call):
        return "as given, else each work in turn or 10 folds"
    return f"as drawn or given, else a random {call.value('test'):.0%}"


SPLIT_FORM = {
    **folded(
        FRONT,
        split=About(label="Test on", offers=_WAYS_TO_TEST, unset=_usual_test, rank=1),
        folds=About(rank=2),
        test_last=About(label="How many", rank=2),
        test_where=About(label="Test where", takes="condition", rank=2),
    ),
    **folded(
        MORE,
        test=About(label="Test share", applies=_is_split_at_random, rank=-1),
        dev=About(label="Dev share", rank=-1),
        together=About(
            label="Keep together",
            words="group grouped leak",
            offers=_fields_of_works,
            unset="the pieces of a work",
            rank=-1,
        ),
    ),
}


def _usual_values(call: Call) -> str:
    parameter = _recipe(call).parameter
    if parameter is None:
        return "this model has nothing to tune"
    first, *_, last = grid = GRIDS[parameter]
    return f"{len(grid)} values of {SETTINGS[parameter]}, from {first:g} to {last:g}"


TRAIN_FORM = {
    "tune": About(label="Tune it on dev", fold=FRONT, applies=lambda call: _recipe(call).parameter),
    "tune_by": About(fold=FRONT, applies=lambda call: call.value("tune"), rank=0),
}
SWEEP_FORM = {
    "values": About(label="Values to try", fold=FRONT, unset=_usual_values),
    "variant": About(
        label="Compare with",
        fold=FRONT,
        unset="nothing else",
        offers=(
            Choice("stem", meaning="stems in place of words"),
            Choice("lemma", meaning="lemmas in place of words"),
            Choice("stop-words=default", meaning="without stop words"),
            Choice("case", meaning="capitals kept apart"),
            Choice("ngrams=1", meaning="single words only"),
            Choice("ngrams=1-2", meaning="words and pairs"),
            Choice("char-ngrams=2-5", meaning="character n-grams too"),
            Choice("min-count=5", meaning="without rare features"),
        ),
    ),
    "on_test": About(label="Score on test", fold=MORE),
}
