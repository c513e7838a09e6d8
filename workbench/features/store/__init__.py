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
    add: Task("added"),
    preview: Task("preview"),
    join: Task("joined"),
    sources: Task("files", is_quick=True),
    remove: Task("removed"),
    rename: Task("renamed"),
    copy: Task("copied"),
    retokenize: Task("cut again"),
    export: Task("export"),
    models: Task("models"),
    refresh: Task("updated"),
    forget: Task("removed"),
    backup: Task("backup"),
    check: Task("check"),
    sql: Task("SQL"),
}
