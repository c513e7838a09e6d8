"""A page's selected document, and its rows as they are after what was typed on them."""

from collections.abc import Callable, Mapping, Sequence
from types import MappingProxyType
from typing import Any, NamedTuple

from workbench.results.columns import DOCUMENT
from workbench.results.result import PAGE, Row, Rows


class Selected(NamedTuple):
    """What the keys for marks, notes and labels act on."""

    document: int
    field: str | None = None
    """The field to label, if the page is about one."""
    suggest: Callable[[str | None], str | None] = lambda now: now
    """The label to offer, given the one that it has."""
    classes: Sequence[str] = ()
    """Those to offer while the store cannot be read."""
    known: Mapping[str, Any] = MappingProxyType({})
    """Likewise its `label`, `corrected`, `mark`, `note` and `text`."""
    is_doubted: bool = False
    """Whether to record that a person has checked the label that it is given."""


def document_of(row: Row | None, columns: Sequence[str] = ()) -> int | None:
    """The one document that a row opens, or that its columns name."""
    if row is None:
        return None
    named = row.get(DOCUMENT) if any(column is DOCUMENT for column in columns) else None
    document = named or (row.opens and row.opens.value("document"))
    return document if isinstance(document, int) else None


def edited(source: Rows, edit: Callable[[Row], Mapping[str, Any]], cursor: int) -> Rows:
    """Rows with some values changed or added."""

    def fetch(indices: Sequence[int]) -> list[Row]:
        rows = (source.page(index // PAGE)[index % PAGE] for index in indices)
        return [Row({**row, **edit(row)}, **vars(row)) for row in rows]

    rows = Rows(len(source), fetch)
    # Rows that are at hand stay in view, and ready for the next key, whoever holds the store.
    for index in (max(cursor - PAGE, 0), cursor, cursor + PAGE):
        if source.fetched(index) is not None:
            rows.page(index // PAGE)
    return rows
