"""Language models, hashtags and tagging."""

from workbench.signatures import FeatureFunction

FEATURES: tuple[FeatureFunction, ...] = ()
