"""What a file says of a document outside a table: a header, a comment or an attribute."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from workbench_data.documents import Document
from workbench_storage.formats.columns.choosing import PATH_LABELS
from workbench_storage.formats.dates import parse_date
from workbench_storage.formats.options import NO_COLUMN, ReadOptions
from workbench_storage.formats.values import as_field, as_field_name, as_key, as_label, as_split


def as_fields(attributes: Mapping[str, str]) -> dict[str, Any]:
    values = ((name, as_field(cell)) for name, cell in attributes.items())
    return {name: value for name, value in values if value is not None}


class Describer:
    """Gives documents their attributes as fields, and in the roles that options or names say."""

    def __init__(self, options: ReadOptions) -> None:
        self._options = options
        self.notices: list[str] = []

    def __call__(self, document: Document, attributes: Mapping[str, str]) -> Document:
        options, left = self._options, dict(attributes)
        document.label = as_label(self._take("label", options.label, left))
        document.split = as_split(self._take("split", options.split, left))
        document.key = as_key(self._take("id", options.id or NO_COLUMN, left))
        date = self._take("date", options.date, left)
        with suppress(ValueError):
            year = None if options.date else left.get("year")
            document.date = parse_date(date or year, options.date_order)
        if date and not document.date:
            left.setdefault("date", date)
            self._notify("Some dates are unclear, and only a field. --date-order may settle them.")
        document.fields |= {as_field_name(name): value for name, value in as_fields(left).items()}
        return document

    def _take(self, role: str, given: str | None, attributes: dict[str, str]) -> str | None:
        """An attribute stays a field too, unless it has the role's own name."""
        if given == NO_COLUMN or (role == "label" and given in PATH_LABELS):
            return None
        if given and given not in attributes:
            self._notify(f"Some documents have no {given!r}, which --{role} names.")
        is_own = given in (None, role) and role != "id"
        return attributes.pop(role, None) if is_own else attributes.get(given or role)

    def _notify(self, notice: str) -> None:
        if notice not in self.notices:
            self.notices.append(notice)
