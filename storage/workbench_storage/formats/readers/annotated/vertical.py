"""The vertical files of CWB and Sketch Engine: a token or a structure's tag on each line."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass

from workbench_data.documents import Document, Region
from workbench_storage.formats.attributes import Describer, as_fields
from workbench_storage.formats.files import File
from workbench_storage.formats.given_tokens import GivenTokens
from workbench_storage.formats.inputs import Input
from workbench_storage.formats.readers.annotated.token_columns import (
    SENTENCE_ENDS,
    Cells,
    TokenColumns,
)
from workbench_storage.formats.records import Layout, Offset, Row

_TAG = re.compile(r"""\s*<(?:(/?)([^\W\d][\w:.-]*)((?:\s(?:[^>"]|"[^"]*")*?)?)(/?)|[?!].*)>\s*""")
_ATTRIBUTE = re.compile(r"""(?<![\w:.-])([\w:.-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S+))""")
_ENTITY = re.compile(r"&(?:amp|lt|gt|quot|apos|#\d+|#x[\da-fA-F]+);")
_NAMES = re.compile(r"<!-- #vrt positional-attributes:(.*)-->")
_DOCUMENTS = ("doc", "text", "document", "article", "file")
_SENTENCES = ("s", "sentence")
_PARAGRAPHS = ("p", "paragraph")
_KINDS = {"s": "sentence", "p": "paragraph"}
_GLUE = "g"


def looks_like(given: Input) -> bool:
    head = given.text.head
    if not head.startswith("<") or not _TAG.fullmatch(head[: head.find("\n")][:10_000]):
        return False
    sample = _sample(given)
    words = [cells[0] for cells in sample]
    if len(words) < 2 or not all(words) or any(word[0] == "<" != word for word in words):
        return False
    is_annotated = all(len(cells) > 1 for cells in sample)
    phrases = sum(" " in word or len(word) > 40 for word in words)
    return phrases <= len(words) / 20 and (is_annotated or bool(re.search(r"\n<s[ >]", head)))


def read(given: Input) -> Layout:
    """A document for each <doc> or <text>, with its attributes as fields."""
    head, unit = given.text.head, given.options.unit
    present = set(re.findall(r"^<(\w+)", head, re.MULTILINE))
    wanted = {None: _DOCUMENTS, "paragraph": _PARAGRAPHS + _DOCUMENTS, "line": _SENTENCES}
    element = next((name for name in wanted.get(unit, ()) if name in present), None)
    names = _NAMES.search(head)
    named = re.sub(r"\bword\b", "form", names[1]).replace("/", "").split() if names else ()
    columns = TokenColumns.of(_sample(given), named)
    has_sentences = not present.isdisjoint(_SENTENCES)
    describe = Describer(given.options)
    by_sentence = unit == "line" and element is None

    def rows(offset: Offset) -> Iterator[Row]:
        reading, start = (
            _Reading(given.file, columns, describe, is_whole=not (element or by_sentence)),
            1,
        )
        for number, line in enumerate(given.text.lines(), 1):
            is_boundary = False
            if "<" not in line or not (tag := _TAG.fullmatch(line)):
                word = reading.token(line)
                if not has_sentences and word in SENTENCE_ENDS:
                    reading.end_sentence()
                    is_boundary = by_sentence
            elif not (is_boundary := tag[2] is not None and tag[2] == element):
                reading.structure(tag)
            if is_boundary:
                if document := reading.document():
                    yield start, document
                start = number
                if element and tag:
                    reading.structure(tag, is_document=True)
        if document := reading.document():
            yield start, document

    reported = unit or (f"<{element}>" if element else "file")
    return Layout(rows, has_columns=False, report={"unit": reported}, notices=describe.notices)


@dataclass
class _Structure:
    name: str
    attributes: dict[str, str]
    start: int | None
    """None if it holds the document."""


class _Reading:
    """The document that is being gathered, and the structures that are open."""

    def __init__(
        self, file: File, columns: TokenColumns, describe: Describer, *, is_whole: bool
    ) -> None:
        self._name, self._columns, self._describe = file.relative, columns, describe
        self._fields = {"title": file.stem} if is_whole else {}
        self._tokens = GivenTokens(self._name)
        self._open: dict[str, _Structure] = {}
        self._lines: list[Cells] = []
        self._pieces: list[str] = []
        self._length, self._gap = 0, ""

    def token(self, line: str) -> str:
        cells = (_unescaped(line) if "&" in line else line).split("\t")
        if word := "".join(cells[self._columns.word : self._columns.word + 1]).strip():
            cells[self._columns.word] = word
            self._lines.append(cells)
            self._pieces.append(self._gap + word)
            self._length += len(self._gap) + len(word)
            self._gap = " "
        return word

    def structure(self, tag: re.Match[str], *, is_document: bool = False) -> None:
        is_closing, name, attributes, is_empty = tag.groups()
        if name == _GLUE:
            self._gap = ""
        elif name in _SENTENCES or name in _PARAGRAPHS:
            self.end_sentence()
        if name is None or name == _GLUE or is_empty:
            return
        # Structures may overlap, and one that is not closed ends where the next of its name begins.
        if structure := self._open.pop(name, None):
            self._mark(structure)
        if not is_closing:
            for around in self._open.values() if is_document else ():
                around.start = None
            found = {m[0]: _unescaped("".join(m[1:])) for m in _ATTRIBUTE.findall(attributes)}
            start = self._tokens.size + self._length + len(self._gap)
            self._open[name] = _Structure(name, found, None if is_document else start)

    def end_sentence(self) -> None:
        if self._lines:
            self._tokens.add(*self._columns.sentence(self._lines), "".join(self._pieces))
        self._lines, self._pieces, self._length, self._gap = [], [], 0, ""

    def document(self) -> Document | None:
        self.end_sentence()
        if not self._tokens:
            return None
        attributes: dict[str, str] = {}
        for structure in self._open.values():
            if structure.start is None:
                attributes |= structure.attributes
            else:
                self._mark(structure)
                structure.start = 0
        tokens, self._tokens = self._tokens, GivenTokens(self._name)
        return self._describe(tokens.document(self._fields), attributes)

    def _mark(self, structure: _Structure) -> None:
        name, start = structure.name, structure.start
        stop = self._tokens.size + (self._length or -1)
        if start is not None and start < stop and (structure.attributes or name not in _SENTENCES):
            fields = as_fields(structure.attributes)
            self._tokens.regions.append(Region(_KINDS.get(name, name), start, stop, fields))


def _sample(given: Input) -> list[Cells]:
    return [line.split("\t") for line in given.text.first_lines if not _TAG.fullmatch(line)]


def _unescaped(text: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
