"""What the exports of messaging programs share: each message is a row with a sender and a date."""

import re
from collections.abc import Callable, Iterator

from workbench_storage.formats.inputs import Input
from workbench_storage.formats.readers.json.json_scanner import Scanner
from workbench_storage.formats.records import Layout, Offset, Record, Row

OPENING = 20_000
"""The characters in which an export shows whose it is."""

_HOLDERS = ("chats", "left_chats", "list")
_MESSAGES = re.compile(
    r'\s*\{(?:"participants"\s*:\s*\[|"(?:[^"\\]|\\.)*+"|[^\["])*?"messages"\s*:\s*\['
)


def holds_message_list(head: str) -> bool:
    """Whether the file is an object with `messages`, and no list of other things before them."""
    return bool(_MESSAGES.match(head, 0, OPENING))


def message_layout(
    rows: Callable[[Offset], Iterator[Row]], notices: list[str] | None = None
) -> Layout:
    """A line that the program wrote, or a picture, is a row without text."""
    report = {"unit": "message", "left_out": "service messages and attachments"}
    return Layout(rows, report=report, notices=[] if notices is None else notices)


def json_layout(given: Input, row_of: Callable[[Record, Record], Record]) -> Layout:
    """`row_of` is given each message, and what stands before the messages in its chat's object."""

    def rows(offset: Offset) -> Iterator[Row]:
        scanner = Scanner(given.text)
        while scanner.peek():
            for line, message, chat in _messages(scanner):
                yield line, _cells(row_of(message, chat))

    return message_layout(rows)


def _cells(row: Record) -> Record:
    return {
        name: str(cell) if isinstance(cell, dict | list) else cell for name, cell in row.items()
    }


def _messages(scanner: Scanner, depth: int = 0) -> Iterator[tuple[int, Record, Record]]:
    """One at a time, since a single chat may be larger than any value that can be held."""
    if scanner.peek() == "[":
        yield from ((line, message, {}) for line, message in scanner.objects())
        return
    if scanner.peek() != "{":
        scanner.value()
        return
    chat: Record = {}
    for _ in scanner.items():
        key, mark = scanner.key(), scanner.peek()
        if key == "messages":
            yield from ((line, message, chat) for line, message in scanner.objects())
        elif key in _HOLDERS and depth < len(_HOLDERS):
            for _ in scanner.items() if mark == "[" else [0]:
                yield from _messages(scanner, depth + 1)
        else:
            chat[key] = scanner.value()
