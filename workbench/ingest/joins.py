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
    def __init__(self, join: dict[str, Any], progress: Progress) -> None:
        from workbench_storage.formats.files import find_files
        from workbench_storage.formats.options import ReadOptions
        from workbench_storage.formats.recognition import open_layout
        from workbench_storage.formats.records import START, Malformed
        from workbench_storage.formats.values import as_field

        wanted = {name.removeprefix("business_") for name in join["fields"]}
        self._fields: dict[Any, dict[str, Any]] = {}
        joined_as: dict[str, str | None] = {KEY: None}
        with ExitStack() as stack:
            files = find_files(join["path"], stack).files
            for file in [file for file in files if "business" in file.name.lower()] or files:
                for line, row in open_layout(file, ReadOptions(), {}).rows(START):
                    progress(f"Reading {file.name}", file.done, file.size)
                    if isinstance(row, Malformed):
                        raise WorkbenchError(
                            f"{file.name}, line {line}: {row.cause}.", "Correct it."
                        )
                    if isinstance(row, dict) and KEY in row:
                        for name in [name for name in row if name not in joined_as]:
                            keep = name in wanted if wanted else not name.startswith(_MINOR)
                            joined_as[name] = f"business_{name}" if keep else None
                        self._fields[as_field(row[KEY])] = {
                            field: value
                            for name, cell in row.items()
                            if (field := joined_as[name]) and (value := as_field(cell)) is not None
                        }
        if not self._fields:
            raise WorkbenchError(
                f"{join['path']} has no {KEY} column.", "Give --business the file of businesses."
            )
        for name in wanted - joined_as.keys():
            raise unknown("business field", name, joined_as)
        self.field_names = [name for name in joined_as.values() if name]

    def attach(self, document: Document) -> None:
        document.fields |= self._fields.get(document.fields.get(KEY), {})

    def has(self, document: Document) -> bool:
        return document.fields.get(KEY) in self._fields
