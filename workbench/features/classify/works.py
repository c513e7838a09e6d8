"""Which examples are pieces of one work, and so must not test a model that learnt from the rest."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self

import numpy as np

from workbench.corpus.fields import is_missing
from workbench.corpus.pieces import PIECE_OF
from workbench.features.classify.examples import Examples
from workbench_analysis.arrays import Ints, distinct
from workbench_analysis.classify.splits import can_be_held_out, joined

APART = "none"
"""In place of a field: every document is dealt by itself."""


class Works(NamedTuple):
    field: str | None
    """What the pieces of a work share; None if only copies of a text are kept together."""
    firsts: Ints
    """For each example, the first that must be in the same part of a split."""
    notices: Sequence[str] = ()

    @classmethod
    def among(cls, examples: Examples, together: str | None) -> Self:
        field, firsts = None, examples.copies
        for name, works in _groupings(examples, together):
            if not np.array_equal(coarser := joined(firsts, works), firsts):
                field, firsts = name, coarser
        if together or not field or can_be_held_out(examples.labels, firsts).any():
            return cls(field, firsts)
        flattery = (
            "Each class has only one work, so its pieces were tested on a model that learnt from "
            "the others. That flatters it: a work's names and subject give its pieces away."
        )
        return cls(None, examples.copies, [flattery])

    @property
    def total(self) -> int:
        return len(distinct(self.firsts))

    @property
    def noun(self) -> str:
        """What a message calls one."""
        return "work" if self.field == PIECE_OF else self.field or "text"


def _groupings(examples: Examples, together: str | None) -> Iterator[tuple[str, Ints]]:
    """The fields that keep examples together, each with a number for every example's work."""
    if together:
        yield from [] if together == APART else [(together, _by_value(examples, together))]
        return
    # Only in a question of authorship is a title sure to be that of a work.
    usual = (PIECE_OF, "title") if examples.recipe.learner.is_delta else (PIECE_OF,)
    for field in filter(examples.selection.field_names.__contains__, usual):
        works, labels = _by_value(examples, field), examples.labels
        if not _have_labels_of_their_own(works, labels):
            # Two authors may give their books one title.
            pairs = works.astype(np.int64) * len(examples.classes) + labels
            yield field, np.unique(pairs, return_inverse=True)[1]


def _by_value(examples: Examples, field: str) -> Ints:
    """A document with no value is a work by itself."""
    column = examples.selection.field(field).take(examples.rows)
    lacks = np.array([is_missing(value) for value in column.values])[column.codes]
    return np.where(lacks, len(column.values) + np.arange(len(column)), column.codes)


def _have_labels_of_their_own(works: Ints, labels: Ints) -> bool:
    """As a play's speeches have when the speaker is learnt. The play then gives nothing away."""
    _, firsts, own = np.unique(works, return_index=True, return_inverse=True)
    mixed = own[labels != labels[firsts][own]]
    return bool(np.isin(own, mixed).mean() > 0.5)
