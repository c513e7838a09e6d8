"""XML that is not TEI: a table if it repeats one kind of record, and else a text."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from workbench_storage.formats.decoding import NotTextError
from workbench_storage.formats.inputs import Input
from workbench_storage.formats.markup import names
from workbench_storage.formats.readers.documents import tei
from workbench_storage.formats.readers.documents.xml_trees import (
    Path,
    XmlFile,
    attribute,
    has_own_text,
    root_name,
    text_in,
)
from workbench_storage.formats.records import Layout, Offset, Record, Row
from workbench_storage.formats.values import Listed

_FEEDS: dict[str, Path] = {
    "rss": ("rss", "channel", "item"),
    "feed": ("feed", "entry"),
    "RDF": ("RDF", "item"),
}
_FEED_COLUMNS = {
    "text": ("encoded", "content", "description", "summary", "title"),
    "date": ("pubDate", "published", "date", "updated"),
    "author": ("creator", "name", "author"),
}
_UNREAD = {
    "svg": ("a picture", "Save its words as plain text."),
    "Workbook": ("a spreadsheet in Excel 2003's XML", "Save it as xlsx or CSV."),
    "wordDocument": ("a document in Word 2003's XML", "Save it as .docx."),
    "package": ("a part of an EPUB book or an Office document", "Add the whole book or document."),
    "alto": ("the ALTO layout of a scanned page", "Convert it to plain text or TEI."),
    "mediawiki": ("a MediaWiki dump, in wiki markup", "Take out its text with WikiExtractor."),
}
_PARTS_OF_A_PASSAGE = names("blockquote br div h1 h2 h3 head l lg ol p para s sp stanza u ul w")
_PARTS_OF_A_TEXT = _PARTS_OF_A_PASSAGE | names(
    "act body chapter div1 line paragraph part scene sec sect1 section"
)
_LONGEST_VALUE = 40
"""Repeated values that are longer are passages of one text, and no set of labels."""
_WORD_ON_A_LINE = re.compile(r"(?m)^[^\s<]+(\t.*)?$")


def looks_like(given: Input) -> bool:
    head = given.text.head
    if not (root := root_name(head)):
        return False
    lines = [line for line in given.text.first_lines if not line.lstrip().startswith("<")]
    if lines and sum(map(bool, map(_WORD_ON_A_LINE.match, lines))) > 0.9 * len(lines):
        return False  # a vertical file
    # <s> marks the sentences of a language model's text, and <unk> is one of its words.
    return head.lstrip().startswith("<?xml") or (root != "s" and f"</{root}>" in head)


def read(given: Input) -> Layout:
    root, notices = root_name(given.text.head) or "", list[str]()
    if root in _UNREAD:
        raise NotTextError(given.file.relative, *_UNREAD[root])
    xml = XmlFile(given.text, notices)
    path = _FEEDS.get(root) or _path_of_records(xml.opening())
    if path is None:
        return tei.read(given)

    def rows(_: Offset) -> Iterator[Row]:
        # Where a file alternates, as with a <date> before each <post>, the one goes with the other.
        preceding: Record = {}
        elements = xml.stream(lambda way: len(way) < len(path) and way == path[: len(way)])
        for number, (above, element) in enumerate(elements, 1):
            if len(above) < len(path):
                continue
            if element.tag != path[-1]:
                preceding[element.tag] = text_in(element) if not len(element) else None
            elif root in _FEEDS:
                yield number, _feed_item(_record(element))
            else:
                shared = {f"{e.tag}_{key}": value for e in above[2:] for key, value in e.items()}
                yield number, shared | preceding | _record(element)

    return Layout(rows, report={"record": path[-1]}, notices=notices)


def _path_of_records(top: Element) -> Path | None:
    """The way to the outermost repeated element that holds most of the file, unless it is prose."""
    if len(top) == 1 and _is_one_record(top[0]):
        return (top[0].tag,)
    parent, path = top, tuple[str, ...]()
    while len(parent) and not has_own_text(parent):
        sizes: Counter[str] = Counter()
        for child in parent:
            sizes[child.tag] += _size(child) + 1
        tag = sizes.most_common(1)[0][0]
        alike, path = parent.findall(tag), (*path, tag)
        if len(alike) > 1 and (tag.lower() in _PARTS_OF_A_TEXT or tag == "SPEECH"):
            return None
        is_listed = parent.tag.lower() == f"{tag.lower()}s"
        if len(alike) > 1 or (is_listed and len(path) == 2):
            return path
        parent = alike[0]
    return None


def _is_one_record(root: Element) -> bool:
    """Whether it has a text beside plain values, as when each article is a file."""
    values = [child for child in root if child.tag.lower() not in ("text", "body", "content")]
    are_plain = not any(text_in(each) for value in values for each in value)
    return len(root) - 1 == len(values) == len({each.tag for each in values}) > 0 and are_plain


def _size(element: Element) -> int:
    values = (value for each in element.iter() for _, value in each.items())
    return sum(len(text.strip()) for text in element.itertext()) + sum(map(len, values))


def _record(element: Element) -> Record:
    if not len(element) and not element.text:
        return dict(element.attrib)
    values: defaultdict[str, list[str]] = defaultdict(list)
    if _is_passage(element):
        values["text"].append(_passage(element))
    else:
        _gather(element, values)
    return element.attrib | {name: _cell(name, found) for name, found in values.items()}


def _gather(parent: Element, values: defaultdict[str, list[str]]) -> None:
    for element in parent:
        name, attributes = element.tag, element.attrib
        if name in ("field", "column") and "name" in attributes:
            name = attributes.pop("name")
        if name == "tuv" and (segment := element.find("seg")) is not None:  # a translation memory
            values[attribute(element, "lang") or name].append(text_in(segment))
            continue
        for key, value in attributes.items():
            values[f"{name}_{key}"].append(value)
        if _is_passage(element):
            values[name].append(_passage(element))
        else:
            _gather(element, values)


def _is_passage(element: Element) -> bool:
    tags = {child.tag.lower() for child in element}
    return has_own_text(element) or (bool(tags) and tags <= _PARTS_OF_A_PASSAGE)


def _passage(element: Element) -> str:
    return tei.running_text(element) if len(element) else (element.text or "").strip()


def _cell(name: str, values: list[str]) -> str:
    if len(values) == 1:
        return values[0]
    if name == "text" or max(map(len, values)) > _LONGEST_VALUE:
        return "\n".join(values)
    return Listed(", ".join(values), values)


def _feed_item(record: Record) -> Record:
    item = {
        column: next((record.pop(name) for name in sources if name in record), None)
        for column, sources in _FEED_COLUMNS.items()
    }
    kept = ("title", "link", "link_href", "category", "category_term", "guid", "id")
    return item | {name: record[name] for name in kept if name in record}
