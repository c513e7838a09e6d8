"""What each command is called in plain words, and the words by which people look for it."""

from typing import NamedTuple


class Task(NamedTuple):
    place: str
    """Its page's name in the trail of titles."""
    words: str = ""
    """The terms of the field that mean it, besides those in its description and options."""
    is_quick: bool = False
    """Whether it only looks, and is soon done, so that a list may preview it unasked."""
