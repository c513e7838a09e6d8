"""TF-IDF weighting of a document-term matrix."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from workbench_analysis.arrays import Floats, Ints, batches
from workbench_analysis.matrices.sparse import Sparse, unit_rows

IdfFormula = Literal["log2", "smooth"]
"""`log2` is the textbook's log2(N/df); `smooth` is scikit-learn's ln((1+N)/(1+df)) + 1."""

BATCH_CELLS = 1 << 20


def fit_idf(counts: Sparse, formula: IdfFormula = "smooth", rows: Ints | None = None) -> Floats:
    """Each column's inverse document frequency over `rows` (default: all) of a CSR matrix.

    Under `log2` a term that none of those rows holds gets 0, not infinity.
    """
    if rows is not None:
        counts = counts[rows]
    documents, terms = counts.shape
    frequency, step = np.zeros(terms, np.int64), max(BATCH_CELLS, 4 * terms)
    for cells in (slice(start, start + step) for start in range(0, len(counts.data), step)):
        frequency += np.bincount(counts.indices[cells][counts.data[cells] != 0], minlength=terms)
    return idf_of(frequency, documents, formula)


def idf_of(frequency: Floats | Ints, documents: int, formula: IdfFormula) -> Floats:
    """From how many of the documents hold each term."""
    if formula == "smooth":
        return np.asarray(np.log((1 + documents) / (1 + frequency)) + 1)
    ratio = np.divide(documents, frequency, out=np.ones(len(frequency)), where=frequency > 0)
    return np.asarray(np.log2(ratio))


@dataclass(frozen=True)
class TfIdf:
    """A fitted weighting, which applies to any rows over the same columns."""

    idf: Floats
    sublinear: bool = False
    unit_length: bool = True

    def apply(self, counts: Sparse) -> Sparse:
        """tf · idf in the precision of `idf`; a sublinear tf is 1 + ln(count)."""
        weights = np.empty(len(counts.data), self.idf.dtype)
        for rows in batches(counts.indptr, BATCH_CELLS):
            weights[counts.indptr[rows.start] : counts.indptr[rows.stop]] = self._of(counts, rows)
        # scipy sorts indices in place, so the result must not share them with `counts`.
        return type(counts)((weights, counts.indices.copy(), counts.indptr.copy()), counts.shape)

    def _of(self, counts: Sparse, rows: slice) -> Floats:
        bounds = counts.indptr[rows.start : rows.stop + 1]
        cells = slice(bounds[0], bounds[-1])
        weights, terms = counts.data[cells].astype(self.idf.dtype), counts.indices[cells]
        if self.sublinear:
            present = weights > 0
            np.log(weights, out=weights, where=present)
            weights += present
        weights *= self.idf[terms]
        if not self.unit_length:
            return np.asarray(weights)
        shape = len(bounds) - 1, counts.shape[1]
        return np.asarray(unit_rows(type(counts)((weights, terms, bounds - bounds[0]), shape)).data)


def describe_tfidf(formula: IdfFormula, sublinear: bool, unit_length: bool) -> str:
    tf = "(1 + ln tf)" if sublinear else "tf"
    idf = "log2(N/df)" if formula == "log2" else "(ln((1+N)/(1+df)) + 1)"
    return f"{tf}·{idf}{', rows scaled to unit length' if unit_length else ''}"
