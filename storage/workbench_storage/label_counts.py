"""How many documents have each label, in a time that goes by the labels and the latest documents.

A large corpus keeps its counts up to some document. They hold until a label changes, and a deletion
takes them away.
"""

from collections import Counter
from typing import Any, NamedTuple

from sqlalchemy import CTE, Connection, delete, func, insert, select

from workbench_data.labels import each_label
from workbench_storage.bulk import fetch_columns, next_id
from workbench_storage.revisions import Revisions
from workbench_storage.schema import corpora, documents, settings
from workbench_storage.store import Store

_MOST_UNKEPT = 50_000
"""So many documents are counted in a few milliseconds."""


class _Kept(NamedTuple):
    revision: int
    """When a label was last changed."""
    through: int = 0
    """The last document number that had been given."""
    counts: dict[str, int] = {}
    """By the whole cell, which may have several labels."""


def label_counts(store: Store, corpus_id: int) -> dict[str, int]:
    """How many documents have each label, alone or among others."""
    with store.reading() as connection:
        cells = _brought_up_to_date(connection, corpus_id, _kept(connection, corpus_id)).counts
    counts: Counter[str] = Counter()
    for cell, count in cells.items():
        counts.update(dict.fromkeys(each_label(cell), count))
    return dict(sorted(counts.items()))


def keep_label_counts(store: Store, corpus_id: int) -> None:
    """If enough documents have come to make that worth while. The caller is the sole writer."""
    with store.reading() as connection:
        kept = _kept(connection, corpus_id)
        if next_id(connection, documents) - kept.through <= _MOST_UNKEPT:
            return
        now = _brought_up_to_date(connection, corpus_id, kept)
    if sum(now.counts.values()) - sum(kept.counts.values()) > _MOST_UNKEPT:
        with store.writing() as connection:
            row = {"name": _name(corpus_id), "value": now._asdict()}
            connection.execute(insert(settings).prefix_with("OR REPLACE").values(row))


def forget_label_counts(connection: Connection, corpus_id: int) -> None:
    connection.execute(delete(settings).filter_by(name=_name(corpus_id)))


def distinct_labels(corpus_id: int) -> CTE:
    """A corpus's label cells in order, and then a null. Each takes one step into an index."""
    least = select(func.min(documents.c.label).label("label"))
    least = least.where(documents.c.corpus_id == corpus_id)
    labels = least.cte("labels", recursive=True)
    following = least.where(documents.c.label > labels.c.label).correlate(labels).scalar_subquery()
    return labels.union_all(select(following).where(labels.c.label.is_not(None)))


def _name(corpus_id: int) -> str:
    return f"label counts of corpus {corpus_id}"


def _kept(connection: Connection, corpus_id: int) -> _Kept:
    revisions = Revisions(**connection.scalar(select(corpora.c.revisions).filter_by(id=corpus_id)))
    revision = max(revisions.fields.get("label", 0), revisions.guesses.get("label", 0))
    kept: Any = connection.scalar(select(settings.c.value).filter_by(name=_name(corpus_id)))
    return _Kept(**kept) if kept and kept["revision"] == revision else _Kept(revision)


def _brought_up_to_date(connection: Connection, corpus_id: int, kept: _Kept) -> _Kept:
    labels = distinct_labels(corpus_id)
    later = select(func.count()).where(
        documents.c.corpus_id == corpus_id,
        documents.c.label == labels.c.label,
        documents.c.id > kept.through,
    )
    query = select(labels.c.label, later.scalar_subquery().label("later"))
    cells, counts = fetch_columns(connection, query.where(labels.c.label.is_not(None)))
    totals = {cell: kept.counts.get(cell, 0) + n for cell, n in zip(cells, counts, strict=True)}
    return _Kept(kept.revision, next_id(connection, documents) - 1, totals)
