"""The tagger that is shipped for English. It gives each token a Penn tag and a UD tag at once."""

import re
from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np
import regex

from workbench_analysis.sequence.tagger import Tagger
from workbench_analysis.stream import Layer, TokenStream
from workbench_analysis.text.english_lemmas import in_todays_spelling
from workbench_analysis.text.forms import is_punctuation, without_typography
from workbench_analysis.text.grammar import ADDRESS, EMOJI, EMOTICON
from workbench_data import lexicons
from workbench_data.progress import Progress, silent

AN_ADDRESS, A_FACE, A_MENTION, A_RULE = "<address>", "<face>", "<mention>", "<rule>"
_KINDS = regex.compile(
    rf"(?P<address>{ADDRESS}) | (?P<face>{EMOTICON}|{EMOJI}+) | (?P<mention>@\w+)"
    r"| (?P<rule>[*=_~|•·]+|[-+<>\#]{3,})",
    regex.VERBOSE | regex.VERSION1,
)
_MARKS = {
    mark: usual
    for usual, marks in {
        "``": "“ ‘ « `",
        "''": "” »",
        "--": "— – ——",
        "(": "[ { <",
        ")": "] } >",
        "$": "£ € ¥",
        "&": "&amp; +",
    }.items()
    for mark in marks.split()
}
_DIGITS = str.maketrans("0123456789", "9" * 10)
_RUNS = re.compile(r"([!?])[!?]+")
_STOPS = re.compile(r"\.{2,}|…+")
_MARGIN = 2.0
"""It changes one tag in ten thousand on held-out Brown, and spares Viterbi most of its work."""
_LABELS, _CLUES = "labels", "clues"


def stand_in(word: str) -> str:
    """What the tagger sees of a token. All addresses are alike to it, and so are all digits."""
    if word.isascii() and word.isalpha():
        return in_todays_spelling(word)
    if kind := _KINDS.fullmatch(word):
        return f"<{kind.lastgroup}>"
    word = _MARKS.get(word) or without_typography(word)
    if is_punctuation(word):
        return _STOPS.sub("...", _RUNS.sub(r"\1", word))
    return in_todays_spelling(word).removeprefix("#").translate(_DIGITS)


def tag_english(stream: TokenStream, progress: Progress = silent) -> Layer:
    """Each token's label, such as "VBD AUX". The stream must have its capitals."""
    tagger = _shipped()
    tags = tagger.tag(stream.map_words(stand_in), progress, _MARGIN)
    return Layer(tags + 1, ["", *tagger.tag_names])


def packed(tagger: Tagger) -> dict[str, Any]:
    """As arrays of numbers alone, which a file can hold with no pickle."""
    arrays: dict[str, Any] = tagger.pack() | {_LABELS: tagger.tag_names}
    for name in _LABELS, _CLUES:
        arrays[name] = np.frombuffer("\n".join(arrays[name]).encode(), np.uint8)
    # Small steps between the places of the weights compress well.
    arrays["used"] = np.diff(arrays["used"], prepend=0).astype(np.int32)
    return arrays | {"weights": arrays["weights"].astype(np.float16)}


def unpacked(arrays: Mapping[str, Any]) -> Tagger:
    labels, clues = (arrays[name].tobytes().decode().split("\n") for name in (_LABELS, _CLUES))
    return Tagger.unpack(
        "features", labels, {**arrays, _CLUES: clues, "used": arrays["used"].cumsum()}
    )


@cache
def _shipped() -> Tagger:
    with lexicons.opened("english-tagger.npz") as file:
        return unpacked(dict(np.load(file)))
