"""OpenDocument text, zipped or flat."""

from xml.etree.ElementTree import Element

from workbench_storage.formats.files import File
from workbench_storage.formats.inputs import Input
from workbench_storage.formats.markup import names
from workbench_storage.formats.readers.documents.packages import (
    damaged,
    locked,
    open_package,
    package_kind,
)
from workbench_storage.formats.readers.documents.prose import prose_layout, written_date
from workbench_storage.formats.readers.documents.structure import PARAGRAPH, TextBuilder
from workbench_storage.formats.readers.documents.xml_trees import (
    XmlFile,
    attribute,
    root_name,
    text_in,
)
from workbench_storage.formats.records import Layout

_WHAT = "an OpenDocument text"
_UNSEEN = names(
    "alphabetical-index binary-data creator creator-initials date date-string desc forms "
    "illustration-index note-citation number object page-count page-number ruby-text "
    "table-index table-of-content title tracked-changes"
)
_ASIDES = {"note": "note", "footnote": "note", "annotation": "comment"}


def has_signature(file: File) -> bool:
    return package_kind(file) == "odt"


def looks_like(given: Input) -> bool:
    head = given.text.head
    return root_name(head) == "document" and "vnd.oasis.opendocument.text" in head[:10_000]


def read(given: Input) -> Layout:
    file, notices = given.file, list[str]()
    if file.head(2) == b"PK":
        with open_package(file, _WHAT) as package:
            manifest = package.optional_tree("META-INF/manifest.xml")
            if manifest.find(".//encryption-data") is not None:
                raise locked(file, _WHAT)
            content, details = package.tree("content.xml"), package.optional_tree("meta.xml")
            notices = package.notices
    else:
        content = details = XmlFile(given.text, notices).tree()
    if (body := content.find("body")) is None:
        raise damaged(file, _WHAT)
    builder = TextBuilder()
    _add(builder, body, [])
    detail = {each.tag: text_in(each) for each in details.iterfind("meta/*")}
    document = builder.document(
        title=detail.get("title"),
        author=detail.get("initial-creator") or detail.get("creator"),
        date=written_date(detail.get("creation-date") or detail.get("date")),
    )
    return prose_layout(given, document, notices)


def _add(builder: TextBuilder, parent: Element, boxes: list[Element]) -> None:
    """Text boxes are gathered in `boxes`, to follow the paragraph that they are anchored in."""
    builder.add(parent.text or "")
    for element in parent:
        tag = element.tag
        if tag in ("p", "h"):
            _add_paragraph(builder, element)
        elif tag in ("s", "tab"):
            builder.add(" ")
        elif tag == "line-break":
            builder.break_line()
        elif tag in _ASIDES:
            with builder.setting_aside(_ASIDES[tag]):
                _add(builder, element, boxes)
        elif tag in ("frame", "custom-shape") and parent.tag in ("p", "h", "span", "a"):
            boxes.append(element)
        elif tag not in _UNSEEN or (tag in ("title", "date") and parent.tag in ("p", "span")):
            _add(builder, element, boxes)
        builder.add(element.tail or "")


def _add_paragraph(builder: TextBuilder, paragraph: Element) -> None:
    boxes: list[Element] = []
    if paragraph.tag == "h":
        level = attribute(paragraph, "outline-level") or "1"
        with builder.region("heading", level=int(level[:2]) if level.isdecimal() else 1):
            _add(builder, paragraph, boxes)
    else:
        _add(builder, paragraph, boxes)
    builder.part(PARAGRAPH)
    for box in boxes:
        _add(builder, box, boxes)
