"""TF-IDF weighting of a document-term matrix."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from workbench_analysis.arrays import Floats, Ints
from workbench_analysis.matrices.sparse import Sparse, unit_rows, with_values

IdfFormula = Literal["log2", "smooth"]
"""`log2` is the textbook's log2(N/df); `smooth` is scikit-learn's ln((1+N)/(1+df)) + 1."""


def fit_idf(counts: Sparse, formula: IdfFormula = "smooth", rows: Ints | None = None) -> Floats:
    """Each column's inverse document frequency over `rows` (default: all) of a CSR matrix.

    Under `log2` a term that none of those rows holds gets 0, not infinity.
    """
    if rows is not None:
        counts = counts[rows]
    documents, terms = counts.shape
    frequency = np.bincount(counts.indices[counts.data != 0], minlength=terms)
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
        weights = counts.data.astype(self.idf.dtype)
        if self.sublinear:
            present = weights > 0
            np.log(weights, out=weights, where=present)
            weights += present
        weights *= self.idf[counts.indices]
        # scipy sorts indices in place, so the result must not share them with `counts`.
        weighted = with_values(counts, weights).copy()
        return unit_rows(weighted) if self.unit_length else weighted


def describe_tfidf(formula: IdfFormula, sublinear: bool, unit_length: bool) -> str:
    tf = "(1 + ln tf)" if sublinear else "tf"
    idf = "log2(N/df)" if formula == "log2" else "(ln((1+N)/(1+df)) + 1)"
    return f"{tf}·{idf}{', rows scaled to unit length' if unit_length else ''}"
