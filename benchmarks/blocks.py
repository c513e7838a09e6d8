"""The default classifier learnt in blocks by AdaGrad, beside one matrix solved by L-BFGS."""

from collections.abc import Iterator
from functools import partial
from unittest.mock import patch

import workbench
from benchmarks.generated import write_reviews
from benchmarks.timing import Bench, Figure, timed
from workbench.features.classify import examples

_TOKENS = 20_000_000


def measure(bench: Bench) -> Iterator[Figure]:
    with workbench.open(bench.folder / "blocks.sqlite") as wb:
        if not bench.labelled:
            write_reviews(bench.folder / "reviews.json", _TOKENS)
            wb.add("generated", bench.folder / "reviews.json", label="stars")
        for file in bench.labelled:
            wb.add(file.stem, file)
        for corpus in [file.stem for file in bench.labelled] or ["generated"]:
            seconds, accuracies = [], []
            for most in (0, float("inf")):
                training = partial(wb.train, corpus, name="run", char_ngrams="none", replace=True)
                with patch.object(examples, "MOST_TOKENS_AT_ONCE", most):
                    seconds.append(timed(training))
                accuracies.append(wb.scores("run").summary["accuracy"])
            note = "accuracy {:.2%} against {:.2%}".format(*accuracies)
            yield Figure(f"{corpus}: in blocks", seconds[0], "one matrix", seconds[1], note=note)
