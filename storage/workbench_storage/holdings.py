"""Which sources hold which documents. A document stays for as long as any source holds it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, groupby, islice, pairwise
from typing import Any, NamedTuple, Self

import numpy as np
from sqlalchemy import Connection, exists, false, func, select

from workbench_data.documents import Document
from workbench_storage.blocks import Ints
from workbench_storage.bulk import among, fetch_columns
from workbench_storage.label_counts import distinct_labels
from workbench_storage.schema import assignments, documents, holdings, sources
from workbench_storage.sources import Source
from workbench_storage.store import Store, to_json

_AT_A_TIME = 20_000
_ROWS_AT_A_TIME = 100_000
_PAST_ANY_POSITION = 1 << 62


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


def read_rows(store: Store, source_id: int) -> Iterator[Ints]:
    """In parts, each row in a source's file: its position, its document, and if that is shared."""
    position, other = holdings.c.position, holdings.alias()
    here = (holdings.c.source_id == source_id) & (holdings.c.former == false())
    is_shared = exists().where(
        other.c.document_id == holdings.c.document_id, other.c.source_id != source_id
    )
    columns: list[Any] = [position, holdings.c.document_id, is_shared.label("is_shared")]
    query, last = select(*columns).where(here).order_by(position).limit(_ROWS_AT_A_TIME), -1
    while True:
        with store.reading() as connection:
            found = fetch_columns(connection, query.where(position > last))
        yield np.array(found, np.int64).T
        if len(found[0]) < _ROWS_AT_A_TIME:
            return
        last = found[0][-1]


def place_rows(
    store: Store, sources: Mapping[int, Source], rows: Iterable[Holding]
) -> Iterator[tuple[int, dict[int, Holding]]]:
    """Find where some rows stand among all that their sources hold, without reading those.

    For the rows in each source's file, and then for its former ones, it gives how many there are
    in all, and these rows by their places.
    """
    ordered = sorted(rows, key=lambda held: held[:3])
    groups = {key: list(group) for key, group in groupby(ordered, key=lambda held: held[:2])}
    stretches = [
        (*key, *stretch)
        for key, group in groups.items()
        if sources[key[0]].unbroken_rows is None
        for stretch in pairwise([0, *(held.position for held in group), _PAST_ANY_POSITION])
    ]
    sizes = iter(_count_stretches(store, stretches))
    for (source_id, _), group in groups.items():
        if (length := sources[source_id].unbroken_rows) is None:
            *places, length = accumulate(islice(sizes, len(group) + 1))
        else:
            places = [held.position for held in group]
        yield length, dict(zip(places, group, strict=True))


def _count_stretches(store: Store, stretches: Sequence[tuple[int, ...]]) -> list[int]:
    """The rows in each, which is a source, `former`, a first position and the one after it."""
    listed = func.json_each(to_json(stretches)).table_valued("key", "value")
    source_id, former, start, stop = (
        func.json_extract(listed.c.value, f"$[{place}]") for place in range(4)
    )
    size = select(func.count()).where(
        holdings.c.source_id == source_id, holdings.c.former == former
    )
    size = size.where(holdings.c.position >= start, holdings.c.position < stop)
    with store.reading() as connection:
        return list(connection.scalars(select(size.scalar_subquery()).select_from(listed)))


def count_rows(store: Store, source_ids: Sequence[int]) -> dict[int, int]:
    """How many rows each of these sources holds."""
    size = select(func.count()).where(holdings.c.source_id == sources.c.id).scalar_subquery()
    query = select(sources.c.id, size.label("size")).where(among(sources.c.id, source_ids))
    with store.reading() as connection:
        return dict(zip(*fetch_columns(connection, query), strict=True))


def rows_held(store: Store, holders: Sequence[Source]) -> int:
    """How many rows these sources hold in all. Only those with gaps have to be counted."""
    sizes = {source.id: source.unbroken_rows for source in holders}
    unknown = [source_id for source_id, size in sizes.items() if size is None]
    counted = count_rows(store, unknown) if unknown else {}
    return sum(filter(None, sizes.values())) + sum(counted.values())


def read_owners(store: Store, corpus_id: int) -> Ints:
    """For each document in order, the source whose cells it shows."""
    query = select(documents.c.id, documents.c.source_id).join(sources)
    with store.reading() as connection:
        ids, owners = fetch_columns(connection, query.where(sources.c.corpus_id == corpus_id))
    return np.array(owners, np.int64)[np.argsort(ids)]


def labels_in(store: Store, corpus_id: int, *, but: Sequence[int]) -> list[str]:
    """The labels of a corpus's documents, but for those of some sources."""
    labels = distinct_labels(corpus_id)
    is_kept = exists().where(
        documents.c.corpus_id == corpus_id,
        documents.c.label == labels.c.label,
        ~among(documents.c.source_id, but),
    )
    with store.reading() as connection:
        return list(connection.scalars(select(labels.c.label).where(is_kept)))


def held_only_by(store: Store, source_ids: Sequence[int]) -> list[int]:
    """The documents that would go with these sources."""
    other = holdings.alias()
    is_shared = exists().where(
        other.c.document_id == holdings.c.document_id, ~among(other.c.source_id, source_ids)
    )
    query = select(holdings.c.document_id).where(among(holdings.c.source_id, source_ids))
    with store.reading() as connection:
        return fetch_columns(connection, query.where(~is_shared).distinct())[0]
