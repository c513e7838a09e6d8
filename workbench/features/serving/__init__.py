"""Using a classifier: on other documents, and outside its store."""

from workbench.commands.tasks import Task

FEATURES = {
    "evaluation.evaluate": Task(
        "scores", words="test new-data another-corpus out-of-domain transfer generalise"
    ),
    "drift.drift": Task(
        "drift", words="drifted shift changed monitor unknown-words out-of-vocabulary"
    ),
    "model_files.export_model": Task(
        "model file", words="save ship deploy serve production load_model share"
    ),
    "model_files.import_model": Task("imported model", words="load open bring"),
}
