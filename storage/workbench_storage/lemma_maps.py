"""The map from a corpus's types to their dictionary lemmas, kept to spare looking them up."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from sqlalchemy import Connection, delete, func, insert, select

from workbench_storage.layers import Ints, changed_meanwhile, check_same_tokens
from workbench_storage.schema import lemma_maps, vocabulary
from workbench_storage.store import Store

if TYPE_CHECKING:
    from workbench_storage.corpora import Corpus

_STORED = np.dtype("<i4")


def read_lemma_map(
    store: Store, corpus_id: int, edition: str, *, cased: bool
) -> tuple[list[str], Ints] | None:
    """The names, and a place among them for each type that the corpus had at the time."""
    query = select(lemma_maps.c.names, lemma_maps.c.ids)
    query = query.filter_by(corpus_id=corpus_id, cased=cased, edition=edition)
    with store.reading() as connection:
        row = connection.execute(query).first()
    return None if row is None else (row.names, np.frombuffer(row.ids, _STORED))


def write_lemma_map(
    store: Store, corpus: "Corpus", edition: str, names: Sequence[str], ids: Ints, *, cased: bool
) -> None:
    """A gap in the vocabulary has the id 0."""
    types = select(func.count()).where(vocabulary.c.corpus_id == corpus.id)
    row = {"corpus_id": corpus.id, "cased": cased, "edition": edition, "names": names}
    with store.writing() as connection:
        check_same_tokens(connection, corpus)
        # Words that were erased since the map was made must not come back with it.
        if connection.scalar(types) != np.count_nonzero(ids):
            raise changed_meanwhile(corpus.name)
        packed = ids.astype(_STORED).tobytes()
        connection.execute(insert(lemma_maps).values(**row, ids=packed).prefix_with("OR REPLACE"))


def forget_lemma_maps(connection: Connection, corpus_id: int) -> None:
    connection.execute(delete(lemma_maps).where(lemma_maps.c.corpus_id == corpus_id))
