"""Reading `king - man + woman`, in which a hyphen may be a minus or a part of a word."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from workbench_data.errors import WorkbenchError

_SIGNS = {"+": 1, "-": -1}
_MOST_PARTS = 6
"""Of one hyphenated word."""
_EXAMPLE = "Write a sum as: king - man + woman"


class Term(NamedTuple):
    sign: int
    word: str


def read_sum(text: str, is_word: Callable[[str], bool]) -> list[Term]:
    """The terms of a sum, or none if the text is not one. Whatever `is_word` stays whole."""
    if is_word(text.strip()):
        return []
    chunks = re.sub(r"[−–]", " - ", text).split()
    pieces = [piece for chunk in chunks for piece in _pieces(chunk, is_word)]
    if len(pieces) < 2 or _SIGNS.keys().isdisjoint(pieces):
        return []
    pieces = pieces if pieces[0] in _SIGNS else ["+", *pieces]
    signs, words = pieces[::2], pieces[1::2]
    if len(signs) > len(words) and signs[-1] in _SIGNS:
        raise WorkbenchError(f"A word must follow the last {signs[-1]}.", _EXAMPLE)
    if not all(sign in _SIGNS for sign in signs) or any(word in _SIGNS for word in words):
        raise WorkbenchError("A sum has one + or - between each word and the next.", _EXAMPLE)
    return [Term(_SIGNS[sign], word) for sign, word in zip(signs, words, strict=True)]


def written(terms: Sequence[Term]) -> str:
    signed = (f"{'+' if term.sign > 0 else '-'} {term.word}" for term in terms)
    return " ".join(signed).removeprefix("+ ")


def _pieces(chunk: str, is_word: Callable[[str], bool]) -> Iterator[str]:
    """A hyphen within a word is a minus only in a sum without spaces, as in king-man+woman."""
    if chunk in _SIGNS or is_word(chunk):
        yield chunk
    elif chunk[0] in _SIGNS:
        yield chunk[0]
        yield from _unspaced(chunk[1:], is_word)
    else:
        yield from _unspaced(chunk, is_word)


def _unspaced(chunk: str, is_word: Callable[[str], bool]) -> Iterator[str]:
    if "+" not in chunk or is_word(chunk):
        yield chunk
        return
    parts = list(filter(None, re.split(r"([+-])", chunk)))
    start = 0
    while start < len(parts):
        ends = range(min(len(parts), start + 2 * _MOST_PARTS), start + 1, -1)
        longest = (end for end in ends if is_word("".join(parts[start:end])))
        end = start + 1 if parts[start] in _SIGNS else next(longest, start + 1)
        yield "".join(parts[start:end])
        start = end
