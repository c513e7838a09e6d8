"""The spans that files mark in their documents: chapters, speeches, stage directions and notes."""

from collections import defaultdict
from collections.abc import Sequence

from sqlalchemy import Connection, delete, select

from workbench_data.documents import Document, Region, storable
from workbench_storage.bulk import among, insert_rows
from workbench_storage.schema import regions
from workbench_storage.store import Store, to_json


def write_regions(connection: Connection, ids: Sequence[int], marked: Sequence[Document]) -> None:
    rows = [
        (id_, number, kind, start, stop, to_json(fields), aside and storable(aside))
        for id_, document in zip(ids, marked, strict=True)
        if document.regions
        for number, (kind, start, stop, fields, aside) in enumerate(document.regions)
    ]
    insert_rows(connection, regions, rows)


def replace_regions(connection: Connection, ids: Sequence[int], marked: Sequence[Document]) -> None:
    connection.execute(delete(regions).where(among(regions.c.document_id, ids)))
    write_regions(connection, ids, marked)


def read_regions(store: Store, ids: Sequence[int]) -> dict[int, list[Region]]:
    """The regions of each of these documents that has any, in the order of its file."""
    query = select(regions).where(among(regions.c.document_id, ids))
    found = defaultdict(list)
    with store.reading() as connection:
        for id_, _, *region in connection.execute(query.order_by(*regions.primary_key)):
            found[id_].append(Region(*region))
    return dict(found)
