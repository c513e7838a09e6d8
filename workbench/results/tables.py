"""Results as aligned text, and the rules for showing any value safely."""

from __future__ import annotations

import heapq
import re
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any

from rich.cells import cell_len, set_cell_size

from workbench.results.citations import Citation
from workbench.results.columns import UNGROUPED, ResultColumn, for_people
from workbench_data.controls import visible
from workbench_data.labels import labels_in

if TYPE_CHECKING:
    from workbench.results.result import Result
    from workbench.results.rows import Block

TABLE_ROWS = 20
GAP = "  "
_NARROWEST = 8
_CITATIONS_ACROSS = 4
_PERCENT = re.compile(r"\.(\d)%")
_MOST_DIGITS = 8


def is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def shown(value: Any, name: str = "", formats: Mapping[str, str] | None = None) -> str:
    """A value as people read it, on one line. `name` is its column, or its key in `formats`."""
    if value is None:
        return ""
    if isinstance(name, ResultColumn) and name.holds_labels:
        value = labels_in(value) or value
    if isinstance(value, str):
        return visible(value).replace("\n", " ")
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Mapping):
        return ", ".join(f"{shown(k)} {shown(v, name, formats)}" for k, v in value.items())
    if isinstance(value, list | tuple):
        return ", ".join(shown(item, name, formats) for item in value)
    if not is_number(value):
        return shown(str(value))
    declared = name.number_format if isinstance(name, ResultColumn) else None
    number_format = (formats or {}).get(name, declared)
    if decimals := _PERCENT.fullmatch(number_format or ""):
        return percent(value, int(decimals[1]))
    if isinstance(value, Integral):
        return format(value, "," if number_format is None else number_format)
    if number_format is None or number_format == UNGROUPED:
        number_format = ".3g" if 0 < abs(value) < 0.001 else ",.4f"
    return format(value, number_format)


def percent(share: float, digits: int = 1) -> str:
    """With more digits where it would otherwise read as all or none: 1,999 of 2,000 is 99.95%."""
    while 0 < share < 1 and round(100 * share, digits) in (0, 100) and digits < _MOST_DIGITS:
        digits += 1
    return f"{share:.{digits}%}"


def quantity(count: int, noun: str) -> str:
    """As in "1 row" and "2,000 rows"."""
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def to_the_minute(timestamp: str) -> str:
    """An ISO timestamp as people read it."""
    return timestamp[:16].replace("T", " ")


def heading(name: str) -> str:
    return shown(name).replace("_", " ")


def fit_widths(wanted: Sequence[int], numeric: Sequence[bool], room: int) -> list[int]:
    """Narrow the widest columns of text until all fit. Numbers are never cut."""
    widths = list(wanted)
    texts = sorted((-widths[index], index) for index in range(len(widths)) if not numeric[index])
    excess = sum(widths) + len(GAP) * (len(widths) - 1) - room
    while excess > 0 and texts:
        _, widest = texts[0]
        if widths[widest] <= _NARROWEST:
            break
        cut = min(max(1, excess // (2 * len(texts))), widths[widest] - _NARROWEST)
        widths[widest] -= cut
        excess -= cut
        heapq.heapreplace(texts, (-widths[widest], widest))
    return widths


def fitted(text: str, width: int, *, right: bool = False) -> str:
    """Text padded or cut to a number of cells. Right-aligned text keeps its end."""
    if (size := cell_len(text)) <= width:
        return " " * (width - size) + text if right else text + " " * (width - size)
    if not right:
        return set_cell_size(text, width - 1) + "…"
    text = text[-2 * width :]
    while cell_len(text) >= width:
        text = text[1:]
    return fitted(f"…{text}", width, right=True)


def without_middle(text: str, width: int) -> str:
    """A hit that is too long keeps its two ends, which are what was searched for."""
    if cell_len(text) <= width:
        return text
    end = fitted(text, width // 2 + 1, right=True).lstrip()
    return set_cell_size(text, width - cell_len(end)) + end


def abridged(value: Any, width: int | None) -> Any:
    """A citation takes only so much of a table's width."""
    return (
        value.within(width // _CITATIONS_ACROSS) if width and isinstance(value, Citation) else value
    )


def table_lines(
    columns: Sequence[str],
    rows: Sequence[Mapping[str, Any]],
    width: int | None = None,
    formats: Mapping[str, str] | None = None,
    *,
    wraps: bool = False,
) -> Iterator[str]:
    """A heading line, then one line for each row, or as many as it needs if it `wraps`."""
    cells = [[heading(name) for name in columns]]
    cells += [
        [shown(abridged(row.get(name), width), name, formats) for name in columns] for row in rows
    ]
    numeric = [any(is_number(row.get(name)) for row in rows) for name in columns]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    if width:
        widths = fit_widths(widths, numeric, width)
    right = [
        ResultColumn.of(name).is_right(has_numbers=n)
        for n, name in zip(numeric, columns, strict=True)
    ]
    for place, name in enumerate(columns):
        for texts in cells if ResultColumn.of(name).is_hit and not wraps else ():
            texts[place] = without_middle(texts[place], widths[place])
    for line in _wrapped(cells, widths) if wraps else cells:
        each = zip(line, widths, right, strict=True)
        yield GAP.join(fitted(text, size, right=side) for text, size, side in each).rstrip()


def _wrapped(cells: Sequence[Sequence[str]], widths: Sequence[int]) -> Iterator[Sequence[str]]:
    for line in cells:
        pieces = (
            textwrap.wrap(text, max(size, _NARROWEST), subsequent_indent=GAP)
            for text, size in zip(line, widths, strict=True)
        )
        yield from zip_longest(*pieces, fillvalue="")


def block_text(block: Block, width: int | None, formats: Mapping[str, str] | None = None) -> str:
    if isinstance(block, str):
        return visible(block)
    return "\n".join(table_lines(list(block[0]), block, width, formats)) if block else ""


def summary_pairs(result: Result) -> list[tuple[str, str]]:
    """The summary's names and values as people read them, less the count of rows."""
    pairs = ((name, shown(value, name, result.formats)) for name, value in result.summary.items())
    return [(heading(name), text) for name, text in pairs if name != "total" and text]


def row_count(result: Result, limit: int) -> str:
    total = len(result.rows)
    if 0 < limit < total:
        return f"{limit:,} of {total:,} rows"
    return quantity(total, "row") if total else visible(result.empty) or "No rows."


def _lead_says_all(result: Result) -> bool:
    """Whether the only cell, such as a document's text, is already shown above the table."""
    return result.is_all_in_lead or (
        len(result.rows) == 1 and list(result.lead) == list(result.rows[0].values())
    )


def summary_text(result: Result) -> str:
    pairs = summary_pairs(result)
    names = max((cell_len(name) for name, _ in pairs), default=0)
    return "\n".join(f"{fitted(name, names)}{GAP}{text}" for name, text in pairs)


def first_lines(result: Result, limit: int, width: int | None) -> list[str]:
    """The table of so many rows (0: all)."""
    rows = result.rows[: limit or None]
    columns = for_people(result.columns)
    return (
        list(table_lines(columns, rows, width, result.formats, wraps=result.wraps)) if rows else []
    )


def as_text(result: Result, limit: int = TABLE_ROWS, width: int | None = None) -> str:
    """The summary, the first rows (0: all) and the total."""
    parts = [summary_text(result)]
    parts += [block_text(block, width, result.formats) for block in result.lead]
    if result.columns and not _lead_says_all(result):
        parts.append("\n".join([*first_lines(result, limit, width), row_count(result, limit)]))
    return "\n\n".join(part for part in parts if part)
