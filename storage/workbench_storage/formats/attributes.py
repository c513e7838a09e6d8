"""What a file says of a document outside a table: a header, a comment or an attribute."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from workbench_data.documents import Document
from workbench_storage.formats.dates import parse_date
from workbench_storage.formats.options import NO_COLUMN, ReadOptions
from workbench_storage.formats.values import as_field, as_key, as_label, as_split

_BUILT_IN = ("text", "label", "date", "split", "words", "key", "document", "source")


def as_fields(attributes: Mapping[str, str]) -> dict[str, Any]:
    return {
        name: value for name, cell in attributes.items() if (value := as_field(cell)) is not None
    }


def described(document: Document, attributes: Mapping[str, str], options: ReadOptions) -> Document:
    """Give a document its attributes as fields, and in the roles that options or names say."""
    left = dict(attributes)

    def in_role(role: str, given: str | None) -> str | None:
        if given in (None, role):
            return left.pop(role, None)
        return None if given == NO_COLUMN else attributes.get(given)

    document.label = as_label(in_role("label", options.label))
    document.split = as_split(in_role("split", options.split))
    if options.id:
        document.key = as_key(attributes.get(options.id))
    if options.date != NO_COLUMN:
        # What is no date, or has its day and month in an unknown order, stays a field.
        with suppress(ValueError):
            date = attributes.get(options.date or "date") or attributes.get("year")
            document.date = parse_date(date, options.date_order)
            in_role("date", options.date)
    for name, value in as_fields(left).items():
        document.fields[f"column_{name.lower()}" if name.lower() in _BUILT_IN else name] = value
    return document
