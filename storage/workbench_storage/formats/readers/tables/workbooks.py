"""Workbooks: xlsx, xls and ods."""

import re
import zipfile
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

from workbench_data.errors import WorkbenchError, unknown
from workbench_data.numerals import EXACT_DIGITS, as_number
from workbench_storage.formats import limits
from workbench_storage.formats.exported import SIGNATURE, field_columns, unmixed
from workbench_storage.formats.files import File
from workbench_storage.formats.inputs import Input
from workbench_storage.formats.readers.tables.rows import Cells, table_layout
from workbench_storage.formats.records import Layout
from workbench_storage.formats.streams import CHUNK
from workbench_storage.formats.values import Verbatim

if TYPE_CHECKING:
    import fastexcel
    import polars

_MAY_BE_ROUNDED = r"^-?[0-9]+\.[0-9]{7,9}$"
_FILLED_CELL = re.compile(rb'c r="([A-Z]{1,3})([0-9]{1,9})"[^<>/]*>')


def has_signature(file: File) -> bool:
    """Other zip files have been unpacked, or known for documents, before this is asked."""
    return file.head(8).startswith(b"PK\x03\x04")


def read(given: Input) -> Layout:
    import fastexcel

    file, options = given.file, given.options
    with file.open_seekable() as stream:
        if zipfile.is_zipfile(stream):
            _check_size(zipfile.ZipFile(stream), file)
        stream.seek(0)
        content = stream.read()
    try:
        workbook = fastexcel.read_excel(content)
        sheets = {
            name: workbook.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
            for name in _wanted_sheets(workbook.sheet_names, options.sheet)
        }
        filled = [name for name in sheets if sheets[name].height] or list(sheets)
        name = max(filled, key=lambda name: sheets[name].height)
        frame = _with_every_decimal(sheets[name].to_polars().fill_null(""), workbook, name)
    except fastexcel.FastExcelError as error:
        raise WorkbenchError(
            f"{file.relative} is not a workbook that can be read.",
            "Open it in a spreadsheet and save it again as xlsx or CSV, without a password.",
        ) from error

    header = frame.row(0) if frame.height else ()
    is_own = name == SIGNATURE and bool(header) and options.header is not False
    fields = field_columns(header) if is_own else None
    typed = _typed_cells(workbook, len(header) - len(fields), len(header)) if fields else None

    def read_own() -> Iterator[Cells]:
        for number, row in enumerate(frame.iter_rows(), 1):
            cells = list(row)
            if typed:
                truths, numbers = (each.row(number - 1) for each in typed)
                start = len(cells) - len(truths)
                cells[start:] = map(_spelled, cells[start:], truths, numbers)
            yield number, cells

    def read_other() -> Iterator[Cells]:
        for number, row in enumerate(frame.iter_rows(), 1):
            yield number, [cell.replace("\r\n", "\n") for cell in row]

    report = {"sheet": name}
    if others := [other for other in filled if other != name]:
        report["other_sheets"] = ", ".join(others)
    return table_layout(read_own if is_own else read_other, options, report, is_own=is_own)


def _with_every_decimal(
    frame: "polars.DataFrame", workbook: "fastexcel.ExcelReader", sheet: str
) -> "polars.DataFrame":
    """As text, fastexcel gives a number only nine decimals. A spreadsheet keeps 15 digits."""
    import polars as pl

    long = [cells for cells in frame if cells.str.contains(_MAY_BE_ROUNDED).any()]
    if not long:
        return frame
    numbers = workbook.load_sheet(sheet, header_row=None, skip_rows=0, dtypes="float").to_polars()

    def whole(cell: str, number: float | None) -> str:
        is_rounded = number is not None and "." in cell and number != as_number(cell)
        return f"{number:.{EXACT_DIGITS}g}" if is_rounded and as_number(cell) is not None else cell

    return frame.with_columns(
        pl.Series(cells.name, list(map(whole, cells, numbers[cells.name]))) for cells in long
    )


def _typed_cells(workbook: "fastexcel.ExcelReader", start: int, end: int) -> list[Any]:
    """Some columns as truth values, which no text is, and as numbers with all their digits."""
    load = partial(workbook.load_sheet, SIGNATURE, header_row=None, skip_rows=0)
    return [load(dtypes=kind).to_polars()[:, start:end] for kind in ("boolean", "float")]


def _spelled(cell: str, truth: bool | None, number: float | None) -> str:
    """An exported field, spelled as it would be in a CSV file."""
    if truth is None or number is None:
        return Verbatim(cell)
    if cell in ("true", "false"):
        return str(truth)
    return str(unmixed(number))


def _check_size(workbook: zipfile.ZipFile, file: File) -> None:
    if sum(entry.file_size for entry in workbook.infolist()) > file.allowance:
        raise limits.expands_too_far(file.relative)
    for name in workbook.namelist():
        if not name.startswith("xl/worksheets/"):
            continue
        letters, rows = b"A", 0
        with workbook.open(name) as sheet:
            while found := _FILLED_CELL.findall(sheet.read(32 * CHUNK)):
                letters = max(letters, *{cell[0] for cell in found}, key=lambda a: (len(a), a))
                rows = max(rows, int(found[-1][1]))
        columns = sum((letter - 64) * 26**place for place, letter in enumerate(letters[::-1]))
        if rows * columns > limits.SHEET_CELLS:
            raise WorkbenchError(
                f"{file.relative} has a sheet that reaches to {letters.decode()}{rows}; "
                f"the limit is {limits.SHEET_CELLS:,} cells.",
                "Clear any stray cell far from the table, or save the sheet as CSV.",
            )


def _wanted_sheets(names: list[str], given: str | None) -> list[str]:
    if given is None:
        return names
    if given in names:
        return [given]
    if given.isdecimal() and 1 <= int(given) <= len(names):
        return [names[int(given) - 1]]
    raise unknown("sheet", given, names)
