"""Values that a user has put on documents, as `join` does. They outlast changes to the files.

A document's values lie in three layers: its source's cells, what was assigned, and a correction.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, bindparam, delete, select, update

from workbench_storage.bulk import among, insert_rows
from workbench_storage.corpora import update_corpus
from workbench_storage.holdings import Cells, given_cells, in_parts, uncorrected_cells
from workbench_storage.notes import correct_again
from workbench_storage.revisions import record_change
from workbench_storage.schema import assignments, corpora, documents
from workbench_storage.store import Store, to_json

Values = Mapping[str, Any]
"""By field, with `label`, `date` and `split` among them."""


class Standing(NamedTuple):
    """What a document has, leaving aside any correction."""

    values: Values
    assigned: frozenset[str]
    """The fields whose values are not its source's."""


def read_standing(store: Store, ids: Sequence[int]) -> Iterator[tuple[int, Standing]]:
    for some in in_parts(ids):
        with store.reading() as connection:
            cells, originals = uncorrected_cells(connection, some), _originals(connection, some)
        for id_, each in cells.items():
            yield id_, Standing(each.values, frozenset(originals.get(id_, ())))


def assign(store: Store, corpus_id: int, values: Mapping[int, Values]) -> None:
    """Give documents these values, all or none of them."""
    names = dict.fromkeys(name for each in values.values() for name in each)
    with store.writing() as connection:
        for some in in_parts(list(values)):
            earlier = assigned_values(connection, some)
            now = {id_: {**earlier.get(id_, {}), **values[id_]} for id_ in some}
            put_over_cells(connection, given_cells(connection, some), now)
            names |= dict.fromkeys(correct_again(connection, some))
        known = connection.scalar(select(corpora.c.fields).where(corpora.c.id == corpus_id)) or []
        new = (name for name in names if name not in Cells._fields)
        update_corpus(connection, corpus_id, fields=list(dict.fromkeys([*known, *new])))
        record_change(connection, corpus_id, fields=names)


def assigned_values(connection: Connection, ids: Sequence[int]) -> dict[int, Values]:
    """For those of the documents that have any."""
    originals = _originals(connection, ids)
    cells = uncorrected_cells(connection, list(originals))
    return {id_: {n: cells[id_].values.get(n) for n in names} for id_, names in originals.items()}


def put_over_cells(
    connection: Connection, given: Mapping[int, Cells], values: Mapping[int, Values]
) -> None:
    """Make documents show these values over their source's cells. Corrections are put on after."""
    if not values:
        return
    shown = [{"document": id_, **given[id_].with_values(values[id_])._asdict()} for id_ in values]
    connection.execute(update(documents).where(documents.c.id == bindparam("document")), shown)
    connection.execute(delete(assignments).where(among(assignments.c.document_id, list(values))))
    beneath = ((id_, given[id_].values) for id_ in values)
    rows = [(id_, to_json({name: own.get(name) for name in values[id_]})) for id_, own in beneath]
    insert_rows(connection, assignments, rows)


def _originals(connection: Connection, ids: Sequence[int]) -> dict[int, Values]:
    query = select(assignments).where(among(assignments.c.document_id, ids))
    return {row.document_id: row.originals for row in connection.execute(query)}
