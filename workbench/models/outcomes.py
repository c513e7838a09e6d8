"""What a run said of its held-out documents: as arrays to work on, and as rows for SQL."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat
from typing import Any, Self

import numpy as np

from workbench_analysis.arrays import Bools, Floats, Ints, codes
from workbench_analysis.classify.label_sets import SetConfusion, have, sets_named
from workbench_analysis.classify.metrics import Confusion
from workbench_analysis.classify.splits import DEV, TRAIN
from workbench_analysis.classify.targets import Targets, are_sets, is_right, names_of
from workbench_data.progress import Progress
from workbench_storage.predictions import Page

PREDICTED, CONFIDENCE = "predicted", "confidence"
"""A run's arrays with a row for each example that it held out. Older runs lack them."""
_ROWS_IN_A_PAGE = 20_000


def is_in(part: str, roles: Ints) -> Bools:
    return np.asarray(roles == DEV if part == "dev" else roles >= 0)


def prediction_pages(
    classes: Sequence[str], arrays: Mapping[str, Any], progress: Progress, *, has_folds: bool
) -> Iterator[Page]:
    held_out = np.flatnonzero(arrays["roles"] != TRAIN)
    for start in range(0, len(held_out), _ROWS_IN_A_PAGE):
        progress("Storing predictions", start, len(held_out))
        some = slice(start, start + _ROWS_IN_A_PAGE)
        rows = held_out[some]
        roles = arrays["roles"][rows].tolist()
        yield (
            arrays["documents"][rows].tolist(),
            names_of(arrays["labels"][rows], classes),
            names_of(arrays[PREDICTED][some], classes),
            arrays[CONFIDENCE][some].tolist(),  # SQLite stores NaN as NULL.
            ["dev" if role == DEV else "test" for role in roles],
            roles if has_folds else repeat(None),
        )


@dataclass(frozen=True)
class Outcomes:
    """What was predicted for the documents of one part, in order of document."""

    classes: Sequence[str]
    documents: Ints
    labels: Targets
    predicted: Targets
    confidence: Floats
    """NaN where an outside model gave none."""

    @classmethod
    def of(cls, classes: Sequence[str], arrays: Mapping[str, Any], part: str) -> Self:
        """From a run's arrays."""
        roles = arrays["roles"]
        own, among_held_out = is_in(part, roles), is_in(part, roles[roles != TRAIN])
        said = (arrays[name][among_held_out] for name in (PREDICTED, CONFIDENCE))
        return cls(classes, arrays["documents"][own], arrays["labels"][own], *said)

    @classmethod
    def of_columns(
        cls, classes: Sequence[str], predictions: Mapping[str, Sequence[Any]], *, several: bool
    ) -> Self:
        """From one for each field of Prediction."""
        coded = sets_named if several else codes
        return cls(
            classes,
            np.array(predictions["document_id"]),
            coded(predictions["label"], classes),
            coded(predictions["predicted"], classes),
            np.array(predictions["confidence"], float),
        )

    @property
    def accuracy(self) -> float:
        return int(np.count_nonzero(~self.wrong)) / len(self.wrong)

    @cached_property
    def wrong(self) -> Bools:
        return ~is_right(self.labels, self.predicted)

    @cached_property
    def confusion(self) -> Confusion:
        if are_sets(self.labels):
            return SetConfusion.of_sets(self.labels, self.predicted)
        return Confusion.of(self.labels, self.predicted, len(self.classes))

    def names(self, targets: Targets) -> list[str]:
        return names_of(targets, self.classes)

    def about(self, label: int | None, predicted: int | None) -> tuple[Bools, Bools]:
        """The documents that have a label and were given a class, and which are wrong in that.

        Among several labels, two different ones mean that one was said in place of the other.
        """
        chosen = np.ones(len(self.documents), bool)
        for targets, code in ((self.labels, label), (self.predicted, predicted)):
            if code is not None:
                chosen &= have(targets, code)
        named = [code for code in {label, predicted} if code is not None]
        if not named or not are_sets(self.labels):
            return chosen, self.wrong
        wrong = np.asarray((self.labels[:, named] != self.predicted[:, named]).all(axis=1))
        return chosen & wrong if len(named) > 1 else chosen, wrong
