"""Rows as CSV, TSV, JSON and Parquet, written so that each value can be read back as it was."""

import marshal
import re
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import IO, Any, TextIO, cast

import numpy as np
import orjson

from workbench.results.columns import ResultColumn
from workbench_storage.formats.exported import (
    FORMULA_SIGNS,
    SIGNATURE,
    field_columns,
    guarded,
    unmixed,
    would_change,
)
from workbench_storage.store import to_json

Value = str | bool | int | float | None
Table = Iterable[Sequence[Any]]
Batch = Sequence[Any]
"""Some rows as the values of each column: a list, or an array of 64-bit numbers."""

_ROWS_IN_A_GROUP = 20_000
_LINES_IN_A_WRITE = 200
"""Few, since one wide character makes all of a string slow to join and to encode."""
_MAY_NEED_A_GUARD = re.compile(rf"\n(?=[\s'{FORMULA_SIGNS}])")


def plain(value: Any) -> Value:
    """A value that one cell can hold."""
    if value is None or type(value) in (str, bool, int, float):
        return cast(Value, value)
    if isinstance(value, np.floating):
        return float(str(value))  # Its shortest digits, also in single precision.
    if isinstance(value, np.generic):
        return plain(value.item())
    return to_json(value) if isinstance(value, dict | list | tuple | np.ndarray) else str(value)


def write_delimited(
    columns: Sequence[str], batches: Iterable[Batch], file: TextIO, delimiter: str, *, raw: bool
) -> None:
    """Quotation marks that a cell does not need tell the workbench how to read it back.

    Around the columns' names, they say that no cell is guarded. Around a document's field, they
    say that it is text although it spells a number or n/a. The csv module quotes only by type.
    """
    needs_quotes = re.compile(f'[{delimiter}"\r\n]').search
    fields = set(field_columns(columns) or ())
    are_fields = [name in fields for name in columns]

    def cell(value: Any, is_field: bool = False) -> str:
        if type(value) is not str:
            value = plain(value)
            if not isinstance(value, str):
                return "" if value is None else str(value)
        text = value if raw else guarded(value)
        if needs_quotes(text) or text[:1] == " " or (is_field and would_change(value)):
            return _quoted(text)
        return text

    def cells(values: Any, is_field: bool) -> list[str]:
        if isinstance(values, np.ndarray):
            return _spelled_numbers(values)
        if not is_field and (spelled := _one_line_texts(values, delimiter, cell)) is not None:
            return spelled
        # Many rows share one object, such as a year. Equality would take 1 for True.
        distinct = dict(zip(map(id, values), values, strict=True))
        spellings = {key: cell(value, is_field) for key, value in distinct.items()}
        return list(map(spellings.__getitem__, map(id, values)))

    file.write(delimiter.join(map(_quoted if raw else cell, columns)) + "\r\n")
    for batch in batches:
        lines: Iterator[str] = map(delimiter.join, zip(*map(cells, batch, are_fields), strict=True))
        if len(columns) == 1:  # An empty line would be no row at all.
            lines = (line or '""' for line in lines)
        while some := list(islice(lines, _LINES_IN_A_WRITE)):
            file.write("\r\n".join([*some, ""]))


def _one_line_texts(
    values: Sequence[Any], delimiter: str, cell: Callable[[str], str]
) -> list[str] | None:
    """The cells, if all are such texts. They are searched together, for the few that need care."""
    try:
        joined = "\n".join(["", *values])
    except TypeError:
        return None
    if "\r" in joined or joined.count("\n") != len(values):
        return None
    cells = list(values)
    if delimiter in joined or '"' in joined:
        cells = [_quoted(v) if '"' in v else f'"{v}"' if delimiter in v else v for v in values]
    row = end = 0
    for found in _MAY_NEED_A_GUARD.finditer(joined):
        row, end = row + joined.count("\n", end, found.start()), found.start()
        cells[row] = cell(values[row])
    return cells


def _spelled_numbers(numbers: np.ndarray[Any, Any]) -> list[str]:
    """Each different fraction is spelled only once: a list of rates has few."""
    if numbers.dtype.kind == "i" and len(numbers):
        return to_json(np.ascontiguousarray(numbers))[1:-1].split(",")
    bits, places = np.unique(numbers.view(np.int64), return_inverse=True)
    spellings = np.array(list(map(str, bits.view(numbers.dtype).tolist())), object)
    return cast(list[str], spellings[places].tolist())


def json_objects(columns: Sequence[str], batch: Batch) -> Iterator[str]:
    """Each row as JSON."""
    pairs = (to_json(str(name)).replace("%", "%%") + ":%s" for name in columns)
    template = "{" + ",".join(pairs) + "}"
    texts = (
        to_json(np.ascontiguousarray(values))[1:-1].split(",")
        if isinstance(values, np.ndarray)
        else map(bytes.decode, map(orjson.dumps, values))
        for values in batch
    )
    return map(template.__mod__, zip(*texts, strict=True))


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def write_parquet(columns: Sequence[str], batches: Iterable[Batch], file: IO[bytes]) -> None:
    """An undeclared type is known only after the last row, so the rows wait in a nameless file."""
    import polars as pl
    from polars.io.plugins import register_io_source

    kinds: list[set[type]] = [{c.kind} if c.kind else set() for c in map(ResultColumn.of, columns)]
    sizes: list[int] = []
    with tempfile.TemporaryFile() as waiting:
        for batch in batches:
            data = [v.tolist() if isinstance(v, np.ndarray) else list(map(plain, v)) for v in batch]
            for held, values in zip(kinds, data, strict=True):
                held.update(set(map(type, values)) - {type(None)})
            waiting.write(blob := marshal.dumps(data))
            sizes.append(len(blob))
        waiting.seek(0)
        types: dict[tuple[type, ...], Any] = {(bool,): pl.Boolean, (int,): pl.Int64}
        schema = {
            str(name): pl.Float64 if held - {int} == {float} else types.get(tuple(held), pl.String)
            for name, held in zip(columns, kinds, strict=True)
        }
        mixed = [at for at, held in enumerate(kinds) if len(held) > 1]

        def frames(*_: Any) -> Iterator[pl.DataFrame]:
            for size in sizes:
                data = marshal.loads(waiting.read(size))
                for at in mixed:
                    if schema[columns[at]] == pl.String:
                        data[at] = list(map(_among_text, data[at]))
                yield pl.DataFrame(data, schema, orient="col")

        register_io_source(frames, schema=schema).sink_parquet(
            file,
            row_group_size=_ROWS_IN_A_GROUP,
            metadata={SIGNATURE: " ".join(["mixed", *map(str, mixed)])},
        )


def _among_text(value: Value) -> str | None:
    is_safe = value is None or (isinstance(value, str) and unmixed(value) == value)
    return cast(str | None, value) if is_safe else to_json(value)
