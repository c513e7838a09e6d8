"""What a classifier learns to say of each document: one class, or a set of labels."""

from collections.abc import Sequence
from itertools import compress
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from workbench_analysis.arrays import Bools
from workbench_data.labels import joined_labels

Targets: TypeAlias = NDArray[Any]
"""Each document's class as a number or, for sets of labels, documents by labels of booleans."""

Aim = Literal["accuracy", "macro-f1"]


def are_sets(targets: Targets) -> bool:
    return targets.ndim == 2


def memberships(targets: Targets, class_count: int) -> Bools:
    """Documents by classes, whichever way they were given."""
    return targets if are_sets(targets) else targets[:, None] == np.arange(class_count)


def names_of(targets: Targets, classes: Sequence[str]) -> list[str]:
    """Several labels of one document are a JSON list."""
    if are_sets(targets):
        return [joined_labels(compress(classes, row)) or "" for row in targets.tolist()]
    return [classes[code] for code in targets.tolist()]


def is_right(targets: Targets, said: Targets) -> Bools:
    """A set of labels is right only if it is exactly the document's own."""
    same = targets == said
    return np.asarray(same.all(axis=1) if are_sets(targets) else same)


def achieved(aim: Aim, targets: Targets, said: Targets, class_count: int) -> float:
    """Macro F1 is over the classes that occur as a label or as a prediction."""
    if aim == "accuracy":
        return float(is_right(targets, said).mean())
    true, given = memberships(targets, class_count), memberships(said, class_count)
    both = true.sum(axis=0) + given.sum(axis=0)
    return float(np.mean(2 * (true & given).sum(axis=0)[both > 0] / both[both > 0]))
