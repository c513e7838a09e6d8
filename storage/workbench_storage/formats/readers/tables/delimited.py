"""CSV, TSV and their relatives."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any

from workbench_data.numerals import COMMA_NUMBER
from workbench_storage.formats.columns.choosing import KNOWN_NAMES, PATH_LABELS
from workbench_storage.formats.decoding import Text
from workbench_storage.formats.exported import (
    NUMBER,
    ROWS_EXAMINED,
    guarded,
    spelled_value,
    unguarded,
)
from workbench_storage.formats.inputs import Input
from workbench_storage.formats.options import NO_COLUMN, ReadOptions
from workbench_storage.formats.readers.tables.dialects import (
    DECLARATION,
    DELIMITERS,
    Dialect,
    find_dialect,
    given_delimiter,
    parse_cells,
    regularity,
)
from workbench_storage.formats.readers.tables.rows import Cells, table_layout
from workbench_storage.formats.records import Layout, Malformed
from workbench_storage.formats.streams import CHUNK
from workbench_storage.formats.values import CommaNumber, Verbatim, plain_name

_LONGEST_NAME = 32
_PREDICTED_ROW = r'row(?=[",;\t]+(?:label[",;\t]+)?predicted[",;\t]+confidence)'
_OWN_OPENING = re.compile(
    rf'("?)(?P<name>document|ngram|predicted|{_PREDICTED_ROW})\1(?P<delimiter>[,;\t])(?! )'
)
_MARK_OR_CRLF = re.compile(rb'(\xef\xbb\xbf)?(?:[^"\r\n]|"[^"]*")*+(?(1)\r?|\r)\n')
_JOINED_HEADERS = (f"\ufeff{NUMBER}", f'\ufeff"{NUMBER}"')
"""Exports that were joined end to end repeat their byte order mark."""


def looks_like_tsv(given: Input) -> bool:
    return "\t" in given.text.head and _unnamed_delimiter(given) == "\t"


def looks_like_csv(given: Input) -> bool:
    return _unnamed_delimiter(given) is not None


def _unnamed_delimiter(given: Input) -> str | None:
    """For a file whose name does not say that it is a table: a tab or a comma, if it is one."""
    text, options = given.text, given.options
    if not options.unit and (own := own_delimiter(text)):
        return own
    if not (lines := text.first_lines):
        return None
    names_label = options.label not in (None, NO_COLUMN, *PATH_LABELS)
    is_told = options.delimiter or (options.text and not text.file.in_collection)
    if is_told or ((names_label or not options.unit) and _looks_like_table(lines)):
        return "\t" if "\t" in lines[-1] else ","
    return None


def read_csv(given: Input) -> Layout:
    return delimited_layout(given.text, given.options, usual=",")


def read_tsv(given: Input) -> Layout:
    return delimited_layout(given.text, given.options, usual="\t")


def delimited_layout(text: Text, options: ReadOptions, usual: str) -> Layout:
    if own := _own_layout(text, options):
        return own
    dialect = find_dialect(text, options, usual)

    def read() -> Iterator[Cells]:
        rows = islice(parse_cells(text.lines(), dialect), bool(DECLARATION.match(text.head)), None)
        if dialect.delimiter != ";":
            return rows
        return ((number, with_comma_numbers(cells, ";")) for number, cells in rows)

    return table_layout(read, options, _report(dialect))


def own_delimiter(text: Text) -> str | None:
    """The delimiter, if the file begins as the workbench's tables of texts and labels do.

    That is with one of their first columns, and with the byte order mark or the CRLF that the
    workbench writes and a spreadsheet keeps.
    """
    if not (opening := _OWN_OPENING.match(text.head)):
        return None
    if not _MARK_OR_CRLF.match(text.file.head(CHUNK)):
        return None
    delimiter = opening["delimiter"]
    if opening["name"] != NUMBER:
        return delimiter
    rows = islice(parse_cells(text.lines(), Dialect(delimiter), is_exact=True), 1, ROWS_EXAMINED)
    numbers = [row[0] for _, row in rows if isinstance(row, list) and row and row[0]]
    is_numbered = all(
        (n.isdecimal() and not isinstance(n, Verbatim)) or n in (NUMBER, *_JOINED_HEADERS)
        for n in numbers
    )
    return delimiter if numbers and is_numbered else None


def _own_layout(text: Text, options: ReadOptions) -> Layout | None:
    delimiter = own_delimiter(text)
    is_told_otherwise = False in (options.header, options.quotes) or options.quote not in (
        None,
        '"',
    )
    if (
        not delimiter
        or is_told_otherwise
        or given_delimiter(options.delimiter) not in (None, delimiter)
    ):
        return None
    exact = Text(text.file, text.encoding, keeps_returns=True)

    def as_written() -> Iterator[Cells]:
        return parse_cells(exact.lines(), Dialect(delimiter), is_exact=True)

    is_guarded = not text.head.startswith('"') and _is_guarded(as_written())

    def read() -> Iterator[Cells]:
        for number, cells in as_written():
            if isinstance(cells, list) and cells:
                cells[0] = NUMBER if cells[0] in _JOINED_HEADERS else cells[0]
                if is_guarded:
                    cells = [type(c)(unguarded(c)) if c[:1] == "'" else c for c in cells]
            yield number, with_comma_numbers(cells, delimiter)

    return table_layout(read, options, _report(Dialect(delimiter)), is_own=True)


def _is_guarded(rows: Iterator[Cells]) -> bool:
    """Whether formulas have their apostrophes, but for a few that were typed in afterwards."""
    lists = (row for _, row in islice(rows, ROWS_EXAMINED) if isinstance(row, list))
    texts = (cell for row in lists for cell in row if spelled_value(cell) == cell)
    starts = Counter(cell[0] == "'" for cell in texts if guarded(cell) != cell)
    return starts[True] > starts[False] or not starts


def with_comma_numbers(cells: list[str] | Malformed, delimiter: str) -> list[str] | Malformed:
    if delimiter != ";" or isinstance(cells, Malformed):
        return cells
    return [CommaNumber(cell) if COMMA_NUMBER.fullmatch(cell) else cell for cell in cells]


def _report(dialect: Dialect) -> dict[str, Any]:
    delimiter, quote, _ = dialect
    report = {"delimiter": "tab" if delimiter == "\t" else delimiter, "quotes": quote is not None}
    return report if quote in (None, '"') else report | {"quote": quote}


def _looks_like_table(lines: list[str]) -> bool:
    """Whether a file without a telling name has tab-separated cells, or a header of known names."""
    for delimiter in filter(lines[0][: _LONGEST_NAME + 1].__contains__, DELIMITERS):
        cells = lines[0].split(delimiter, 50)
        may_be_names = len(cells) > 1 and len(max(cells, key=len)) <= _LONGEST_NAME
        known = may_be_names and sum(plain_name(cell) in KNOWN_NAMES for cell in cells)
        if known >= 2 and regularity(lines, delimiter):
            return True
    if "\t" not in "".join(lines):
        return False
    # Tabs that only indent paragraphs separate nothing.
    widths = Counter(line.strip().count("\t") for line in lines)
    tabs, count = widths.most_common(1)[0]
    return tabs > 0 and count >= max(2, 0.9 * len(lines))
