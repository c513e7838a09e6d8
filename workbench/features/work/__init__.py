"""Stored models, scripts and labs."""

from workbench.signatures import FeatureFunction

FEATURES: tuple[FeatureFunction, ...] = ()
