"""The sizes of a Parquet file's pages, read from their headers without unpacking any.

polars does not tell them. The footer and the headers are Thrift structs in its compact protocol,
whose fields are numbered in the format's parquet.thrift.
"""

import io
from collections.abc import Iterator
from typing import IO, Any, NamedTuple

_ROW_GROUPS, _CHUNKS, _CHUNK_METADATA = 4, 1, 3
_TYPE, _CHUNK_SIZE, _DATA_OFFSET, _DICTIONARY_OFFSET = 1, 7, 9, 11
_UNPACKED_SIZE, _PACKED_SIZE, _DATA_HEADER, _DICTIONARY_HEADER, _DATA_HEADER_V2 = 2, 3, 5, 7, 8
_VALUES, _ENCODING, _ENCODING_V2 = 1, 2, 4
_BYTE_ARRAYS = (6, 7)
_BY_PREFIX, _BY_DICTIONARY = 7, (2, 8)

_TRUE, _FALSE, _BYTE, _DOUBLE, _BINARY, _STRUCT = 1, 2, 3, 7, 8, 12
_INTEGERS, _LISTS = (4, 5, 6), (9, 10)
_LONG_LIST = 15


class ParquetPage(NamedTuple):
    size: int
    """Its bytes once decompressed."""
    values: int
    dictionary_size: int = 0
    """The bytes of the dictionary, if its values are strings that are looked up in one."""
    shares_prefixes: bool = False
    """Whether each string repeats the start of the one before, without holding it again."""

    @property
    def most_bytes(self) -> int:
        """The most that its values can come to."""
        longest = self.size if self.shares_prefixes else self.dictionary_size
        return self.size + self.values * longest


def read_pages(stream: IO[bytes]) -> Iterator[ParquetPage]:
    """Raises ValueError if the file is not Parquet."""
    try:
        stream.seek(-8, io.SEEK_END)
        stream.seek(-8 - int.from_bytes(stream.read(4), "little"), io.SEEK_END)
        for group in _struct(stream).get(_ROW_GROUPS, ()):
            for chunk in group[_CHUNKS]:
                yield from _pages_of(stream, chunk[_CHUNK_METADATA])
    except (LookupError, TypeError, AttributeError, RecursionError, OSError) as error:
        raise ValueError("the footer or a page's header is damaged") from error


def _pages_of(stream: IO[bytes], chunk: dict[int, Any]) -> Iterator[ParquetPage]:
    start = chunk.get(_DICTIONARY_OFFSET) or chunk[_DATA_OFFSET]
    end, dictionary_size = start + chunk[_CHUNK_SIZE], 0
    while start < end:
        stream.seek(start)
        header = _struct(stream)
        size, packed_size = header[_UNPACKED_SIZE], header[_PACKED_SIZE]
        start = stream.tell() + packed_size
        data = header.get(_DATA_HEADER) or header.get(_DATA_HEADER_V2, {})
        values = data.get(_VALUES, 0)
        if min(size, packed_size, values) < 0:
            raise ValueError("a size is negative")
        if _DICTIONARY_HEADER in header and chunk[_TYPE] in _BYTE_ARRAYS:
            dictionary_size = size
        encoding = data.get(_ENCODING if _DATA_HEADER in header else _ENCODING_V2)
        looked_up = dictionary_size if encoding in _BY_DICTIONARY else 0
        yield ParquetPage(size, values, looked_up, encoding == _BY_PREFIX)


def _struct(stream: IO[bytes]) -> dict[int, Any]:
    fields: dict[int, Any] = {}
    number = 0
    while mark := stream.read(1)[0]:
        step, kind = divmod(mark, 16)
        number = number + step if step else _integer(stream)
        fields[number] = kind == _TRUE if kind in (_TRUE, _FALSE) else _value(stream, kind)
    return fields


def _value(stream: IO[bytes], kind: int) -> Any:
    """An integer, list or struct. Other values are stepped over."""
    if kind in _INTEGERS:
        return _integer(stream)
    if kind == _STRUCT:
        return _struct(stream)
    if kind in _LISTS:
        length, item_kind = divmod(stream.read(1)[0], 16)
        length = _unsigned(stream) if length == _LONG_LIST else length
        return [_value(stream, item_kind) for _ in range(length)]
    if kind == _BINARY:
        stream.seek(_unsigned(stream), io.SEEK_CUR)
        return None
    return stream.read({_TRUE: 1, _FALSE: 1, _BYTE: 1, _DOUBLE: 8}[kind])[0]


def _integer(stream: IO[bytes]) -> int:
    size, is_negative = divmod(_unsigned(stream), 2)
    return -size - 1 if is_negative else size


def _unsigned(stream: IO[bytes]) -> int:
    number = 0
    for shift in range(0, 70, 7):
        goes_on, bits = divmod(stream.read(1)[0], 128)
        number += bits << shift
        if not goes_on:
            return number
    raise ValueError("a number does not end")
