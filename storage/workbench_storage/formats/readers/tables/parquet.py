"""Parquet files, and the limit on how far they may expand."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import date, time, timedelta
from decimal import Decimal
from typing import IO, TYPE_CHECKING, Any

import orjson

from workbench_data.errors import WorkbenchError
from workbench_storage.formats import limits
from workbench_storage.formats.columns.class_names import names_in_features
from workbench_storage.formats.exported import SIGNATURE, unmixed
from workbench_storage.formats.files import File
from workbench_storage.formats.inputs import Input
from workbench_storage.formats.readers.json.nested import RowMaker
from workbench_storage.formats.readers.tables.parquet_pages import read_pages
from workbench_storage.formats.records import Layout, Offset, Row

if TYPE_CHECKING:
    import polars

_BATCH = 20_000
_MEASURED_AT_ONCE = 200_000
# What a row and a list's item count for, beside their text. A cell counts as its comma would.
_ROW_BYTES, _ITEM_BYTES = 32, 8


def has_signature(file: File) -> bool:
    return file.head(8).startswith(b"PAR1\x15")


def read(given: Input) -> Layout:
    import polars as pl

    file = given.file
    with _opened(file) as stream:
        _check_size(stream, file)
        stream.seek(0)
        metadata = pl.read_parquet_metadata(stream)
    signature = metadata.get(SIGNATURE)
    mixed_places = set((signature or "").split())
    features, maker = _features(metadata), RowMaker(given.options)
    tag_names = {
        column: names
        for column in features
        if column.endswith("tags") and (names := names_in_features(features, column))
    }

    def rows(offset: Offset) -> Iterator[Row]:
        with _opened(file) as stream:
            table = pl.scan_parquet(stream)
            height = table.select(pl.len()).collect().item()
            for start in range(0, height, _BATCH):
                batch = table.slice(start, _BATCH).collect()
                mixed = [name for at, name in enumerate(batch.columns) if str(at) in mixed_places]
                file.done = file.size * start // height
                for number, record in enumerate(batch.iter_rows(named=True), start + 1):
                    for name in mixed:
                        record[name] = unmixed(record[name])
                    for name, names in tag_names.items():
                        if isinstance(tags := record.get(name), list):
                            record[name] = [names.get(str(tag), tag) for tag in tags]
                    for row in maker.rows({k: _plain(v) for k, v in record.items()}):
                        yield number, row

    return Layout(rows, features=features, notices=maker.notices, is_own=signature is not None)


def _features(metadata: dict[str, str]) -> dict[str, Any]:
    try:
        return dict(orjson.loads(metadata["huggingface"])["info"]["features"])
    except (LookupError, TypeError, ValueError):
        return {}


@contextmanager
def _opened(file: File) -> Iterator[IO[bytes]]:
    import polars as pl

    with file.open_seekable() as stream:
        try:
            yield stream
        except (pl.exceptions.PolarsError, pl.exceptions.PanicException, ValueError) as error:
            raise WorkbenchError(
                f"{file.relative} is not a whole Parquet file.", "Download or copy it again."
            ) from error


def _check_size(stream: IO[bytes], file: File) -> None:
    """Refuse a file that would expand past its allowance, without expanding it.

    Runs and dictionaries let a few bytes stand for any number of rows. The pages' headers bound
    what is compressed and count the values; strings are measured only if that leaves a doubt.
    """
    import polars as pl

    pages = list(read_pages(stream))
    stream.seek(0)
    table = pl.scan_parquet(stream)
    schema, height = table.collect_schema(), table.select(pl.len()).collect().item()
    values = sum(page.values for page in pages)
    items = max(values - height * len(schema), 0)
    left = file.allowance - height * _ROW_BYTES - values - items * _ITEM_BYTES
    if sum(page.size for page in pages) > left:
        raise _expands_too_far(file)
    if sum(page.most_bytes for page in pages) <= left:
        return
    # Strings from a dictionary share its memory, but those with shared prefixes are spelled out.
    longest = max((page.size for page in pages if page.shares_prefixes), default=1)
    step = min(file.allowance // (longest + 1) + 1, _MEASURED_AT_ONCE)
    sizes = [size for at, kind in enumerate(schema.values()) for size in _sizes(pl.nth(at), kind)]
    for start in range(0, height if sizes else 0, step):
        left -= table.slice(start, step).select(pl.sum_horizontal(sizes)).collect().item()
        if left < 0:
            raise _expands_too_far(file)


def _sizes(column: "polars.Expr", kind: Any) -> Iterator["polars.Expr"]:
    """The total bytes of the strings in a column, or in each part of a nested one."""
    import polars as pl

    if isinstance(kind, pl.List | pl.Array):
        yield from _sizes(column.explode(), kind.inner)
    elif isinstance(kind, pl.Struct):
        for index, part in enumerate(kind.fields):
            yield from _sizes(column.struct[index], part.dtype)
    elif isinstance(kind, pl.String | pl.Categorical | pl.Enum):
        yield column.cast(pl.String).str.len_bytes().cast(pl.Int64).sum()
    elif isinstance(kind, pl.Binary):
        yield column.bin.size().cast(pl.Int64).sum()


def _expands_too_far(file: File) -> WorkbenchError:
    return limits.expands_too_far(file.relative, "convert it to CSV or JSON Lines")


def _plain(value: Any) -> Any:
    """A Parquet value as JSON could hold it."""
    match value:
        case dict():
            return {key: _plain(item) for key, item in value.items()}
        case list():
            return [_plain(item) for item in value]
        case date() | time() | timedelta() | Decimal():
            return str(value)
        case bytes():  # Older writers do not mark their strings. The rest are pictures or such.
            with suppress(UnicodeDecodeError):
                return None if b"\0" in value else value.decode()
            return None
    return value
