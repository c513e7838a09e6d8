"""Workbooks and Parquet files, which bring their own cells."""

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
from workbench_storage.reading.tables import Cells, table_layout

_BATCH = 20_000


def workbook_layout(file: File, options: ReadOptions) -> Layout:
    import fastexcel

    with file.open_seekable() as stream:
        if zipfile.is_zipfile(stream) and (
            sum(entry.file_size for entry in zipfile.ZipFile(stream).infolist()) > file.allowance
        ):
            raise limits.expands_too_far(file.relative)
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
