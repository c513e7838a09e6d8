"""Dealing documents into the parts of a split, so that each keeps the part that it has."""

from collections.abc import Callable

import numpy as np

from workbench_analysis.arrays import Ints, places_in
from workbench_analysis.classify.splits import UNDEALT
from workbench_storage.splits import Dealt, StoredSplit


def parts_of(documents: Ints, dealt: Dealt) -> Ints:
    """Each document's part, or UNDEALT."""
    parts = np.full(len(documents), UNDEALT, np.int32)
    places = places_in(dealt.documents, documents)
    parts[places >= 0] = dealt.parts[places[places >= 0]]
    return parts


def lasting_parts(
    split: StoredSplit, documents: Ints, deal: Callable[[Ints], Ints], earlier: Dealt | None = None
) -> Ints:
    """The parts that `deal` makes of those that the documents have so far, stored if they may be.

    The parts of an `earlier` model count before the stored ones, but do not overwrite them.
    """
    while True:
        before = split.read()
        stored = known = parts_of(documents, before)
        if earlier is not None:
            own = parts_of(documents, earlier)
            known = np.where(own == UNDEALT, stored, own)
        parts = deal(known)
        is_news = (parts != stored) & ((stored == UNDEALT) | (stored == known))
        if not is_news.any() or not split.store.takes_changes:
            return parts
        if split.write(_joined(Dealt(documents[is_news], parts[is_news]), before), over=before):
            return parts


def _joined(new: Dealt, old: Dealt) -> Dealt:
    documents, firsts = np.unique(np.append(new.documents, old.documents), return_index=True)
    return Dealt(documents, np.append(new.parts, old.parts)[firsts])
