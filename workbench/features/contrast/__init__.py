"""Compare corpora, times and styles."""

from workbench.features.contrast.console import sql
from workbench.features.contrast.keyness import keywords
from workbench.features.contrast.profiles import profile
from workbench.features.contrast.styles import measures, style
from workbench.features.contrast.timelines import trends
from workbench.signatures import FeatureFunction

FEATURES: tuple[FeatureFunction, ...] = (keywords, trends, style, measures, profile, sql)
