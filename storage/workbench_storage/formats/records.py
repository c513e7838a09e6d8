"""What every format is read into, before its columns are given their roles."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from workbench_data.documents import Document

Record = dict[str, Any]


@dataclass(slots=True)
class Malformed:
    """Stands in for a row that cannot be read."""

    cause: str
    is_cut_short: bool = False
    """Whether the file ends inside it, so that it may be whole once more has been written."""


Row = tuple[int, Record | Document | Malformed | None]
"""A line number and what starts there. None is a blank line, which is no row at all."""


@dataclass(frozen=True, slots=True)
class Offset:
    """The start of a line, as the bytes and lines that come before it."""

    size: int = 0
    lines: int = 0


START = Offset()


@dataclass
class Layout:
    """One file as its format sees it."""

    rows: Callable[[Offset], Iterator[Row]]
    """Reads the file afresh. Only a seekable layout is given an offset other than START."""
    seekable: bool = False
    has_columns: bool = True
    """Whether rows are records. Otherwise they are documents already."""
    names: list[str] = field(default_factory=list)
    """The columns of a table. Other formats' columns are whatever their records hold."""
    captions: dict[str, str] = field(default_factory=dict)
    """What a further header row says of each column."""
    features: Any = None
    """What its metadata says of its columns, in the terms of the Hugging Face hub."""
    report: dict[str, Any] = field(default_factory=dict)
    notices: list[str] = field(default_factory=list)
    """What the user should know of it. More may be added while its rows are read."""
    is_own: bool = False
    """Whether the workbench wrote the file."""
    is_export: bool = False
    """Whether, moreover, its rows are a corpus's documents, which are to come back unchanged."""

    @property
    def is_one_text(self) -> bool:
        return bool(self.report["unit"] == "file")
