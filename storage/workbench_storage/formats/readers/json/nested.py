"""JSON values as flat records, with the table of the shapes that are known by sight."""

from collections.abc import Callable
from functools import partial
from typing import Any

import orjson

from workbench_storage.formats import limits
from workbench_storage.formats.columns.text_cells import turns_in
from workbench_storage.formats.options import ReadOptions
from workbench_storage.formats.readers.json.json_shapes import (
    Notify,
    chatgpt,
    chats,
    spans,
    token_lists,
    tweets,
)
from workbench_storage.formats.records import Malformed, Record
from workbench_storage.formats.values import Listed

TOO_DEEP = Malformed(f"values are nested more than {limits.JSON_DEPTH} deep, which is the limit")

_Shape = Callable[[Record, Notify], list[Record] | None]

# The first that fits an object has it.
_SHAPES: tuple[tuple[frozenset[str], _Shape], ...] = (
    (tweets.KEYS, tweets.rows),
    (chatgpt.KEYS, chatgpt.rows),
    (chats.KEYS, chats.rows),
    (spans.KEYS, spans.rows),
    (token_lists.KEYS, token_lists.rows),
)
_VERBATIM = ((tweets.KEYS, partial(tweets.rows, as_posted=True)),)
_NESTING = frozenset((dict, list))


class RowMaker:
    """Makes the rows of one file, and gathers what its user should know of them."""

    def __init__(self, options: ReadOptions | None = None) -> None:
        options = options or ReadOptions()
        self._by_turn, self._verbatim = options.unit in ("line", "paragraph"), options.verbatim
        self._shapes = _VERBATIM if options.verbatim else _SHAPES
        self.notices: list[str] = []

    def rows(self, value: Any) -> list[Record | Malformed]:
        """The rows that one JSON value stands for: several, if it is a page of tweets."""
        if isinstance(value, dict):
            if _is_flat(value) and tweets.KEYS.isdisjoint(value):  # as most rows are
                return [value]
        elif isinstance(value, list):
            cells = numbered_cells(value)
            value = {"messages": value} if turns_in(value) and not self._verbatim else cells
        else:
            return [{"text": value}]
        try:
            # The workbench's own export of a tweet is a tweet no longer.
            for keys, shape in () if isinstance(value.get("document"), int) else self._shapes:
                if not keys.isdisjoint(value) and (rows := shape(value, self._notify)) is not None:
                    return list(map(flatten, chats.by_turn(rows) if self._by_turn else rows))
            return [flatten(value)]
        except RecursionError:
            return [TOO_DEEP]

    def _notify(self, notice: str) -> None:
        if notice not in self.notices and not (self._by_turn and notice == chats.NOTICE):
            self.notices.append(notice)


def numbered_cells(row: list[Any]) -> Record:
    return {f"column_{number}": cell for number, cell in enumerate(row, 1)}


def is_one_whole(value: Record) -> bool:
    """Whether an object that fills a file is to be read as a line of JSON Lines would be."""
    if "includes" in value and "data" in value:
        return True
    return any(shape.rows(value, lambda notice: None) for shape in (chatgpt, token_lists))


def _is_flat(record: Record) -> bool:
    return _NESTING.isdisjoint(map(type, record.values()))


def flatten(record: Record, prefix: str = "", depth: int = 1) -> Record:
    """{"votes": {"cool": 1}} becomes {"votes_cool": 1}, and a list becomes one string."""
    if depth > limits.JSON_DEPTH:
        raise RecursionError
    if not prefix and _is_flat(record):
        return record
    flat: Record = {}
    for key, value in record.items():
        if isinstance(value, dict):
            flat |= flatten(value, f"{prefix}{key}_", depth + 1)
        elif isinstance(value, list):
            written = ", ".join(_as_text(item, depth + 1) for item in value)
            flat[prefix + key] = Listed(written, value)
        else:
            flat[prefix + key] = value
    return flat


def _as_text(item: Any, depth: int) -> str:
    if isinstance(item, dict | list):
        return orjson.dumps(flatten({"": item}, depth=depth), default=str).decode()
    return str(item)
