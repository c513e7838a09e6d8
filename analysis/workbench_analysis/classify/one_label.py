"""One label of a classifier that gives several, as a model of two classes."""

from dataclasses import replace

from workbench_analysis.classify.calibration import Sigmoids
from workbench_analysis.classify.classifier import Classifier
from workbench_analysis.classify.decision import Decision
from workbench_analysis.classify.label_sets import without
from workbench_analysis.classify.linear import LinearModel


def log_odds_of_label(classifier: Classifier, label: int) -> LinearModel:
    """The one-column model whose sigmoid is the label's probability, calibration included."""
    model, curves = classifier.model, classifier.calibration
    assert isinstance(model, LinearModel), "kNN has no weights"
    slope, offset = curves.numbers[:, label] if isinstance(curves, Sigmoids) else (1.0, 0.0)
    return LinearModel(slope * model.weights[:, [label]], slope * model.bias[[label]] + offset)


def classifier_of_label(classifier: Classifier, label: int) -> Classifier:
    name = classifier.classes[label]
    return replace(
        classifier,
        classes=[without(name), name],
        model=log_odds_of_label(classifier, label),
        calibration=None,
        decision=Decision(fixed={1: float(classifier.decision.thresholds[label])}),
    )
