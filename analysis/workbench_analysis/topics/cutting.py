"""Cutting long documents into passages, each short enough to be about one thing."""

import numpy as np

from workbench_analysis.arrays import Ints, ranges
from workbench_analysis.stream import TokenStream

PASSAGE_TOKENS = 200
_FURTHEST_MOVE = PASSAGE_TOKENS // 4


def passage_bounds(stream: TokenStream) -> tuple[Ints, Ints]:
    """Where passages begin in the stream, and the last one's end; and how many each document has.

    A document is cut evenly, and each cut moves to the start of a sentence if one is near. An empty
    document is one passage too.
    """
    lengths, sentences = np.diff(stream.document_bounds), stream.sentence_bounds
    counts = np.maximum((lengths + PASSAGE_TOKENS // 2) // PASSAGE_TOKENS, 1)
    documents, places = np.repeat(np.arange(len(counts)), counts), ranges(0 * counts, counts)
    even = stream.document_bounds[documents] + lengths[documents] * places // counts[documents]
    following = np.searchsorted(sentences, even)
    after, before = sentences[following], sentences[np.maximum(following - 1, 0)]
    nearest = np.where(after - even <= even - before, after, before)
    starts = np.where(np.abs(nearest - even) <= _FURTHEST_MOVE, nearest, even)
    return np.append(starts, len(stream)), counts
