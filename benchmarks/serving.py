"""A model file beside a scikit-learn pipeline, on texts that neither has seen; and a long file."""

import csv
import statistics
import time
from collections.abc import Callable, Iterator
from itertools import cycle

from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline, make_union
from sklearn.svm import LinearSVC

import workbench
from benchmarks.timing import Bench, Figure, cli

TARGET, REPEATS, ROWS = 2, 5, 1_000_000
CORPORA = {"movie-sentences": ("sentence", 300), "movie-reviews": ("long review", 60)}
"""What one text is, and how many are timed one by one."""


def pipelines():
    words = TfidfVectorizer(ngram_range=(1, 2))
    characters = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5))
    yield "general recipe", {}, make_pipeline(make_union(words, characters), LinearSVC())
    yield "word 1-2-grams, SVM", {"model": "svm"}, make_pipeline(words, LinearSVC())
    bayes = make_pipeline(CountVectorizer(), MultinomialNB())
    yield "single words, Naive Bayes", {"model": "multinomial-nb"}, bayes


def measure(bench: Bench) -> Iterator[Figure]:
    store, file = bench.folder / "serving.sqlite", bench.folder / "run.model"
    with workbench.open(store) as wb:
        for corpus, (noun, singly) in CORPORA.items():
            for name, options, pipeline in pipelines():
                wb.train(corpus, name="run", dev=0.1, test=0.3, replace=True, **options)
                wb.export_model("run", file, overwrite=True)
                rows = list(wb.parts("run"))
                trained = [row for row in rows if row["part"] == "train"]
                pipeline.fit(*([row[column] for row in trained] for column in ("text", "label")))
                texts = [row["text"] for row in rows if row["part"] != "train"]
                one_by_one = [[text] for text in texts[:singly]]
                yield beside(f"{name}: one {noun}", file, pipeline, one_by_one)
                yield beside(f"{name}: {len(texts):,} {noun}s", file, pipeline, [texts])
        wb.train("movie-sentences", name="general")
        sentences = [row["text"] for row in wb.parts("general")]
    yield long_file(bench, store, sentences)


def beside(work: str, file, pipeline, calls: list[list[str]]) -> Figure:
    """The model is loaded afresh each time, so that it remembers nothing of the texts."""

    def seconds(predict: Callable) -> float:
        start = time.process_time()
        for texts in calls:
            predict(texts)
        return (time.process_time() - start) / len(calls)

    pairs = [
        (seconds(workbench.load_model(file).predict), seconds(pipeline.predict))
        for _ in range(REPEATS)
    ]
    ours, theirs = map(statistics.median, zip(*pairs, strict=True))
    return Figure(work, ours, "scikit-learn", theirs, TARGET, note="CPU time for a call")


def long_file(bench: Bench, store, sentences: list[str]) -> Figure:
    """Each row has a word of its own, as real ones have numbers and names."""
    with (path := bench.folder / "rows.csv").open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file)
        table.writerow(["id", "text"])
        numbered = zip(range(ROWS), cycle(sentences))
        table.writerows((number, f"{text} no{number}") for number, text in numbered)
    seconds, megabytes = cli(store, "predict", "general", "--file", path, "--format", "csv")
    return Figure(f"predict --file: {ROWS:,} rows of CSV", seconds, megabytes=megabytes)
