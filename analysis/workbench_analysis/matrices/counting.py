"""Counting terms in documents, for classifiers and for document vectors alike."""

import numpy as np
from scipy import sparse

from workbench_analysis.arrays import Ints


def tally(documents: Ints, terms: Ints, shape: tuple[int, int]) -> sparse.csc_array:
    """The document-term matrix of these occurrences.

    Each term's documents should come in rising order, which spares scipy a sort.
    """
    cells = (documents.astype(np.int32, copy=False), terms.astype(np.int32, copy=False))
    return sparse.coo_array((np.ones(len(terms), np.float32), cells), shape).tocsc()
