"""Getting documents in and out, and looking after the store."""

from workbench.features.manage.add import add
from workbench.features.manage.export import export
from workbench.features.manage.preview import preview
from workbench.features.manage.sources import remove, rename, sources
from workbench.features.manage.upkeep import backup, check
from workbench.signatures import FeatureFunction

FEATURES: tuple[FeatureFunction, ...] = (
    add,
    preview,
    sources,
    remove,
    rename,
    export,
    backup,
    check,
)
