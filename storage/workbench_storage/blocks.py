"""Appending documents with their token ids, and reading the ids back."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, delete, func, select, update

from workbench_data.documents import Document
from workbench_storage.bulk import insert_rows
from workbench_storage.corpora import Corpus, raise_revision
from workbench_storage.schema import blocks, corpora, documents, vocabulary
from workbench_storage.store import Store, to_json
from workbench_storage.vocabulary import Type

Ints = NDArray[np.integer[Any]]
_STORED = np.dtype("<i4")


@dataclass(frozen=True)
class Tokens:
    """Token ids with the positions at which sentences and documents start, and then end."""

    ids: Ints
    sentence_bounds: Ints
    document_bounds: Ints
    tags: Ints | None = None


@dataclass(frozen=True)
class Batch:
    source_ids: Sequence[int]
    documents: Sequence[Document]
    word_counts: Sequence[int]
    tokens: Tokens
    new_types: Sequence[Type]
    tag_names: Sequence[str]


def append_batch(store: Store, corpus_id: int, batch: Batch) -> None:
    """Store a batch in one transaction, as one block for each run of one source."""
    with store.writing() as connection:
        insert_rows(connection, vocabulary, [(corpus_id, *row) for row in batch.new_types])
        first_id = _next_document_id(connection)
        insert_rows(connection, documents, _document_rows(corpus_id, first_id, batch))
        rows, start = [], 0
        for source_id, run in groupby(batch.source_ids):
            stop = start + len(list(run))
            columns = _block_columns(batch.tokens, start, stop)
            rows.append((None, corpus_id, source_id, first_id + start, *columns))
            start = stop
        insert_rows(connection, blocks, rows)

        known = connection.scalar(select(corpora.c.fields).where(corpora.c.id == corpus_id)) or []
        fields = dict.fromkeys(known + [name for d in batch.documents for name in d.fields])
        raise_revision(connection, corpus_id, fields=list(fields), tag_names=list(batch.tag_names))


def _next_document_id(connection: Connection) -> int:
    query = "SELECT seq FROM sqlite_sequence WHERE name = 'documents'"
    return (connection.exec_driver_sql(query).scalar() or 0) + 1


def _document_rows(corpus_id: int, first_id: int, batch: Batch) -> list[tuple[Any, ...]]:
    each = zip(batch.source_ids, batch.documents, batch.word_counts, strict=True)
    return [
        (
            *(document_id, corpus_id, source_id, d.position, d.key, d.label, d.date, d.split),
            *(words, to_json(d.fields) if d.fields else "{}", d.text),
        )
        for document_id, (source_id, d, words) in enumerate(each, first_id)
    ]


def _block_columns(tokens: Tokens, start: int, stop: int) -> tuple[Any, ...]:
    bounds = tokens.document_bounds[start : stop + 1]
    first, last = np.searchsorted(tokens.sentence_bounds, bounds[[0, -1]])
    span = slice(bounds[0], bounds[-1])
    return (
        stop - start,
        int(bounds[-1] - bounds[0]),
        _blob(np.diff(bounds)),
        _blob(np.diff(tokens.sentence_bounds[first : last + 1])),
        _blob(tokens.ids[span]),
        None if tokens.tags is None else _blob(tokens.tags[span]),
    )


def cut_source(connection: Connection, source_id: int, start: int) -> None:
    """Remove a source's documents from a position on. Positions rise within each block."""
    own = documents.c.source_id == source_id
    connection.execute(delete(documents).where(own, documents.c.position >= start))
    runs = select(blocks.c.id, blocks.c.first_document, blocks.c.documents)
    for block_id, first, size in connection.execute(runs.filter_by(source_id=source_id)).all():
        in_block = documents.c.id.between(first, first + size - 1)
        left = connection.execute(select(func.count()).where(in_block)).scalar_one()
        this = blocks.c.id == block_id
        if not left:
            connection.execute(delete(blocks).where(this))
        elif left < size:
            block = connection.execute(select(blocks).where(this)).one()
            tags = None if block.tags is None else np.frombuffer(block.tags, _STORED)
            bounds = _bounds([block.sentence_lengths]), _bounds([block.document_lengths])
            tokens = Tokens(np.frombuffer(block.ids, _STORED), *bounds, tags)
            names = "documents", "tokens", "document_lengths", "sentence_lengths", "ids", "tags"
            values = dict(zip(names, _block_columns(tokens, 0, left), strict=True))
            connection.execute(update(blocks).where(this).values(values))


def _blob(numbers: Ints) -> bytes:
    return numbers.astype(_STORED, copy=False).tobytes()


def _bounds(blobs: list[bytes]) -> Ints:
    return np.cumsum(np.frombuffer(b"".join([bytes(4), *blobs]), _STORED), dtype=np.int64)


def _of(corpus: Corpus, *columns: Any, after_block: int = 0) -> Any:
    return (
        select(*columns)
        .where(blocks.c.corpus_id == corpus.id)
        .where(blocks.c.id.between(after_block + 1, corpus.last_block))
        .order_by(blocks.c.first_document)
    )


def read_tokens(
    store: Store, corpus: Corpus, table: Ints | None = None, *, after_block: int = 0
) -> Tokens:
    """A corpus's tokens without their tags, each id looked up in `table` if there is one."""
    sentence_lengths, document_lengths = [], []
    columns = (blocks.c.ids, blocks.c.sentence_lengths, blocks.c.document_lengths)
    with store.reading() as connection:
        size = connection.scalar(_of(corpus, func.sum(blocks.c.tokens), after_block=after_block))
        ids = np.empty(size or 0, np.int32)
        start = 0
        for blob, sentences, lengths in connection.execute(
            _of(corpus, *columns, after_block=after_block)
        ):
            block = np.frombuffer(blob, _STORED)
            ids[start : start + len(block)] = block if table is None else table.take(block)
            start += len(block)
            sentence_lengths.append(sentences)
            document_lengths.append(lengths)
    return Tokens(ids, _bounds(sentence_lengths), _bounds(document_lengths))


def read_tags(store: Store, corpus: Corpus) -> Ints:
    """Each token's place in `corpus.tag_names`; 0 for a token without a tag."""
    with store.reading() as connection:
        rows = connection.execute(_of(corpus, blocks.c.tags, blocks.c.tokens))
        return np.frombuffer(b"".join(tags or bytes(4 * size) for tags, size in rows), _STORED)


def write_tags(store: Store, corpus: Corpus, tags: Ints, tag_names: Sequence[str]) -> None:
    """Give every token a tag. `tags` index `tag_names`."""
    with store.writing() as connection:
        start = 0
        for block_id, size in connection.execute(_of(corpus, blocks.c.id, blocks.c.tokens)).all():
            blob = _blob(tags[start : start + size] + 1)
            connection.execute(update(blocks).where(blocks.c.id == block_id).values(tags=blob))
            start += size
        raise_revision(connection, corpus.id, tag_names=["", *tag_names])


def read_document_ids(store: Store, corpus: Corpus) -> Ints:
    """The id of each document, rising, which is the order of the tokens."""
    with store.reading() as connection:
        runs = connection.execute(_of(corpus, blocks.c.first_document, blocks.c.documents)).all()
    pieces = [np.arange(first, first + size) for first, size in runs]
    return np.concatenate([np.zeros(0, np.int64), *pieces])


def read_document_tokens(store: Store, corpus_id: int, document_id: int) -> Ints:
    """The ids of one document's tokens, as written."""
    query = (
        select(blocks.c.first_document, blocks.c.document_lengths, blocks.c.ids)
        .where(blocks.c.corpus_id == corpus_id, blocks.c.first_document <= document_id)
        .order_by(blocks.c.first_document.desc())
        .limit(1)
    )
    with store.reading() as connection:
        first, lengths, ids = connection.execute(query).one()
    start, stop = _bounds([lengths])[document_id - first :][:2]
    return np.frombuffer(ids, _STORED)[start:stop]
