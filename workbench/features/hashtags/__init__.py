"""Hashtags, and the words in them."""

from workbench.commands.signature import FeatureFunction
from workbench.features.hashtags.splitting import hashtag, hashtags, maxmatch, segment

FEATURES: tuple[FeatureFunction, ...] = (
    hashtags,
    segment,
    hashtag,
    maxmatch,
)
