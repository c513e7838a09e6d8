"""The commonest n-grams of a segment and all before it, kept so that a list opens at once."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import exists, insert, select

from workbench_storage.schema import count_heads, segments
from workbench_storage.store import Store


@dataclass(frozen=True)
class Head:
    types: int
    occurrences: int
    """How many distinct n-grams there are, and how many in all."""
    grams: NDArray[np.integer[Any]]
    counts: NDArray[np.integer[Any]]
    """In no order. All that are left out are rarer than any of these."""


def read_head(store: Store, segment_id: int, n: int, *, punctuation: bool) -> Head | None:
    column = count_heads.c
    query = select(column.types, column.occurrences, column.commonest)
    with store.reading() as connection:
        row = connection.execute(
            query.filter_by(segment_id=segment_id, n=n, punctuation=punctuation)
        ).first()
    if row is None:
        return None
    commonest = np.array(row.commonest, np.int64).reshape(-1, n + 1)
    return Head(row.types, row.occurrences, commonest[:, :n], commonest[:, n])


def write_heads(store: Store, segment_id: int, heads: list[tuple[bool, Head]]) -> None:
    """Each after whether it has punctuation. Another program may have swept the segment away."""
    rows = [
        {
            "segment_id": segment_id,
            "n": head.grams.shape[1],
            "punctuation": punctuation,
            "types": head.types,
            "occurrences": head.occurrences,
            "commonest": np.ascontiguousarray(np.column_stack([head.grams, head.counts])),
        }
        for punctuation, head in heads
    ]
    with store.writing(brief=True) as connection:
        if connection.scalar(select(exists().where(segments.c.id == segment_id))):
            connection.execute(insert(count_heads).prefix_with("OR IGNORE"), rows)
