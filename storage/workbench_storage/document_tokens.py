"""The tokens of chosen documents, read without the rest of their blocks."""

from typing import Any

import numpy as np

from workbench_storage.blocks import Ints, Tokens, bounds_in
from workbench_storage.documents import removed_since
from workbench_storage.schema import blocks
from workbench_storage.store import Store

_STORED = np.dtype("<i4")
# SQLAlchemy would take longer over this than SQLite does, for each of a thousand blocks.
_BLOCK_HOLDING = """
    SELECT id, document_ids, document_lengths, sentence_lengths FROM blocks
    WHERE corpus_id = ? AND first_document <= ? ORDER BY first_document DESC LIMIT 1
"""


def read_document_tokens(store: Store, corpus_id: int, document_ids: Ints) -> Tokens:
    """For rising ids. The tokens are as written, and have no layers."""
    ids: list[bytes] = []
    sentences: list[bytes] = []
    with store.reading() as connection:
        driver: Any = connection.connection.dbapi_connection
        while len(wanted := document_ids[len(ids) :]):
            block = driver.execute(_BLOCK_HOLDING, (corpus_id, int(wanted[0]))).fetchone()
            if block is None:
                raise removed_since()
            block_id, own_ids, lengths, sentence_lengths = block
            held = np.frombuffer(own_ids, "<i8")
            wanted = wanted[: max(wanted.searchsorted(held[-1], "right"), 1)]
            places = held.searchsorted(wanted)
            if not np.array_equal(held.take(places, mode="clip"), wanted):
                raise removed_since()
            spans = bounds_in([lengths])[np.column_stack([places, places + 1])]
            sentence_spans = bounds_in([sentence_lengths]).searchsorted(spans)
            sentences += _cut(sentence_lengths, sentence_spans)
            # A query would copy the whole block's ids, twice.
            with driver.blobopen(blocks.name, blocks.c.ids.name, block_id, readonly=True) as blob:
                ids += _cut(blob, spans)
    bounds = np.cumsum([0, *map(len, ids)]) // _STORED.itemsize
    return Tokens(np.frombuffer(b"".join(ids), _STORED), bounds_in(sentences), bounds)


def _cut(blob: Any, spans: Ints) -> list[bytes]:
    return [blob[start:stop] for start, stop in (_STORED.itemsize * spans).tolist()]
