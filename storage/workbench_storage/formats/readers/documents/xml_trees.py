"""XML as trees of elements, whole or streamed. Elements are known by their local names.

The parser is never shown a file's document type, so nothing can be fetched or expanded. A name
for one character, such as &mdash;, is replaced beforehand.
"""

import html
import re
from collections.abc import Callable, Iterator
from html.entities import html5
from xml.etree.ElementTree import Element, TreeBuilder

from workbench_data.errors import WorkbenchError, listed
from workbench_storage.formats.decoding import Text
from workbench_storage.formats.streams import CHUNK

Path = tuple[str, ...]

_PROLOG = re.compile(
    r"""(?:\s++|<\?.*?\?>|<!--.*?-->|<!DOCTYPE(?:[^\[>"']++|"[^"]*+"|'[^']*+')*+"""
    r"""(?:\[(?:<!--.*?(?:-->|\Z)|[^\]"'<]++|"[^"]*+"|'[^']*+'|<)*+\]\s*+)?>)*+""",
    re.DOTALL | re.IGNORECASE,
)
_ROOT = re.compile(r"<(?:[\w.-]+:)?([^\W\d][\w.-]*)[\s>/]")
_DECLARED_CHARACTER = re.compile(r"""<!ENTITY\s+([\w.-]+)\s+["'](&#\w+;|[^<&"'])["']""")
_LITERAL = re.compile(r"(<!\[CDATA\[.*?(?:\]\]>|\Z)|<!--.*?(?:-->|\Z))", re.DOTALL)
_ODD_REFERENCE = re.compile(
    r"&(?!(?:amp|lt|gt|quot|apos|#(?:1[03]|9|x[9AD]|3[2-9]|[4-9]\d));)(#?[\w.-]{1,32};)?"
)
_DECLARATION = re.compile(r"<\?xml\s[^<>]*\?>")
_CONTROLS = [chr(code) for code in range(32) if chr(code) not in "\t\n\r"]
_DEEPEST = 200


def root_name(head: str) -> str | None:
    """The name of the first element, if the text starts as XML does."""
    found = _ROOT.match(head, _prolog_size(head))
    return found[1] if found else None


def attribute(element: Element | None, name: str) -> str | None:
    """An attribute by its local name."""
    for key, value in () if element is None else element.items():
        if key.rpartition(":")[2] == name:
            return value
    return None


def text_in(element: Element | None) -> str:
    return "" if element is None else " ".join("".join(element.itertext()).split())


def has_own_text(element: Element) -> bool:
    """Whether there are words directly in it, and not only in its children."""
    if element.text and not element.text.isspace():
        return True
    return any(child.tail and not child.tail.isspace() for child in element)


class XmlFile:
    """Several elements may follow each other at its top, as in many corpora."""

    def __init__(self, text: Text, notices: list[str]) -> None:
        self._text, self._notices = text, notices
        self._characters: dict[str, str] = {}
        self._unknown: dict[str, None] = {}

    def tree(self) -> Element:
        *_, top = self._growing()
        self._simplify(top)
        return top[0] if len(top) == 1 else top

    def opening(self) -> Element:
        """A nameless element around as much as the first megabyte or so holds."""
        top = next(self._growing())
        self._simplify(top)
        return top

    def stream(self, is_wrapper: Callable[[Path], bool]) -> Iterator[tuple[list[Element], Element]]:
        """Each child of a wrapper that is not one itself, with the wrappers around it."""

        def finished(
            above: list[Element], is_open: bool
        ) -> Iterator[tuple[list[Element], Element]]:
            parent, path = above[-1], tuple(_local(each.tag) for each in above[1:])
            if len(path) > _DEEPEST:
                raise self._too_deep()
            for number, child in enumerate(parent, 1):
                may_grow = is_open and number == len(parent)
                if is_wrapper((*path, _local(child.tag))):
                    yield from finished([*above, child], may_grow)
                elif not may_grow:
                    self._simplify(child)
                    yield above, child
            del parent[: -1 if is_open else None]

        for top in self._growing():
            yield from finished([top], is_open=True)
        yield from finished([top], is_open=False)

    def _growing(self) -> Iterator[Element]:
        from xml.parsers import expat

        builder, parser = TreeBuilder(), expat.ParserCreate()
        parser.buffer_text = True
        parser.Parse("<top>")
        top = builder.start("", {})
        parser.StartElementHandler, parser.EndElementHandler = builder.start, builder.end
        parser.CharacterDataHandler = builder.data
        try:
            for chunk in self._chunks():
                parser.Parse(chunk)
                yield top
            parser.Parse("</top>", True)
        except expat.ExpatError as error:
            raise WorkbenchError(
                f"{self._text.file.relative}, line {error.lineno}: this is not well-formed XML "
                f"({expat.ErrorString(error.code)}).",
                "Correct it, or copy it again if it was cut short. "
                "--input-format html reads the text between tags however they are nested.",
            ) from error
        if self._unknown:
            names = listed(f"&{name}" for name in list(self._unknown)[:5])
            notice = f"{self._text.file.relative}: entities are never expanded. Left out: {names}"
            self._notices[:] = dict.fromkeys([*self._notices, notice])

    def _chunks(self) -> Iterator[str]:
        held = ""
        for number, chunk in enumerate(self._text.chunks()):
            if number == 0:
                prolog = chunk[: _prolog_size(chunk)]
                declared = _DECLARED_CHARACTER.findall(prolog)
                self._characters = {f"{name};": html.unescape(value) for name, value in declared}
                chunk = "\n" * prolog.count("\n") + chunk[len(prolog) :]
            text = held + chunk
            cut = text.rfind(">") + 1 if len(chunk) >= CHUNK // 4 else len(text)
            pieces, held = _LITERAL.split(text[: cut or None]), text[cut:] if cut else ""
            if len(pieces) > 1 and not pieces[-2].endswith(("]]>", "-->")):
                # It is closed here and opened again, so that nothing long is held back.
                is_comment = pieces[-2].startswith("<!--")
                pieces[-2] += " -->" if is_comment else "]]>"
                held = ("<!--" if is_comment else "<![CDATA[") + held
            pieces[::2] = [_ODD_REFERENCE.sub(self._mended, piece) for piece in pieces[::2]]
            text = _DECLARATION.sub("", "".join(pieces))
            for control in _CONTROLS:
                text = text.replace(control, " ")
            yield text
        yield held

    def _mended(self, reference: re.Match[str]) -> str:
        name = reference[1]
        if name is None:
            return "&amp;"
        if name[0] == "#":
            return html.escape(html.unescape(reference[0]))
        character = self._characters.get(name) or html5.get(name)
        if character is None:
            self._unknown[name] = None
        return html.escape(character or "")

    def _simplify(self, element: Element) -> None:
        level = [element]
        for _ in range(_DEEPEST):
            for each in level:
                if ":" in each.tag:
                    each.tag = _local(each.tag)
            if not (level := [child for each in level for child in each]):
                return
        raise self._too_deep()

    def _too_deep(self) -> WorkbenchError:
        return WorkbenchError(
            f"{self._text.file.relative} nests elements more than {_DEEPEST} deep, "
            "which is the limit.",
            "If its tags are left unclosed, add it with --input-format html.",
        )


def _local(name: str) -> str:
    return name.rpartition(":")[2]


def _prolog_size(head: str) -> int:
    prolog = _PROLOG.match(head)
    return prolog.end() if prolog else 0
