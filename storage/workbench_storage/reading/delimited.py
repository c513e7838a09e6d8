"""CSV, TSV and their relatives."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, islice

from workbench_data.errors import WorkbenchError
from workbench_data.numerals import COMMA_NUMBER
from workbench_storage.reading import limits
from workbench_storage.reading.columns import KNOWN_NAMES
from workbench_storage.reading.decoding import Text
from workbench_storage.reading.options import ReadOptions
from workbench_storage.reading.records import Layout, Malformed
from workbench_storage.reading.tables import Cells, table_layout
from workbench_storage.reading.values import CommaNumber, plain_name

_DELIMITERS = "\t;|,"
_DECLARATION = re.compile(r'"?sep=(.)"?$', re.MULTILINE)
_UNCLOSED = Malformed("a cell opens with a quotation mark but does not end with one")


def delimited_layout(text: Text, options: ReadOptions, usual: str) -> Layout:
    declared = _DECLARATION.match(text.head)
    delimiter = _given(options.delimiter) or (declared and declared[1]) or _find(text, usual)
    quotes = options.quotes
    if quotes is None:
        quotes = delimiter != "\t" or _has_quoted_cells(text.head.split("\n"), delimiter)

    def read() -> Iterator[Cells]:
        for number, cells in islice(_cells(text.lines(), delimiter, quotes), bool(declared), None):
            if delimiter == ";" and isinstance(cells, list):
                cells = [CommaNumber(c) if COMMA_NUMBER.fullmatch(c) else c for c in cells]
            yield number, cells

    shown = "tab" if delimiter == "\t" else delimiter
    return table_layout(read, options, {"delimiter": shown, "quotes": quotes})


def looks_like_table(lines: list[str]) -> bool:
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


def _cells(lines: Iterable[str], delimiter: str, quotes: bool) -> Iterator[Cells]:
    if not quotes:
        yield from enumerate((line.split(delimiter) for line in lines), 1)
        return
    csv.field_size_limit(limits.DOCUMENT_CHARACTERS)
    parse = partial(csv.reader, delimiter=delimiter, strict=True, skipinitialspace=True)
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
                yield number, cells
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
