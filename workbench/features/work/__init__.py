"""Stored models, scripts and labs."""

from workbench.features.work.history import history
from workbench.features.work.models import forget, models, refresh
from workbench.signatures import FeatureFunction

FEATURES: tuple[FeatureFunction, ...] = (models, refresh, forget, history)
