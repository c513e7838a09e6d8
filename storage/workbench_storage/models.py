"""Named models of any kind, stored as JSON and plain arrays: nothing in a store is ever run."""

import sqlite3
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from datetime import UTC, datetime
from operator import eq
from typing import TYPE_CHECKING, Any, NamedTuple

import orjson
from sqlalchemy import (
    ColumnElement,
    Connection,
    Integer,
    delete,
    func,
    insert,
    literal_column,
    select,
    update,
)

from workbench_data.errors import WorkbenchError
from workbench_data.progress import Progress, silent
from workbench_storage.revisions import Reads, Revisions
from workbench_storage.schema import corpora, model_arrays, models
from workbench_storage.store import Store

if TYPE_CHECKING:
    from numpy.typing import NDArray

Arrays = Mapping[str, "NDArray[Any] | list[str]"]

_STRINGS = "json"
_BYTES_IN_A_PART = 1 << 24
_BYTES_AT_A_TIME = 1 << 18
_MOST_BYTES_PENDING = 200_000_000
"""More than this goes to the file as it is written, and does not wait in memory."""


@dataclass(frozen=True)
class ModelRecord:
    id: int
    kind: str
    """The family of kinds within which its name is unique, such as space."""
    exact_kind: str
    """Such as word space."""
    name: str
    created: str
    call: dict[str, Any]
    """The feature and arguments that made it."""
    summary: dict[str, Any]
    """A few figures to show in lists."""
    format: int
    rewrites: int
    """How often it has been changed since it was stored, as by erasing words from it."""
    revision: int | None
    """Its corpus's when it was made; None if it had no corpus."""
    corpus_id: int | None
    corpus: str | None
    """Its corpus's name today; None if it had none, or that has been removed."""
    stale: bool
    """Whether what it read of its corpus has changed since."""


def all_models(store: Store, kind: str | None = None) -> list[ModelRecord]:
    column = models.c
    own = (column.id, column.kind, column.name, column.created, column.call, column.summary)
    query = select(*own, column.exact_kind, column.format, column.revision, column.corpus_id)
    query = query.add_columns(column.rewrites, corpora.c.name.label("corpus"))
    query = query.add_columns(column.reads, corpora.c.revisions).outerjoin(corpora)
    if kind:
        query = query.where(column.kind == kind)
    with store.reading() as connection:
        rows = connection.execute(query.order_by(column.kind, column.name))
        return [_record(**row) for row in rows.mappings()]


def _record(reads: dict[str, Any], revisions: dict[str, Any] | None, **row: Any) -> ModelRecord:
    changed = Revisions(**revisions or {}).last_change(Reads.from_json(reads))
    return ModelRecord(**row, stale=changed > (row["revision"] or 0))


def write_model(
    store: Store,
    row: Mapping[str, Any],
    arrays: Arrays,
    also: Callable[[Connection, int], None] | None = None,
    keep_as: str | None = None,
    progress: Progress = silent,
) -> None:
    """Store a model, and `also` rows of its own with it.

    Any of its kind and name is removed, or else renamed to `keep_as`.
    """
    created = datetime.now(UTC).isoformat(timespec="seconds")
    stage, written = f"Storing {row['name']}", 0
    size = sum(array.nbytes for array in arrays.values() if not isinstance(array, list))
    namesake = (models.c.kind == row["kind"]) & (models.c.name == row["name"])
    with _writing_over(store, namesake, size) as connection:
        if keep_as:
            _rename(connection, namesake, keep_as)
        _delete(connection, namesake, lambda: progress(stage, 0, size))
        new = insert(models).values(**row, created=created).returning(models.c.id)
        model_id = connection.execute(new).scalar_one()
        for name, array in arrays.items():
            for part in _parts(model_id, name, array):
                progress(stage, min(written, size), size)
                connection.execute(insert(model_arrays), part)
                written += len(part["data"])
        if also:
            also(connection, model_id)


def _writing_over(
    store: Store, which: ColumnElement[bool], size: int = 0
) -> AbstractContextManager[Connection]:
    """For a transaction that deletes these models, and writes so many bytes."""
    parts = select(func.count()).select_from(model_arrays.join(models)).where(which)
    with store.reading() as connection:
        old = connection.execute(parts.where(model_arrays.c.part > 0)).scalar_one()
    return store.writing(large=size + old * _BYTES_IN_A_PART > _MOST_BYTES_PENDING)


def _delete(connection: Connection, which: ColumnElement[bool], report: Callable[[], None]) -> None:
    """A part at a time, since what is deleted is overwritten too."""
    key = model_arrays.c.model_id, model_arrays.c.name, model_arrays.c.part
    for part in connection.execute(select(*key).join(models).where(which, key[-1] > 0)).all():
        report()
        connection.execute(delete(model_arrays).where(*map(eq, key, part)))
    connection.execute(delete(models).where(which))


def _parts(model_id: int, name: str, array: "NDArray[Any] | list[str]") -> Iterator[dict[str, Any]]:
    if isinstance(array, list):
        dtype, shape, data = _STRINGS, [len(array)], memoryview(orjson.dumps(array))
    else:
        flat = array.ravel()
        dtype, shape, data = array.dtype.str, list(array.shape), flat.view("u1").data
    row = {"model_id": model_id, "name": name, "dtype": dtype, "shape": shape}
    for part, start in enumerate(range(0, max(len(data), 1), _BYTES_IN_A_PART)):
        yield {**row, "part": part, "data": data[start : start + _BYTES_IN_A_PART]}


def read_details(store: Store, model_id: int) -> dict[str, Any]:
    with store.reading() as connection:
        details: dict[str, Any] = connection.execute(
            select(models.c.details).where(models.c.id == model_id)
        ).scalar_one()
    return details


def array_names(store: Store, model_id: int) -> list[str]:
    query = select(model_arrays.c.name).where(model_arrays.c.model_id == model_id).distinct()
    with store.reading() as connection:
        return list(connection.scalars(query))


def read_array(store: Store, model_id: int, name: str, progress: Progress = silent) -> Any:
    """A read-only array, or a list of strings."""
    import numpy as np  # The TUI's launch lists models, and must not wait for it.

    column = model_arrays.c
    place = literal_column("rowid", Integer)
    query = select(column.dtype, column.shape, func.length(column.data), place)
    query = query.where(column.model_id == model_id, column.name == name).order_by(column.part)
    with store.reading() as connection:
        if not (parts := connection.execute(query).all()):
            raise KeyError(name)
        driver = connection.connection.dbapi_connection
        assert isinstance(driver, sqlite3.Connection)
        data, start = np.empty(sum(part[2] for part in parts), np.uint8), 0
        for *_, rowid in parts:
            if start:
                progress("Reading the model", start, len(data))
            # A query would make two more copies of each part.
            with driver.blobopen(model_arrays.name, "data", rowid, readonly=True) as blob:
                while piece := blob.read(_BYTES_AT_A_TIME):
                    data.data[start : start + len(piece)] = piece
                    start += len(piece)
    dtype, shape, *_ = parts[0]
    data.flags.writeable = False
    return orjson.loads(data.data) if dtype == _STRINGS else data.view(dtype).reshape(shape)


class Rewrite(NamedTuple):
    details: Mapping[str, Any]
    strings: Callable[[str, list[str]], list[str]]
    """What becomes of a list of strings, given its name."""


def rewrite_model(connection: Connection, model_id: int, rewrite: Rewrite) -> None:
    values = {"details": dict(rewrite.details), "rewrites": models.c.rewrites + 1}
    connection.execute(update(models).where(models.c.id == model_id).values(values))
    column = model_arrays.c
    lists = select(column.name).where(column.model_id == model_id, column.dtype == _STRINGS)
    for name in connection.scalars(lists.distinct()).all():
        this = (column.model_id == model_id) & (column.name == name)
        parts = connection.scalars(select(column.data).where(this).order_by(column.part))
        strings = orjson.loads(b"".join(parts))
        if (changed := rewrite.strings(name, strings)) != strings:
            connection.execute(delete(model_arrays).where(this))
            connection.execute(insert(model_arrays), list(_parts(model_id, name, changed)))


def amend_model(
    store: Store,
    record: ModelRecord,
    values: Mapping[str, Any],
    also: Callable[[Connection, int], None],
    arrays: Arrays | None = None,
) -> None:
    """Change some of a model's row and arrays, and `also` rows of its own, if it is as read."""
    as_read = (models.c.id == record.id) & (models.c.rewrites == record.rewrites)
    change = update(models).where(as_read).values(**values, rewrites=record.rewrites + 1)
    with store.writing() as connection:
        if not connection.execute(change).rowcount:
            raise WorkbenchError(
                f"Another program has just changed or removed {record.name!r}.", "Try again."
            )
        for name, array in (arrays or {}).items():
            connection.execute(delete(model_arrays).filter_by(model_id=record.id, name=name))
            connection.execute(insert(model_arrays), list(_parts(record.id, name, array)))
        also(connection, record.id)


def remove_model(store: Store, model_id: int, progress: Progress = silent) -> None:
    this = models.c.id == model_id
    with _writing_over(store, this) as connection:
        _delete(connection, this, lambda: progress("Removing the model", 0, None))


def rename_model(store: Store, record: ModelRecord, name: str) -> None:
    with store.writing() as connection:
        _rename(connection, models.c.id == record.id, name)


def _rename(connection: Connection, which: ColumnElement[bool], name: str) -> None:
    """Its call is renamed too, so that making it again replaces it."""
    call = func.json_replace(models.c.call, "$.arguments.name", name)
    connection.execute(update(models).where(which).values(name=name, call=call))
