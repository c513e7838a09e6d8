"""How a table's cells are parted and quoted: finding that out, and parsing by it."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import NamedTuple

from workbench_data.errors import WorkbenchError
from workbench_storage.formats import limits
from workbench_storage.formats.columns.choosing import KNOWN_NAMES
from workbench_storage.formats.columns.missing import MARKERS
from workbench_storage.formats.decoding import Text
from workbench_storage.formats.options import ReadOptions
from workbench_storage.formats.readers.tables.rows import Cells
from workbench_storage.formats.records import Malformed
from workbench_storage.formats.values import Verbatim, plain_name

DELIMITERS = "\t;|,"
DECLARATION = re.compile(r'"?sep=(.)"?$', re.MULTILINE)
_UNCLOSED = Malformed("a cell opens with a quotation mark but does not end with one")


class Dialect(NamedTuple):
    delimiter: str
    quote: str | None = '"'
    has_backslashes: bool = False
    """Whether a quotation mark inside a cell has a backslash before it, and is not doubled."""


def find_dialect(text: Text, options: ReadOptions, usual: str) -> Dialect:
    declared = DECLARATION.match(text.head)
    delimiter = given_delimiter(options.delimiter) or (declared and declared[1])
    delimiter = delimiter or _find_delimiter(text, usual, options.quote)
    if options.quotes is False:
        return Dialect(delimiter, None)
    lines = [line for line in text.head.split("\n") if line.strip()]
    best = _best_quoting(lines, delimiter, _checked_quote(options.quote, delimiter))
    is_in_doubt = best == Dialect("\t") and not (options.quotes or options.quote)
    return Dialect("\t", None) if is_in_doubt and not _has_quoted_cells(lines) else best


def given_delimiter(delimiter: str | None) -> str | None:
    if delimiter in ("tab", "\\t"):
        return "\t"
    if delimiter is not None and (len(delimiter) != 1 or delimiter in '"\r\n'):
        raise WorkbenchError(
            f"{delimiter!r} cannot separate columns.", "Give --delimiter one character, or tab."
        )
    return delimiter


def _checked_quote(quote: str | None, delimiter: str) -> str | None:
    if quote is not None and (len(quote) != 1 or quote == delimiter or quote.isspace()):
        raise WorkbenchError(
            f"{quote!r} cannot enclose cells.", "Give --quote one character, or pass --no-quotes."
        )
    return quote


def _find_delimiter(text: Text, usual: str, quote: str | None) -> str:
    """The one that sets off a known column name, and gives most rows the same width."""

    def merit(delimiter: str) -> tuple[bool, float, bool]:
        top = (line.split(delimiter, 200) for line in text.first_lines[:5] if delimiter in line)
        named = any(plain_name(cell[:40]) in KNOWN_NAMES for cells in top for cell in cells)
        share = regularity(text.first_lines, delimiter, quote)
        return named and share > 0, share, delimiter == usual != ","

    best = max(DELIMITERS, key=merit)
    return best if merit(best)[1] else usual


def regularity(lines: list[str], delimiter: str, quote: str | None = None) -> float:
    """The share of rows with the commonest width, or 0 unless most have several cells."""
    dialects = _quotings(lines, delimiter, quote if quote and len(quote) == 1 else None)
    dialects += [Dialect("\t", None)] if delimiter == "\t" else []
    return max(_regularity(lines, dialect) for dialect in dialects)


def _regularity(lines: list[str], dialect: Dialect) -> float:
    widths = [len(c) if isinstance(c, list) else 0 for _, c in parse_cells(lines, dialect)]
    several = Counter(width for width in widths if width > 1)
    is_table = several and several.total() >= len(widths) / 2
    return max(several.values()) / len(widths) if is_table else 0.0


def _quotings(lines: list[str], delimiter: str, given: str | None) -> list[Dialect]:
    """Those of which the lines show any sign, the usual one first."""
    whole = "\n".join(["", *lines])
    may_be_single = f"{delimiter}'" in whole or "\n'" in whole
    quotes = given or ("\"'" if may_be_single else '"')
    return [
        Dialect(delimiter, quote, has_backslashes)
        for quote in quotes.replace(delimiter, "") or '"'
        for has_backslashes in ((False, True) if f"\\{quote}" in whole else (False,))
    ]


def _best_quoting(lines: list[str], delimiter: str, given: str | None) -> Dialect:
    """Another than the usual must make the table more regular, or enclose a cell in every row."""
    usual, *others = _quotings(lines, delimiter, given)
    if not others:
        return usual

    def merit(dialect: Dialect) -> tuple[float, int, bool]:
        rows = [cells for _, cells in parse_cells(lines, dialect)]
        faults = sum(isinstance(cells, Malformed) for cells in rows[:-1])
        mark = dialect.quote or ""
        opened = sum(line[0] == mark or delimiter + mark in line for line in lines)
        return _regularity(lines, dialect), -faults, opened >= max(len(rows) - 1, 2)

    return max((usual, *others), key=merit)


def _has_quoted_cells(lines: list[str]) -> bool:
    """Whether, between tabs, quotation marks enclose cells as a spreadsheet's do, or are text."""
    raw = [line.split("\t") for line in lines]
    opened = [cell for row in raw for cell in row if cell.startswith('"')]
    if not opened:
        return not any('"' in line for line in lines)
    parsed = [cells for _, cells in parse_cells(lines, Dialect("\t"))]
    rows = [cells for cells in parsed if isinstance(cells, list)]
    if any(isinstance(cells, Malformed) for cells in parsed[:-1]) or not rows:
        return False
    if len({len(row) for row in rows}) < len({len(row) for row in raw}):
        return True
    return any('""' in cell for cell in opened) or (
        len(rows) == len(raw) and len(opened) >= len(raw) - 1
    )


def parse_cells(
    lines: Iterable[str], dialect: Dialect, *, is_exact: bool = False
) -> Iterator[Cells]:
    """Each row after the number of its first line.

    A cell in quotation marks is `Verbatim` if `is_exact`, or if it could be taken for missing.
    """
    delimiter, quote, has_backslashes = dialect
    if quote is None:
        yield from enumerate((line.split(delimiter) for line in lines), 1)
        return
    csv.field_size_limit(limits.DOCUMENT_CHARACTERS)
    parse = partial(
        csv.reader, delimiter=delimiter, quotechar=quote, strict=True, skipinitialspace=not is_exact
    )
    source = map(partial(_doubled, quote), lines) if has_backslashes else iter(lines)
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
                if is_exact or not MARKERS.isdisjoint(cells):
                    _mark_quoted(cells, "\n".join(taken), quote, is_exact=is_exact)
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


def _doubled(quote: str, line: str) -> str:
    return "\\".join(part.replace(f"\\{quote}", quote * 2) for part in line.split("\\\\"))


def _mark_quoted(cells: list[str], written: str, quote: str, *, is_exact: bool) -> None:
    at = 0
    for index, cell in enumerate(cells if quote in written else ()):
        while not is_exact and written.startswith(" ", at):
            at += 1
        if written.startswith(quote, at):
            cells[index] = Verbatim(cell) if is_exact or cell in MARKERS else cell
            at += cell.count(quote) + 2 * len(quote)
        at += len(cell) + 1
