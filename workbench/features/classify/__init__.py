"""Train classifiers and read their mistakes."""

from workbench.signatures import FeatureFunction

FEATURES: tuple[FeatureFunction, ...] = ()
