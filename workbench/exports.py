"""Results as files and as data. A user's text stays text in each format."""

import csv
import html
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TextIO, get_args

from workbench import tables
from workbench.file_writing import new_file
from workbench.results import Result, Row
from workbench_data.errors import WorkbenchError
from workbench_data.progress import Progress, silent
from workbench_storage.store import to_json

if TYPE_CHECKING:
    import pandas

Format = Literal["table", "json", "jsonl", "csv", "markdown"]
FORMATS: tuple[Format, ...] = get_args(Format)

_BY_SUFFIX: dict[str, Format] = {
    ".txt": "table",
    ".json": "json",
    ".jsonl": "jsonl",
    ".csv": "csv",
    ".md": "markdown",
}
_ROWS_BETWEEN_REPORTS = 5_000
_FORMULA = re.compile(r"\s*(?![-+]\d+(\.\d+)?$)[=+\-@＝＋－＠]|[\t\r]")
_MARKDOWN = re.compile(r"[\\`*_\[\]<>|&~$]")


def format_of(path: Path) -> Format:
    if path.suffix.lower() not in _BY_SUFFIX:
        raise WorkbenchError(
            f"The name {path.name!r} does not say which format to write.",
            f"End it in one of {' '.join(_BY_SUFFIX)}, or give --format.",
        )
    return _BY_SUFFIX[path.suffix.lower()]


def save(
    result: Result,
    path: Path,
    form: Format | None = None,
    *,
    limit: int = 0,
    overwrite: bool = False,
    progress: Progress = silent,
) -> None:
    form = form or format_of(path)
    # Excel reads a CSV file as UTF-8 only if it begins with the byte order mark.
    encoding = "utf-8-sig" if form == "csv" else "utf-8"
    with (
        new_file(path, overwrite=overwrite) as draft,
        draft.open("w", encoding=encoding, newline="") as file,
    ):
        write(result, file, form, limit=limit, progress=progress)


def write(
    result: Result,
    file: TextIO,
    form: Format,
    *,
    limit: int = 0,
    width: int | None = None,
    progress: Progress = silent,
) -> None:
    """Write the first `limit` rows (0: all), a page at a time."""
    rows = _reported(result, limit, progress)
    match form:
        case "table":
            file.write(tables.as_text(result, limit, width) + "\n")
        case "json":
            file.write(f'{{"summary": {to_json(result.summary)}, "rows": [')
            for index, row in enumerate(rows):
                file.write(f"{',' if index else ''}\n{to_json(row)}")
            file.write("\n]}\n")
        case "jsonl":
            file.writelines(f"{to_json(row)}\n" for row in rows)
        case "csv":
            columns = result.columns or list(result.summary)
            table = rows if result.columns else [result.summary]
            writer = csv.writer(file)
            writer.writerow(map(_cell, columns))
            writer.writerows([_cell(row.get(name)) for name in columns] for row in table)
        case "markdown":
            file.writelines(f"{line}\n" for line in markdown_lines(result, rows))


def _reported(result: Result, limit: int, progress: Progress) -> Iterator[Row]:
    total = min(limit, len(result.rows)) if limit else len(result.rows)
    rows = result.rows[:limit] if 0 < limit <= _ROWS_BETWEEN_REPORTS else islice(result.rows, total)
    for done, row in enumerate(rows):
        if done % _ROWS_BETWEEN_REPORTS == 0:
            progress("Writing rows", done, total)
        yield row


def _cell(value: Any) -> Any:
    if isinstance(value, dict | list | tuple):
        return to_json(value)
    # A spreadsheet shows a cell that begins with an apostrophe as text, and never runs it.
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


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
    count = tables.row_count(result, tables.TABLE_ROWS) if result.columns else ""
    # The class keeps a notebook from reading dollar signs as mathematics.
    return (
        f'<div class="tex2jax_ignore mathjax_ignore"><p>{html.escape(facts)}</p>'
        f"<table>{''.join(lines)}</table><p>{html.escape(count)}</p></div>"
    )


def to_dataframe(result: Result) -> "pandas.DataFrame":
    try:
        import pandas
    except ImportError:
        raise WorkbenchError("A DataFrame needs pandas.", "Run: pip install pandas") from None
    return pandas.DataFrame(map(dict, result.rows), columns=list(result.columns))
