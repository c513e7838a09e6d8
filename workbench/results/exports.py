"""Results as files and as data. A user's text stays text in each format."""

from __future__ import annotations

import html
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, Literal, TextIO, get_args

from workbench.files.writing import new_file
from workbench.results import tables
from workbench.results.columns import ResultColumn
from workbench_data.errors import WorkbenchError
from workbench_data.progress import Progress, silent
from workbench_storage.store import to_json

if TYPE_CHECKING:
    import pandas

    from workbench.results.result import Result
    from workbench.results.rows import Row

Format = Literal["table", "json", "jsonl", "csv", "tsv", "xlsx", "parquet", "markdown"]
FORMATS: tuple[Format, ...] = get_args(Format)
BINARY_FORMATS = ("xlsx", "parquet")

_BY_SUFFIX: dict[str, Format] = {
    ".csv": "csv",
    ".tsv": "tsv",
    ".xlsx": "xlsx",
    ".parquet": "parquet",
    ".jsonl": "jsonl",
    ".json": "json",
    ".md": "markdown",
    ".txt": "table",
}
SUFFIXES = tuple(_BY_SUFFIX)
_DELIMITERS = {"csv": ",", "tsv": "\t"}
_ROWS_BETWEEN_REPORTS = 5_000
_ROWS_IN_A_BATCH = 50_000
"""Of rows that come a column at a time."""
_MARKDOWN = re.compile(r"[\\`*_\[\]<>|&~$]")


def format_of(path: Path) -> Format:
    if path.suffix.lower() not in _BY_SUFFIX:
        raise WorkbenchError(
            f"The name {path.name!r} does not say which format to write.",
            f"End it in one of {' '.join(SUFFIXES)}, or give --format.",
        )
    return _BY_SUFFIX[path.suffix.lower()]


def save(
    result: Result,
    path: Path,
    form: Format | None = None,
    *,
    limit: int = 0,
    raw: bool = False,
    overwrite: bool = False,
    progress: Progress = silent,
) -> None:
    form = form or format_of(path)
    with new_text_file(path, form, overwrite=overwrite) as file:
        write(result, file, form, limit=limit, raw=raw, progress=progress)


@contextmanager
def new_text_file(path: Path, form: Format, *, overwrite: bool) -> Iterator[TextIO]:
    # Excel reads a CSV file as UTF-8 only if it begins with the byte order mark.
    encoding = "utf-8-sig" if form in _DELIMITERS else "utf-8"
    with (
        new_file(path, overwrite=overwrite) as draft,
        draft.open("w", encoding=encoding, newline="") as file,
    ):
        yield file


def write(
    result: Result,
    file: TextIO,
    form: Format,
    *,
    limit: int = 0,
    raw: bool = False,
    width: int | None = None,
    progress: Progress = silent,
) -> None:
    """Write the first `limit` rows (0: all), a page at a time.

    `raw` leaves out the apostrophes that keep a spreadsheet from running cells of CSV and TSV.
    """
    match form:
        case "table":
            file.write(tables.as_text(result, limit, width) + "\n")
        case "json":
            file.write(f'{{"summary": {to_json(result.summary)}, "rows": [')
            for index, lines in enumerate(_json_lines(result, limit, progress)):
                file.write(("," if index else "") + "\n" + ",\n".join(lines))
            file.write("\n]}\n")
        case "jsonl":
            for lines in _json_lines(result, limit, progress):
                file.write("\n".join(lines) + "\n")
        case "csv" | "tsv":
            write_table(*_as_table(result, limit, progress), file, form, raw=raw)
        case "xlsx" | "parquet":
            check_printable(form, file)
            _write_binary(result, file.buffer, form, limit, progress)
        case "markdown":
            rows = chain.from_iterable(
                result.rows[some] for some in _pages(result, limit, progress)
            )
            file.writelines(f"{line}\n" for line in markdown_lines(result, rows))


def write_table(
    columns: Sequence[str], batches: Iterable[list[Any]], file: TextIO, form: Format, *, raw: bool
) -> None:
    """As CSV or TSV. A batch is some rows, as the values of each column."""
    from workbench.results.table_files import write_delimited

    if isinstance(file, io.TextIOWrapper):
        file.reconfigure(newline="")  # Windows would change the line ends within texts.
    write_delimited(columns, batches, file, _DELIMITERS[form], raw=raw)


def check_printable(form: Format | None, file: TextIO | None) -> None:
    """Refuse to write a binary format to anything but a file or a pipe."""
    if form in BINARY_FORMATS and (file is None or file.isatty() or not hasattr(file, "buffer")):
        raise WorkbenchError(
            f"The format {form} is not text, so it cannot be printed.",
            f"Write it to a file, with --output NAME.{form}.",
        )


def _write_binary(
    result: Result, file: IO[bytes], form: Format, limit: int, progress: Progress
) -> None:
    from workbench.results.table_files import write_parquet
    from workbench.results.workbook_files import write_workbook

    columns, batches = _as_table(result, limit, progress)
    if form == "xlsx":
        rows = chain.from_iterable(zip(*batch, strict=True) for batch in batches)
        write_workbook(columns, rows, file, height=_height(result, limit))
    else:
        write_parquet(columns, batches, file)


def _as_table(
    result: Result, limit: int, progress: Progress
) -> tuple[Sequence[str], Iterable[list[Any]]]:
    """The columns, and their values in batches. A result without any is one row, its summary."""
    if not result.columns:
        return list(result.summary), [[[value] for value in result.summary.values()]]

    def batch(places: slice) -> list[Any]:
        if _is_long_by_column(result, limit):
            return result.rows.columns_at(result.columns, places)
        rows = result.rows[places]
        return [[row.get(name) for row in rows] for name in result.columns]

    return result.columns, map(batch, _pages(result, limit, progress))


def _json_lines(result: Result, limit: int, progress: Progress) -> Iterator[Iterable[str]]:
    """The rows as JSON objects, in batches."""
    for some in _pages(result, limit, progress):
        if _is_long_by_column(result, limit):
            from workbench.results.table_files import json_objects

            yield json_objects(result.columns, result.rows.columns_at(result.columns, some))
        else:
            yield map(to_json, result.rows[some])


def _is_long_by_column(result: Result, limit: int) -> bool:
    """A first few rows may be at hand although whole columns have yet to be worked out."""
    return result.rows.is_by_column and _height(result, limit) > _ROWS_BETWEEN_REPORTS


def _height(result: Result, limit: int) -> int:
    return min(limit, len(result.rows)) if limit else len(result.rows)


def _pages(result: Result, limit: int, progress: Progress) -> Iterator[slice]:
    total = _height(result, limit)
    size = _ROWS_IN_A_BATCH if _is_long_by_column(result, limit) else _ROWS_BETWEEN_REPORTS
    if size == _ROWS_IN_A_BATCH:
        # A list whose end is out of reach is refused before any of it is written.
        result.rows.columns_at(result.columns[:1], slice(total - 1, total))
    for start in range(0, total, size):
        progress("Writing rows", start, total)
        yield slice(start, min(start + size, total))


def markdown_text(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", tables.shown(text))


def markdown_table(
    columns: Sequence[str], rows: Iterable[Mapping[str, Any]], formats: Mapping[str, str]
) -> Iterator[str]:
    def line(cells: Iterable[str]) -> str:
        return f"| {' | '.join(map(markdown_text, cells))} |"

    yield line(map(tables.heading, columns))
    yield line("---" for _ in columns)
    for row in rows:
        yield line(tables.shown(row.get(name), name, formats) for name in columns)


def markdown_lines(result: Result, rows: Iterable[Row]) -> Iterator[str]:
    if pairs := tables.summary_pairs(result):
        yield from (f"- {markdown_text(name)}: {markdown_text(text)}" for name, text in pairs)
        yield ""
    for block in filter(None, result.lead):
        if isinstance(block, str):
            yield markdown_text(block)
        else:
            yield from markdown_table(list(block[0]), block, result.formats)
        yield ""
    if result.columns:
        yield from markdown_table(result.columns, rows, result.formats)


def as_html(result: Result) -> str:
    def line(tag: str, cells: Iterable[str]) -> str:
        return f"<tr>{''.join(f'<{tag}>{html.escape(cell)}</{tag}>' for cell in cells)}</tr>"

    facts = " · ".join(f"{name} {text}" for name, text in tables.summary_pairs(result))
    lines = [line("th", map(tables.heading, result.columns))] + [
        line("td", (tables.shown(row.get(name), name, result.formats) for name in result.columns))
        for row in result.rows[: tables.TABLE_ROWS]
    ]
    notices = "".join(f"<p><em>{html.escape(notice)}</em></p>" for notice in result.notices)
    count = tables.row_count(result, tables.TABLE_ROWS) if result.columns else ""
    # The class keeps a notebook from reading dollar signs as mathematics.
    return (
        f'<div class="tex2jax_ignore mathjax_ignore"><p>{html.escape(facts)}</p>'
        f"<table>{''.join(lines)}</table><p>{html.escape(count)}</p>{notices}</div>"
    )


def to_dataframe(result: Result) -> pandas.DataFrame:
    try:
        import pandas
    except ImportError:
        raise WorkbenchError("A DataFrame needs pandas.", "Run: pip install pandas") from None
    names = list(map(str, result.columns))
    if not result.rows.is_by_column:
        return pandas.DataFrame(map(dict, result.rows), columns=names)
    values = result.rows.columns_at(result.columns, slice(None))
    return pandas.DataFrame(
        {
            str(name): pandas.Series(some, dtype=str if ResultColumn.of(name).kind is str else None)
            for name, some in zip(result.columns, values, strict=True)
        }
    )
