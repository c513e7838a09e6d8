"""Rich Text Format. The libraries for it lose notes and details, and count links' addresses."""

import codecs
import re
from collections import defaultdict
from dataclasses import dataclass, replace

from workbench_data.documents import Document
from workbench_storage.formats.files import File
from workbench_storage.formats.inputs import Input
from workbench_storage.formats.markup import names
from workbench_storage.formats.readers.documents.packages import damaged
from workbench_storage.formats.readers.documents.prose import prose_layout, written_date
from workbench_storage.formats.readers.documents.structure import (
    PARAGRAPH,
    Checkpoint,
    Mark,
    TextBuilder,
)
from workbench_storage.formats.records import Layout

_SIGNATURE = re.compile(rb"(\xef\xbb\xbf)?\s*\{\\rtf")
_TOKEN = re.compile(
    r"\\([a-zA-Z]+)(-?\d{1,10})? ?|((?:[^\\{}]++|\\'[0-9a-fA-F]{2})++)|(\\.|[{}])", re.DOTALL
)
_BYTE = re.compile(r"\\'(..)")
_UNSEEN = names(
    "colortbl filetbl fldinst footer footerf footerl footerr header headerf headerl headerr "
    "listtable listtext nonesttables nonshppict object pict pntext revtbl shprslt sp tc xe "
    "aftnsep aftnsepc ftnsep ftnsepc NeXTGraphic"
)
_ASIDES = {"footnote": "note", "annotation": "comment"}
_TABLES = {"fonttbl", "stylesheet", "info", "title", "author", "creatim"}
_CHARACTERS = {
    **dict.fromkeys(("tab", "emspace", "enspace", "qmspace"), " "),
    **{"emdash": "—", "endash": "–", "bullet": "•", "zwj": "\u200d", "zwnj": "\u200c"},
    **{"lquote": "‘", "rquote": "’", "ldblquote": "“", "rdblquote": "”"},
    **{"\\~": "\xa0", "\\_": "-", "\\{": "{", "\\}": "}", "\\\\": "\\"},
}
_PARAGRAPH_ENDS = {"par", "sect", "page", "cell", "nestcell", "row", "\\\n", "\\\r"}
_CODE_PAGES = {77: 10000, 128: 932, 129: 949, 134: 936, 136: 950, 161: 1253, 162: 1254, 163: 1258}
_CODE_PAGES |= {177: 1255, 178: 1256, 186: 1257, 204: 1251, 222: 874, 238: 1250}
"""For each character set that a font may have."""
_SETTINGS = names("u uc f deff fcharset ansicpg mac v deleted plain pard s outlinelevel yr mo dy")
_KNOWN = {*_UNSEEN, *_ASIDES, *_TABLES, *_CHARACTERS, *_PARAGRAPH_ENDS, *_SETTINGS}
_KNOWN |= {"line", "shpinst", "bin"}
_STYLE = re.compile(r"(?i)\s*(?:heading ([1-9])|(?:toc|contents) (?:\d|heading))")
_CONTENTS = -1


def has_signature(file: File) -> bool:
    return bool(_SIGNATURE.match(file.head(16)))


def read(given: Input) -> Layout:
    with given.file.open() as stream:
        source = stream.read().decode("latin-1")  # It says itself what its bytes stand for.
    document = _Reading().of(source) if has_signature(given.file) else None
    if document is None:
        raise damaged(given.file, "an RTF document")
    return prose_layout(given, document)


@dataclass(slots=True)
class _Group:
    """What holds until the next closing brace."""

    destination: str = ""
    """Where its text goes. "" is the document."""
    font: int | None = None
    style: int = 0
    level: int = 0
    """As a heading, or _CONTENTS."""
    fallback_size: int = 1
    is_hidden: bool = False
    is_in_aside: bool = False
    aside: tuple[str, Checkpoint] | None = None
    """The kind and the start of the aside that this very group is."""


class _Reading:
    def __init__(self) -> None:
        self._builder = TextBuilder()
        self._group = _Group()
        self._code_page, self._default_font = 1252, 0
        self._code_pages: dict[int | None, int] = {}
        self._levels: dict[int, int] = {}
        self._details: defaultdict[str, str] = defaultdict(str)
        self._heading: Mark | None = None
        self._to_skip = 0
        """The characters that stand in for the last Unicode one, for older programs."""
        self._surrogate = ""

    def of(self, source: str) -> Document | None:
        """None if it ends before its last brace."""
        outer: list[_Group] = []
        at, is_optional = source.find("{"), False
        while token := _TOKEN.match(source, at):
            word, number, text, sign = token.groups()
            at = token.end()
            if sign == "{":
                outer.append(self._group)
                self._group, self._to_skip = replace(self._group, aside=None), 0
            elif sign == "}":
                self._close(outer.pop())
                if not outer:
                    return self._document()
            elif word == "bin":
                at += max(int(number or 0), 0)
            elif self._group.destination == "unseen":
                pass
            elif text:
                self._add_bytes(text)
            elif is_optional and word not in (*_ASIDES, "shpinst"):
                self._group.destination = "unseen"
            elif (word or sign) in _KNOWN:
                self._obey(word or sign, int(number) if number else None)
            is_optional = sign == "\\*"
        return None

    def _obey(self, word: str, number: int | None) -> None:
        group = self._group
        if word in _CHARACTERS:
            self._add(_CHARACTERS[word])
        elif word in _PARAGRAPH_ENDS and not group.destination:
            self._end_paragraph()
        elif word == "line":
            self._builder.break_line()
        elif word in _UNSEEN:
            group.destination = "unseen"
        elif word in _TABLES:
            group.destination = word
        elif word in _ASIDES and not group.is_in_aside:
            group.is_in_aside = True
            group.aside, group.level = (_ASIDES[word], self._builder.checkpoint()), 0
        elif word in ("v", "deleted"):
            group.is_hidden = number != 0
        elif word == "plain":
            group.font, group.is_hidden = None, False
        elif word == "pard":
            group.level = 0
        elif word == "mac":
            self._code_page = 10000
        elif number is not None:
            self._set(word, number)

    def _set(self, word: str, number: int) -> None:
        group = self._group
        if word == "u":
            self._add_unicode(chr(number % 0x10000))
        elif word == "f":
            group.font = number
        elif word == "uc":
            group.fallback_size = max(number, 0)
        elif word == "s":
            group.style, group.level = number, self._levels.get(number, 0)
        elif word == "outlinelevel" and 0 <= number < 9:
            group.level = number + 1
        elif word == "fcharset" and number in _CODE_PAGES:
            self._code_pages[group.font] = _CODE_PAGES[number]
        elif word == "fcharset" and number == 0:
            self._code_pages[group.font] = 1252
        elif word == "ansicpg":
            self._code_page = number
        elif word == "deff":
            self._default_font = number
        elif group.destination == "creatim":
            self._details[word] = f"{number:02}"

    def _add_unicode(self, unit: str) -> None:
        if "\ud800" <= unit < "\udc00":
            self._surrogate = unit
        else:
            units, self._surrogate = self._surrogate + unit, ""
            self._add(units.encode("utf-16", "surrogatepass").decode("utf-16", "replace"))
        self._to_skip = self._group.fallback_size

    def _add_bytes(self, text: str) -> None:
        text = text.replace("\n", "").replace("\r", "")
        is_escaped = "\\" in text
        if is_escaped:
            text = _BYTE.sub(lambda byte: chr(int(byte[1], 16)), text)
        text, self._to_skip = text[self._to_skip :], max(self._to_skip - len(text), 0)
        if not text.isascii():
            font = self._default_font if self._group.font is None else self._group.font
            encoding = _encoding(self._code_pages.get(font, self._code_page))
            data = text.encode("latin-1")
            # Scripts that fill in a template write UTF-8 as it is.
            if not is_escaped and "\ufffd" not in data.decode(errors="replace"):
                encoding = "utf-8"
            text = data.decode(encoding, "replace")
        if text:
            self._add(text)

    def _add(self, text: str) -> None:
        group = self._group
        if group.destination == "stylesheet":
            if style := _STYLE.match(text):
                self._levels[group.style] = int(style[1] or _CONTENTS)
        elif group.destination:
            self._details[group.destination] += text
        elif not group.is_hidden and group.level != _CONTENTS:
            if group.level and not self._heading:
                self._heading = self._builder.open("heading", level=group.level)
            self._builder.add(text)

    def _end_paragraph(self) -> None:
        if self._heading:
            self._builder.close(self._heading)
            self._heading = None
        self._builder.part(PARAGRAPH)

    def _close(self, outer: _Group) -> None:
        if self._group.aside:
            kind, before = self._group.aside
            self._builder.aside(kind, self._builder.take_back(before))
        self._group, self._to_skip = outer, 0

    def _document(self) -> Document:
        self._end_paragraph()
        details = self._details
        date = "-".join(filter(None, (details["yr"].zfill(4), details["mo"], details["dy"])))
        return self._builder.document(
            title=details["title"], author=details["author"], date=written_date(date)
        )


def _encoding(code_page: int) -> str:
    try:
        return codecs.lookup("mac-roman" if code_page == 10000 else f"cp{code_page}").name
    except LookupError:
        return "cp1252"
