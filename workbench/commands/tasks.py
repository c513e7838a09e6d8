"""What each command is called in plain words, and the words by which people look for it."""

from typing import NamedTuple

FIRST_COMMANDS = {
    "add": ("add mine reviews.csv", "load your own files"),
    "overview": ("overview speeches", "see what a corpus holds"),
    "freq": ("freq austen --no-stop-words", "count words or phrases"),
    "kwic": ("kwic austen 'very happ*'", "read a word in its contexts"),
    "collocations": ("collocations austen", "find words that go together"),
    "keywords": ("keywords tweets --where label=pos", "find what sets a part apart"),
    "train": ("train tweets --name first", "train and test a classifier"),
    "errors": ("errors first", "read its mistakes"),
    "predict": ("predict first 'What a day!'", "label a text with it"),
    "lab": ("lab", "work through a lesson"),
}
"""What a newcomer needs, in the order of a first sitting: each with an example and its use."""


class Task(NamedTuple):
    place: str
    """Its page's name in the trail of titles."""
    words: str = ""
    """The terms of the field that mean it, besides those in its description and options."""
    is_quick: bool = False
    """Whether it only looks, and is soon done, so that a list may preview it unasked."""
