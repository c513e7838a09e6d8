"""Rows as CSV, TSV and Parquet, written so that each value can be read back as it was."""

import marshal
import re
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import IO, Any, TextIO, cast

import numpy as np

from workbench_storage.formats.exported import (
    SIGNATURE,
    field_columns,
    guarded,
    unmixed,
    would_change,
)
from workbench_storage.store import to_json

Value = str | bool | int | float | None
Table = Iterable[Sequence[Any]]

_BATCH = 20_000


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
    columns: Sequence[str], rows: Table, file: TextIO, delimiter: str, *, raw: bool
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

    file.write(delimiter.join(map(_quoted if raw else cell, columns)) + "\r\n")
    # An empty line would be no row at all.
    lines = (delimiter.join(map(cell, row, are_fields)) or '""' for row in rows)
    file.writelines(f"{line}\r\n" for line in lines)


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def write_parquet(columns: Sequence[str], rows: Table, file: IO[bytes]) -> None:
    """A column's type is known only after the last row, so the rows wait in a nameless file."""
    import polars as pl
    from polars.io.plugins import register_io_source

    kinds: list[set[type]] = [set() for _ in columns]
    batches = 0
    with tempfile.TemporaryFile() as waiting:
        remaining = iter(rows)
        while batch := [list(map(plain, values)) for values in _by_column(remaining)]:
            for held, values in zip(kinds, batch, strict=True):
                held.update(type(value) for value in values if value is not None)
            marshal.dump(batch, waiting)
            batches += 1
        waiting.seek(0)
        types: dict[tuple[type, ...], Any] = {(bool,): pl.Boolean, (int,): pl.Int64}
        schema = {
            name: pl.Float64 if held - {int} == {float} else types.get(tuple(held), pl.String)
            for name, held in zip(columns, kinds, strict=True)
        }
        mixed = [at for at, held in enumerate(kinds) if len(held) > 1]

        def frames(*_: Any) -> Iterator[pl.DataFrame]:
            for _batch in range(batches):
                data = marshal.load(waiting)
                for at in mixed:
                    if schema[columns[at]] == pl.String:
                        data[at] = list(map(_among_text, data[at]))
                yield pl.DataFrame(data, schema, orient="col")

        register_io_source(frames, schema=schema).sink_parquet(
            file, row_group_size=_BATCH, metadata={SIGNATURE: " ".join(["mixed", *map(str, mixed)])}
        )


def _by_column(rows: Iterator[Sequence[Any]]) -> Iterator[Sequence[Any]]:
    return zip(*islice(rows, _BATCH), strict=True)


def _among_text(value: Value) -> str | None:
    is_safe = value is None or (isinstance(value, str) and unmixed(value) == value)
    return cast(str | None, value) if is_safe else to_json(value)
