"""Load and manage corpora and models."""

from workbench.commands.tasks import Task

FEATURES = {
    "add.add": Task("added", words="import load open upload ingest dataset data"),
    "preview.preview": Task("preview", words="peek head"),
    "join.join": Task("joined", words="metadata merge spreadsheet attach"),
    "sources.sources": Task("files", words="provenance", is_quick=True),
    "sources.remove": Task("removed", words="delete"),
    "sources.rename": Task("renamed"),
    "copies.copy": Task(
        "copied", words="chunk segment split-into-pieces duplicate subset subcorpus sample filter"
    ),
    "retokenising.retokenize": Task("cut again", words="retokenise"),
    "export.export": Task("export", words="save download"),
    "models.models": Task("models", words="runs classifiers"),
    "models.refresh": Task("updated", words="update stale rebuild"),
    "models.forget": Task("removed", words="delete"),
    "maintenance.backup": Task("backup", words="snapshot"),
    "maintenance.check": Task("check", words="verify integrity"),
    "sql.sql": Task("SQL", words="database sqlite select"),
}
