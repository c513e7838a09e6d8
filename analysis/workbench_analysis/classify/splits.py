"""Dividing documents into those that train, those that tune and those that test."""

from collections.abc import Mapping, Sequence
from heapq import heapify, heapreplace
from math import ceil
from typing import NamedTuple

import numpy as np

from workbench_analysis.arrays import Bools, Ints, distinct
from workbench_analysis.classify.targets import Targets, are_sets
from workbench_data.errors import WorkbenchError, listed

TEST, DEV, TRAIN, UNDEALT = 0, -2, -1, -3
"""A document's part. In cross-validation it is the number of the fold that tests it, from 0."""

Shares = Mapping[int, float]
"""By part, how much of each class it should have."""

_SPARE_DOCUMENTS, _SPARE_SHARE = 1.5, 0.02


class Split(NamedTuple):
    """Rows, each in rising order."""

    train: Ints
    dev: Ints
    test: Ints

    @staticmethod
    def given(is_test: Bools, is_dev: Bools | None = None) -> "Split":
        is_dev = np.zeros_like(is_test) if is_dev is None else is_dev & ~is_test
        return Split(*map(np.flatnonzero, (~is_test & ~is_dev, is_dev, is_test)))


def parts_in(splits: Sequence[Split], rows: int) -> Ints:
    """Each row's part, in one split or in one for each fold."""
    parts = np.full(rows, TRAIN, np.int8)
    for fold, split in enumerate(splits):
        parts[split.dev], parts[split.test] = DEV, fold
    return parts


def splits_of(parts: Ints, folds: int = 1) -> list[Split]:
    return [Split.given(parts == fold, parts == DEV) for fold in range(folds)]


def stratified(labels: Ints, copies: Ints, dev: float, test: float, seed: int) -> Split:
    """A random split that keeps each class's share, and keeps copies of a text together.

    Each class is shuffled and spread evenly along [0, 1), and that line is cut in three.
    """
    random = np.random.default_rng(seed)
    firsts, groups, sizes = _shuffled_groups(copies, random)
    places = np.zeros(len(firsts))
    for label in np.flatnonzero(np.bincount(own := labels[firsts])):
        members = np.flatnonzero(own == label)
        before = np.cumsum(sizes[members]) - sizes[members]
        places[members] = (before + random.random()) / sizes[members].sum()
        places[members[0]] = -1  # However small the class, it has a document to train on.
    order = np.argsort(places, kind="stable")
    starts = np.zeros(len(firsts), np.int64)
    starts[order] = np.cumsum(sizes[order]) - sizes[order]
    total = len(labels)
    tested, held_out = (ceil(round(share * total, 6)) for share in (test, dev + test))
    return Split.given(starts[groups] >= total - tested, starts[groups] >= total - held_out)


def k_folds(labels: Ints, copies: Ints, count: int, seed: int) -> list[Split]:
    """Each class is shuffled and dealt round the folds, copies of a text together."""
    firsts, groups, _ = _shuffled_groups(copies, np.random.default_rng(seed))
    if not 2 <= count <= len(firsts):
        raise WorkbenchError(
            f"{len(firsts):,} distinct documents cannot make {count} folds.",
            "Give --folds 2 or more, and no more than there are documents.",
        )
    folds = np.zeros(len(firsts), np.int64)
    folds[np.argsort(labels[firsts], kind="stable")] = np.arange(len(firsts)) % count
    return [Split.given(folds[groups] == fold) for fold in range(count)]


def joined(copies: Ints, works: Ints) -> Ints:
    """For each row, the first that must share its part: as a copy, or as a piece of one work."""
    firsts: Ints = np.arange(len(copies))
    before = firsts[:0]
    while not np.array_equal(firsts, before):
        before = firsts
        for groups in (works, copies):
            least = np.full(groups.max() + 1, len(firsts))
            np.minimum.at(least, groups, firsts)
            firsts = least[groups]
    return firsts


def can_be_held_out(labels: Ints, copies: Ints) -> Bools:
    """Which rows can go, with all their copies, and leave each class something to learn from."""
    size = labels.max() + 1
    groups, classes = np.divmod(distinct(copies.astype(np.int64) * size + labels), size)
    return ~np.isin(copies, groups[np.bincount(classes)[classes] == 1])


def held_out_folds(labels: Targets, copies: Ints, count: int, seed: int, wanted: int) -> list[Ints]:
    """The rows of the first few folds. A class with nothing else to learn from is not held out."""
    strata, folds = labels.argmax(axis=1) if are_sets(labels) else labels, []
    for train, _, test in k_folds(strata, copies, count, seed)[:wanted]:
        folds.append(test if are_sets(labels) else test[np.isin(labels[test], labels[train])])
    return [rows for rows in folds if len(rows)]


def last_of_each_class(labels: Ints, count: int) -> Split:
    is_test = np.zeros(len(labels), bool)
    for label in np.unique(labels):
        is_test[np.flatnonzero(labels == label)[::-1][:count]] = True
    return Split.given(is_test)


def continued(known: Ints, labels: Ints, copies: Ints, shares: Shares, seed: int) -> Ints:
    """Every row's part, given those that are known.

    Copies all take the part of the original, which is the row that `copies` names if that has one.
    Other new rows are dealt in random order, as seats are by Sainte-Laguë's method: each goes to
    the part with the least (its rows of that class + 1/2) / share.
    """
    parts = parts_of_copies(known, copies)
    new = np.flatnonzero(parts == UNDEALT)
    firsts, groups, sizes = _shuffled_groups(copies[new], np.random.default_rng(seed))
    open_parts = [part for part, share in shares.items() if share > 0]
    held = _counts(parts, labels, open_parts).tolist()
    queues = [
        [((rows + 0.5) / shares[part], -shares[part], part) for rows, part in each]
        for each in (zip(counts, open_parts, strict=True) for counts in held)
    ]
    for queue in queues:
        heapify(queue)
    # The largest groups go first, so that single rows can even out what they leave.
    order = np.argsort(-sizes, kind="stable")
    dealt = []
    for label, size in zip(labels[new[firsts[order]]].tolist(), sizes[order].tolist(), strict=True):
        fullness, precedence, part = queues[label][0]
        heapreplace(queues[label], (fullness + size / shares[part], precedence, part))
        dealt.append(part)
    parts[new] = np.array(dealt, np.int32)[np.argsort(order)][groups]
    return _with_every_class_trained(parts, labels, copies, open_parts)


def parts_of_copies(known: Ints, copies: Ints) -> Ints:
    """The part of each row's original, or else of any copy that has one."""
    by_original = np.full(copies.max() + 1, UNDEALT, np.int32)
    rows = np.flatnonzero(known != UNDEALT)
    firsts = np.full(len(by_original), len(known))
    np.minimum.at(firsts, copies[rows], rows)
    by_original[copies[rows]] = known[firsts[copies[rows]]]
    own = rows[copies[rows] == rows]
    by_original[own] = known[own]
    return by_original[copies]


def _with_every_class_trained(parts: Ints, labels: Ints, copies: Ints, among: list[int]) -> Ints:
    """Corrections and removals may leave a class only held-out rows. Then one of them must move."""
    counts = _counts(parts, labels, among)
    is_folded = TRAIN not in among
    learnt = counts.sum(axis=1) - counts.max(axis=1) if is_folded else counts[:, among.index(TRAIN)]
    for label in np.flatnonzero((learnt == 0) & counts.any(axis=1)):
        row = np.argmax(labels == label)
        parts[copies == copies[row]] = (parts[row] + 1) % len(among) if is_folded else TRAIN
    return parts


def is_in_proportion(parts: Ints, labels: Ints, shares: Shares) -> bool:
    """Whether each part has its share of every class, but for rounding and two points."""
    sizes = np.bincount(labels)[:, None]
    excess = _counts(parts, labels, list(shares)) - sizes * list(shares.values())
    return bool((np.abs(excess) <= _SPARE_DOCUMENTS + _SPARE_SHARE * sizes).all())


def _counts(parts: Ints, labels: Ints, among: Sequence[int]) -> Ints:
    """A row for each class, and a column for each of some parts."""
    classes = labels.max() + 1
    return np.column_stack([np.bincount(labels[parts == p], minlength=classes) for p in among])


def straddling(split: Split, copies: Ints) -> Ints:
    """The test documents that have a copy among the training documents."""
    return split.test[np.isin(copies[split.test], copies[split.train])]


def absent(labels: Ints, among: Ints) -> Ints:
    """The classes of some labels that none of some others has."""
    sizes = np.bincount(labels)
    return np.flatnonzero((sizes > 0) & (np.bincount(among, minlength=len(sizes)) == 0))


def check_trainable(split: Split, labels: Ints, classes: Sequence[str]) -> None:
    if not len(split.test):
        raise WorkbenchError(
            "The split leaves no document to test.",
            "Check --test-where or --test, or add more documents.",
        )
    if len(missing := absent(labels, labels[split.train])):
        names = ", ".join(repr(classes[label]) for label in missing[:5])
        raise WorkbenchError(
            f"The split leaves no training document of class {names}.",
            "Hold out fewer documents, or merge or drop that class with --map.",
        )


def check_splittable(labels: Ints, copies: Ints, classes: Sequence[str], parts: int) -> None:
    """A random split needs a distinct text of every class for each of its parts."""
    texts = distinct(copies * len(classes) + labels) % len(classes)
    if len(small := np.flatnonzero(np.bincount(texts, minlength=len(classes)) < parts)):
        names = listed((classes[label] for label in small.tolist()), 5, quoted=True)
        subject = f"Class {names} is" if len(small) == 1 else f"Classes {names} are"
        raise WorkbenchError(
            f"{subject} too small to split: a class needs {parts} distinct documents.",
            "Leave small classes out with --min-class-size 10, or merge them with --map 'a,b=c d'."
            if len(classes) > max(len(small), 2)
            else "Add more labelled documents.",
        )


def _shuffled_groups(copies: Ints, random: np.random.Generator) -> tuple[Ints, Ints, Ints]:
    """Groups of copies in random order: each one's first row, each row's group, their sizes."""
    _, firsts, groups = np.unique(copies, return_index=True, return_inverse=True)
    order = random.permutation(len(firsts))
    places = np.empty_like(order)
    places[order] = np.arange(len(order))
    groups = places[groups]
    return firsts[order], groups, np.bincount(groups)
