"""The tokens of chosen documents, read without the rest of their blocks."""

from typing import Any

import numpy as np
from sqlalchemy import bindparam, select

from workbench_storage.blocks import Ints, Tokens, bounds_in
from workbench_storage.documents import removed_since
from workbench_storage.schema import blocks
from workbench_storage.store import Store

_STORED = np.dtype("<i4")
_HOLDING = (
    select(*blocks.c["id", "document_ids", "document_lengths", "sentence_lengths"])
    .where(blocks.c.corpus_id == bindparam("corpus"))
    .where(blocks.c.first_document <= bindparam("document"))
    .order_by(blocks.c.first_document.desc())
    .limit(1)
)


def read_document_tokens(store: Store, corpus_id: int, document_ids: Ints) -> Tokens:
    """For rising ids. The tokens are as written, and have no layers."""
    ids: list[bytes] = []
    sentences: list[bytes] = []
    with store.reading() as connection:
        driver: Any = connection.connection.dbapi_connection
        while len(wanted := document_ids[len(ids) :]):
            asked = {"corpus": corpus_id, "document": int(wanted[0])}
            if (block := connection.execute(_HOLDING, asked).first()) is None:
                raise removed_since()
            held = np.frombuffer(block.document_ids, "<i8")
            wanted = wanted[: max(wanted.searchsorted(held[-1], "right"), 1)]
            places = held.searchsorted(wanted)
            if not np.array_equal(held.take(places, mode="clip"), wanted):
                raise removed_since()
            spans = bounds_in([block.document_lengths])[np.column_stack([places, places + 1])]
            sentence_spans = bounds_in([block.sentence_lengths]).searchsorted(spans)
            sentences += _cut(block.sentence_lengths, sentence_spans)
            # A query would copy the whole block's ids, twice.
            with driver.blobopen(blocks.name, blocks.c.ids.name, block.id, readonly=True) as blob:
                ids += _cut(blob, spans)
    bounds = np.cumsum([0, *map(len, ids)]) // _STORED.itemsize
    return Tokens(np.frombuffer(b"".join(ids), _STORED), bounds_in(sentences), bounds)


def _cut(blob: Any, spans: Ints) -> list[bytes]:
    return [blob[start:stop] for start, stop in (_STORED.itemsize * spans).tolist()]
