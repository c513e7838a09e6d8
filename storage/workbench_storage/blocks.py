"""Blocks: the token ids of runs of documents, their layers, and the digests of their texts."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, delete, func, insert, select, update

from workbench_data.documents import Document, text_digest
from workbench_storage.bulk import among, insert_rows, next_id
from workbench_storage.corpora import Corpus, update_corpus
from workbench_storage.layers import (
    Maker,
    changed_meanwhile,
    name_values,
    narrow,
    set_makers,
    unpacked,
    write_columns,
)
from workbench_storage.regions import TokenSpan, write_regions
from workbench_storage.revisions import record_change
from workbench_storage.schema import (
    blocks,
    corpora,
    documents,
    given_tokens,
    holdings,
    layer_blocks,
    layers,
    vocabulary,
)
from workbench_storage.store import Store, to_json
from workbench_storage.vocabulary import Type
from workbench_storage.word_places import forget_block

Ints = NDArray[np.integer[Any]]
_STORED = np.dtype("<i4")
_WIDE = np.dtype("<i8")
_BLOCKS_AT_A_TIME = 32


@dataclass(frozen=True)
class Tokens:
    """Token ids with the positions at which sentences and documents start, and then end."""

    ids: Ints
    sentence_bounds: Ints
    document_bounds: Ints
    layers: Mapping[str, Ints] = field(default_factory=dict)
    """For each layer, every token's place among the names of its values."""


@dataclass(frozen=True)
class Batch:
    source_ids: Sequence[int]
    documents: Sequence[Document]
    word_counts: Sequence[int]
    tokens: Tokens
    new_types: Sequence[Type]
    value_names: Mapping[str, Sequence[str]]
    """Of each layer that its tokens have: the names that the corpus had, and then any new."""
    region_tokens: Sequence[TokenSpan]
    """For each region of each document."""


class BlockRun(NamedTuple):
    """Some neighbouring blocks."""

    first: int = 0
    last: int = -1
    """The `first_document` of the first block and of the last."""
    documents: int = 0
    tokens: int = 0

    @staticmethod
    def joined(runs: Sequence["BlockRun"]) -> "BlockRun":
        documents, tokens = sum(run.documents for run in runs), sum(run.tokens for run in runs)
        return BlockRun(runs[0].first, runs[-1].last, documents, tokens)


class _Piece(NamedTuple):
    """One document's share of a block."""

    digest: int
    ids: Ints
    sentence_lengths: Ints
    layers: Mapping[str, Ints]


def append_batch(store: Store, corpus_id: int, batch: Batch) -> None:
    """Store a batch in one transaction, as one block, with each row held by its source."""
    with store.writing() as connection:
        insert_rows(connection, vocabulary, [(corpus_id, *row) for row in batch.new_types])
        first_id = next_id(connection, documents)
        ids = range(first_id, first_id + len(batch.documents))
        insert_rows(connection, documents, _document_rows(corpus_id, first_id, batch))
        each = zip(batch.source_ids, batch.documents, ids, strict=True)
        insert_rows(connection, holdings, [(s, False, d.position, id_, None) for s, d, id_ in each])
        columns = _block_columns(ids, _digests(batch), batch.tokens)
        block = insert(blocks).values(corpus_id=corpus_id, **columns).returning(blocks.c.id)
        write_columns(connection, connection.execute(block).scalar_one(), batch.tokens.layers)
        name_values(connection, corpus_id, batch.value_names)
        _note_given(connection, corpus_id, ids, batch)
        write_regions(connection, corpus_id, ids, batch.documents, batch.region_tokens)

        known = connection.scalar(select(corpora.c.fields).where(corpora.c.id == corpus_id)) or []
        fields = dict.fromkeys(known + [name for d in batch.documents for name in d.fields])
        update_corpus(connection, corpus_id, fields=list(fields))
        record_change(connection, corpus_id, tokens=True)


def _note_given(connection: Connection, corpus_id: int, ids: Sequence[int], batch: Batch) -> None:
    each = zip(ids, batch.documents, strict=True)
    given = [(id_, corpus_id) for id_, document in each if document.tagged is not None]
    insert_rows(connection, given_tokens, given)


def _document_rows(corpus_id: int, first_id: int, batch: Batch) -> list[tuple[Any, ...]]:
    each = zip(batch.source_ids, batch.documents, batch.word_counts, strict=True)
    return [
        (
            *(document_id, corpus_id, source_id, d.position, d.key, d.label, d.date, d.split),
            *(words, to_json(d.fields) if d.fields else "{}", d.text),
        )
        for document_id, (source_id, d, words) in enumerate(each, first_id)
    ]


def _digests(batch: Batch) -> list[int]:
    return [text_digest(document.text) for document in batch.documents]


def _block_columns(ids: Sequence[int], digests: Sequence[int], tokens: Tokens) -> dict[str, Any]:
    return {
        "first_document": ids[0],
        "documents": len(ids),
        "tokens": len(tokens.ids),
        "document_ids": np.array(ids, _WIDE).tobytes(),
        "digests": np.array(digests, _WIDE).tobytes(),
        "document_lengths": _blob(np.diff(tokens.document_bounds)),
        "sentence_lengths": _blob(np.diff(tokens.sentence_bounds)),
        "ids": _blob(tokens.ids),
    }


def rewrite_blocks(
    connection: Connection,
    corpus_id: int,
    deleted: Sequence[int],
    edited: Sequence[tuple[Sequence[int], Batch]],
) -> int:
    """Take documents out of their blocks, or give them new tokens; and name the first block."""
    changes: dict[int, _Piece | None] = dict.fromkeys(deleted)
    for ids, batch in edited:
        changes |= zip(ids, _pieces(_digests(batch), batch.tokens), strict=True)
        name_values(connection, corpus_id, batch.value_names)
        connection.execute(delete(given_tokens).where(among(given_tokens.c.document_id, ids)))
        _note_given(connection, corpus_id, ids, batch)
    first, here = blocks.c.first_document, blocks.c.corpus_id == corpus_id
    earliest = connection.scalar(select(func.max(first)).where(here, first <= min(changes)))
    query = select(blocks.c.id, blocks.c.document_ids)
    query = query.where(here, first.between(earliest, max(changes)))
    reached = connection.execute(query).all()
    for block_id, blob in reached:
        ids, this = np.frombuffer(blob, _WIDE).tolist(), blocks.c.id == block_id
        if changes.keys().isdisjoint(ids):
            continue
        block = connection.execute(select(blocks).where(this)).one()
        forget_block(connection, corpus_id, block.first_document)
        its_layers = delete(layer_blocks).where(layer_blocks.c.block_id == block_id)
        taken = connection.execute(its_layers.returning(layer_blocks.c.layer, layer_blocks.c.ids))
        columns = {name: unpacked(values, block.tokens) for name, values in taken}
        bounds = bounds_in([block.sentence_lengths]), bounds_in([block.document_lengths])
        tokens = Tokens(np.frombuffer(block.ids, _STORED), *bounds, columns)
        before = zip(
            ids, _pieces(np.frombuffer(block.digests, _WIDE).tolist(), tokens), strict=True
        )
        if left := {id_: new for id_, old in before if (new := changes.get(id_, old))}:
            digests, tokens = _joined(list(left.values()))
            rewritten = _block_columns(list(left), digests, tokens)
            connection.execute(update(blocks).where(this).values(rewritten))
            with_values = {name: values for name, values in tokens.layers.items() if values.any()}
            write_columns(connection, block_id, with_values)
        else:
            connection.execute(delete(blocks).where(this))
    return int(min((block.id for block in reached), default=0))


def _pieces(digests: Sequence[int], tokens: Tokens) -> list[_Piece]:
    lengths = np.diff(tokens.sentence_bounds)
    spans = pairwise(tokens.document_bounds.tolist())
    sentences = pairwise(np.searchsorted(tokens.sentence_bounds, tokens.document_bounds).tolist())
    return [
        _Piece(
            digest,
            tokens.ids[start:stop],
            lengths[first:last],
            {name: ids[start:stop] for name, ids in tokens.layers.items()},
        )
        for digest, (start, stop), (first, last) in zip(digests, spans, sentences, strict=True)
    ]


def _joined(pieces: Sequence[_Piece]) -> tuple[list[int], Tokens]:
    columns = {
        name: np.concatenate([piece.layers.get(name, np.zeros_like(piece.ids)) for piece in pieces])
        for name in {name for piece in pieces for name in piece.layers}
    }
    tokens = Tokens(
        np.concatenate([piece.ids for piece in pieces]),
        np.cumsum(np.concatenate([[0], *(piece.sentence_lengths for piece in pieces)])),
        np.cumsum([0, *(len(piece.ids) for piece in pieces)]),
        columns,
    )
    return [piece.digest for piece in pieces], tokens


def _blob(numbers: Ints) -> bytes:
    return numbers.astype(_STORED, copy=False).tobytes()


def bounds_in(blobs: list[bytes]) -> Ints:
    """Those of the ranges whose lengths are stored."""
    return np.cumsum(np.frombuffer(b"".join([bytes(4), *blobs]), _STORED), dtype=np.int64)


def _of(corpus: Corpus, *columns: Any, after_block: int = 0) -> Any:
    return (
        select(*columns)
        .where(blocks.c.corpus_id == corpus.id)
        .where(blocks.c.id.between(after_block + 1, corpus.last_block))
        .order_by(blocks.c.first_document)
    )


def list_blocks(store: Store, corpus: Corpus, after_block: int = 0) -> list[BlockRun]:
    """Each block as a run of its own, in the order of the tokens."""
    first = blocks.c.first_document
    query = _of(corpus, first, blocks.c.documents, blocks.c.tokens, after_block=after_block)
    with store.reading() as connection:
        return [BlockRun(row[0], *row) for row in connection.execute(query)]


def read_tokens(store: Store, corpus: Corpus, run: BlockRun, table: Ints | None = None) -> Tokens:
    """Some blocks' tokens without their layers, each id looked up in `table` if there is one."""
    ids = np.empty(run.tokens, np.int32)
    sentence_lengths, document_lengths = [], []
    query = _of(corpus, blocks.c.ids, blocks.c.sentence_lengths, blocks.c.document_lengths)
    for place, (blob, sentences, lengths) in _placed(store, corpus, run, query):
        block = np.frombuffer(blob, _STORED)
        ids[place] = block if table is None else table.take(block)
        sentence_lengths.append(sentences)
        document_lengths.append(lengths)
    return Tokens(ids, bounds_in(sentence_lengths), bounds_in(document_lengths))


def read_layer(
    store: Store, corpus: Corpus, run: BlockRun, name: str, kind: type[np.integer[Any]] = np.int32
) -> Ints:
    """Each token's place among the layer's `value_names`; 0 for a token without a value."""
    ids = np.zeros(run.tokens, kind)
    is_its = (layer_blocks.c.block_id == blocks.c.id) & (layer_blocks.c.layer == name)
    query = _of(corpus, layer_blocks.c.ids).select_from(blocks.outerjoin(layer_blocks, is_its))
    for place, (blob,) in _placed(store, corpus, run, query):
        if blob is not None:
            ids[place] = narrow(blob, place.stop - place.start)
    return ids


def _placed(
    store: Store, corpus: Corpus, run: BlockRun, query: Any
) -> Iterator[tuple[slice, Sequence[Any]]]:
    """A query's row for each block of a run, after the place of that block's tokens in the run."""
    query = query.where(blocks.c.first_document.between(run.first, run.last))
    with store.reading() as connection:
        # Another program may have deleted or edited documents since the run was listed.
        sizes = connection.scalars(query.with_only_columns(blocks.c.tokens)).all()
        if sum(sizes) != run.tokens:
            raise changed_meanwhile(corpus.name)
        places = pairwise(accumulate(sizes, initial=0))
        for place, row in zip(places, connection.execute(query), strict=True):
            yield slice(*place), row


def read_value_names(store: Store, corpus: Corpus) -> dict[str, list[str]]:
    """What each value of each layer stands for. The first, "", stands for none."""
    query = select(layers.c.name, layers.c.value_names).where(layers.c.corpus_id == corpus.id)
    with store.reading() as connection:
        return dict(connection.execute(query).all())


def value_names(store: Store, corpus: Corpus, layer: str) -> list[str]:
    is_it = (layers.c.corpus_id == corpus.id) & (layers.c.name == layer)
    with store.reading() as connection:
        return connection.scalar(select(layers.c.value_names).where(is_it)) or [""]


def write_layer(
    store: Store,
    corpus: Corpus,
    layer: str,
    ids: Ints,
    names: Sequence[str],
    maker: Maker | None = None,
) -> None:
    """Give every token a value in a layer, which may be new. `ids` index `names`."""
    with store.writing() as connection:
        start = 0
        for block_id, size in connection.execute(_of(corpus, blocks.c.id, blocks.c.tokens)).all():
            write_columns(connection, block_id, {layer: ids[start : start + size] + 1})
            start += size
        name_values(connection, corpus.id, {layer: ["", *names]})
        set_makers(connection, corpus.id, {layer: maker})
        record_change(connection, corpus.id, layers=True)


def read_document_ids(store: Store, corpus: Corpus) -> Ints:
    """The id of each document, rising, which is the order of the tokens."""
    return _for_each_document(store, corpus, blocks.c.document_ids)


def read_digests(store: Store, corpus: Corpus) -> Ints:
    """The `text_digest` of each document, in the same order."""
    return _for_each_document(store, corpus, blocks.c.digests)


def read_digests_by_block(store: Store, corpus: Corpus) -> Iterator[tuple[Ints, Ints]]:
    """The ids and the digests of the documents, for some blocks at a time."""
    first = blocks.c.first_document
    query = _of(corpus, blocks.c.document_ids, blocks.c.digests).limit(_BLOCKS_AT_A_TIME)
    last_id = 0
    while True:
        with store.reading() as connection:
            rows = connection.execute(query.where(first > last_id)).all()
        if not rows:
            return
        ids, digests = (np.frombuffer(b"".join(blobs), _WIDE) for blobs in zip(*rows, strict=True))
        yield ids, digests
        last_id = int(ids[-1])


def read_lengths(store: Store, corpus: Corpus) -> Ints:
    """The tokens in each document, in the same order."""
    return _for_each_document(store, corpus, blocks.c.document_lengths, _STORED)


def _for_each_document(store: Store, corpus: Corpus, column: Any, kind: Any = _WIDE) -> Ints:
    with store.reading() as connection:
        return np.frombuffer(b"".join(connection.scalars(_of(corpus, column))), kind)
