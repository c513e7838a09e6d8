"""Storing a user's thresholds with a run, so that all that it has said follows them too."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np

from workbench.models.outcomes import CONFIDENCE, PREDICTED, Outcomes, is_in, prediction_pages
from workbench.models.run import Run
from workbench.models.trial import FINAL
from workbench_analysis.arrays import distinct
from workbench_analysis.classify.splits import DEV, TRAIN
from workbench_analysis.classify.targets import is_right
from workbench_storage.models import amend_model
from workbench_storage.predictions import write_predictions


def store_thresholds(run: Run, thresholds: Mapping[str, float]) -> Run:
    """The run as it is afterwards. They take the place of all that it had."""
    store, model = run.study.store, run.model
    store.check_writable()
    classes, has_folds = run.classes, bool(run.folds)
    said = _decided_again(run, thresholds)
    arrays = said | {name: model.arrays[name] for name in ("documents", "labels", "roles")}
    facts = dict(model.details["facts"])
    if is_in("dev", run.roles).any():
        facts["dev_accuracy"] = Outcomes.of(classes, arrays, "dev").accuracy
    accuracy = Outcomes.of(classes, arrays, "test").accuracy
    values = {
        "details": {**model.details, "thresholds": dict(thresholds), "facts": facts},
        "summary": {**model.record.summary, "accuracy": accuracy},
        "format": model.kind.format,  # An earlier release would pass over them.
    }
    pages = prediction_pages(classes, arrays, run.study.progress, has_folds=has_folds)
    amend_model(store, model.record, values, partial(write_predictions, pages), said)
    return Run.open(run.study, run.name)


def _decided_again(run: Run, thresholds: Mapping[str, float]) -> dict[str, Any]:
    """The run's arrays of what it predicted, and how sure it was."""
    roles = run.roles[run.roles != TRAIN]
    predicted, confidence = run.labels[run.roles != TRAIN], np.zeros(len(roles))
    for role in distinct(roles).tolist():
        part = "dev" if role == DEV else "test"
        before, own = run.outcomes(part), roles[is_in(part, roles)] == role
        classifier = run.classifier(f"fold{role}" if run.folds else FINAL)
        probabilities = run.probabilities(part)[own].astype(float)
        said, sureness = classifier.with_thresholds(thresholds).decided(probabilities)
        # An older run kept no probabilities of its dev documents, and some may have gone.
        stands = is_right(before.predicted[own], said) | np.isnan(sureness)
        said[stands] = before.predicted[own][stands]
        predicted[roles == role] = said
        confidence[roles == role] = np.where(stands, before.confidence[own], sureness)
    return {PREDICTED: predicted, CONFIDENCE: confidence}
