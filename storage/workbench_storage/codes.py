"""The codes that users give to concordance lines. A line is a span of a document's characters."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from typing import Any, Literal, NamedTuple

from sqlalchemy import (
    Connection,
    Select,
    bindparam,
    delete,
    exists,
    func,
    insert,
    select,
    true,
    update,
)

from workbench_data.documents import Document
from workbench_data.errors import WorkbenchError
from workbench_storage.anchoring import Span, followed_past_asides
from workbench_storage.bulk import among, fetch_columns, insert_rows, next_id
from workbench_storage.corpora import Corpus
from workbench_storage.regions import regions_in
from workbench_storage.revisions import record_change
from workbench_storage.schema import (
    changed_codes,
    changed_documents,
    changes,
    codes,
    documents,
    edits,
    lines,
    schemes,
)
from workbench_storage.store import Store

Line = tuple[int, int, int]
"""A document, and the offsets at which some of its characters start and end."""
OnClash = Literal["stop", "keep", "replace"]
"""What is done if a line has another code already. To stop is to store nothing at all."""

_SAME_VALUES = "[[{},[]],[{},[]]]"
"""The way back for a document none of whose fields has changed."""
_ERASED_COMMAND = "code (lines that have been edited away)"


class Recoding(NamedTuple):
    scheme: str
    line: Line
    before: str | None
    after: str | None


class Outcome(NamedTuple):
    change: int | None
    """Its number in the log, if anything was stored."""
    made: list[Recoding]
    clashes: list[Recoding]
    """Those that would replace a code, whether they were made or not."""


def read_schemes(store: Store, corpus_id: int) -> dict[str, list[str]]:
    """Those in which any line is coded, each with every code that was ever given, oldest first."""
    is_used = exists().where(codes.c.scheme_id == schemes.c.id)
    query = select(schemes.c.name, schemes.c.classes).filter_by(corpus_id=corpus_id).where(is_used)
    with store.reading() as connection:
        return dict(connection.execute(query.order_by(schemes.c.id)).all())


def read_codes(
    store: Store, corpus_id: int, scheme: str, *, lost: bool = False
) -> list[tuple[Line, str]]:
    """In no set order. Those that are `lost` have the offsets of the text before its edit."""
    query = _of_scheme(corpus_id, scheme, lines.c.document_id, lines.c.start, lines.c.stop)
    with store.reading() as connection:
        *places, given = fetch_columns(connection, query.where(lines.c.lost == lost))
    return list(zip(zip(*places, strict=True), given, strict=True))


def _of_scheme(corpus_id: int, scheme: str, *columns: Any) -> Select[Any]:
    query = select(*columns, codes.c.code).select_from(schemes.join(codes).join(lines))
    return query.where(schemes.c.corpus_id == corpus_id, schemes.c.name == scheme)


def count_codes(store: Store, corpus_id: int, *, only_lost: bool = False) -> int:
    query = select(func.count()).select_from(schemes.join(codes).join(lines))
    query = query.where(schemes.c.corpus_id == corpus_id, lines.c.lost if only_lost else true())
    with store.reading() as connection:
        return connection.execute(query).scalar_one()


def set_codes(
    store: Store,
    corpus: Corpus,
    wanted: Mapping[str, Mapping[Line, str | None]],
    command: str | None,
    on_clash: OnClash = "stop",
) -> Outcome:
    """Give lines their codes in each scheme, or with None take them off, as one change.

    Without a `command` it is not logged.
    """
    every = {line for own in wanted.values() for line in own}
    corpus_id, touched = corpus.id, {document for document, *_ in every}
    with store.writing(brief=len(every) == 1) as connection:
        _check_unchanged(connection, corpus, list(touched))
        ids = _line_ids(connection, touched)
        made = []
        for scheme, own in wanted.items():
            query = _of_scheme(corpus_id, scheme, lines.c.id)
            query = query.where(among(lines.c.id, [ids[line] for line in own if line in ids]))
            has = dict(zip(*fetch_columns(connection, query), strict=True))
            each = (Recoding(scheme, line, has.get(ids.get(line, 0)), own[line]) for line in own)
            made += [one for one in each if one.before != one.after]
        clashes = [one for one in made if one.before and one.after]
        if clashes and on_clash != "replace":
            made = [one for one in made if not (one.before and one.after) and on_clash == "keep"]
        if not made:
            return Outcome(None, made, clashes)
        ids |= _new_lines(connection, sorted({one.line for one in made} - ids.keys()))
        change = _store(connection, corpus_id, [(ids[one.line], one) for one in made], command)
    return Outcome(change, made, clashes)


def _check_unchanged(connection: Connection, corpus: Corpus, ids: Sequence[int]) -> None:
    """Another program may have removed or edited them since their offsets were worked out."""
    is_edited = exists().where(
        edits.c.document_id == documents.c.id, edits.c.revision > corpus.revision
    )
    query = select(func.count()).where(among(documents.c.id, ids), ~is_edited)
    if connection.scalar(query) != len(ids):
        raise WorkbenchError("Some of these documents have changed.", "Run the command again.")


def clear_codes(
    store: Store, corpus_id: int, scheme: str, command: str, *, only_lost: bool = False
) -> Outcome:
    query = _of_scheme(corpus_id, scheme, *lines.c["id", "document_id", "start", "stop"])
    with store.writing() as connection:
        columns = fetch_columns(connection, query.where(lines.c.lost if only_lost else true()))
        rows = zip(*columns, strict=True)
        made = [(id_, Recoding(scheme, (d, a, b), code, None)) for id_, d, a, b, code in rows]
        change = _store(connection, corpus_id, made, command) if made else None
    return Outcome(change, [one for _, one in made], [])


def _line_ids(connection: Connection, ids: Iterable[int]) -> dict[Line, int]:
    query = select(*lines.c["id", "document_id", "start", "stop"])
    query = query.where(among(lines.c.document_id, list(ids)), ~lines.c.lost)
    numbers, *places = fetch_columns(connection, query)
    return dict(zip(zip(*places, strict=True), numbers, strict=True))


def _new_lines(connection: Connection, new: Sequence[Line]) -> dict[Line, int]:
    first = (connection.scalar(select(func.max(lines.c.id))) or 0) + 1
    insert_rows(connection, lines, [(id_, *line, False) for id_, line in enumerate(new, first)])
    return {line: id_ for id_, line in enumerate(new, first)}


def _store(
    connection: Connection,
    corpus_id: int,
    made: Sequence[tuple[int, Recoding]],
    command: str | None,
) -> int | None:
    """Each recoding comes after the id of its line."""
    given: defaultdict[str, dict[str | None, None]] = defaultdict(dict)
    for _, one in made:
        given[one.scheme][one.after] = None
    scheme_ids = {name: _scheme_id(connection, corpus_id, name, given[name]) for name in given}
    _write(connection, corpus_id, [(scheme_ids[one.scheme], id_, one.after) for id_, one in made])
    if command is None:
        return None
    change, at = next_id(connection, changes), datetime.now(UTC).isoformat(timespec="seconds")
    insert_rows(connection, changes, [(change, corpus_id, at, command, "[]")])
    touched = sorted({one.line[0] for _, one in made})
    insert_rows(connection, changed_documents, [(change, id_, _SAME_VALUES) for id_ in touched])
    log = [(change, scheme_ids[one.scheme], id_, one.before) for id_, one in made]
    insert_rows(connection, changed_codes, log)
    return change


def _scheme_id(
    connection: Connection, corpus_id: int, name: str, given: Iterable[str | None]
) -> int:
    """New codes go last among its classes, so that no code's key changes."""
    key = {"corpus_id": corpus_id, "name": name}
    connection.execute(insert(schemes).prefix_with("OR IGNORE").values(**key, classes=[]))
    row = connection.execute(select(schemes).filter_by(**key)).one()
    classes = list(dict.fromkeys([*row.classes, *filter(None, given)]))
    connection.execute(update(schemes).filter_by(**key).values(classes=classes))
    return int(row.id)


def _write(connection: Connection, corpus_id: int, rows: Sequence[Sequence[Any]]) -> None:
    """Each row is a scheme's id, a line's, and its code or None."""
    for scheme_id in {row[0] for row in rows}:
        own = among(codes.c.line_id, [row[1] for row in rows if row[0] == scheme_id])
        connection.execute(delete(codes).where(codes.c.scheme_id == scheme_id, own))
    insert_rows(connection, codes, [row for row in rows if row[2] is not None])
    record_change(connection, corpus_id, codes=True)


def undo_codes(connection: Connection, corpus_id: int, change: int) -> None:
    """It is refused if a later change has coded one of its lines again."""
    log, later = changed_codes.c, changed_codes.alias().c
    query = select(log.scheme_id, log.line_id, log.before).where(log.change_id == change)
    covering = select(func.max(later.change_id)).where(
        log.change_id == change, later.line_id == log.line_id, later.scheme_id == log.scheme_id
    )
    if (last := connection.scalar(covering)) is None:
        return
    if last > change:
        raise WorkbenchError(
            f"Since change {change}, change {last} has coded one of its lines again.",
            f"Undo that first, with --change {last}.",
        )
    _write(connection, corpus_id, list(zip(*fetch_columns(connection, query), strict=True)))


def follow_edits(connection: Connection, edited: Mapping[int, Document]) -> None:
    """Before documents take these texts: move their lines with their words, or mark them lost."""
    by_document: defaultdict[int, dict[Span, int]] = defaultdict(dict)
    for line, id_ in _line_ids(connection, edited).items():
        by_document[line[0]][line[1:]] = id_
    for document, own in by_document.items():
        text = connection.execute(select(documents.c.text).filter_by(id=document)).scalar_one()
        old = Document(text, regions=regions_in(connection, [document]).get(document, ()))
        rows, taken = [], set()
        for (span, id_), moved in zip(
            own.items(), followed_past_asides(old, edited[document], list(own)), strict=True
        ):
            is_lost = moved is None or moved in taken
            start, stop = span if moved is None or is_lost else moved
            rows.append({"line": id_, "start": start, "stop": stop, "lost": is_lost})
            taken.add(moved)
        connection.execute(update(lines).where(lines.c.id == bindparam("line")), rows)
    if by_document:
        _erase_queries(connection)


def _erase_queries(connection: Connection) -> None:
    """The command of a change whose lines are all lost may quote words that have gone."""
    of_lines = select(changed_codes.c.change_id).join(lines).group_by(changed_codes.c.change_id)
    all_lost = changes.c.id.in_(of_lines.having(func.min(lines.c.lost)))
    connection.execute(update(changes).where(all_lost).values(command=_ERASED_COMMAND))
