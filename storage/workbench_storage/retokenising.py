"""Giving a corpus's documents new tokens. Those that came with their own keep them."""

from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np
from sqlalchemy import Connection, delete, exists, select

from workbench_data.documents import Document
from workbench_storage import segments
from workbench_storage.blocks import Batch, rewrite_blocks
from workbench_storage.bulk import among, fetch_columns, insert_rows
from workbench_storage.corpora import Corpus, set_rules
from workbench_storage.erasure import types_by_use
from workbench_storage.regions import regions_in, replace_regions
from workbench_storage.revisions import record_change
from workbench_storage.schema import (
    BUILT_IN_TAGS,
    blocks,
    documents,
    given_tokens,
    layer_blocks,
    layers,
    vocabulary,
)
from workbench_storage.store import Store
from workbench_storage.vocabulary import Type, delete_types

Cut = Callable[[Iterable[tuple[int, Document]]], Iterable[Batch]]
"""Makes batches of documents that come after their numbers, which it gives as `source_ids`."""


def replace_tokens(store: Store, corpus: Corpus, types: Sequence[Type], cut: Cut) -> None:
    """Store what `cut` gives, and `corpus`'s rules, all or nothing. Its counts are discarded.

    `types` replace those of the same ids, or are new. `cut` must not read the store.
    """
    with store.writing(large=True) as connection:
        delete_types(connection, corpus.id, [each.id for each in types])
        insert_rows(connection, vocabulary, [(corpus.id, *row) for row in types])
        for batch in cut(_texts(connection, corpus.id)):
            insert_rows(connection, vocabulary, [(corpus.id, *row) for row in batch.new_types])
            rewrite_blocks(connection, corpus.id, [], [(batch.source_ids, batch)])
            marked = batch.source_ids, batch.documents, batch.region_tokens
            replace_regions(connection, corpus.id, *marked)
        # Left for a later erasure to find, these would be taken out of the models too.
        delete_types(connection, corpus.id, list(types_by_use(connection, corpus.id)[0]))
        in_use = select(layer_blocks.c.layer).join(blocks).where(blocks.c.corpus_id == corpus.id)
        connection.execute(
            delete(layers).where(layers.c.corpus_id == corpus.id, layers.c.name.not_in(in_use))
        )
        segments.discard(connection, corpus.id)
        set_rules(connection, corpus)
        record_change(connection, corpus.id, tokens=True, layers=True)


def would_lose_layers(store: Store, corpus_id: int) -> bool:
    """Whether any document that has no tokens of its own lies in a block with a layer."""
    has_layer = exists().where(
        layer_blocks.c.block_id == blocks.c.id, layer_blocks.c.layer != BUILT_IN_TAGS
    )
    layered = select(blocks.c.document_ids).where(blocks.c.corpus_id == corpus_id, has_layer)
    given = select(given_tokens.c.document_id).where(given_tokens.c.corpus_id == corpus_id)
    with store.reading() as connection:
        ids = np.frombuffer(b"".join(connection.scalars(layered)), "<i8")
        return not np.isin(ids, fetch_columns(connection, given)[0]).all()


def _texts(connection: Connection, corpus_id: int) -> Iterator[tuple[int, Document]]:
    is_given = exists().where(given_tokens.c.document_id == documents.c.id)
    query = select(blocks.c.id).where(blocks.c.corpus_id == corpus_id)
    for block_id in connection.scalars(query.order_by(blocks.c.first_document)).all():
        blob = connection.execute(select(blocks.c.document_ids).where(blocks.c.id == block_id))
        ids = np.frombuffer(blob.scalar_one(), "<i8")
        marked = regions_in(connection, ids.tolist())
        texts = select(documents.c.id, documents.c.text)
        texts = texts.where(among(documents.c.id, ids), ~is_given).order_by(documents.c.id)
        for document_id, text in connection.execute(texts).all():
            yield document_id, Document(text, regions=marked.get(document_id, ()))
