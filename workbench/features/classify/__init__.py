"""Training classifiers, testing them honestly, and reading their mistakes."""

from workbench.commands.tasks import Task

FEATURES = {
    "training.train": Task(
        "scores",
        words="classifier classification classify sentiment supervised machine-learning fit "
        "spam categorise authorship attribution burrows delta",
    ),
    "mistakes.errors": Task(
        "mistakes",
        words="mistakes misclassified wrong error-analysis false-positives false-negatives",
        is_quick=True,
    ),
    "prediction.predict": Task(
        "prediction", words="classify apply inference sentiment", is_quick=True
    ),
    "scoring.scores": Task(
        "scores",
        words="accuracy precision recall f1 f-score f-measure evaluate evaluation metrics "
        "results calibration",
        is_quick=True,
    ),
    "scoring.confusion": Task("confusion matrix", words="confusion-matrix", is_quick=True),
    "mistakes.predictions": Task("predictions", is_quick=True),
    "reliability.reliability": Task(
        "confidence", "calibration calibrated trust probability", is_quick=True
    ),
    "thresholds.threshold": Task(
        "threshold", "precision-recall cutoff cut-off operating-point trade-off roc auc"
    ),
    "learning.learning_curve": Task(
        "learning curve", "enough data labels annotate sample-size plateau"
    ),
    "sweeps.tune": Task("tuning", "hyperparameter smoothing regularisation optimise"),
    "sweeps.sweep": Task(
        "tuning", words="tune tuning hyperparameter grid-search optimise optimize validation-curve"
    ),
    "comparison.compare": Task("comparison", words="mcnemar significance versus"),
    "explanations.explain": Task("working", words="why interpret explanation", is_quick=True),
    "weighting.weights": Task(
        "top features", words="coefficients importance informative theta features", is_quick=True
    ),
    "training_set.usage": Task("in training", is_quick=True),
    "neighbours.nearest": Task("similar documents", words="neighbours neighbors"),
    "preprocessing.preprocess": Task(
        "preprocessed", words="preprocessing clean cleaning normalise normalize"
    ),
    "explanations.pipeline": Task("steps"),
    "weighting.class_frequencies": Task("words by class"),
    "matrices.feature_matrix": Task(
        "feature matrix X", "vectors design document-term bag of words sparse"
    ),
    "matrices.theta": Task("weights θ", "coefficients parameters bias intercept", is_quick=True),
    "slices.slices": Task("weak spots", words="bias subgroups"),
    "suspects.suspects": Task("suspect labels", words="mislabelled mislabeled noise"),
    "training.retrain": Task("scores"),
    "exchange.parts": Task("split", words="split holdout"),
    "exchange.import_predictions": Task("scores"),
}
