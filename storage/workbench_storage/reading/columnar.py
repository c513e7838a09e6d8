"""Workbooks and Parquet files, which bring their own cells."""

import re
import zipfile
from collections.abc import Iterator
from datetime import date, time, timedelta
from decimal import Decimal
from typing import Any

from workbench_data.errors import WorkbenchError, unknown
from workbench_storage.reading import limits
from workbench_storage.reading.files import File
from workbench_storage.reading.nested import flatten
from workbench_storage.reading.options import ReadOptions
from workbench_storage.reading.records import Layout, Offset, Row
from workbench_storage.reading.streams import CHUNK
from workbench_storage.reading.tables import Cells, table_layout

_BATCH = 20_000
_FILLED_CELL = re.compile(rb'c r="([A-Z]{1,3})([0-9]{1,9})"[^<>/]*>')


def workbook_layout(file: File, options: ReadOptions) -> Layout:
    import fastexcel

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
        frame = sheets[name].to_polars().fill_null("")
    except fastexcel.FastExcelError as error:
        raise WorkbenchError(
            f"{file.relative} is not a workbook that can be read.",
            "Open it in a spreadsheet and save it again as xlsx or CSV, without a password.",
        ) from error

    def read() -> Iterator[Cells]:
        for number, row in enumerate(frame.iter_rows(), 1):
            yield number, [cell.replace("\r\n", "\n") for cell in row]

    report = {"sheet": name}
    if others := [other for other in filled if other != name]:
        report["other_sheets"] = ", ".join(others)
    return table_layout(read, options, report)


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


def parquet_layout(file: File) -> Layout:
    import polars as pl

    def rows(offset: Offset) -> Iterator[Row]:
        with file.open_seekable() as stream:
            try:
                table = pl.scan_parquet(stream)
                height = table.select(pl.len()).collect().item()
                for start in range(0, height, _BATCH):
                    batch = table.slice(start, _BATCH).collect()
                    file.done = file.size * start // height
                    for number, record in enumerate(batch.iter_rows(named=True), start + 1):
                        yield number, flatten({k: _plain(v) for k, v in record.items()})
            except pl.exceptions.PolarsError as error:
                raise WorkbenchError(
                    f"{file.relative} is not a whole Parquet file.", "Download or copy it again."
                ) from error

    return Layout(rows)


def _plain(value: Any) -> Any:
    """A Parquet value as JSON could hold it."""
    match value:
        case dict():
            return {key: _plain(item) for key, item in value.items()}
        case list():
            return [_plain(item) for item in value]
        case date() | time() | timedelta() | Decimal():
            return str(value)
        case bytes():
            return None
    return value
