"""Joining Yelp's business file onto its reviews."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from workbench_data.documents import Document
from workbench_data.errors import WorkbenchError, unknown
from workbench_data.progress import Progress

KEY = "business_id"
_PREFIX = "business_"
_MINOR = ("attributes", "hours")


@dataclass(frozen=True, kw_only=True)
class BusinessJoin:
    """What to join onto each review.

    Attributes:
        business: A file of businesses, whose fields are joined on business_id as business_NAME.
        business_field: Join only this field. Otherwise all but attributes and hours are joined.
    """

    business: Path | None = None
    business_field: Sequence[str] = ()

    def as_json(self) -> dict[str, Any]:
        if self.business is None:
            return {}
        return {"path": str(self.business.resolve()), "fields": sorted(self.business_field)}


class Businesses:
    """Joined as the reviews are read, so that a filter can choose reviews by their business."""

    def __init__(self, join: dict[str, Any], progress: Progress) -> None:
        from workbench.ingest.joining.values import SheetValues
        from workbench_storage.formats.files import find_files
        from workbench_storage.formats.options import ReadOptions
        from workbench_storage.formats.sheets import Sheet
        from workbench_storage.formats.values import as_field

        wanted = {name.removeprefix(_PREFIX) for name in join["fields"]}
        self._fields: dict[Any, dict[str, Any]] = {}
        columns: dict[str, bool] = {}
        with ExitStack() as stack:
            files = find_files(join["path"], stack).files
            for file in [file for file in files if "business" in file.name.lower()] or files:
                if KEY not in (sheet := Sheet(file, ReadOptions())).sample.names:
                    continue
                values = SheetValues(sheet, KEY, prefix=_PREFIX)
                for line, row in sheet.rows():
                    progress(f"Reading {file.name}", file.done, file.size)
                    for name in row.keys() - columns.keys():
                        columns[name] = name in wanted if wanted else not name.startswith(_MINOR)
                    kept = {name: cell for name, cell in row.items() if columns[name]}
                    self._fields[as_field(row.get(KEY))] = values.of(line, kept)
        self._fields.pop(None, None)
        if not self._fields:
            raise WorkbenchError(
                f"{join['path']} has no {KEY} column.", "Give --business the file of businesses."
            )
        for name in wanted - columns.keys():
            raise unknown("business field", name, sorted(columns))
        self.field_names = [_PREFIX + name for name in sorted(columns) if columns[name]]

    def attach(self, document: Document) -> None:
        document.fields |= self._fields.get(document.fields.get(KEY), {})

    def has(self, document: Document) -> bool:
        return document.fields.get(KEY) in self._fields
