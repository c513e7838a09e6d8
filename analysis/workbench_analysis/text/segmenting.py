"""Cutting Chinese, Japanese, Thai and other scripts without spaces into words, by dictionaries."""

import threading
from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from typing import Any

import regex

from workbench_analysis.text.grammar import SPACELESS
from workbench_data.errors import WorkbenchError

Segmenter = Callable[[str], list[str]]
"""Gives the words of a run of such a script."""

INSTALL_SUDACHI = "pip install 'text-workbench[japanese]'"
_FIRST_SPACELESS = "\u0e00"
# Sudachi's tokenizer holds the text that it is cutting, and the TUI works in threads.
_ONE_AT_A_TIME = threading.Lock()


@cache
def _spaceless() -> regex.Pattern[str]:
    return regex.compile(f"[{SPACELESS}]")


def is_spaceless(token: str) -> bool:
    return token >= _FIRST_SPACELESS and _spaceless().match(token) is not None


def with_words(find_tokens: Segmenter, segment: Segmenter) -> Segmenter:
    """Like `find_tokens`, which leaves each run of such a script whole, but with its words."""

    def find(text: str) -> list[str]:
        if text.isascii():
            return find_tokens(text)
        words: list[str] = []
        for token in find_tokens(text):
            if token >= _FIRST_SPACELESS and is_spaceless(token):  # The first test spares a call.
                words += segment(token)
            else:
                words.append(token)
        return words

    return find


def icu_words(run: str) -> list[str]:
    from icu4py.breakers import WordBreaker

    # The script chooses the dictionary, so any locale will do.
    return list(WordBreaker(run, "zh"))


def has_sudachi() -> bool:
    return all(map(find_spec, ("sudachipy", "sudachidict_small")))


def sudachi_words(run: str) -> list[str]:
    """Japanese in UniDic's short units, which are the words of its treebanks."""
    with _ONE_AT_A_TIME:
        return list(filter(None, (morpheme.surface() for morpheme in _sudachi().tokenize(run))))


@cache
def _sudachi() -> Any:
    if not has_sudachi():
        raise WorkbenchError(
            "This Japanese text is cut by Sudachi's dictionary, which is not installed here.",
            f"Run {INSTALL_SUDACHI}, or `retokenize` the corpus to cut all of it without.",
        )
    from sudachipy import Dictionary

    return Dictionary(dict="small").tokenizer(mode="A")
