"""Using a classifier: on other documents, and outside its store."""

from workbench.commands.signature import FeatureFunction
from workbench.commands.tasks import Task
from workbench.features.serving.drift import drift
from workbench.features.serving.evaluation import evaluate
from workbench.features.serving.model_files import export_model, import_model

FEATURES: dict[FeatureFunction, Task] = {
    evaluate: Task(
        "scores", words="test new-data another-corpus out-of-domain transfer generalise"
    ),
    drift: Task("drift", words="drifted shift changed monitor unknown-words out-of-vocabulary"),
    export_model: Task("model file", words="save ship deploy serve production load_model share"),
    import_model: Task("imported model", words="load open bring"),
}
