"""Classifiers beside scikit-learn and fastText, and the accuracy of the general recipe."""

from collections.abc import Iterator
from functools import partial
from importlib.util import find_spec
from zlib import crc32

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.naive_bayes import BernoulliNB
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import workbench
from benchmarks.timing import Bench, Figure, Skipped, timed
from workbench.models.run import Run
from workbench_analysis.classify.learners import GRIDS
from workbench_analysis.classify.learning import Lesson, scores_over
from workbench_analysis.classify.recipe import Recipe

REVIEWS = {"test_last": 200}
SENTENCES = {"model": "bernoulli-nb", "test_last": 331}
PUBLISHED_NBSVM = {"movie-sentences": 0.794, "movie-reviews": 0.8945}
KEYSTROKE_SECONDS = 0.05

_SVM = [TfidfVectorizer(ngram_range=(1, 2)), LinearSVC()]
_BAYES = [CountVectorizer(binary=True), BernoulliNB()]
_OWN_TOKENS = {"preset": "tfidf-vectorizer", "ngrams": "1-2"}
PIPELINES = (
    ("TF-IDF 1-2-grams and an SVM, from stored tokens", {"model": "svm"}, _SVM),
    ("the same, tokenised again as scikit-learn does", _OWN_TOKENS, _SVM),
    ("Bernoulli NB on words, from stored tokens", {"model": "bernoulli-nb"}, _BAYES),
)


def measure(bench: Bench) -> Iterator[Figure | Skipped]:
    store = Store(bench)
    for pipeline in PIPELINES:
        yield against_pipeline(store, *pipeline)
    yield against_fasttext(store)
    yield from sweeps(store)
    for corpus in PUBLISHED_NBSVM:
        yield general_recipe(store, corpus)
    yield what_if(store)


class Store:
    """Each command opens the store afresh, so that nothing is timed from memory."""

    def __init__(self, bench: Bench) -> None:
        self.folder, self.path = bench.folder, bench.folder / "classifiers.sqlite"
        for corpus in ("movie-sentences", "movie-reviews"):
            self.run("add", corpus)

    def run(self, command, *arguments, **options):
        with workbench.open(self.path) as opened:
            return getattr(opened, command)(*arguments, **options)

    def train(self, corpus, **options):
        return self.run("train", corpus, name="run", replace=True, **options).summary

    def timed_training(self, corpus, **options):
        seconds = timed(partial(self.train, corpus, **options), 3)
        return seconds, self.run("scores", "run").summary["accuracy"]

    def parts(self):
        """The last run's training texts and labels, then its test texts and labels."""
        rows = list(self.run("parts", "run").rows)
        return [
            [row[column] for row in rows if row["part"] == part]
            for part in ("train", "test")
            for column in ("text", "label")
        ]


def pipeline_accuracy(steps, texts, labels, test_texts, test_labels):
    return make_pipeline(*steps).fit(texts, labels).score(test_texts, test_labels)


def against_pipeline(store: Store, work: str, options: dict, steps: list) -> Figure:
    seconds, ours = store.timed_training("movie-reviews", **options, **REVIEWS)
    parts, theirs = store.parts(), []
    peer_seconds = timed(lambda: theirs.append(pipeline_accuracy(steps, *parts)))
    note = f"accuracy {ours:.2%} against {theirs[0]:.2%}"
    return Figure(f"movie-reviews: {work}", seconds, "scikit-learn", peer_seconds, 3, note=note)


def against_fasttext(store: Store) -> Figure | Skipped:
    work = "movie-reviews: word bigrams"
    if not find_spec("fasttext"):
        return Skipped(work, "fasttext is not installed")
    seconds, ours = store.timed_training("movie-reviews", char_ngrams="none", **REVIEWS)
    peer_seconds, theirs = fasttext_figures(store)
    note = f"accuracy {ours:.2%} against {theirs:.2%}"
    return Figure(work, seconds, "fastText", peer_seconds, 2, note=note)


def fasttext_figures(store: Store) -> tuple[float, float]:
    """It is handed ready tokens, as we are."""
    import fasttext

    from workbench_analysis.text.tokenizers import get_tokenizer

    texts, labels, test_texts, test_labels = store.parts()
    files = store.folder / "fasttext.train", store.folder / "fasttext.test"
    for file, some, names in zip(files, (texts, test_texts), (labels, test_labels), strict=True):
        tokens = get_tokenizer("default").encode(some).map_words(str.lower)
        lines = (
            f"__label__{name} {' '.join(tokens.document(i))}\n" for i, name in enumerate(names)
        )
        # The corpus is in the order of its labels, and fastText does not shuffle.
        file.write_text("".join(sorted(lines, key=lambda line: crc32(line.encode()))), "utf-8")
    accuracies = []

    def work():
        settings = {"wordNgrams": 2, "epoch": 25, "lr": 0.5, "thread": 2, "verbose": 0}
        model = fasttext.train_supervised(str(files[0]), **settings)
        accuracies.append(model.test(str(files[1]))[1])

    return timed(work), accuracies[0]


def sweeps(store: Store) -> Iterator[Figure]:
    alphas = GRIDS["alpha"]
    store.train("movie-sentences", **SENTENCES)
    texts, labels, test_texts, _ = parts = store.parts()

    def refit_pipelines():
        for alpha in alphas:
            pipeline_accuracy([CountVectorizer(binary=True), BernoulliNB(alpha=alpha)], *parts)

    options = {"preset": "count-vectorizer", "on_test": True, **SENTENCES}
    seconds = timed(partial(store.run, "sweep", "movie-sentences", **options), 3)
    yield Figure("30 values of α, from text", seconds, "refitting", timed(refit_pipelines), 10)

    vectorizer = CountVectorizer(binary=True)
    matrix, held_out = vectorizer.fit_transform(texts), vectorizer.transform(test_texts)
    classes = np.unique(labels, return_inverse=True)[1]

    def ours():
        lesson = Lesson(matrix, classes, ("neg", "pos"))
        return [each.argmax(axis=1) for each in scores_over(alphas, Recipe(), lesson, held_out)]

    def refit_models():
        for alpha in alphas:
            BernoulliNB(alpha=alpha).fit(matrix, classes).predict(held_out)

    work = "30 values of α, from a ready matrix"
    yield Figure(work, timed(ours, 5), "refitting", timed(refit_models, 5), 10)


def general_recipe(store: Store, corpus: str) -> Figure:
    runs = []
    seconds = timed(lambda: runs.append(store.train(corpus, folds=10)))
    note = f"accuracy {runs[0]['accuracy']:.2%}; NBSVM as published {PUBLISHED_NBSVM[corpus]:.2%}"
    return Figure(f"{corpus}: the general recipe, 10 folds", seconds, note=note)


def what_if(store: Store) -> Figure:
    """On the run that `general_recipe` left."""
    with workbench.open(store.path) as opened:
        run = Run.open(opened.study, "run")
        text = " ".join(
            " ".join(row["text"] for row in opened.parts("run").rows[:5]).split()[:1000]
        )
        run.read(text)
        seconds = timed(lambda: run.read(text).by_word(), 20)
    return Figure(
        "what if: 1,000 words", seconds, "a fast typist's keystroke", KEYSTROKE_SECONDS, 1
    )
