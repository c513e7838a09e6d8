"""Changes to documents' values. Each is logged as it is made, so that it can be undone.

A change is stored in parts, each whole or not at all, and nearly every change is one part. One
transaction for millions of documents would shut out every reader for minutes, need a journal as
large as the documents, and take as long to cancel as it had run.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import chain
from typing import Any, TypeVar

import numpy as np
import orjson
from numpy.typing import NDArray
from sqlalchemy import Connection, Select, Text, cast, delete, exists, func, select, true, update

from workbench_data.errors import WorkbenchError
from workbench_data.progress import Progress, silent
from workbench_storage.bulk import fetch_columns, insert_rows, next_id
from workbench_storage.cancelling import cancellably
from workbench_storage.codes import undo_codes
from workbench_storage.corpora import update_corpus
from workbench_storage.holdings import Cells, in_parts
from workbench_storage.overlays import Overlay, Values, each_overlay, write_overlays
from workbench_storage.revisions import record_change
from workbench_storage.schema import changed_documents, changes, corpora, documents
from workbench_storage.store import Store, to_json

T = TypeVar("T")
Ids = Sequence[int] | NDArray[np.integer[Any]]
Edit = Callable[[int, Overlay], Overlay]
"""What is to become of the overlay of the document at some place among those to change."""
_Difference = tuple[dict[str, Any], list[str]]
"""The values that were replaced or taken away, and the names that were added."""

_AT_A_TIME = 2_000
DOCUMENTS_IN_A_PART = 100_000


@dataclass(frozen=True)
class Change:
    id: int
    at: str
    command: str
    fields: list[str]
    documents: int
    """How many of those that it changed are still there."""


def make_change(
    store: Store,
    corpus_id: int,
    ids: Ids,
    edit: Edit,
    command: str,
    progress: Progress = silent,
    *,
    only_guesses: bool = False,
) -> Change | None:
    """Edit these documents. None, with nothing logged, if none changes.

    If it is stopped, the parts that were stored stand as a change that can be undone.
    """
    at = datetime.now(UTC).isoformat(timespec="seconds")
    change_id, count, fields = 0, 0, list[str]()
    for part in in_parts(range(len(ids)), DOCUMENTS_IN_A_PART):
        with store.writing(brief=len(ids) == 1) as connection:
            editor, before = _Editor(connection, corpus_id, progress), count
            # Changes are undone in order, so after anyone else's the rest of this is a new one.
            is_logged = bool(count) and change_id == connection.scalar(_newest(corpus_id))
            for places in in_parts(part, _AT_A_TIME):
                progress("Setting values", places[0], len(ids))
                some = np.asarray(ids[places[0] : places[-1] + 1]).tolist()
                ways = editor.write(dict(zip(some, places, strict=True)), edit)
                if ways and not is_logged:
                    change_id, is_logged, fields = next_id(connection, changes), True, []
                    insert_rows(connection, changes, [(change_id, corpus_id, at, command, "[]")])
                log = [(change_id, id_, way) for id_, way in ways.items()]
                insert_rows(connection, changed_documents, log)
                count += len(ways)
            if count > before:
                fields = list(dict.fromkeys([*fields, *editor.finish(only_guesses=only_guesses)]))
                connection.execute(update(changes).filter_by(id=change_id).values(fields=fields))
    return Change(change_id, at, command, fields, count) if count else None


def _newest(corpus_id: int) -> Select[int]:
    return select(func.max(changes.c.id)).filter_by(corpus_id=corpus_id)


def _difference(had: Values, has: Values) -> _Difference:
    if not had:
        return {}, list(has)
    lost = {name: value for name, value in had.items() if name not in has or has[name] != value}
    return lost, [name for name in has if name not in had]


def _before(has: Values, difference: _Difference) -> Values:
    lost, added = difference
    if not added:
        return {**has, **lost}
    return {name: value for name, value in has.items() if name not in added} | lost


def undo_change(store: Store, corpus_id: int, change: Change, progress: Progress = silent) -> None:
    """Take a change back. It is refused if a later one has set the same field of a document.

    If it is stopped, the change stands for the documents that were not reached.
    """
    log, done, checked, is_left = changed_documents.c, 0, None, True
    own = select(log.document_id).filter_by(change_id=change.id).order_by(log.document_id)
    while is_left:
        with store.writing() as connection:
            if (newest := connection.scalar(_newest(corpus_id))) != checked:
                _check_uncovered(connection, corpus_id, change, progress)
                checked = newest
            ids = sorted(fetch_columns(connection, own.limit(DOCUMENTS_IN_A_PART + 1))[0])
            editor, is_left = (
                _Editor(connection, corpus_id, progress),
                len(ids) > DOCUMENTS_IN_A_PART,
            )
            if not is_left:
                undo_codes(connection, corpus_id, change.id)
            for some in in_parts(ids[:DOCUMENTS_IN_A_PART], _AT_A_TIME):
                progress("Undoing", done, change.documents)
                editor.write({id_: id_ for id_ in some}, _going_back(connection, change.id, some))
                done += len(some)
            editor.finish()
            if not is_left:
                connection.execute(delete(changes).filter_by(id=change.id))


def _check_uncovered(
    connection: Connection, corpus_id: int, change: Change, progress: Progress
) -> None:
    own, log, earlier = changes.c, changed_documents.c, changed_documents.alias().c
    is_later = (own.corpus_id == corpus_id) & (own.id > change.id)
    query = select(own.id, own.fields).where(is_later).order_by(own.id.desc())
    for later, fields in connection.execute(query).all():
        shared = [name for name in change.fields if name in fields]
        in_both = select(log.document_id).where(
            log.change_id == later,
            earlier.change_id == change.id,
            earlier.document_id == log.document_id,
        )
        if shared and _first(connection, in_both, progress):
            raise WorkbenchError(
                f"Since change {change.id}, change {later} has set {shared[0]!r} again.",
                f"Undo that first, with --change {later}.",
            )


def _going_back(connection: Connection, change_id: int, ids: Sequence[int]) -> Edit:
    """For some documents in a row of its log, from which they are struck. It goes by their ids."""
    log = changed_documents.c
    theirs = (log.change_id == change_id) & log.document_id.between(ids[0], ids[-1])
    query = select(log.document_id, cast(log.way_back, Text)).where(theirs)
    ways = dict(connection.execute(query).all())
    connection.execute(delete(changed_documents).where(theirs))

    def go_back(document: int, overlay: Overlay) -> Overlay:
        stored, originals, assigned, corrected, label_fields = overlay
        of_assigned, of_corrected = orjson.loads(ways[document])
        earlier = _before(assigned, of_assigned), _before(corrected, of_corrected)
        return Overlay(stored, originals, *earlier, label_fields)

    return go_back


def _first(connection: Connection, query: Select[T], progress: Progress) -> T | None:
    """For a search that may pass over every document."""
    first = query.limit(1)
    return cancellably(connection, lambda: connection.scalar(first), "Checking fields", progress)


class _Editor:
    """Writes overlays, and then brings the corpus's fields and revisions into step with them."""

    def __init__(self, connection: Connection, corpus_id: int, progress: Progress) -> None:
        self._connection, self._corpus_id, self._progress = connection, corpus_id, progress
        self._is_set: dict[str, bool] = {}
        """For each field that has changed, whether some document surely has it now."""

    def write(self, places: Mapping[int, int], edit: Edit) -> dict[int, str]:
        """`places` are by id. Give the way back for each document that changed."""
        ways = {}

        def edited() -> Iterator[tuple[int, Overlay]]:
            for id_, before in each_overlay(self._connection, list(places)):
                if (after := edit(places[id_], before)) != before:
                    ways[id_] = to_json(self._compare(before, after))
                    yield id_, after

        write_overlays(self._connection, edited())
        return ways

    def _compare(self, before: Overlay, after: Overlay) -> tuple[_Difference, _Difference]:
        """How its assignments differ, and its corrections. The fields that change are noted."""
        lost, added = assigned = _difference(before.assigned, after.assigned)
        names = [*lost, *added]
        if before.corrected or after.corrected:
            names += chain(*_difference(before.covering, after.covering))
        for name in names:
            if not self._is_set.get(name):
                self._is_set[name] = after.covering.get(name) is not None
        return assigned, _difference(before.corrected, after.corrected)

    def finish(self, *, only_guesses: bool = False) -> list[str]:
        """Give the fields that have changed."""
        connection, corpus_id = self._connection, self._corpus_id
        known = connection.scalar(select(corpora.c.fields).where(corpora.c.id == corpus_id)) or []
        names = [name for name in self._is_set if name not in Cells._fields]
        gone = {name for name in names if not self._is_set[name]}
        while gone and (used := self._one_in_use(gone)) is not None:
            gone.remove(used)
        fields = [name for name in dict.fromkeys([*known, *names]) if name not in gone]
        update_corpus(connection, corpus_id, fields=fields)
        changed = list(self._is_set)
        if only_guesses:
            record_change(connection, corpus_id, guesses=changed)
        else:
            record_change(connection, corpus_id, fields=changed)
        return changed

    def _one_in_use(self, fields: set[str]) -> str | None:
        """The documents in which they were changed are tried first, which saves reading all."""
        names = func.json_each(documents.c.fields).table_valued("key")
        having = select(names.c.key).select_from(documents).join(names, names.c.key.in_(fields))
        changed = func.json_each(changes.c.fields).table_valued("value")
        setting = select(changes.c.id).filter_by(corpus_id=self._corpus_id)
        setting = setting.where(exists().where(changed.c.value.in_(fields)))
        log = changed_documents.c
        likely = having.join(changed_documents, log.document_id == documents.c.id)
        anywhere = having.where(documents.c.corpus_id == self._corpus_id)
        for query in (likely.where(log.change_id.in_(setting)), anywhere):
            if (name := _first(self._connection, query, self._progress)) is not None:
                return str(name)
        return None


def read_changes(store: Store, corpus_id: int) -> list[Change]:
    """Those that can be undone, the newest first."""
    with store.reading() as connection:
        return [Change(*row) for row in connection.execute(_changes(corpus_id))]


def find_change(store: Store, corpus_id: int, change_id: int | None = None) -> Change | None:
    """The one with this number, or else the newest."""
    query = _changes(corpus_id).where(changes.c.id == change_id if change_id else true())
    with store.reading() as connection:
        row = connection.execute(query.limit(1)).first()
    return Change(*row) if row else None


def _changes(corpus_id: int) -> Select[int, str, str, list[str], int]:
    own = changes.c
    size = select(func.count()).where(changed_documents.c.change_id == own.id).scalar_subquery()
    query = select(own.id, own.at, own.command, own.fields, size).where(own.corpus_id == corpus_id)
    return query.order_by(own.id.desc())


def documents_of(store: Store, change_id: int) -> list[int]:
    with store.reading() as connection:
        return _documents_of(connection, change_id)


def _documents_of(connection: Connection, change_id: int) -> list[int]:
    log = changed_documents.c
    query = select(log.document_id).where(log.change_id == change_id)
    return sorted(fetch_columns(connection, query)[0])


def forget_emptied(connection: Connection, corpus_id: int) -> None:
    """Drop the changes whose documents have all been deleted."""
    has_documents = exists().where(changed_documents.c.change_id == changes.c.id)
    connection.execute(delete(changes).where(changes.c.corpus_id == corpus_id, ~has_documents))
