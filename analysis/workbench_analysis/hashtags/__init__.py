"""Splitting hashtags into words."""

from functools import lru_cache

from workbench_analysis.hashtags.search import best_split
from workbench_analysis.hashtags.word_model import bundled_model


def split_hashtag(tag: str) -> list[str]:
    """The likeliest words of a hashtag, in lower case and without the #."""
    return list(_remembered(tag))


@lru_cache(maxsize=1 << 16)
def _remembered(tag: str) -> tuple[str, ...]:
    return tuple(best_split(tag, bundled_model()))
