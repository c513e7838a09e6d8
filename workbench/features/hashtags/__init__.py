"""Hashtags, and the words in them."""

from workbench.commands.signature import FeatureFunction
from workbench.commands.tasks import Task
from workbench.features.hashtags.splitting import hashtag, hashtags, maxmatch, segment

FEATURES: dict[FeatureFunction, Task] = {
    hashtags: Task("hashtags"),
    segment: Task("split hashtags", words="segmentation"),
    hashtag: Task("hashtag", is_quick=True),
    maxmatch: Task("disagreements", words="greedy"),
}
