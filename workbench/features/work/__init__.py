"""Stored models, scripts and labs."""

from workbench.features.work.copies import copy
from workbench.features.work.history import history
from workbench.features.work.labs import lab
from workbench.features.work.models import forget, models, refresh
from workbench.features.work.running import run
from workbench.signatures import FeatureFunction

FEATURES: tuple[FeatureFunction, ...] = (models, refresh, forget, copy, history, run, lab)
