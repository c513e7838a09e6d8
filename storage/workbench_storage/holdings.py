"""Which sources hold which documents. A document stays for as long as any source holds it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from sqlalchemy import Connection, exists, func, select

from workbench_data.documents import Document
from workbench_storage.blocks import Ints
from workbench_storage.bulk import among, fetch_columns
from workbench_storage.schema import assignments, documents, holdings, sources
from workbench_storage.store import Store, to_json

_AT_A_TIME = 20_000


class Cells(NamedTuple):
    """What a row has besides its text."""

    key: str | None
    label: str | None
    date: str | None
    split: str | None
    fields: dict[str, Any]

    @classmethod
    def of(cls, row: Document) -> Self:
        return cls(row.key, row.label, row.date, row.split, row.fields)

    def get(self, name: str) -> Any:
        """The value of a field, or of `label`, `date` or `split`."""
        return getattr(self, name) if name in ("label", "date", "split") else self.fields.get(name)

    def with_values(self, values: Mapping[str, Any]) -> Self:
        """With these values by the same names, where None takes one away."""
        fields = {**self.fields, **values}
        label = fields.pop("label") if "label" in values else self.label
        date = fields.pop("date") if "date" in values else self.date
        split = fields.pop("split") if "split" in values else self.split
        if None in fields.values():
            fields = {name: value for name, value in fields.items() if value is not None}
        return type(self)(self.key, label, date, split, fields)

    def differences(self, other: "Cells") -> set[str]:
        """The names of the fields in which they differ, if only as 1 does from 1.0."""
        names = {name for name in self._fields[:-1] if getattr(self, name) != getattr(other, name)}
        own, others = self.fields, other.fields
        return names | {n for n in own | others if repr(own.get(n)) != repr(others.get(n))}


class Holding(NamedTuple):
    """A row of a source, and the document that it is."""

    source_id: int
    former: bool
    """Whether the row has left the file. Such rows have positions of their own."""
    position: int
    document_id: int
    cells: Cells
    """As this source has them, whatever other sources or a user's correction say."""


def in_parts(items: Sequence[Any], size: int = _AT_A_TIME) -> Iterator[Sequence[Any]]:
    return (items[start : start + size] for start in range(0, len(items), size))


def given_cells(connection: Connection, ids: Sequence[int]) -> dict[int, Cells]:
    """What these documents' own sources gave them, before any assignment or correction."""
    own = (documents.c[name] for name in Cells._fields)
    query = select(documents.c.id, *own, assignments.c.originals).outerjoin(assignments)
    found = {}
    for id_, *values, originals in connection.execute(query.where(among(documents.c.id, ids))):
        cells = Cells(*values)
        found[id_] = cells.with_values(originals) if originals else cells
    return found


def holdings_of(connection: Connection, given: dict[int, Cells]) -> list[Holding]:
    """Every holding of the documents that were given these cells, by document and then source."""
    order = holdings.c.document_id, holdings.c.source_id
    query = select(holdings).where(among(holdings.c.document_id, list(given))).order_by(*order)
    return [
        Holding(source_id, former, position, id_, Cells(**own) if own else given[id_])
        for source_id, former, position, id_, own in connection.execute(query)
    ]


def read_holdings(store: Store, ids: Sequence[int]) -> tuple[list[Holding], dict[int, Cells]]:
    """Every holding of these documents, and the cells that each document was given."""
    found: list[Holding] = []
    given: dict[int, Cells] = {}
    for some in in_parts(ids):
        with store.reading() as connection:
            given |= (theirs := given_cells(connection, some))
            found += holdings_of(connection, theirs)
    return found, given


def written(cells: Cells) -> str:
    return to_json(cells._asdict())


def read_places(store: Store, source_ids: Iterable[int]) -> Ints:
    """The source, `former`, position and document of all that these sources hold, in order."""
    columns = list(holdings.c)[:4]
    query = select(*columns).where(among(holdings.c.source_id, list(source_ids)))
    with store.reading() as connection:
        found = fetch_columns(connection, query.order_by(*columns[:3]))
    return np.array(found, np.int64).T


def count_rows(store: Store, source_ids: Sequence[int]) -> dict[int, int]:
    """How many rows each of these sources holds."""
    size = select(func.count()).where(holdings.c.source_id == sources.c.id).scalar_subquery()
    query = select(sources.c.id, size.label("size")).where(among(sources.c.id, source_ids))
    with store.reading() as connection:
        return dict(zip(*fetch_columns(connection, query), strict=True))


def read_owners(store: Store, corpus_id: int) -> Ints:
    """For each document in order, the source whose cells it shows."""
    query = select(documents.c.id, documents.c.source_id).join(sources)
    with store.reading() as connection:
        ids, owners = fetch_columns(connection, query.where(sources.c.corpus_id == corpus_id))
    return np.array(owners, np.int64)[np.argsort(ids)]


def labels_in(store: Store, corpus_id: int, *, but: Sequence[int]) -> list[str]:
    """The labels of a corpus's documents, but for those of some sources."""
    query = select(documents.c.label).where(documents.c.corpus_id == corpus_id).distinct()
    if but:
        query = query.where(~among(documents.c.source_id, but))
    with store.reading() as connection:
        return [label for label in connection.scalars(query) if label is not None]


def held_only_by(store: Store, source_ids: Sequence[int]) -> list[int]:
    """The documents that would go with these sources."""
    other = holdings.alias()
    is_shared = exists().where(
        other.c.document_id == holdings.c.document_id, ~among(other.c.source_id, source_ids)
    )
    query = select(holdings.c.document_id).where(among(holdings.c.source_id, source_ids))
    with store.reading() as connection:
        return fetch_columns(connection, query.where(~is_shared).distinct())[0]
