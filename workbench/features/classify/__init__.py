"""Training classifiers, testing them honestly, and reading their mistakes."""

from workbench.commands.signature import FeatureFunction
from workbench.features.classify.comparison import compare
from workbench.features.classify.diagnosis import slices, suspects
from workbench.features.classify.exchange import import_predictions, parts
from workbench.features.classify.explanations import explain, pipeline
from workbench.features.classify.mistakes import errors, predictions
from workbench.features.classify.prediction import predict
from workbench.features.classify.preprocessing import preprocess
from workbench.features.classify.scoring import confusion, scores
from workbench.features.classify.sweeps import sweep
from workbench.features.classify.training import retrain, train
from workbench.features.classify.training_set import nearest, usage
from workbench.features.classify.weighting import class_frequencies, weights

FEATURES: tuple[FeatureFunction, ...] = (
    train,
    errors,
    predict,
    scores,
    confusion,
    predictions,
    sweep,
    compare,
    explain,
    weights,
    usage,
    nearest,
    preprocess,
    pipeline,
    class_frequencies,
    slices,
    suspects,
    retrain,
    parts,
    import_predictions,
)
