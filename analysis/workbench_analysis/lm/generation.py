"""Shannon's method: draw each word from the model, given the words drawn so far."""

import re
from collections.abc import Sequence
from functools import lru_cache
from random import Random

import numpy as np

from workbench_analysis.arrays import Floats
from workbench_analysis.lm.model import NgramModel
from workbench_analysis.lm.vocabulary import END, START
from workbench_analysis.text.clitics import CLITIC
from workbench_analysis.text.segmenting import is_spaceless

_LEANS_LEFT = re.compile(rf"[.,;:!?%)\]}}”’»…]+|{CLITIC}", re.IGNORECASE)
_LEANS_RIGHT = re.compile(r"[(\[{“‘«$£€¿¡]")
_WIDE_MARKS = frozenset("、。，：；！？「」『』（）《》")
_QUOTES = {"``": "“", "''": "”"}


class Sampler:
    """Draws words without building a whole distribution.

    The model is a mixture: a draw lands on a follower of the longest context, or in its back-off
    share, in which case the next shorter context draws.
    The uniform floor leaves out <unk>, which names no word.
    """

    def __init__(self, model: NgramModel, seed: int) -> None:
        self._model = model
        self._random = Random(seed)
        self._running_shares = lru_cache(maxsize=4096)(self._sum_shares)

    def continuation(self, prompt: Sequence[str], most_words: int) -> tuple[list[str], bool]:
        """Words to follow the prompt, and whether they reached the end of a sentence."""
        history = [START, *self._model.vocabulary.number(prompt).tolist()]
        words: list[str] = []
        while (word := self.draw(history)) != END and len(words) < most_words:
            history.append(word)
            words.append(self._model.vocabulary.words[word])
        return words, word == END

    def draw(self, history: Sequence[int]) -> int:
        contexts = self._model.contexts(history)
        for length, context in reversed(list(enumerate(contexts))):
            running = self._running_shares(length, context)
            place = int(running.searchsorted(self._random.random(), side="right"))
            if place < len(running):
                level = self._model.orders[length].level
                return int(level.words[level.bounds[context] + place])
        return self._random.randrange(END, len(self._model.vocabulary))

    def _sum_shares(self, length: int, context: int) -> Floats:
        order = self._model.orders[length]
        return np.cumsum(order.shares(order.level.after(context), context))


@lru_cache(maxsize=1 << 16)
def _spacing(spelling: str) -> tuple[str, bool, bool, bool, bool]:
    """How it is written, whether it leans left and right, and whether each end is spaceless.

    Chinese and Japanese have no spaces, not even beside their own wide marks.
    """
    token = _QUOTES.get(spelling, spelling)
    first, last = token[:1], token[-1:]
    left = bool(_LEANS_LEFT.fullmatch(token)) or first in _WIDE_MARKS
    right = bool(_LEANS_RIGHT.fullmatch(token)) or last in _WIDE_MARKS
    return token, left, right, is_spaceless(first), is_spaceless(last)


def readable(tokens: Sequence[str]) -> str:
    """Tokens spaced as a writer would: none before a comma or a clitic, none inside quotes."""
    pieces: list[str] = []
    joined, in_quotes, after_spaceless = True, False, False
    for token, left, right, begins_spaceless, ends_spaceless in map(_spacing, tokens):
        if token == '"':
            left = in_quotes or len(pieces) + 1 == len(tokens)
            right = in_quotes = not left
        is_joined = joined or left or (after_spaceless and begins_spaceless)
        pieces.append(token if is_joined else f" {token}")
        joined, after_spaceless = right, ends_spaceless
    return "".join(pieces)
