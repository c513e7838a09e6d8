"""Whole results beside the load of their corpus, and the default classifier on many classes."""

from collections.abc import Iterator
from functools import partial
from unittest.mock import patch

from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier

import workbench
from benchmarks.shapes import write_labelled
from benchmarks.timing import Bench, Figure, cli, timed
from workbench_analysis.classify import learning

CLASSES = 100
RESULTS = (
    *(f"freq mixed --n {n}" for n in (1, 2, 3)),
    *(f"collocations mixed --n {n}" for n in (2, 3)),
    *(f"keywords mixed --where document<30000 --n {n}" for n in (1, 2, 3)),
    "documents mixed",
    "export mixed",
    "spread mixed the --by document",
    "spread mixed the --by R1,R2",
    "lm-ngrams trigrams",
    "surprises trigrams mixed",
)


def measure(bench: Bench) -> Iterator[Figure]:
    store = bench.folder / "wholes.sqlite"
    load, _ = cli(store, "add", "mixed", bench.text, "--unit", "line")
    cli(store, "lm", "mixed", "--name", "trigrams")
    for command in RESULTS:
        for form in ("csv", "json"):
            seconds, peak = cli(store, *command.split(), "--format", form)
            yield Figure(f"`{command}` as {form}", seconds, "the load", load, 1, peak)
    yield from many_classes(bench)


def many_classes(bench: Bench) -> Iterator[Figure]:
    lines = bench.text.read_text("utf-8").split("\n")[:-1:4]
    source = write_labelled(bench.folder / "classes.jsonl", lines, CLASSES)
    with (
        workbench.open(bench.folder / "classes.sqlite") as wb,
        patch.object(learning, "_one_against_rest", wraps=learning._one_against_rest) as fitting,
    ):
        wb.add("c", source)
        whole = timed(lambda: wb.train("c", name="r"))
    yield Figure(f"{CLASSES} classes: `train`, in process", whole)
    recipe, lesson, _ = fitting.call_args_list[0].args
    ours = timed(partial(learning.learn, recipe, lesson))
    for jobs, cores in (1, "one core"), (-1, "every core"):
        peer = OneVsRestClassifier(LogisticRegression(C=recipe.c), n_jobs=jobs)
        theirs = timed(partial(peer.fit, lesson.matrix, lesson.labels))
        name = f"scikit-learn, one against the rest, on {cores}"
        yield Figure(f"{CLASSES} classes: fitting to ready features", ours, name, theirs, 2)
