"""Choosing the weak slices that each tell something new.

Every document has a chance of being wrong that follows from its class, its length and the slices
chosen so far, by a logistic model. The next slice is the one whose errors most exceed the sum of
those chances. So a field that mirrors the label is never chosen, nor is a word that only marks
long texts, a hard class or a chosen slice.
"""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np
from scipy.special import expit, rel_entr

from workbench_analysis.arrays import Bools, Floats, Ints
from workbench_analysis.classify.encoding import presence
from workbench_analysis.matrices.sparse import Sparse
from workbench_analysis.threads import interruptibly
from workbench_data.progress import Progress, silent

MOST_SLICES = 40
_LEAST_UNEXPLAINED = 1 / 3
"""Of a slice's excess of errors. Among many documents even a trace of it is more than chance."""
_FIRST_SWEEPS, _LATER_SWEEPS, _LONGEST_STEP = 6, 2, 2.0


class _Chances:
    """A logistic model of errors, with a term for each group of each way of grouping documents."""

    def __init__(self, wrong: Bools, groupings: Sequence[Ints]) -> None:
        self._wrong, self._groupings = wrong, [np.zeros(len(wrong), int), *groupings]
        self._logits = np.zeros(len(wrong))
        self._fit(self._groupings * _FIRST_SWEEPS)

    def allow_for(self, grouping: Ints) -> None:
        self._groupings.append(grouping)
        self._fit([grouping, grouping, *self._groupings] * _LATER_SWEEPS)

    def _fit(self, groupings: Sequence[Ints]) -> None:
        """A step of Newton's for each in turn, towards groups that have the errors expected."""
        for groups in groupings:
            chances = self.of_documents
            excess = np.bincount(groups, self._wrong - chances)
            variance = np.bincount(groups, chances * (1 - chances))
            self._logits += (excess / (variance + 1e-9)).clip(-_LONGEST_STEP, _LONGEST_STEP)[groups]

    @property
    def of_documents(self) -> Floats:
        return np.asarray(expit(self._logits))


def distinct_slices(
    slices: Sparse,
    wrong: Bools,
    kinds: Sequence[str],
    confounders: Mapping[str, Ints],
    families: Sequence[str | None],
    level: float,
    progress: Progress = silent,
) -> list[tuple[int, float]]:
    """Columns of a documents-by-slices matrix, each with the errors that were expected of it.

    Args:
        kinds: Of each slice.
        confounders: Groupings of the documents that are always allowed for, except in the slices
            of the kind that each is listed under.
        families: Of each slice, if any. Only one of a family is chosen.
        level: The nth slice needs a p of n times this, as in Benjamini and Hochberg's rule.
    """
    report = partial(progress, "Comparing slices", 0, None)
    members, total = interruptibly(lambda: presence(slices).T.tocsr(), report), len(wrong)
    support, errors = members @ np.ones(total), members @ wrong.astype(float)
    least_excess = _LEAST_UNEXPLAINED * (errors - support * wrong.mean())
    spared = np.array([kind if kind in confounders else "" for kind in kinds])
    models = {
        own: _Chances(wrong, [each for kind, each in confounders.items() if kind != own])
        for own in np.unique(spared).tolist()
    }
    is_left, expected = np.ones(len(kinds), bool), np.zeros(len(kinds))
    chosen: list[tuple[int, float]] = []
    passed = 0
    while len(chosen) < MOST_SLICES:
        for own, model in models.items():
            report()
            np.copyto(expected, members @ model.of_documents, where=spared == own)
        if not len(left := np.flatnonzero(is_left & (errors - expected >= least_excess))):
            break
        best = int(left[surprise(errors[left], expected[left], support[left], total).argmax()])
        p = _fisher(errors[best], expected[best], support[best], total)
        if p > level * min(len(kinds), MOST_SLICES):
            break
        chosen.append((best, float(expected[best])))
        passed = len(chosen) if p <= level * len(chosen) else passed
        is_left[best] = False
        is_left &= [family is None or family != families[best] for family in families]
        models = {own: model for own, model in models.items() if is_left[spared == own].any()}
        for model in models.values():
            report()
            model.allow_for(members[[best]].toarray().ravel().astype(int))
    return chosen[:passed]


def surprise(
    errors: Floats | float, expected: Floats | float, support: Floats | float, total: int
) -> Floats:
    """About -ln p of Fisher's test, and far quicker. It is negative for fewer errors."""
    deviance = rel_entr(errors, expected) + rel_entr(support - errors, support - expected)
    return np.asarray(np.sign(errors - expected) * deviance * total / (total - support + 1))


def _fisher(errors: float, expected: float, support: float, total: int) -> float:
    """As if every document were as often wrong as this slice's are expected to be."""
    from scipy.stats import hypergeom

    return float(hypergeom.sf(errors - 1, total, round(expected / support * total), support))
