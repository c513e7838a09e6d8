"""Clearing what deleted documents leave behind.

A deletion only notes that this is due, so that it is done, or finished, after whatever stops it.
"""

import sqlite3
from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np
from sqlalchemy import Connection, delete, insert, select

from workbench_data.progress import Progress, silent
from workbench_storage.bulk import fetch_columns
from workbench_storage.label_counts import forget_label_counts
from workbench_storage.maintenance import vacuum
from workbench_storage.models import Rewrite, rewrite_model
from workbench_storage.schema import blocks, erasures, vocabulary
from workbench_storage.segments import sweep
from workbench_storage.store import Store
from workbench_storage.vocabulary import delete_types


def note_deletion(connection: Connection, corpus_id: int) -> None:
    connection.execute(insert(erasures).prefix_with("OR IGNORE").values(corpus_id=corpus_id))
    forget_label_counts(connection, corpus_id)


def awaiting(store: Store) -> list[int]:
    """The corpora from which text has been deleted and not yet erased."""
    with store.reading() as connection:
        return list(connection.scalars(select(erasures.c.corpus_id)))


def word_use(store: Store, corpus_id: int, progress: Progress) -> tuple[dict[int, str], list[str]]:
    with store.reading() as connection:
        return types_by_use(connection, corpus_id, progress)


def types_by_use(
    connection: Connection, corpus_id: int, progress: Progress = silent
) -> tuple[dict[int, str], list[str]]:
    """The types that no token is or folds to, by id; and all the others."""
    column = vocabulary.c
    query = select(column.id, column.token, column.folded_id, column.cased_id)
    ids, words, *forms = fetch_columns(connection, query.where(column.corpus_id == corpus_id))
    used = np.zeros(max(ids, default=0) + 1, bool)
    for blob in connection.scalars(select(blocks.c.ids).where(blocks.c.corpus_id == corpus_id)):
        progress("Erasing deleted words", 0, None)
        used[np.frombuffer(blob, "<i4")] = True
    own, form_ids = np.array(ids, np.int64), np.array(forms, np.int64)
    while not used[wanted := form_ids[:, used[own]]].all():
        used[wanted] = True
    each = list(zip(ids, words, used[own].tolist(), strict=True))
    unused = {id_: word for id_, word, is_used in each if not is_used}
    return unused, [word for _, word, is_used in each if is_used]


def erase_words(
    store: Store, corpus_id: int, ids: Sequence[int], rewrites: Mapping[int, Rewrite]
) -> None:
    """Delete types, and rewrite some models, by id, without them."""
    with store.writing() as connection:
        delete_types(connection, corpus_id, ids)
        for model_id, rewrite in rewrites.items():
            rewrite_model(connection, model_id, rewrite)


def rewrite_file(store: Store, progress: Progress) -> list[str]:
    """Write the file afresh, or give a notice of why that cannot be done now.

    SQLite zeroes what it deletes, but not the copies left behind when rows moved between pages.
    """
    sweep(store, progress)
    try:
        vacuum(store, None, partial(progress, "Erasing deleted text", 0, None))
    except sqlite3.OperationalError as fault:
        return [
            f"Traces of deleted text may be left in the store's file ({fault}). "
            "The next `add` or `remove` tries again to erase them, and a `backup` has none."
        ]
    with store.writing() as connection:
        connection.execute(delete(erasures))
    return []
