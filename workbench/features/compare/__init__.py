"""Compare corpora, times and styles."""

from workbench.commands.signature import FeatureFunction
from workbench.features.compare.keyness import keywords
from workbench.features.compare.profiles import profile
from workbench.features.compare.styles import measures, style
from workbench.features.compare.timelines import trends

FEATURES: tuple[FeatureFunction, ...] = (
    keywords,
    trends,
    style,
    measures,
    profile,
)
