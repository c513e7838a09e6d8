"""Rows as CSV, TSV, JSON and Parquet, written so that each value can be read back as it was."""

import marshal
import re
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice, repeat
from typing import IO, Any, TextIO, cast

import numpy as np

from workbench.results.columns import ResultColumn
from workbench_analysis.arrays import run_lengths, run_starts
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
Numbers = np.ndarray[Any, Any]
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
            return _once_for_each_run(_as_python_spells, values)
        if not is_field and (spelled := _one_line_texts(values, delimiter, cell)) is not None:
            return spelled
        kinds = set(map(type, values))
        if kinds == {float}:
            return cells(np.array(values), is_field)
        if kinds <= {int, type(None)}:
            by_value = {value: cell(value) for value in set(values)}
            return list(map(by_value.__getitem__, values))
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


def _once_for_each_run(spell: Callable[[Numbers], list[str]], numbers: Numbers) -> list[str]:
    """Most of a ranked list is ties, so its numbers come in long runs."""
    starts = run_starts(numbers.view(f"i{numbers.itemsize}"))  # Bits tell 0.0 from -0.0.
    if 2 * len(starts) > len(numbers):
        return spell(numbers)
    spellings = np.array(spell(numbers[starts]), object)
    return cast(list[str], spellings.repeat(run_lengths(starts, len(numbers))).tolist())


def _as_json_spells(numbers: Numbers) -> list[str]:
    return to_json(np.ascontiguousarray(numbers))[1:-1].split(",") if len(numbers) else []


def _as_python_spells(numbers: Numbers) -> list[str]:
    """orjson finds the same digits ten times as fast, but differs in exponents, nan and inf."""
    spellings = _as_json_spells(numbers)
    if numbers.dtype.kind == "f":
        is_alike = (numbers == 0) | ((abs(numbers) >= 1e-4) & (abs(numbers) < 1e15))
        others = np.flatnonzero(~is_alike)
        for place, number in zip(others.tolist(), numbers[others].tolist(), strict=True):
            spellings[place] = str(number)
    return spellings


def json_objects(columns: Sequence[str], batch: Batch) -> Iterator[str]:
    """Each row as JSON."""
    pieces: list[Iterable[str]] = []
    for name, values in zip(columns, batch, strict=True):
        pieces.append(repeat(f"{',' if pieces else '{'}{to_json(str(name))}:"))
        if isinstance(values, np.ndarray):
            pieces.append(_once_for_each_run(_as_json_spells, values))
        else:
            pieces.append(_each_as_json(values))
    return map("".join, zip(*pieces, repeat("}")))


def _each_as_json(values: Sequence[Any]) -> list[str]:
    """One call spells them all. Indented, each has a line, unless it holds further values."""
    lines = to_json(values, indented=True)[4:-2]
    if lines.count("\n") + 1 == len(values):
        return lines.split(",\n  ")
    return list(map(to_json, values))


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
