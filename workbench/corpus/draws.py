"""Documents drawn at random while a field is labelled, to test a classifier and never to train it.

A fifth of the texts are held back from a model's choosing, and are asked about in a fixed random
order. They are drawn as far as that order has been followed. One that was labelled out of its turn,
as from a search, is no random choice, and trains like any other.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from workbench.corpus.document_blocks import fingerprints_in
from workbench.corpus.origins import given_by
from workbench.corpus.schemes import stored_scheme
from workbench.corpus.selection import Selection
from workbench.corpus.splits import lasting_parts, parts_of
from workbench_analysis.arrays import Bools, Ints
from workbench_analysis.classify.copies import first_copies
from workbench_analysis.classify.splits import TEST, TRAIN, UNDEALT, Split
from workbench_data.origins import Giver
from workbench_data.progress import silent
from workbench_storage.splits import StoredSplit
from workbench_storage.store import Store

ONE_IN = 5
_DRAWN_AHEAD = 10
_COST_OF_A_GAP = 0.5
"""The order has been followed as far as a third of it, at least, has labels."""
_LEAST_SHARE = 0.05
"""With fewer of the labels than this drawn, most came another way and are split as usual."""


@dataclass(frozen=True)
class Draw:
    """Rows are those of a whole corpus. A text is known by the row of its first copy."""

    whole: Selection
    field: str
    texts: Ints
    """For each row, that of its text."""
    shuffled: Ints
    """Every text, in random order."""
    is_held_back: Bools
    is_drawn: Bools
    """As the store has it."""

    @classmethod
    def of(cls, whole: Selection, field: str, seed: int) -> Self:
        ids = whole.document_ids
        texts = whole.cached("first copies", lambda: first_copies(fingerprints_in(whole, silent)))
        whole.progress("Shuffling", 0, None)
        firsts, lots = np.flatnonzero(texts == np.arange(len(ids))), _lots(ids, seed)
        parts = parts_of(ids, _split(whole.store, whole, field).read())
        is_drawn, had_a_label = (_of_texts(texts, parts == part) for part in (TEST, TRAIN))
        is_held_back = is_drawn | ((lots % ONE_IN == 0) & ~had_a_label)
        return cls(whole, field, texts, firsts[np.argsort(lots[firsts])], is_held_back, is_drawn)

    def labelled_by(self, *givers: Giver) -> Bools:
        """The texts of which a copy has a label from one of these."""
        if self.field not in self.whole.field_names:
            return np.zeros(len(self.texts), bool)
        return _of_texts(self.texts, given_by(self.whole, self.field, *givers))

    def drawn(self, is_waiting: Bools, is_answered: Bools) -> Bools:
        """The texts that are drawn, now that these wait for a label and those have a true one."""
        order = self.shuffled[(self.is_held_back & (is_waiting | is_answered))[self.shuffled]]
        gains = np.cumsum([0, *np.where(is_answered[order], 1, -_COST_OF_A_GAP)])
        is_drawn = self.is_drawn.copy()
        is_drawn[order[: gains.argmax() + _DRAWN_AHEAD]] = True
        return is_drawn

    def keep(self, store: Store, is_drawn: Bools) -> None:
        _deal(store, self.whole, self.field, is_drawn, TEST)


def begin_drawing(whole: Selection, field: str) -> None:
    """Nobody knows how the labels that a field has so far were chosen, so none of them tests."""
    if field in whole.field_names:
        _deal(whole.store, whole, field, given_by(whole, field, Giver.PERSON, Giver.FILE), TRAIN)


def drawn_for_testing(selection: Selection, field: str, documents: Ints) -> Split | None:
    """A split of some labelled documents, if the field's labels came from `label`.

    A rule's label on a copy of a drawn text may neither train nor test, so it is in no part.
    """
    if (seed := stored_scheme(selection, field).seed) is None:
        return None
    whole = selection.whole
    draw, rows = Draw.of(whole, field, seed), np.searchsorted(whole.document_ids, documents)
    is_answered = draw.labelled_by(Giver.PERSON, Giver.FILE)
    is_drawn = draw.drawn(~is_answered & ~draw.labelled_by(Giver.RULE), is_answered)
    split = Split.given((is_drawn & is_answered)[draw.texts[rows]])
    is_true = given_by(whole, field, Giver.PERSON, Giver.FILE)[rows]
    test = split.test[is_true[split.test]]
    return split._replace(test=test) if len(test) > _LEAST_SHARE * is_true.sum() else None


def chosen_by_hand(selection: Selection, field: str, documents: Ints) -> Bools:
    """Which of some labelled documents a person labelled outside a field's draw, if it has one."""
    if (split := drawn_for_testing(selection, field, documents)) is None:
        return np.zeros(len(documents), bool)
    whole = selection.whole
    is_chosen = given_by(whole, field, Giver.PERSON)[np.searchsorted(whole.document_ids, documents)]
    is_chosen[split.test] = False
    return is_chosen


def _split(store: Store, whole: Selection, field: str) -> StoredSplit:
    return StoredSplit(store, whole.corpus, {"drawn for": field}, {})


def _deal(store: Store, whole: Selection, field: str, rows: Bools, part: int) -> None:
    split, ids = _split(store, whole, field), whole.document_ids[rows]
    lasting_parts(split, ids, lambda known: np.where(known == UNDEALT, part, known))


def _of_texts(texts: Ints, rows: Bools) -> Bools:
    return np.bincount(texts[rows], minlength=len(texts)) > 0


def _lots(ids: Ints, seed: int) -> Ints:
    """SplitMix64: a random number for each document, which no other's coming or going changes."""
    lots = (ids.astype(np.uint64) + np.uint64(seed << 32)) * np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        lots = (lots ^ (lots >> np.uint64(shift))) * np.uint64(factor)
    return np.asarray((lots ^ (lots >> np.uint64(31))) >> np.uint64(1), np.int64)
