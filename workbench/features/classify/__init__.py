"""Training classifiers, testing them honestly, and reading their mistakes."""

from workbench.commands.signature import FeatureFunction
from workbench.commands.tasks import Task
from workbench.features.classify.comparison import compare
from workbench.features.classify.diagnosis import slices, suspects
from workbench.features.classify.exchange import import_predictions, parts
from workbench.features.classify.explanations import explain, pipeline
from workbench.features.classify.matrices import feature_matrix, theta
from workbench.features.classify.mistakes import errors, predictions
from workbench.features.classify.prediction import predict
from workbench.features.classify.preprocessing import preprocess
from workbench.features.classify.reliability import reliability
from workbench.features.classify.scoring import confusion, scores
from workbench.features.classify.sweeps import sweep, tune
from workbench.features.classify.training import retrain, train
from workbench.features.classify.training_set import nearest, usage
from workbench.features.classify.weighting import class_frequencies, weights

FEATURES: dict[FeatureFunction, Task] = {
    train: Task("scores"),
    errors: Task("mistakes", is_quick=True),
    predict: Task("prediction", is_quick=True),
    scores: Task("scores", is_quick=True),
    confusion: Task("confusion matrix", is_quick=True),
    predictions: Task("predictions", is_quick=True),
    reliability: Task("confidence", "calibration calibrated trust probability", is_quick=True),
    tune: Task("tuning", "hyperparameter smoothing regularisation optimise"),
    sweep: Task("tuning"),
    compare: Task("comparison"),
    explain: Task("working", is_quick=True),
    weights: Task("top features", is_quick=True),
    usage: Task("in training", is_quick=True),
    nearest: Task("similar documents"),
    preprocess: Task("preprocessed"),
    pipeline: Task("steps"),
    class_frequencies: Task("words by class"),
    feature_matrix: Task("feature matrix X", "vectors design document-term bag of words sparse"),
    theta: Task("weights θ", "coefficients parameters bias intercept", is_quick=True),
    slices: Task("weak spots"),
    suspects: Task("suspect labels"),
    retrain: Task("scores"),
    parts: Task("split"),
    import_predictions: Task("scores"),
}
