"""CSV, TSV and their relatives."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from typing import Any

from workbench_data.errors import WorkbenchError
from workbench_data.numerals import COMMA_NUMBER
from workbench_storage.formats import limits
from workbench_storage.formats.columns import KNOWN_NAMES, PATH_LABELS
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
from workbench_storage.formats.records import Layout, Malformed
from workbench_storage.formats.streams import CHUNK
from workbench_storage.formats.tables import Cells, table_layout
from workbench_storage.formats.values import CommaNumber, Verbatim, plain_name

_DELIMITERS = "\t;|,"
_DECLARATION = re.compile(r'"?sep=(.)"?$', re.MULTILINE)
_OWN_OPENING = re.compile(r'("?)(?P<name>document|ngram|predicted)\1(?P<delimiter>[,;\t])(?! )')
_MARK_OR_CRLF = re.compile(rb'(\xef\xbb\xbf)?(?:[^"\r\n]|"[^"]*")*+(?(1)\r?|\r)\n')
_JOINED_HEADERS = (f"\ufeff{NUMBER}", f'\ufeff"{NUMBER}"')
"""Exports that were joined end to end repeat their byte order mark."""
_UNCLOSED = Malformed("a cell opens with a quotation mark but does not end with one")


def looks_like_tsv(given: Input) -> bool:
    return _unnamed_delimiter(given) == "\t"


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
    declared = _DECLARATION.match(text.head)
    delimiter = _given(options.delimiter) or (declared and declared[1]) or _find(text, usual)
    quotes = options.quotes
    if quotes is None:
        quotes = delimiter != "\t" or _has_quoted_cells(text.head.split("\n"), delimiter)

    def read() -> Iterator[Cells]:
        for number, cells in islice(_cells(text.lines(), delimiter, quotes), bool(declared), None):
            yield number, _with_comma_numbers(cells, delimiter)

    return table_layout(read, options, _report(delimiter, quotes))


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
    rows = islice(_cells(text.lines(), delimiter, quotes=True, is_exact=True), 1, ROWS_EXAMINED)
    numbers = [row[0] for _, row in rows if isinstance(row, list) and row and row[0]]
    is_numbered = all(
        (n.isdecimal() and not isinstance(n, Verbatim)) or n in (NUMBER, *_JOINED_HEADERS)
        for n in numbers
    )
    return delimiter if numbers and is_numbered else None


def _own_layout(text: Text, options: ReadOptions) -> Layout | None:
    delimiter = own_delimiter(text)
    is_told_otherwise = False in (options.header, options.quotes)
    if not delimiter or is_told_otherwise or _given(options.delimiter) not in (None, delimiter):
        return None
    exact = Text(text.file, text.encoding, keeps_returns=True)

    def as_written() -> Iterator[Cells]:
        return _cells(exact.lines(), delimiter, quotes=True, is_exact=True)

    is_guarded = not text.head.startswith('"') and _is_guarded(as_written())

    def read() -> Iterator[Cells]:
        for number, cells in as_written():
            if isinstance(cells, list) and cells:
                cells[0] = NUMBER if cells[0] in _JOINED_HEADERS else cells[0]
                if is_guarded:
                    cells = [type(c)(unguarded(c)) if c[:1] == "'" else c for c in cells]
            yield number, _with_comma_numbers(cells, delimiter)

    return table_layout(read, options, _report(delimiter, quotes=True), is_own=True)


def _is_guarded(rows: Iterator[Cells]) -> bool:
    """Whether formulas have their apostrophes, but for a few that were typed in afterwards."""
    lists = (row for _, row in islice(rows, ROWS_EXAMINED) if isinstance(row, list))
    texts = (cell for row in lists for cell in row if spelled_value(cell) == cell)
    starts = Counter(cell[0] == "'" for cell in texts if guarded(cell) != cell)
    return starts[True] > starts[False] or not starts


def _with_comma_numbers(cells: list[str] | Malformed, delimiter: str) -> list[str] | Malformed:
    if delimiter != ";" or isinstance(cells, Malformed):
        return cells
    return [CommaNumber(cell) if COMMA_NUMBER.fullmatch(cell) else cell for cell in cells]


def _report(delimiter: str, quotes: bool) -> dict[str, Any]:
    return {"delimiter": "tab" if delimiter == "\t" else delimiter, "quotes": quotes}


def _looks_like_table(lines: list[str]) -> bool:
    """Whether a file without a telling name has tab-separated cells, or a header of known names."""
    for delimiter in _DELIMITERS:
        cells = [plain_name(cell) for cell in lines[0].split(delimiter, 50)]
        known = sum(cell in KNOWN_NAMES for cell in cells)
        if known >= 2 and all(len(cell) < 30 for cell in cells) and _regularity(lines, delimiter):
            return True
    # Tabs that only indent paragraphs separate nothing.
    widths = Counter(line.strip().count("\t") for line in lines)
    tabs, count = widths.most_common(1)[0]
    return tabs > 0 and count >= max(2, 0.9 * len(lines))


def _given(delimiter: str | None) -> str | None:
    if delimiter in ("tab", "\\t"):
        return "\t"
    if delimiter is not None and (len(delimiter) != 1 or delimiter in '"\r\n'):
        raise WorkbenchError(
            f"{delimiter!r} cannot separate columns.", "Give --delimiter one character, or tab."
        )
    return delimiter


def _find(text: Text, usual: str) -> str:
    """The delimiter that sets off a known column name, and gives most rows the same width."""

    def merit(delimiter: str) -> tuple[bool, float, bool]:
        top = (line.split(delimiter, 200) for line in text.first_lines[:5] if delimiter in line)
        named = any(plain_name(cell[:40]) in KNOWN_NAMES for cells in top for cell in cells)
        regularity = _regularity(text.first_lines, delimiter)
        return named and regularity > 0, regularity, delimiter == usual != ","

    best = max(_DELIMITERS, key=merit)
    return best if merit(best)[1] else usual


def _regularity(lines: list[str], delimiter: str) -> float:
    """The share of rows with the commonest width, or 0 unless most have several cells."""
    shares = [0.0]
    for quotes in (True, False) if delimiter == "\t" else (True,):
        widths = [len(c) if isinstance(c, list) else 0 for _, c in _cells(lines, delimiter, quotes)]
        several = Counter(width for width in widths if width > 1)
        if several and several.total() >= len(widths) / 2:
            shares.append(max(several.values()) / len(widths))
    return max(shares)


def _has_quoted_cells(lines: list[str], delimiter: str) -> bool:
    """Whether quotation marks enclose cells, as a spreadsheet writes them, or are just text."""
    lines = [line for line in lines if line.strip()]
    raw = [line.split(delimiter) for line in lines]
    opened = [cell for row in raw for cell in row if cell.startswith('"')]
    if not opened:
        return not any('"' in line for line in lines)
    parsed = [cells for _, cells in _cells(lines, delimiter, quotes=True)]
    rows = [cells for cells in parsed if isinstance(cells, list)]
    if any(isinstance(cells, Malformed) for cells in parsed[:-1]) or not rows:
        return False
    if len({len(row) for row in rows}) < len({len(row) for row in raw}):
        return True
    return any('""' in cell for cell in opened) or (
        len(rows) == len(raw) and len(opened) >= len(raw) - 1
    )


def _with_quoted_marked(cells: list[str], written: str) -> list[str]:
    """The cells of a row, with those that were written in quotation marks as `Verbatim`."""
    at = 0
    for index, cell in enumerate(cells if '"' in written else ()):
        if written.startswith('"', at):
            cells[index] = Verbatim(cell)
            at += cell.count('"') + len('""')
        at += len(cell) + 1
    return cells


def _cells(
    lines: Iterable[str], delimiter: str, quotes: bool, *, is_exact: bool = False
) -> Iterator[Cells]:
    if not quotes:
        yield from enumerate((line.split(delimiter) for line in lines), 1)
        return
    csv.field_size_limit(limits.DOCUMENT_CHARACTERS)
    parse = partial(csv.reader, delimiter=delimiter, strict=True, skipinitialspace=not is_exact)
    source = iter(lines)
    taken: list[str] = []
    has_ended = False

    def feed(first: list[str]) -> Iterator[str]:
        nonlocal has_ended
        for line in chain(first, source):
            taken.append(line)
            yield line + "\n"
        has_ended = True

    def alone(line: str, if_left_open: Malformed) -> list[str] | Malformed:
        reader = parse([line + "\n", ""])
        try:
            return next(reader)
        except csv.Error:
            return if_left_open if reader.line_num > 1 else _UNCLOSED

    number = 1
    again: list[str] = []
    while True:
        try:
            for cells in parse(feed(again)):
                yield number, _with_quoted_marked(cells, "\n".join(taken)) if is_exact else cells
                number += len(taken)
                taken.clear()
        except csv.Error:
            fault = replace(_UNCLOSED, is_cut_short=has_ended)
            yield number, fault
            # The lines that the open quotation swallowed are rows of their own. One that leaves
            # a quotation open too would run into the same fault, so none needs reading on from.
            swallowed = taken[1:]
            again = [swallowed.pop()] if swallowed and not has_ended else []
            yield from enumerate((alone(line, fault) for line in swallowed), number + 1)
            number += 1 + len(swallowed)
            taken.clear()
        else:
            return
