"""The map from a corpus's types to their dictionary lemmas, kept to spare looking them up."""

from typing import TYPE_CHECKING

import numpy as np
from sqlalchemy import func, insert, select

from workbench_storage.layers import Ints, changed_meanwhile, check_same_tokens
from workbench_storage.schema import lemma_maps, vocabulary
from workbench_storage.store import Store

if TYPE_CHECKING:
    from workbench_storage.corpora import Corpus

_IDS, _CLASSES = np.dtype("<i4"), np.dtype("<i2")
Kept = tuple[list[str], Ints, Ints]
"""The names; and for each type that the corpus had at the time, a place among them and a class."""


def read_lemma_map(store: Store, corpus_id: int, edition: str, *, cased: bool) -> Kept | None:
    query = select(lemma_maps).filter_by(corpus_id=corpus_id, cased=cased, edition=edition)
    with store.reading() as connection:
        row = connection.execute(query).first()
    if row is None or row.classes is None:
        return None
    return row.names, np.frombuffer(row.ids, _IDS), np.frombuffer(row.classes, _CLASSES)


def write_lemma_map(
    store: Store, corpus: "Corpus", edition: str, kept: Kept, *, cased: bool
) -> None:
    """A gap in the vocabulary has the id 0."""
    names, ids, classes = kept
    types = select(func.count()).where(vocabulary.c.corpus_id == corpus.id)
    row = {"corpus_id": corpus.id, "cased": cased, "edition": edition, "names": names}
    row |= {"ids": ids.astype(_IDS).tobytes(), "classes": classes.astype(_CLASSES).tobytes()}
    with store.writing() as connection:
        check_same_tokens(connection, corpus)
        # Words that were erased since the map was made must not come back with it.
        if connection.scalar(types) != np.count_nonzero(ids):
            raise changed_meanwhile(corpus.name)
        connection.execute(insert(lemma_maps).values(row).prefix_with("OR REPLACE"))
