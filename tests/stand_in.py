"""A stand-in for a pretrained encoder, so that what is built on one is tested offline.

It has the methods of `Network`. A text's vector is the sum of its words', and the words of one of
the `MEANINGS` lie close together. tests/neural runs the real thing.
"""

import re
import zlib
from functools import cache
from itertools import pairwise

import numpy as np
import pytest

from tests.reviews import BLAME, PRAISE
from workbench.pretrained.identity import Pretrained
from workbench.pretrained.loading import Loader
from workbench_analysis.arrays import bounds_of
from workbench_analysis.neural.passages import Passages, Relevance
from workbench_analysis.neural.windows import window_cuts
from workbench_data.progress import silent

DIMENSIONS, WORDS_IN_A_WINDOW = 48, 60
MEANINGS = (
    (*PRAISE, "positive", "pos", "good", "superb", "splendid"),
    (*BLAME, "negative", "neg", "bad", "dreadful", "awful"),
    ("food", "soup", "bread", "pizza", "pasta", "salad", "dinner", "cook", "meal"),
    ("sport", "football", "tennis", "goal", "match", "team", "coach", "player"),
    ("weather", "rain", "snow", "wind", "storm", "cloud", "sunny", "frost"),
    ("money", "bank", "price", "loan", "market", "shares", "profit", "tax"),
)


def _random(word):
    return np.random.default_rng(zlib.crc32(word.encode())).normal(size=DIMENSIONS)


@cache
def _vector(word):
    meaning = next((words[0] for words in MEANINGS if word in words), None)
    return 0.5 * _random(word) + (2 * _random(f"about {meaning}") if meaning else 0)


class WordNetwork:
    dimensions, classifies = DIMENSIONS, False

    def __init__(self):
        self.read = []
        """Every text that has been encoded."""

    def with_weights(self, tuned):
        return self

    def passages(self, texts, progress=silent):
        vectors, ends, counts = [], [], []
        for number, text in enumerate(texts):
            progress("Encoding", number, len(texts))
            self.read.append(text)
            words, windows = self._windows(text)
            vectors += [window.sum(axis=0) for window in windows]
            stops = np.cumsum([len(window) - 1 for window in windows])[:-1]
            ends += [*(words[stop - 1].end() for stop in stops), len(text)]
            counts.append(len(windows))
        vectors = np.array(vectors, np.float16).reshape(-1, DIMENSIONS)
        return Passages(vectors, np.array(ends, np.int64), bounds_of(counts))

    def output(self, text, progress=silent):
        return self.passages([text]).by_document()[0]

    def relevance(self, text, direction, progress=silent):
        words, windows = self._windows(text)
        shares = np.concatenate([window[1:] @ direction for window in windows]) / len(windows)
        starts, ends = np.array([word.span() for word in words], np.int64).reshape(-1, 2).T
        return Relevance(starts, ends, shares)

    def _windows(self, text):
        """Each window has a row that all texts share, as with real encoders, then its words'."""
        words = list(re.finditer(r"\w+", text))
        cuts = window_cuts(text, np.array([word.end() for word in words]), WORDS_IN_A_WINDOW)
        windows = []
        for start, stop in pairwise(cuts):
            own = [_vector(word[0].lower()) for word in words[start:stop]]
            rows = np.array([_random("any text") * (1 + len(own)) ** 0.5, *own])
            windows.append(rows / np.linalg.norm(rows.sum(axis=0)))
        return words, windows


def stand_in(monkeypatch):
    """Make every name of an encoder stand for one `WordNetwork`, and give that."""
    network = WordNetwork()

    def find(self, given, *, classifies=False):
        return Pretrained(given, "5" * 40, classifies, is_asked_for=True)

    monkeypatch.setattr(Loader, "find", find)
    monkeypatch.setattr(Loader, "folder", lambda self, model: None)
    monkeypatch.setattr(Loader, "network", lambda self, model: network)
    return network


@pytest.fixture
def network(monkeypatch):
    return stand_in(monkeypatch)
