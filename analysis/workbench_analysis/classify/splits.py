"""Dividing documents into those that train, those that tune and those that test."""

from collections.abc import Sequence
from hashlib import blake2b
from itertools import pairwise
from math import ceil
from typing import NamedTuple

import numpy as np

from workbench_analysis.arrays import Bools, Ints
from workbench_analysis.stream import TokenStream
from workbench_analysis.text.forms import is_punctuation
from workbench_data.errors import WorkbenchError


class Split(NamedTuple):
    """Rows, each in rising order."""

    train: Ints
    dev: Ints
    test: Ints

    @staticmethod
    def given(is_test: Bools, is_dev: Bools | None = None) -> "Split":
        is_dev = np.zeros_like(is_test) if is_dev is None else is_dev & ~is_test
        return Split(*map(np.flatnonzero, (~is_test & ~is_dev, is_dev, is_test)))


def first_copies(stream: TokenStream) -> Ints:
    """For each document, the first with the same words.

    Punctuation, links, handles and the RT of a retweet do not make a copy another text. A document
    that has nothing else is compared on all its tokens.
    """
    is_word = np.zeros(len(stream.words), bool)
    used = np.flatnonzero(stream.counts())
    is_word[used] = [not _is_trimming(stream.words[word]) for word in used.tolist()]
    first: dict[bytes, int] = {}
    copies = np.empty(stream.document_count, np.int64)
    for document, (start, stop) in enumerate(pairwise(stream.document_bounds.tolist())):
        tokens = stream.ids[start:stop]
        words = tokens[is_word.take(tokens)].tobytes() or tokens.tobytes()
        copies[document] = first.setdefault(blake2b(words, digest_size=16).digest(), document)
    return copies


def _is_trimming(token: str) -> bool:
    return token == "rt" or token.startswith(("@", "http://", "https://")) or is_punctuation(token)


def stratified(labels: Ints, copies: Ints, dev: float, test: float, seed: int) -> Split:
    """A random split that keeps each class's share, and keeps copies of a text together.

    Each class is shuffled and spread evenly along [0, 1), and that line is cut in three.
    """
    random = np.random.default_rng(seed)
    firsts, groups, sizes = _shuffled_groups(copies, random)
    places = np.zeros(len(firsts))
    for label in np.unique(labels[firsts]):
        members = np.flatnonzero(labels[firsts] == label)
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


def last_of_each_class(labels: Ints, count: int) -> Split:
    is_test = np.zeros(len(labels), bool)
    for label in np.unique(labels):
        is_test[np.flatnonzero(labels == label)[::-1][:count]] = True
    return Split.given(is_test)


def with_dev(split: Split, labels: Ints, copies: Ints, share: float, seed: int) -> Split:
    """The split itself if it has a dev part, else with one taken from its training part."""
    if len(split.dev):
        return split
    inner = stratified(labels[split.train], copies[split.train], share, 0, seed)
    return Split(split.train[inner.train], split.train[inner.dev], split.test)


def straddling(split: Split, copies: Ints) -> Ints:
    """The test documents that have a copy among the training documents."""
    return split.test[np.isin(copies[split.test], copies[split.train])]


def check_trainable(split: Split, labels: Ints, classes: Sequence[str]) -> None:
    if not len(split.test):
        raise WorkbenchError(
            "The split leaves no document to test.",
            "Check --test-where or --test, or add more documents.",
        )
    if len(missing := np.setdiff1d(labels, labels[split.train])):
        names = ", ".join(repr(classes[label]) for label in missing[:5])
        raise WorkbenchError(
            f"The split leaves no training document of class {names}.",
            "Hold out fewer documents, or merge or drop that class with --map.",
        )


def check_splittable(labels: Ints, copies: Ints, classes: Sequence[str], parts: int) -> None:
    """A random split needs a distinct text of every class for each of its parts."""
    distinct = np.unique(copies * len(classes) + labels) % len(classes)
    if len(small := np.flatnonzero(np.bincount(distinct, minlength=len(classes)) < parts)):
        names = ", ".join(repr(classes[label]) for label in small[:5])
        more = f" and {len(small) - 5:,} more" if len(small) > 5 else ""
        raise WorkbenchError(
            f"Class {names}{more} is too small to split: it needs {parts} distinct documents.",
            "Leave small classes out with --min-class-size 10, or merge them with --map 'a,b=c d'.",
        )


def _shuffled_groups(copies: Ints, random: np.random.Generator) -> tuple[Ints, Ints, Ints]:
    """Groups of copies in random order: each one's first row, each row's group, their sizes."""
    _, firsts, groups = np.unique(copies, return_index=True, return_inverse=True)
    order = random.permutation(len(firsts))
    groups = np.argsort(order)[groups]
    return firsts[order], groups, np.bincount(groups)
