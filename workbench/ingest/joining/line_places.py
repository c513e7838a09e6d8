"""Finding the line that a spreadsheet's row stands for, after what spreadsheets do to cells."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import permutations
from typing import Any, NamedTuple

from workbench_storage.anchoring import Span, followed
from workbench_storage.formats.exported import unguarded
from workbench_storage.formats.records import Record
from workbench_storage.formats.values import is_blank, plain_name

_NAMES = {
    "document": ("document", "doc", "document_id", "doc_id", "document_number"),
    "start": ("start", "from", "begin", "offset"),
    "end": ("end", "to", "stop"),
    "left": ("left", "left_context", "before", "pre"),
    "match": ("match", "node", "keyword", "hit", "kwic"),
    "right": ("right", "right_context", "after", "post"),
}
_NUMBERS = ("document", "start", "end")
_WHOLE_NUMBER = re.compile(r"(\d{1,3}(?:[,.'’ \xa0\u202f]\d{3}){1,4}|\d{1,15})(?:[.,]0{1,2})?")
_NO_MARKS = str.maketrans("", "", ",.'’ \xa0\u202f")
_NOT_A_LETTER, _NOT_ASCII = re.compile(r"[\W_]+"), re.compile(r"[^a-z0-9]+")
_SPOILT = re.compile(r"#[A-Z/0]+[?!]?|Err:\d+")
_COMPARED, _REACH, _MOST_COLUMNS_TRIED = 20, 200, 12


class SheetLine(NamedTuple):
    """What a row says of its line. Any of it may be missing."""

    document: int | None
    start: int | None
    end: int | None
    left: str | None
    match: str | None
    right: str | None

    @classmethod
    def of(cls, record: Record, columns: Mapping[str, str]) -> "SheetLine":
        cells = [record.get(columns.get(role, "")) for role in cls._fields]
        document, start, end = map(whole_number, cells[:3])
        return cls(document, start, end, *map(text_of, cells[3:]))

    def is_at(self, text: str, start: int, end: int, *, is_edited: bool) -> bool:
        """Whether its words are there. If the match is spoilt, as 3/4 is, both sides must agree.

        So must they in an edited text, where a cut leaves one use of a word with a side of another.
        """
        if not start <= end <= len(text):
            return False
        before, words, after = (
            text[max(start - _REACH, 0) : start],
            text[start:end],
            text[end : end + _REACH],
        )
        goes_on_alike = self.right and after.lstrip().startswith(self.right)
        if self.match == words and goes_on_alike and not is_edited:
            return True
        sides = [
            _opens(cell[::step], side[::step])
            for cell, side, step in ((self.left, before, -1), (self.right, after, 1))
            if cell and _letters(cell)
        ]
        if self.match and _is_same(self.match, words):
            return all(sides) if is_edited else any(sides) or not sides
        is_spoilt = not self.match or not words.isalpha() or not words.isascii()
        return is_spoilt and bool(sides) and all(sides)

    def found_in(self, text: str) -> Span | None:
        """By its words alone, for when the text has been edited or the offsets have gone."""
        if not self.match or not (self.left or self.right):
            return None
        quoted = f"{self.left or ''} {self.match} {self.right or ''}"
        start = len(self.left or "") + 1
        [span] = followed(quoted, text, [(start, start + len(self.match))])
        return span if span and self.is_at(text, *span, is_edited=True) else None


def whole_number(cell: Any) -> int | None:
    """However its thousands are marked."""
    found = _WHOLE_NUMBER.fullmatch(str(cell).strip().lstrip("'"))
    return int(found[1].translate(_NO_MARKS)) if found else None


def text_of(cell: Any) -> str | None:
    return None if is_blank(cell) or is_error(cell) else unguarded(str(cell).strip())


def is_error(cell: Any) -> bool:
    """As a spreadsheet writes for a text that it took for a formula."""
    return bool(_SPOILT.fullmatch(str(cell).strip()))


def _letters(text: str) -> str:
    return _NOT_A_LETTER.sub("", text.casefold())


def _is_same(cell: str, words: str) -> bool:
    if not _letters(words):
        return cell.split() == words.split()
    return _letters(cell) == _letters(words) or _ascii(cell) == _ascii(words) != ""


def _ascii(text: str) -> str:
    """What is left of a text in any encoding."""
    return _NOT_ASCII.sub("", text.encode("ascii", "ignore").decode().lower())


def _opens(cell: str, text: str) -> bool:
    return any(
        (opening := reduced(cell)[:_COMPARED]) and reduced(text).startswith(opening)
        for reduced in (_letters, _ascii)
    )


def named_columns(names: Iterable[str]) -> dict[str, str]:
    """The column for each part of a line, by its name."""
    plain = {plain_name(name): name for name in reversed(list(names))}
    found = {role: next(filter(None, map(plain.get, own)), "") for role, own in _NAMES.items()}
    return {role: name for role, name in found.items() if name}


def numbered_columns(records: Sequence[Record]) -> list[str]:
    names = dict.fromkeys(name for record in records for name in record)
    own = [
        n
        for n in names
        if 2 * sum(whole_number(r.get(n)) is not None for r in records) > len(records)
    ]
    return own[:_MOST_COLUMNS_TRIED]


def recognised_columns(
    records: Sequence[Record], named: Mapping[str, str], texts: Mapping[int, str]
) -> dict[str, str]:
    """Renamed columns are those by which most rows point at their own match."""
    numbered = [name for name in numbered_columns(records) if name not in named.values()]
    roles = [role for role in _NUMBERS if role not in named]
    names = dict.fromkeys(name for record in records for name in record)
    for guess in permutations(numbered, len(roles)):
        for match in [named["match"]] if "match" in named else names:
            columns = {**named, **dict(zip(roles, guess, strict=True)), "match": match}
            lines = (SheetLine.of(record, columns) for record in records)
            if 2 * sum(_points_at_itself(line, texts) for line in lines) > len(records):
                return columns
    return dict(named)


def _points_at_itself(line: SheetLine, texts: Mapping[int, str]) -> bool:
    if line.start is None or line.end is None or not line.match:
        return False
    words = texts.get(line.document or 0, "")[line.start : min(line.end, line.start + _REACH)]
    return words.casefold().split() == line.match.casefold().split()
