"""Compare corpora, times and styles."""

from workbench.signatures import FeatureFunction

FEATURES: tuple[FeatureFunction, ...] = ()
