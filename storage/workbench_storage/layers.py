"""Layers: a value for each token, the names of the values, and what made them."""

from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, delete, select, update
from sqlalchemy.dialects.sqlite import insert

from workbench_data.errors import WorkbenchError
from workbench_storage.revisions import record_change
from workbench_storage.schema import BUILT_IN_TAGS, blocks, corpora, layer_blocks, layers
from workbench_storage.store import Store

if TYPE_CHECKING:
    from workbench_storage.corpora import Corpus

Ints = NDArray[np.integer[Any]]
Maker = Mapping[str, Any]
Values = tuple[Ints, Sequence[str]]
"""Some tokens' places among names, and those names. The name "" is no value."""


def narrow(blob: bytes, tokens: int) -> Ints:
    return np.frombuffer(blob, f"<u{len(blob) // tokens}" if tokens else "<u1")


def unpacked(blob: bytes, tokens: int) -> Ints:
    return narrow(blob, tokens).astype(np.int32)


def _packed(ids: Ints) -> bytes:
    return ids.astype(np.min_scalar_type(ids.max(initial=0)).newbyteorder("<")).tobytes()


def write_columns(connection: Connection, block_id: int, columns: Mapping[str, Ints]) -> None:
    for name, ids in columns.items():
        row = insert(layer_blocks).values(block_id=block_id, layer=name, ids=_packed(ids))
        connection.execute(row.prefix_with("OR REPLACE"))


def name_values(
    connection: Connection, corpus_id: int, value_names: Mapping[str, Sequence[str]]
) -> None:
    for name, names in value_names.items():
        named = {"value_names": list(names)}
        row = insert(layers).values(corpus_id=corpus_id, name=name, **named)
        connection.execute(row.on_conflict_do_update(layers.primary_key, set_=named))


def set_makers(connection: Connection, corpus_id: int, makers: Mapping[str, Maker | None]) -> None:
    for name, maker in makers.items():
        connection.execute(update(layers).where(_is(corpus_id, name)).values(maker=maker))


def read_makers(store: Store, corpus_id: int) -> dict[str, Maker]:
    """By layer, for those that no file brought."""
    query = select(layers.c.name, layers.c.maker).where(layers.c.corpus_id == corpus_id)
    with store.reading() as connection:
        return {name: maker for name, maker in connection.execute(query) if isinstance(maker, dict)}


def _is(corpus_id: int, name: str) -> Any:
    return (layers.c.corpus_id == corpus_id) & (layers.c.name == name)


def changed_meanwhile(corpus: str) -> WorkbenchError:
    return WorkbenchError(
        f"The corpus {corpus!r} changed while it was being read.", "Run the command again."
    )


def check_same_tokens(connection: Connection, corpus: "Corpus") -> None:
    now = connection.scalar(select(corpora.c.revisions).where(corpora.c.id == corpus.id))
    if now is None or now.get("tokens", 0) != corpus.revisions.tokens:
        raise changed_meanwhile(corpus.name)


def fill_layers(
    store: Store,
    corpus: "Corpus",
    positions: Ints,
    values: Mapping[str, Values],
    makers: Mapping[str, Maker] = {},
) -> None:
    """Give values to the tokens at some rising positions. One that has a value keeps it."""
    sizes = select(blocks.c.id, blocks.c.tokens).where(blocks.c.corpus_id == corpus.id)
    with store.writing() as connection:
        check_same_tokens(connection, corpus)
        new = {name: _numbered(connection, corpus.id, name, *values[name]) for name in values}
        start = 0
        for block_id, size in connection.execute(sizes.order_by(blocks.c.first_document)).all():
            some = slice(*np.searchsorted(positions, [start, start + size]))
            if len(places := positions[some] - start):
                columns = {name: _column(connection, block_id, name, size) for name in new}
                for name, ids in columns.items():
                    ids[places] = np.where(ids[places], ids[places], new[name][some])
                write_columns(connection, block_id, columns)
            start += size
        set_makers(connection, corpus.id, makers)
        if values.keys() - {BUILT_IN_TAGS}:
            record_change(connection, corpus.id, layers=True)


def _numbered(
    connection: Connection, corpus_id: int, layer: str, ids: Ints, names: Sequence[str]
) -> Ints:
    """Places among the layer's own names, to which any new ones are added."""
    known = connection.scalar(select(layers.c.value_names).where(_is(corpus_id, layer))) or [""]
    places = {name: place for place, name in enumerate(known)}
    table = np.array([places.setdefault(name, len(places)) for name in names], np.int32)
    name_values(connection, corpus_id, {layer: list(places)})
    return table[ids]


def _column(connection: Connection, block_id: int, layer: str, tokens: int) -> Ints:
    is_it = (layer_blocks.c.block_id == block_id) & (layer_blocks.c.layer == layer)
    blob = connection.scalar(select(layer_blocks.c.ids).where(is_it))
    return np.zeros(tokens, np.int32) if blob is None else unpacked(blob, tokens)


def drop_layers(store: Store, corpus_id: int, names: Collection[str]) -> None:
    own = layer_blocks.c.block_id.in_(select(blocks.c.id).where(blocks.c.corpus_id == corpus_id))
    with store.writing() as connection:
        connection.execute(delete(layer_blocks).where(own, layer_blocks.c.layer.in_(names)))
        connection.execute(
            delete(layers).where(layers.c.corpus_id == corpus_id, layers.c.name.in_(names))
        )
        record_change(connection, corpus_id, layers=True)


def erase_unused_values(store: Store, corpus_id: int, kept: Collection[str]) -> None:
    """Take out the names that no token has, such as deleted words' lemmas, but in some layers."""
    named = select(layers.c.name, layers.c.value_names).where(layers.c.corpus_id == corpus_id)
    sizes = select(blocks.c.id, blocks.c.tokens).where(blocks.c.corpus_id == corpus_id)
    with store.writing() as connection:
        for layer, names in connection.execute(named.where(layers.c.name.not_in(kept))).all():
            holders = sizes.join(layer_blocks).where(layer_blocks.c.layer == layer)
            each = connection.execute(holders).all()
            is_used = np.arange(len(names)) == 0
            for block_id, size in each:
                is_used[_column(connection, block_id, layer, size)] = True
            if is_used.all():
                continue
            table = np.cumsum(is_used) - 1
            for block_id, size in each:
                ids = table[_column(connection, block_id, layer, size)]
                write_columns(connection, block_id, {layer: ids})
            name_values(connection, corpus_id, {layer: np.array(names, object)[is_used].tolist()})
            record_change(connection, corpus_id, layers=True)
