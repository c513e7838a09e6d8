"""JSON Lines, and JSON in the shapes that hold texts."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

import orjson

from workbench_storage.formats.columns.choosing import TEXT_NAMES
from workbench_storage.formats.columns.text_cells import turns_in
from workbench_storage.formats.decoding import Text
from workbench_storage.formats.inputs import Input
from workbench_storage.formats.readers.json.json_scanner import Scanner, decode_at
from workbench_storage.formats.readers.json.nested import (
    TOO_DEEP,
    RowMaker,
    is_one_whole,
    numbered_cells,
)
from workbench_storage.formats.records import Layout, Malformed, Offset, Record, Row
from workbench_storage.formats.values import SPLITS, plain_name

ARCHIVE_PREFIX = re.compile(r"\s*(?:window\.YTD|Grailbird\.data)\.([\w.]+)\s*=")
"""What comes before the array in the archive that Twitter gives a user."""

OWN_LINES = re.compile(r'\{"document":[0-9]+,"')
_OWN_OBJECT = '{"summary": {"'
_JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"(?:[^"\\\n]|\\.)*"\s*:|\s*\[\s*"[^"\n]*"\s*,\s*"')
_ARRAY_OF_OBJECTS = re.compile(r"\[\s*\{")
_ARRAY_OF_ARRAYS = re.compile(r"\[\s*\[")
_NOT_ROWS = {"errors", "matching_rules"}
_PAIRS_EXAMINED = 200
_DEEPEST_WRAPPING = 4
_PARTS = re.compile(r'"(?:referenced_tweets|includes|mapping|tokens)"\s*:')
_LARGEST_WHOLE = 8_000_000

_Pair = tuple[int, str, Any]


def looks_like(given: Input) -> bool:
    return bool(_JSON_START.match(given.text.head))


def looks_like_lines(given: Input) -> bool:
    text = given.text
    if OWN_LINES.match(text.head):
        return True
    start = text.head.lstrip()[:2]
    if text.file.suffix in (".jsonl", ".ndjson"):
        return start not in ("{\n", "[\n", "[{")
    lines = text.first_lines
    if not (start.startswith("{") and lines and looks_like(given)):
        return False
    # A lone object may be a row, or may map texts to labels.
    return is_object_line(lines[0]) if len(lines) > 1 else len(text.head) > 2 * len(lines[0])


def read_lines(given: Input) -> Layout:
    text, maker = given.text, RowMaker(given.options)

    def rows(offset: Offset) -> Iterator[Row]:
        for number, line in enumerate(text.lines(offset), offset.lines + 1):
            records = records_on(line, maker) if line and not line.isspace() else []
            if not records:
                yield number, None
            for record in records:
                yield number, record

    return Layout(
        rows, text.seekable, notices=maker.notices, is_own=bool(OWN_LINES.match(text.head))
    )


def is_object_line(line: str) -> bool:
    return line.startswith("{") and not any(
        isinstance(record, Malformed) for record in records_on(line, RowMaker())
    )


def records_on(line: str, maker: RowMaker) -> list[Record | Malformed]:
    try:
        value = orjson.loads(line)
    except orjson.JSONDecodeError:
        line = line.strip()
        try:
            value, end = decode_at(line, 0)
        except RecursionError:
            return [TOO_DEEP]
        except ValueError as error:
            return [Malformed(f"invalid JSON ({str(error).partition(':')[0].lower()})")]
        if line[end:] not in ("", ","):
            return [Malformed("invalid JSON (more follows the value)")]
    return maker.rows(value)


def read(given: Input) -> Layout:
    text, options = given.text, given.options
    if text.head.startswith(_OWN_OBJECT) and '}, "rows": [\n' in text.head:
        return Layout(lambda offset: _own_rows(Scanner(text)), is_own=True)
    text_names = TEXT_NAMES | {plain_name(options.text or "text")}
    maker, is_whole = RowMaker(options), not options.verbatim and _is_read_whole(text)

    def rows(offset: Offset) -> Iterator[Row]:
        scanner = Scanner(text)
        scanner.skip(ARCHIVE_PREFIX)
        while mark := scanner.peek():
            has_rows = mark == "{" and not is_whole
            values = _object_values(scanner, text_names) if has_rows else _array_values(scanner)
            for line, value in values:
                for record in maker.rows(value):
                    yield line, record

    return Layout(rows, notices=maker.notices)


def _is_read_whole(text: Text) -> bool:
    """Whether it is an object whose parts belong together, as a page of tweets and its includes."""
    is_candidate = text.file.size < _LARGEST_WHOLE and text.head.lstrip().startswith("{")
    if not (is_candidate and _PARTS.search(text.head)):
        return False
    return is_one_whole(Scanner(text).value())


def _own_rows(scanner: Scanner) -> Iterator[Row]:
    """The rows of {"summary": {...}, "rows": [...]}, or of several such objects end to end."""
    while scanner.peek():
        for _ in scanner.items():
            if scanner.key() != "rows":
                scanner.value()
                continue
            for line, value in _array_values(scanner):
                yield from ((line, record) for record in RowMaker().rows(value))


def _array_values(scanner: Scanner) -> Iterator[tuple[int, Any]]:
    for line in scanner.items() if scanner.peek() == "[" else [scanner.line]:
        yield line, scanner.value()


def _object_values(scanner: Scanner, text_names: frozenset[str]) -> Iterator[tuple[int, Any]]:
    """The rows in an object: it wraps arrays of them, is one itself, or maps keys to them."""
    entries = ((line, scanner.key()) for line in scanner.items())
    seen: list[_Pair] = []
    has_text = False
    for line, key in islice(entries, _PAIRS_EXAMINED):
        if not has_text and _opens_rows(scanner, key):
            yield from _wrapped_values(scanner, chain([(line, key)], entries))
            return
        seen.append((line, key, value := scanner.value()))
        has_text |= plain_name(key[:300]) in text_names and isinstance(value, str)
    pairs = chain(seen, ((line, key, scanner.value()) for line, key in entries))
    # One text among many may happen to be "review"; a record has no sentences for keys.
    named = [value for _, key, value in seen if plain_name(key[:300]) in text_names]
    if not has_text and (inner := list(_inner_values(seen))):
        yield from inner
        yield from _inner_values(list(islice(pairs, len(seen), None)))
    elif not named or sum(key.count(" ") > 1 for _, key, _ in seen) > len(seen) / 2:
        yield from _mapped_values(pairs, seen)
    elif isinstance(named[0], list | dict):
        yield from _column_values(list(pairs))
    else:
        yield seen[0][0], {key: value for _, key, value in pairs}


def _opens_rows(scanner: Scanner, key: str) -> bool:
    if scanner.sees(_ARRAY_OF_ARRAYS):
        return _split_named(key) is not None
    return key not in _NOT_ROWS and bool(scanner.sees(_ARRAY_OF_OBJECTS))


def _split_named(key: str) -> str | None:
    return SPLITS.get(plain_name(key[:100]).rpartition("_")[2])


def _wrapped_values(
    scanner: Scanner, entries: Iterator[tuple[int, str]]
) -> Iterator[tuple[int, Any]]:
    """{"reviews": [{...}]}, {"train": [{...}], "test": [{...}]} or {"train": [[text, label]]}."""
    for _, key in entries:
        if not _opens_rows(scanner, key):
            scanner.value()
            continue
        group = {"split": key} if key.lower() in SPLITS else {"group": key}
        for line, value in _array_values(scanner):
            if isinstance(value, list):
                group, value = {"split": _split_named(key) or key}, numbered_cells(value)
            yield line, group | value if isinstance(value, dict) else value


def _inner_values(pairs: list[_Pair]) -> Iterator[tuple[int, Any]]:
    """An API's {"response": {"results": [{...}]}}, or pandas's {"columns": [], "data": [[]]}."""
    values = {key: value for _, key, value in pairs}
    names, table = values.get("columns"), values.get("data")
    if isinstance(names, list) and isinstance(table, list):
        rows = (row for row in table if isinstance(row, list))
        yield from ((pairs[0][0], dict(zip(map(str, names), row, strict=False))) for row in rows)
        return
    found = [(line, key, each) for line, key, value in pairs if (each := _rows_within(value))]
    for line, key, records in found:
        group = {"group": key} if len(found) > 1 else {}
        yield from ((line, group | record) for record in records)


def _rows_within(value: Any, depth: int = 0) -> list[Record]:
    """The longest array of objects below an object that has no sentence of its own."""
    if isinstance(value, list):
        return value if depth and all(isinstance(item, dict) for item in value) else []
    if not isinstance(value, dict) or depth == _DEEPEST_WRAPPING:
        return []
    for key, item in value.items():
        if isinstance(item, str) and (plain_name(key[:300]) in TEXT_NAMES or item.count(" ") > 8):
            return []
    if any(map(turns_in, (value.get("messages"), value.get("conversations")))):
        return []
    inner = (_rows_within(item, depth + 1) for key, item in value.items() if key not in _NOT_ROWS)
    return max(inner, key=len, default=[])


def _column_values(pairs: list[_Pair]) -> Iterator[tuple[int, Any]]:
    """{"text": [...], "label": [...]}, or pandas's {"text": {"0": ...}, "label": {"0": ...}}."""
    rows: dict[Any, Record] = {}
    for _, name, column in pairs:
        if isinstance(column, list | dict):
            for index, cell in column.items() if isinstance(column, dict) else enumerate(column):
                rows.setdefault(index, {})[name] = cell
    return ((pairs[0][0], row) for row in rows.values())


def _mapped_values(pairs: Iterator[_Pair], seen: list[_Pair]) -> Iterator[tuple[int, Any]]:
    """Text to label, name to text, label to texts, or name to record."""
    # Labels may have spaces too, so the values must have far more than the keys.
    spaces_in_keys = sum(key.count(" ") for _, key, _ in seen)
    values_are_texts = sum(str(value).count(" ") for _, _, value in seen) > 3 * spaces_in_keys
    for line, key, value in pairs:
        if isinstance(value, dict):
            yield line, {"name" if values_are_texts else "text": key} | value
        elif not values_are_texts:
            yield line, {"text": key, "label": value}
        elif isinstance(value, list):
            yield from ((line, {"text": text, "label": key}) for text in value)
        else:
            yield line, {"text": value, "name": key}
