"""Choosing the weak slices that each tell something new.

Every document has a chance of being wrong that follows from its class, its length and the slices
chosen so far, by a logistic model. The next slice is the one whose errors most exceed the sum of
those chances. So a field that mirrors the label is never chosen, nor is a word that only marks
long texts, a hard class or a chosen slice.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import expit, rel_entr

from workbench_analysis.arrays import Bools, Floats, Ints
from workbench_data.progress import Progress, silent

MOST_SLICES = 40
_LEAST_UNEXPLAINED = 1 / 3
"""Of a slice's excess of errors. Among many documents even a trace of it is more than chance."""
_SWEEPS, _LONGEST_STEP = 6, 2.0


class Distinct(NamedTuple):
    column: int
    expected: float
    """The errors that it would have if it told nothing new."""
    p: float
    """Fisher's one-sided test of its errors against that."""


class _Chances:
    """A logistic model of errors, with a term for each group of each way of grouping documents."""

    def __init__(self, wrong: Bools, groupings: Sequence[Ints]) -> None:
        self._wrong, self._groupings = wrong, list(groupings)
        self._logits = np.zeros(len(wrong))
        self.allow_for(np.zeros(len(wrong), np.int8))

    def allow_for(self, grouping: Ints) -> None:
        """Newton's steps, a grouping at a time, until each group has the errors that it expects."""
        self._groupings.append(grouping)
        for groups in self._groupings[::-1] * _SWEEPS:
            chances = self.of_documents
            excess = np.bincount(groups, self._wrong - chances)
            variance = np.bincount(groups, chances * (1 - chances))
            self._logits += (excess / (variance + 1e-9)).clip(-_LONGEST_STEP, _LONGEST_STEP)[groups]

    @property
    def of_documents(self) -> Floats:
        return np.asarray(expit(self._logits))


def distinct_slices(
    members: sparse.csc_array,
    wrong: Bools,
    families: Ints,
    confounders: Mapping[int, Ints],
    is_exclusive: Bools,
    progress: Progress = silent,
) -> Iterator[Distinct]:
    """Columns of a documents-by-slices matrix of ones, each the most surprising of those left.

    Args:
        families: For each slice, a number for what it divides the documents by.
        confounders: Groupings of the documents that are always allowed for, except in the slices
            of the family that each is listed under.
        is_exclusive: For each slice, whether it rules out the rest of its family.
    """
    total = len(wrong)
    support, errors = members.T @ np.ones(total), members.T @ wrong.astype(float)
    least_excess = _LEAST_UNEXPLAINED * (errors - support * wrong.mean())
    owners = np.where(np.isin(families, list(confounders)), families, -1)
    models = {
        owner: _Chances(wrong, [each for family, each in confounders.items() if family != owner])
        for owner in np.unique(owners).tolist()
    }
    is_left, expected = np.ones(len(families), bool), np.zeros(len(families))
    for _ in range(MOST_SLICES):
        progress("Comparing slices", 0, None)
        for owner, model in models.items():
            np.copyto(expected, members.T @ model.of_documents, where=owners == owner)
        if not len(columns := np.flatnonzero(is_left & (errors - expected >= least_excess))):
            return
        best = columns[
            surprise(errors[columns], expected[columns], support[columns], total).argmax()
        ]
        p = _fisher(errors[best], expected[best], support[best], total)
        yield Distinct(int(best), float(expected[best]), p)
        is_left[families == families[best] if is_exclusive[best] else best] = False
        models = {owner: model for owner, model in models.items() if is_left[owners == owner].any()}
        for model in models.values():
            model.allow_for(members[:, [best]].toarray().ravel().astype(np.int8))


def surprise(errors: Floats, expected: Floats, support: Floats, total: int) -> Floats:
    """About -ln p of Fisher's test, and far quicker. It is negative for fewer errors."""
    expected = np.clip(expected, 1e-9, support - 1e-9)
    deviance = rel_entr(errors, expected) + rel_entr(support - errors, support - expected)
    return np.asarray(np.sign(errors - expected) * deviance * total / (total - support + 1))


def _fisher(errors: float, expected: float, support: float, total: int) -> float:
    """As if every document were as often wrong as this slice's are expected to be."""
    from scipy.stats import hypergeom

    return float(hypergeom.sf(errors - 1, total, round(expected / support * total), support))
