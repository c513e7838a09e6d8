"""How like a text some documents are, by TF-IDF over a collection of which they may be a part."""

from collections.abc import Sequence
from itertools import repeat

import numpy as np

from workbench_analysis.arrays import Floats
from workbench_analysis.classify.cells import Cells
from workbench_analysis.classify.drift import Usage
from workbench_analysis.classify.vocabulary import word_counts
from workbench_analysis.matrices.tfidf import idf_of
from workbench_analysis.stream import TokenStream


def unit_vectors(words: TokenStream, usage: Usage) -> Cells:
    """Documents by the stream's words. A word that the collection lacks counts for nothing."""
    holders = np.fromiter(map(usage.holders.get, words.words, repeat(0)), np.int64)
    idf = (idf_of(holders, usage.documents, "smooth") * (holders > 0)).astype(np.float32)
    counts = word_counts(words)
    return counts.holding(counts.data * idf[counts.indices]).at_unit_length()


def cosines(vectors: Cells, words: Sequence[str], text: TokenStream, usage: Usage) -> Floats:
    """Of one text with each of some unit vectors over `words`."""
    own = unit_vectors(text, usage)
    weights = dict(zip(map(text.words.__getitem__, own.indices), own.data.tolist(), strict=True))
    query = np.fromiter(map(weights.get, words, repeat(0)), np.float32)
    return np.asarray(vectors.matrix() @ query)
