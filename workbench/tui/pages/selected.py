"""A page's selected document, and its rows as they are after what was typed on them."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from types import MappingProxyType
from typing import Any, NamedTuple

from workbench.results.columns import DOCUMENT
from workbench.results.rows import PAGE, Block, Row, Rows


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
    """Rows with some values changed or added. The detail of such a row is read again."""

    def fresh_detail(index: int) -> Sequence[Block]:
        detail = source[index].detail
        return detail() if detail else ()

    def make(index: int) -> Row:
        stored = source.page(index // PAGE)[index % PAGE]
        row = Row({**stored, **(changes := edit(stored))}, **vars(stored))
        if changes and row.detail:
            row.detail = partial(fresh_detail, index)
        return row

    rows = Rows.each(len(source), make)
    # Rows that are at hand stay in view, and ready for the next key, whoever holds the store.
    for index in (max(cursor - PAGE, 0), cursor, cursor + PAGE):
        if source.fetched(index) is not None:
            rows.page(index // PAGE)
    return rows
