"""Text cells that hold more than words: spans, turns, tokens, or the syntax of a list."""

import ast
import re
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple, Self

import orjson

from workbench_data.documents import Document, Region
from workbench_storage.formats import limits
from workbench_storage.formats.values import Listed, Verbatim

TURN = "turn"

_CONTENT = ("text", "content", "value", "parts", "message", "utterance", "body")
_SPEAKER = ("role", "from", "sender", "speaker", "author", "name", "user")
_NOT_SPEAKERS = ("system", "developer", "tool", "function", "function_call", "observation")
_NOT_WORDS = re.compile(r"(?:^|_)(?:id|uuid|url|date|time|timestamp)$|[a-z](?:Id|Url|Date)$")
_OPENING = re.compile(r"""\[[\s\[]*["'{\]]|\{\s*["']""")
_STRING = re.compile(r"""'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+\"""")
_NUMPY_STRINGS = re.compile(rf"\[(?:(?:{_STRING.pattern})\s*+)++\]")
_LONGEST_PYTHON = 1_000_000


class MarkedText(str):
    """A text with the regions or tokens that its row gives it."""

    document: Document

    def __new__(cls, document: Document) -> Self:
        cell = super().__new__(cls, document.text)
        cell.document = document
        return cell


class Turn(NamedTuple):
    text: str
    fields: Mapping[str, Any]


def document_of(cell: Any) -> Document:
    """The document whose text is in a cell."""
    if type(cell) is str and not cell.startswith(("[", "{")):
        return Document(cell)
    if isinstance(cell, MarkedText):
        return replace(cell.document, fields={})
    value = cell.items if isinstance(cell, Listed) else spelled_structure(cell)
    if value is None:
        return Document("" if cell is None else str(cell))
    turns = turns_in(value)
    if turns:
        return conversation(turns)
    # What only looks like a list, as [[1]] or {"a": 1} may in a post, is not thrown away.
    words = words_in(value)
    return Document(words if words or isinstance(cell, Listed) or not value else str(cell))


def spelled_structure(cell: Any) -> list[Any] | dict[str, Any] | None:
    """The list or object that a cell spells, as JSON, Python or numpy writes it."""
    is_candidate = isinstance(cell, str) and not isinstance(cell, Verbatim) and _OPENING.match(cell)
    if not (is_candidate and cell.endswith(("]", "}"))):
        return None
    try:
        value = orjson.loads(str(cell))
    except orjson.JSONDecodeError:
        value = _python_value(cell) if len(cell) < _LONGEST_PYTHON else None
    return value if isinstance(value, list | dict) else None


def _python_value(cell: str) -> Any:
    if _NUMPY_STRINGS.fullmatch(cell):  # Without commas, Python would join the strings.
        cell = f"[{','.join(_STRING.findall(cell))}]"
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.literal_eval(cell)
    except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
        return None


def words_in(value: Any, depth: int = 0) -> str:
    """The words of a nested value, without its keys. Of a message's parts, those that are text."""
    if isinstance(value, str) or depth > limits.JSON_DEPTH:
        return value if isinstance(value, str) else ""
    if isinstance(value, dict):
        kind = str(value.get("type") or value.get("content_type") or "")
        named = (words_in(value[key], depth + 1) for key in _CONTENT if key in value)
        if kind or not value.keys().isdisjoint(_CONTENT):
            return "" if kind.startswith("tool") else next(filter(None, named), "")
        parts = (each for key, each in value.items() if not _NOT_WORDS.search(str(key)))
        return "\n".join(filter(None, (words_in(each, depth + 1) for each in parts)))
    if not isinstance(value, list):
        return ""
    pieces = [words for item in value if (words := words_in(item, depth + 1))]
    if {str, dict} <= set(map(type, value)):  # running text, of which some pieces are marked
        return "".join(pieces)
    return (" " if 2 * sum(" " in piece for piece in pieces) < len(pieces) else "\n").join(pieces)


def turns_in(value: Any) -> list[Turn]:
    """Who says what, if a value is a list of messages."""
    if not (isinstance(value, list) and all(isinstance(item, dict) for item in value)):
        return []
    speakers = [next((key for key in _SPEAKER if key in item), None) for item in value]
    if not any(
        key and not m.keys().isdisjoint(_CONTENT) for key, m in zip(speakers, value, strict=True)
    ):
        return []
    return [
        Turn(
            next(filter(None, (words_in(message.get(name)) for name in _CONTENT)), ""),
            {"role": _name_of(message[key])} if key else {},
        )
        for key, message in zip(speakers, value, strict=True)
    ]


def _name_of(speaker: Any) -> Any:
    if isinstance(speaker, dict):
        speaker = next((speaker[key] for key in _SPEAKER if key in speaker), None)
    return None if isinstance(speaker, dict | list) else speaker


def conversation(turns: Iterable[Turn]) -> Document:
    """Each turn is a paragraph and a region. What no one said, such as a prompt, is set aside."""
    said: list[str] = []
    regions, size = [], 0
    for text, fields in turns:
        if not (text := text.strip()):
            continue
        if fields.get("role") in _NOT_SPEAKERS:
            regions.append(Region(TURN, size, size, fields, aside=text))
            continue
        start = size + 2 * bool(said)
        size = start + len(text)
        said.append(text)
        regions.append(Region(TURN, start, size, fields))
    return Document("\n\n".join(said), regions=regions)
