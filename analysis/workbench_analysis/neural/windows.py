"""Cutting a long text into the windows that a network reads one at a time."""

import re
from math import ceil

import numpy as np

from workbench_analysis.arrays import Ints

_SENTENCE_END = re.compile(r"""[.!?…]["'”’)\]]*(?=\s)|[。！？]|\n""")
_SHORTEST_SHARE = 0.7
"""Of an even window. A cut may come this early for the sake of a sentence's end."""


def window_cuts(text: str, token_ends: Ints, most: int) -> list[int]:
    """The token at which each window begins, and then the number of tokens.

    Windows are about even, and stop at the end of a sentence, or else of a word, if one is near.
    So a change to one sentence seldom moves a cut.
    """
    total, cuts = len(token_ends), [0]
    if total > most:
        sentence_ends = [match.end() for match in _SENTENCE_END.finditer(text)]
        after_sentences = np.searchsorted(token_ends, sentence_ends, side="right")
        after_words = np.flatnonzero([text[end : end + 1].isspace() for end in token_ends]) + 1
    while (left := total - cuts[-1]) > most:
        start, even = cuts[-1], ceil(left / ceil(left / most))
        reach = start + ceil(even * _SHORTEST_SHARE), start + most + 1
        near = (c[slice(*np.searchsorted(c, reach))] for c in (after_sentences, after_words))
        choices = next((each for each in near if len(each)), np.array([start + even]))
        cuts.append(int(choices[np.abs(choices - start - even).argmin()]))
    return [*cuts, total]
