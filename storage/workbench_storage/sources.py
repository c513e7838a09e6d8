"""Sources: the files in which a corpus's rows were seen."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import orjson
from sqlalchemy import Connection, Text, func, select, type_coerce, update
from sqlalchemy.dialects.sqlite import insert

from workbench_storage.bulk import among
from workbench_storage.revisions import record_change
from workbench_storage.schema import holdings, sources
from workbench_storage.store import Store, to_json

_SAVE = """INSERT INTO sources (id, corpus_id, path, state) VALUES (?, ?, ?, ?)
ON CONFLICT (id) DO UPDATE SET path = excluded.path, state = excluded.state"""


@dataclass
class SourceState:
    """Where a file is, and how and how far it was read."""

    location: str | None = None
    """None if it has no file, or if another has taken its place."""
    digest: str = ""
    """Of the file's first `size` bytes, from which its rows were read."""
    size: int = 0
    given: dict[str, Any] = field(default_factory=dict)
    """The reading options that the user gave."""
    options: dict[str, Any] = field(default_factory=dict)
    """Those, and the ones that were recognised."""
    join: dict[str, Any] = field(default_factory=dict)
    report: dict[str, Any] = field(default_factory=dict)
    path_label: str | None = None
    path_split: str | None = None
    label_fields: list[str] = field(default_factory=list)
    """The fields that repeat the label, as `stars` does."""
    filter: str | None = None
    """The filter's signature, if it had one."""
    bookmark: dict[str, Any] | None = None
    finished: bool = True
    holds_every_row: bool = False
    """Whether, once finished, it holds a row at each position before its bookmark, and no other."""
    former_rows: int = 0
    """How many rows have ever left the file and stayed in the corpus."""
    edition: int = 1
    """Of the bundled corpus that it is, or is a copy of."""

    def but(self, **changes: Any) -> "SourceState":
        """As `dataclasses.replace`, which is too slow to call for each of a folder's files."""
        return SourceState(**vars(self) | changes)

    @property
    def exact_options(self) -> dict[str, Any]:
        """The options that read those very bytes as they were read."""
        return {"encoding": self.report.get("encoding")} | self.options


@dataclass(eq=False)
class Source:
    id: int
    path: str
    """What it is called, which is its location unless it was renamed."""
    state: SourceState

    def with_state(self, state: SourceState) -> "Source":
        return Source(self.id, self.path, state)

    @property
    def is_one_text(self) -> bool:
        return self.state.report.get("unit") == "file"

    @property
    def unbroken_rows(self) -> int | None:
        """How many rows it holds, if their positions are known to be 0, 1, 2 and so on."""
        state = self.state
        is_known = state.finished and state.holds_every_row
        return state.bookmark["rows"] if is_known and state.bookmark else None


def read_sources(store: Store, corpus_id: int) -> list[Source]:
    query = select(sources.c.id, sources.c.path, type_coerce(sources.c.state, Text))
    with store.reading() as connection:
        rows = connection.execute(query.filter_by(corpus_id=corpus_id).order_by(sources.c.id)).all()
    return [Source(id_, path, SourceState(**orjson.loads(state))) for id_, path, state in rows]


def save_sources(connection: Connection, corpus_id: int, changed: Sequence[Source]) -> None:
    rows = [(source.id, corpus_id, source.path, to_json(vars(source.state))) for source in changed]
    paths = {source.id: source.path for source in changed}
    stored = select(sources.c.id, sources.c.path).where(among(sources.c.id, list(paths)))
    if any(path != paths[source_id] for source_id, path in connection.execute(stored).all()):
        record_change(connection, corpus_id, paths=True)
    if rows:
        connection.exec_driver_sql(_SAVE, rows)


def finish_sources(connection: Connection, ids: Sequence[int]) -> None:
    """Record that all their rows are stored."""
    finished = func.json_set(sources.c.state, "$.finished", func.json("true"))
    connection.execute(update(sources).where(among(sources.c.id, ids)).values(state=finished))


def sole_source(store: Store, corpus_id: int, path: str, state: SourceState) -> tuple[int, int]:
    """The source of this name that has no file, made if need be: its id, and its rows so far.

    It takes this state unless it has rows already.
    """
    this = (sources.c.corpus_id == corpus_id) & (sources.c.path == path)
    with store.writing() as connection:
        source_id = connection.scalar(select(sources.c.id).where(this))
        if source_id is None:
            row = insert(sources).values(corpus_id=corpus_id, path=path, state=vars(state))
            return connection.execute(row.returning(sources.c.id)).scalar_one(), 0
        size = select(func.count()).where(holdings.c.source_id == source_id)
        if not (rows := connection.execute(size).scalar_one()):
            connection.execute(update(sources).where(this).values(state=vars(state)))
        return source_id, rows


def rename_source(store: Store, corpus_id: int, source_id: int, path: str) -> None:
    with store.writing() as connection:
        connection.execute(update(sources).where(sources.c.id == source_id).values(path=path))
        record_change(connection, corpus_id, paths=True)
