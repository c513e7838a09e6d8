"""Training classifiers, testing them honestly, and reading their mistakes."""

from workbench.commands.signature import FeatureFunction
from workbench.commands.tasks import Task
from workbench.features.classify.comparison import compare
from workbench.features.classify.exchange import import_predictions, parts
from workbench.features.classify.explanations import explain, pipeline
from workbench.features.classify.learning import learning_curve
from workbench.features.classify.matrices import feature_matrix, theta
from workbench.features.classify.mistakes import errors, predictions
from workbench.features.classify.neighbours import nearest
from workbench.features.classify.prediction import predict
from workbench.features.classify.preprocessing import preprocess
from workbench.features.classify.reliability import reliability
from workbench.features.classify.scoring import confusion, scores
from workbench.features.classify.slices import slices
from workbench.features.classify.suspects import suspects
from workbench.features.classify.sweeps import sweep, tune
from workbench.features.classify.thresholds import threshold
from workbench.features.classify.training import retrain, train
from workbench.features.classify.training_set import usage
from workbench.features.classify.weighting import class_frequencies, weights

FEATURES: dict[FeatureFunction, Task] = {
    train: Task(
        "scores",
        words="classifier classification classify sentiment supervised machine-learning fit "
        "spam categorise authorship attribution burrows delta",
    ),
    errors: Task(
        "mistakes",
        words="mistakes misclassified wrong error-analysis false-positives false-negatives",
        is_quick=True,
    ),
    predict: Task("prediction", words="classify apply inference sentiment", is_quick=True),
    scores: Task(
        "scores",
        words="accuracy precision recall f1 f-score f-measure evaluate evaluation metrics "
        "results calibration",
        is_quick=True,
    ),
    confusion: Task("confusion matrix", words="confusion-matrix", is_quick=True),
    predictions: Task("predictions", is_quick=True),
    reliability: Task("confidence", "calibration calibrated trust probability", is_quick=True),
    threshold: Task(
        "threshold", "precision-recall cutoff cut-off operating-point trade-off roc auc"
    ),
    learning_curve: Task("learning curve", "enough data labels annotate sample-size plateau"),
    tune: Task("tuning", "hyperparameter smoothing regularisation optimise"),
    sweep: Task(
        "tuning", words="tune tuning hyperparameter grid-search optimise optimize validation-curve"
    ),
    compare: Task("comparison", words="mcnemar significance versus"),
    explain: Task("working", words="why interpret explanation", is_quick=True),
    weights: Task(
        "top features", words="coefficients importance informative theta features", is_quick=True
    ),
    usage: Task("in training", is_quick=True),
    nearest: Task("similar documents", words="neighbours neighbors"),
    preprocess: Task("preprocessed", words="preprocessing clean cleaning normalise normalize"),
    pipeline: Task("steps"),
    class_frequencies: Task("words by class"),
    feature_matrix: Task("feature matrix X", "vectors design document-term bag of words sparse"),
    theta: Task("weights θ", "coefficients parameters bias intercept", is_quick=True),
    slices: Task("weak spots", words="bias subgroups"),
    suspects: Task("suspect labels", words="mislabelled mislabeled noise"),
    retrain: Task("scores"),
    parts: Task("split", words="split holdout"),
    import_predictions: Task("scores"),
}
