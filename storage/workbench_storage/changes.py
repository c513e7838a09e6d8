"""Changes to documents' values. Each is made whole and logged, so that it can be undone whole."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import chain
from typing import Any

import orjson
from sqlalchemy import Connection, Select, Text, cast, delete, exists, func, select, true, update

from workbench_data.errors import WorkbenchError
from workbench_data.progress import Progress, silent
from workbench_storage.bulk import among, fetch_columns, insert_rows, next_id
from workbench_storage.codes import undo_codes
from workbench_storage.corpora import update_corpus
from workbench_storage.holdings import Cells, in_parts
from workbench_storage.overlays import Overlay, Values, each_overlay, write_overlays
from workbench_storage.revisions import record_change
from workbench_storage.schema import changed_documents, changes, corpora, documents
from workbench_storage.store import Store, to_json

Edit = Callable[[int, Overlay], Overlay]
"""What is to become of a document's overlay."""
_Difference = tuple[dict[str, Any], list[str]]
"""The values that were replaced or taken away, and the names that were added."""

_AT_A_TIME = 2_000
_MOST_IN_MEMORY = 200_000
"""A change to more documents than this goes to the file as it grows."""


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
    ids: Sequence[int],
    edit: Edit,
    command: str,
    progress: Progress = silent,
    *,
    only_guesses: bool = False,
) -> Change | None:
    """Edit these documents, all or none of them. None, with nothing logged, if none changes."""
    at = datetime.now(UTC).isoformat(timespec="seconds")
    with store.writing(brief=len(ids) == 1, large=len(ids) > _MOST_IN_MEMORY) as connection:
        change_id, editor = next_id(connection, changes), _Editor(connection, corpus_id)
        done = count = 0
        for some in in_parts(ids, _AT_A_TIME):
            progress("Setting values", done, len(ids))
            if (ways := editor.write(some, edit)) and not count:
                insert_rows(connection, changes, [(change_id, corpus_id, at, command, "[]")])
            log = [(change_id, id_, way) for id_, way in ways.items()]
            insert_rows(connection, changed_documents, log)
            done, count = done + len(some), count + len(ways)
        if not count:
            return None
        fields = editor.finish(only_guesses=only_guesses)
        connection.execute(update(changes).filter_by(id=change_id).values(fields=fields))
    return Change(change_id, at, command, fields, count)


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
    """Take a change back. It is refused if a later one has set the same field of a document."""
    with store.writing(large=change.documents > _MOST_IN_MEMORY) as connection:
        _check_uncovered(connection, corpus_id, change)
        undo_codes(connection, corpus_id, change.id)
        editor, done = _Editor(connection, corpus_id), 0
        for some in in_parts(_documents_of(connection, change.id), _AT_A_TIME):
            progress("Undoing", done, change.documents)
            editor.write(some, _going_back(connection, change.id, some))
            done += len(some)
        editor.finish()
        connection.execute(delete(changes).filter_by(id=change.id))


def _check_uncovered(connection: Connection, corpus_id: int, change: Change) -> None:
    own, log, earlier = changes.c, changed_documents.c, changed_documents.alias().c
    shares_a_document = exists().where(
        log.change_id == own.id,
        earlier.change_id == change.id,
        earlier.document_id == log.document_id,
    )
    is_later = (own.corpus_id == corpus_id) & (own.id > change.id)
    query = select(own.id, own.fields).where(is_later, shares_a_document).order_by(own.id.desc())
    for later, fields in connection.execute(query).all():
        if shared := [name for name in change.fields if name in fields]:
            raise WorkbenchError(
                f"Since change {change.id}, change {later} has set {shared[0]!r} again.",
                f"Undo that first, with --change {later}.",
            )


def _going_back(connection: Connection, change_id: int, ids: Sequence[int]) -> Edit:
    log = changed_documents.c
    query = select(log.document_id, cast(log.way_back, Text)).filter_by(change_id=change_id)
    ways = dict(connection.execute(query.where(among(log.document_id, ids))).all())

    def go_back(document: int, overlay: Overlay) -> Overlay:
        stored, originals, assigned, corrected, label_fields = overlay
        of_assigned, of_corrected = orjson.loads(ways[document])
        earlier = _before(assigned, of_assigned), _before(corrected, of_corrected)
        return Overlay(stored, originals, *earlier, label_fields)

    return go_back


class _Editor:
    """Writes overlays, and then brings the corpus's fields and revisions into step with them."""

    def __init__(self, connection: Connection, corpus_id: int) -> None:
        self._connection, self._corpus_id = connection, corpus_id
        self._is_set: dict[str, bool] = {}
        """For each field that has changed, whether some document surely has it now."""

    def write(self, ids: Sequence[int], edit: Edit) -> dict[int, str]:
        """Give the way back for each document that changed."""
        ways = {}

        def edited() -> Iterator[tuple[int, Overlay]]:
            for id_, before in each_overlay(self._connection, ids):
                if (after := edit(id_, before)) != before:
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
        gone = {name for name in names if not (self._is_set[name] or self._is_in_use(name))}
        fields = [name for name in dict.fromkeys([*known, *names]) if name not in gone]
        update_corpus(connection, corpus_id, fields=fields)
        changed = list(self._is_set)
        if only_guesses:
            record_change(connection, corpus_id, guesses=changed)
        else:
            record_change(connection, corpus_id, fields=changed)
        return changed

    def _is_in_use(self, field: str) -> bool:
        """The documents in which it was changed are tried first, which saves reading them all."""
        names = func.json_each(documents.c.fields).table_valued("key")
        having = select(documents.c.id).where(exists().where(names.c.key == field)).limit(1)
        changed = func.json_each(changes.c.fields).table_valued("value")
        setting = select(changes.c.id).filter_by(corpus_id=self._corpus_id)
        setting = setting.where(exists().where(changed.c.value == field))
        likely = having.join(changed_documents).where(changed_documents.c.change_id.in_(setting))
        anywhere = having.where(documents.c.corpus_id == self._corpus_id)
        return any(self._connection.scalar(query) for query in (likely, anywhere))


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
