"""Documents from Python, as a file of JSON Lines in memory, which then loads as any table does."""

import io
import json
import reprlib
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import nullcontext
from datetime import date
from typing import Any

from workbench.commands.python_forms import in_order, is_collection, plain_scalar
from workbench_data.errors import WorkbenchError
from workbench_storage.formats.files import STDIN, File

_SHAPES = "Give a list of strings, a list of dicts, or a DataFrame."
_LARGEST_IN_JSON = 2**63 - 1


def as_file(documents: Any) -> File:
    """Like a pipe it has no place, so its rows are known again by what they hold alone."""
    stream = io.BytesIO()
    for row in _rows(documents):
        stream.write(f"{json.dumps(_plain(row), allow_nan=False)}\n".encode())
    file = File(STDIN, stream.tell(), lambda: nullcontext(stream), allowance=stream.tell())
    file.name = file.relative = "documents"
    return file


def _rows(documents: Any) -> Iterator[Any]:
    if hasattr(documents, "itertuples"):
        documents = _pandas_rows(documents)
    elif hasattr(documents, "iter_rows"):
        documents = documents.iter_rows(named=True)
    elif isinstance(documents, Mapping) or not is_collection(documents):
        raise WorkbenchError(f"`documents` cannot be {reprlib.repr(documents)}.", _SHAPES)
    for row in in_order(documents):
        if hasattr(row, "_asdict"):
            yield row._asdict()
        elif isinstance(row, Mapping | list | tuple):
            yield row
        elif isinstance(row, str) or _plain(row) is None:
            yield {"text": row}
        else:
            raise WorkbenchError(f"A document cannot be {reprlib.repr(row)}.", _SHAPES)


def _pandas_rows(frame: Any) -> Iterable[dict[Any, Any]]:
    """An index is a column if it has a name of its own; otherwise it only numbers the rows."""
    if named := [n for n in frame.index.names if n is not None and n not in frame.columns]:
        frame = frame.reset_index(named)
    if repeated := list(frame.columns[frame.columns.duplicated()]):
        raise WorkbenchError(f"Several columns are named {repeated[0]!r}.", "Rename or drop one.")
    names = list(frame.columns)
    return (dict(zip(names, row, strict=True)) for row in frame.itertuples(index=False, name=None))


def _plain(value: Any) -> Any:
    """A value as JSON holds it, with None for each way of being missing."""
    if isinstance(value, str) or value is None:
        return value
    if isinstance(value, Mapping):
        return {str(name): _plain(cell) for name, cell in value.items()}
    if is_collection(value):
        return list(map(_plain, in_order(value)))
    pandas = sys.modules.get("pandas")
    if (pandas and value is pandas.NA) or value != value:
        return None
    if isinstance(value, bytes):
        raise WorkbenchError(f"{reprlib.repr(value)} is bytes, not text.", "Decode it first.")
    if isinstance(value, date):
        return value.isoformat()
    if hasattr(value, "dtype") and value.dtype.kind in "Mm":  # `item` would count nanoseconds.
        return str(value)
    value = plain_scalar(value)
    return (
        value if isinstance(value, int | float) and abs(value) <= _LARGEST_IN_JSON else str(value)
    )
