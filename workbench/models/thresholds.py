"""Storing a user's thresholds with a run, so that all that it has said follows them too."""

from collections.abc import Iterator, Mapping
from functools import partial
from statistics import fmean

import numpy as np

from workbench.models.run import Run
from workbench.models.trial import FINAL
from workbench_storage.models import amend_model
from workbench_storage.predictions import Prediction, read_predictions, replace_predictions


def store_thresholds(run: Run, thresholds: Mapping[str, float]) -> Run:
    """The run as it is afterwards. They take the place of all that it had."""
    store, model = run.study.store, run.model
    store.check_writable()
    test, dev = (list(_decided_again(run, part, thresholds)) for part in ("test", "dev"))
    facts = {**model.details["facts"], **({"dev_accuracy": _accuracy(dev)} if dev else {})}
    values = {
        "details": {**model.details, "thresholds": dict(thresholds), "facts": facts},
        "summary": {**model.record.summary, "accuracy": _accuracy(test)},
        "format": model.kind.format,  # An earlier release would pass over them.
    }
    amend_model(store, model.record, values, partial(replace_predictions, [*test, *dev]))
    return Run.open(run.study, run.name)


def _decided_again(run: Run, part: str, thresholds: Mapping[str, float]) -> Iterator[Prediction]:
    stored = read_predictions(run.study.store, run.model.record.id, part)
    predictions = list(map(Prediction._make, zip(*stored.values(), strict=True)))
    probabilities = run.probabilities(part).astype(float) if predictions else np.zeros(0)
    for fold in set(stored["fold"]):
        rows = np.flatnonzero([each == fold for each in stored["fold"]])
        classifier = run.classifier(FINAL if fold is None else f"fold{fold}")
        said, confidence = classifier.with_thresholds(thresholds).answers(probabilities[rows])
        for row, label, sureness in zip(rows.tolist(), said, confidence.tolist(), strict=True):
            before = predictions[row]
            # An older run kept no probabilities of its dev documents, and some may have gone.
            is_same = label == before.predicted or np.isnan(sureness)
            yield before if is_same else before._replace(predicted=label, confidence=sureness)


def _accuracy(predictions: list[Prediction]) -> float:
    return fmean(each.label == each.predicted for each in predictions)
