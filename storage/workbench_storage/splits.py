"""The part of a split that each document was dealt. It outlives any model that used it."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, Select, select
from sqlalchemy.dialects.sqlite import insert

from workbench_storage.corpora import Corpus
from workbench_storage.revisions import FIELDS
from workbench_storage.schema import splits
from workbench_storage.store import Store

_STORED = "<i4"


class Dealt(NamedTuple):
    documents: NDArray[np.integer[Any]]
    """Rising."""
    parts: NDArray[np.integer[Any]]


@dataclass(frozen=True)
class StoredSplit:
    store: Store
    corpus: Corpus
    method: Mapping[str, Any]
    """The options that say how documents are dealt, such as the shares and the seed."""
    scope: Mapping[str, Any]
    """The options that say which documents are dealt."""

    def read(self) -> Dealt:
        with self.store.reading() as connection:
            return self._own(connection)

    def forerunners(self) -> list[Dealt]:
        """The splits that its method made before documents or fields last changed, oldest first."""
        changed = self.corpus.revisions.last_change(FIELDS)
        query = self._of_method().where(splits.c.revision < changed)
        with self.store.reading() as connection:
            rows = connection.execute(query.order_by(splits.c.revision, splits.c.scope))
            return [_unpacked(*row) for row in rows]

    def write(self, dealt: Dealt, *, over: Dealt) -> bool:
        """False, with nothing written, if another process has changed it since `over` was read."""
        blobs = {name: array.astype(_STORED).tobytes() for name, array in dealt._asdict().items()}
        key = {"corpus_id": self.corpus.id, "method": _key(self.method), "scope": _key(self.scope)}
        row = insert(splits).values(**key, **blobs, revision=self.corpus.revision)
        with self.store.unsealed().writing() as connection:
            if is_unchanged := all(map(np.array_equal, self._own(connection), over)):
                connection.execute(row.on_conflict_do_update(list(key), set_=blobs))
        return is_unchanged

    def _own(self, connection: Connection) -> Dealt:
        query = self._of_method().where(splits.c.scope == _key(self.scope))
        return _unpacked(*connection.execute(query).first() or (b"", b""))

    def _of_method(self) -> Select[Any]:
        query = select(splits.c.documents, splits.c.parts)
        return query.filter_by(corpus_id=self.corpus.id, method=_key(self.method))


def _unpacked(*blobs: bytes) -> Dealt:
    return Dealt(*(np.frombuffer(blob, _STORED) for blob in blobs))


def _key(options: Mapping[str, Any]) -> str:
    """An option that is None is left out, so that a new option need not change any key."""
    given = {name: value for name, value in options.items() if value is not None}
    return json.dumps(given, sort_keys=True)
