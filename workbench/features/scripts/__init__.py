"""Scripts and labs."""

from workbench.commands.signature import FeatureFunction
from workbench.features.scripts.history import history
from workbench.features.scripts.labs import lab
from workbench.features.scripts.running import run

FEATURES: tuple[FeatureFunction, ...] = (
    history,
    run,
    lab,
)
