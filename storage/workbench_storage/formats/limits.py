"""How large an input may be. Each limit lies well above real use."""

from workbench_data.errors import WorkbenchError

DOCUMENT_CHARACTERS = 64_000_000
"""One document, line or JSON value. The complete Shakespeare has 5.5 million."""

JSON_DEPTH = 64
ARCHIVE_DEPTH = 3
ARCHIVE_FILES = 1_000_000

SHEET_CELLS = 100_000_000
"""Empty ones included: a sheet is read as a whole rectangle."""

EXPANSION_RATIO = 200
"""Text compresses 3 to 30 times."""

EXPANSION_FLOOR = 64_000_000
"""Bytes that any archive or Parquet file may expand to, however small it is."""


def expansion_allowance(packed_size: int) -> int:
    return max(EXPANSION_FLOOR, EXPANSION_RATIO * packed_size)


def expands_too_far(name: str, remedy: str = "unpack it yourself") -> WorkbenchError:
    return WorkbenchError(
        f"{name} expands to more than {EXPANSION_RATIO} times its size, which is the limit.",
        f"If you trust it, {remedy} and add the result.",
    )


def too_long(name: str, what: str, hint: str) -> WorkbenchError:
    return WorkbenchError(
        f"{name} has {what} of more than {DOCUMENT_CHARACTERS:,} characters, which is the limit.",
        hint,
    )
