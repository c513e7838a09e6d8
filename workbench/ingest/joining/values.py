"""What each row of a sheet gives the documents that it names."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

from workbench_data.documents import Document
from workbench_data.errors import WorkbenchError
from workbench_data.origins import value_field
from workbench_storage.formats.columns.choosing import Columns
from workbench_storage.formats.columns.roles import Roles
from workbench_storage.formats.records import Malformed, Record
from workbench_storage.formats.sheets import Sheet
from workbench_storage.formats.values import plain_name


class SheetValues:
    """Cells are read as `add` reads them, so dates, sets of labels and gaps come out the same."""

    def __init__(
        self,
        sheet: Sheet,
        key: str,
        wanted: Sequence[str] = (),
        *,
        prefix: str = "",
        kept_apart: Collection[str] = (),
    ) -> None:
        """`key` is the column that is joined on. Roles `kept_apart` go only to columns so named."""
        self._sheet, self._prefix, sample = sheet, prefix, sheet.sample
        self._wanted = {sample.column(name) for name in wanted}
        self.text_column = next((n for n in sample.names if plain_name(n) == "text"), None)
        self._left_out = {key, self.text_column, *(n for n in sample.names if _is_number(n))}
        if sheet.layout.is_export and "key" not in self._wanted:
            self._left_out.add("key")  # Like the number, it only names the document.
        chosen = sample.choose(replace(sheet.options, text=key, id="none"), names_only=True)

        def taken(role: str) -> str | None:
            column: str | None = getattr(chosen, role)
            if column is None or getattr(sheet.options, role):
                return column
            is_unwanted = prefix or (self._wanted and column not in self._wanted)
            is_apart = role in kept_apart and plain_name(column) != role
            return None if is_unwanted or is_apart else column

        self.columns = Columns(key, taken("label"), taken("date"), taken("split"), None)
        self._roles = Roles(
            sheet.file, sheet.layout, sheet.options, sample, self.columns, sheet.records
        )
        self._chosen = self._wanted | set(vars(self.columns).values())

    def of(self, line: int, record: Record) -> dict[str, Any]:
        cells = {name: cell for name, cell in record.items() if self._is_read(name)}
        row = self._roles.with_cells(Document(""), cells)
        if isinstance(row, Malformed):
            raise WorkbenchError(
                f"{self._sheet.file.name}, line {line}: {row.cause}.",
                "Correct it, or pass --date none to join the column as it is.",
            )
        own = {"label": row.label, "date": row.date, "split": row.split}
        fields = {self._field(name): value for name, value in row.fields.items()}
        return {name: value for name, value in own.items() if value is not None} | fields

    def _is_read(self, column: str) -> bool:
        if column in self._left_out:
            return False
        # Who gave a value is read along with it.
        return not self._wanted or not {column, value_field(column)}.isdisjoint(self._chosen)

    def _field(self, name: str) -> str:
        return self._prefix + name.removeprefix("column_") if self._prefix else name


def _is_number(column: str) -> bool:
    return plain_name(column) == "document"
