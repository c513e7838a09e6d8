"""Vectors and clusters."""

from workbench.signatures import FeatureFunction

FEATURES: tuple[FeatureFunction, ...] = ()
