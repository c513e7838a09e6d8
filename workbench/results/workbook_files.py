"""Rows as an xlsx workbook of one sheet, in which no cell is a formula or a link.

The sheet is streamed into the zip file here, because the libraries for it change values:
XlsxWriter drops a number's 17th digit and garbles texts such as _x005F_x000D_, and openpyxl
refuses control characters.
"""

import math
import re
import zipfile
from collections.abc import Sequence
from html import escape
from itertools import chain, islice, product
from string import ascii_uppercase
from typing import IO

from workbench.results.table_files import Table, Value, plain
from workbench_data.errors import WorkbenchError
from workbench_storage.formats.exported import EXACT_BELOW, SIGNATURE

MOST_ROWS = 1_048_575
"""Below the header."""
MOST_COLUMNS = 16_384
MOST_CHARACTERS = 32_767
_MOST_BYTES = 2_000_000_000
"""More would need Zip64, which spreadsheets may take for damage."""

# What XML cannot hold is written as _x001B_, and so is an underscore that could begin one of those.
_UNWRITABLE = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
_may_need_care = re.compile("[\0-\x1f&<>_\ufffe\uffff]").search
_DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f"{_SCHEMAS}/spreadsheetml/2006/main"
_RELATIONS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_MEDIA = "application/vnd.openxmlformats"
_SHEET = "worksheets/sheet1.xml"


def _relation(kind: str, target: str) -> str:
    return (
        f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">'
        f'<Relationship Id="rId1" Type="{_RELATIONS}/{kind}" Target="{target}"/></Relationships>'
    )


_PARTS = {
    "[Content_Types].xml": (
        f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
        f'<Default Extension="rels" ContentType="{_MEDIA}-package.relationships+xml"/>'
        '<Default Extension="xml" ContentType="application/xml"/>'
        '<Override PartName="/xl/workbook.xml" '
        f'ContentType="{_MEDIA}-officedocument.spreadsheetml.sheet.main+xml"/>'
        f'<Override PartName="/xl/{_SHEET}" '
        f'ContentType="{_MEDIA}-officedocument.spreadsheetml.worksheet+xml"/></Types>'
    ),
    "_rels/.rels": _relation("officeDocument", "xl/workbook.xml"),
    "xl/workbook.xml": (
        f'<workbook xmlns="{_MAIN}" xmlns:r="{_RELATIONS}">'
        f'<sheets><sheet name="{SIGNATURE}" sheetId="1" r:id="rId1"/></sheets></workbook>'
    ),
    "xl/_rels/workbook.xml.rels": _relation("worksheet", _SHEET),
}


def write_workbook(columns: Sequence[str], rows: Table, file: IO[bytes], *, height: int) -> None:
    for count, most, what in ((height, MOST_ROWS, "rows"), (len(columns), MOST_COLUMNS, "columns")):
        if count > most:
            raise _too_large(f"There are {count:,} {what}, and a sheet holds {most:,}.")
    spellings = chain.from_iterable(product(ascii_uppercase, repeat=size) for size in (1, 2, 3))
    letters = list(map("".join, islice(spellings, len(columns))))
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as workbook:
        for name, part in _PARTS.items():
            workbook.writestr(name, _DECLARATION + part)
        with workbook.open(f"xl/{_SHEET}", "w") as sheet:
            size = sheet.write(f'{_DECLARATION}<worksheet xmlns="{_MAIN}"><sheetData>'.encode())
            for number, row in enumerate(chain([columns], rows), 1):
                cells = [
                    _cell(f"{letter}{number}", name, value)
                    for letter, name, value in zip(letters, columns, map(plain, row), strict=True)
                    if value is not None
                ]
                line = f'<row r="{number}">{"".join(cells)}</row>'.encode()
                if (size := size + len(line)) > _MOST_BYTES:
                    raise _too_large(f"The sheet would pass {_MOST_BYTES // 10**9} GB.")
                sheet.write(line)
            sheet.write(b"</sheetData></worksheet>")


def _cell(place: str, column: str, value: Value) -> str:
    if type(value) is str and len(value) <= MOST_CHARACTERS // 2 and not _may_need_care(value):
        return f'<c r="{place}" t="inlineStr"><is><t xml:space="preserve">{value}</t></is></c>'
    if isinstance(value, bool):
        return f'<c r="{place}" t="b"><v>{value:d}</v></c>'
    is_exact = isinstance(value, int) and abs(value) < EXACT_BELOW
    if is_exact or (isinstance(value, float) and math.isfinite(value)):
        return f'<c r="{place}"><v>{value}</v></c>'
    text = str(value)
    # Excel counts an emoji as two characters.
    if (length := len(text.encode("utf-16-le")) // 2) > MOST_CHARACTERS:
        raise _too_large(
            f"The cell {place}, under {column[:60]!r}, would have {length:,} characters, "
            f"and a cell holds {MOST_CHARACTERS:,}."
        )
    text = escape(text, quote=False).replace("\r", "&#13;")
    text = _UNWRITABLE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)
    return f'<c r="{place}" t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>'


def _too_large(cause: str) -> WorkbenchError:
    return WorkbenchError(
        f"This is too large for Excel. {cause}",
        "Write .csv, .jsonl or .parquet instead, or choose fewer rows with --where or --limit.",
    )
