"""Hashtags, and the words in them."""

from workbench.commands.tasks import Task

FEATURES = {
    "splitting.hashtags": Task("hashtags"),
    "splitting.segment": Task("split hashtags", words="segmentation"),
    "splitting.hashtag": Task("hashtag", is_quick=True),
    "splitting.maxmatch": Task("disagreements", words="greedy"),
}
