"""Load and manage corpora and models."""

from workbench.commands.signature import FeatureFunction
from workbench.commands.tasks import Task
from workbench.features.store.add import add
from workbench.features.store.copies import copy
from workbench.features.store.export import export
from workbench.features.store.join import join
from workbench.features.store.maintenance import backup, check
from workbench.features.store.models import forget, models, refresh
from workbench.features.store.preview import preview
from workbench.features.store.retokenising import retokenize
from workbench.features.store.sources import remove, rename, sources
from workbench.features.store.sql import sql

FEATURES: dict[FeatureFunction, Task] = {
    add: Task("added", words="import load open upload ingest dataset data"),
    preview: Task("preview", words="peek head"),
    join: Task("joined", words="metadata merge spreadsheet attach"),
    sources: Task("files", words="provenance", is_quick=True),
    remove: Task("removed", words="delete"),
    rename: Task("renamed"),
    copy: Task(
        "copied", words="chunk segment split-into-pieces duplicate subset subcorpus sample filter"
    ),
    retokenize: Task("cut again", words="retokenise"),
    export: Task("export", words="save download"),
    models: Task("models", words="runs classifiers"),
    refresh: Task("updated", words="update stale rebuild"),
    forget: Task("removed", words="delete"),
    backup: Task("backup", words="snapshot"),
    check: Task("check", words="verify integrity"),
    sql: Task("SQL", words="database sqlite select"),
}
