"""Word documents, as they read with every tracked change accepted."""

import re
from xml.etree.ElementTree import Element

from workbench_data.documents import Document
from workbench_storage.formats.files import File
from workbench_storage.formats.inputs import Input
from workbench_storage.formats.readers.documents.packages import Package, open_package, package_kind
from workbench_storage.formats.readers.documents.prose import prose_layout, written_date
from workbench_storage.formats.readers.documents.structure import PARAGRAPH, TextBuilder
from workbench_storage.formats.readers.documents.xml_trees import attribute, text_in
from workbench_storage.formats.records import Layout

_CHARACTERS = {"tab": " ", "ptab": " ", "noBreakHyphen": "-"}
_UNSEEN = {"pPr", "rPr", "sdtPr", "tblPr", "tcPr", "sectPr", "moveFrom", "Fallback", "rt"}
_ASIDES = {"del": "deletion", "oMath": "formula"}
_NOTES = {"footnote": "note", "endnote": "note", "comment": "comment"}
_CONTENTS_STYLE = re.compile(r"toc ?(\d|heading)|contents (\d|heading)|table of figures")
_HEADING_STYLE = re.compile(r"heading ?([1-9])")


def has_signature(file: File) -> bool:
    return package_kind(file) == "docx"


def read(given: Input) -> Layout:
    with open_package(given.file, "a Word document") as package:
        return prose_layout(given, _document(package), package.notices)


def _document(package: Package) -> Document:
    parts = {
        each.get("Type", "").rpartition("/")[2]: each.get("Target", "").lstrip("/")
        for each in package.optional_tree("_rels/.rels")
    }
    walk = _Walk(package)
    walk.add(package.tree(parts.get("officeDocument", "word/document.xml")))
    details = package.optional_tree(parts.get("core-properties", "docProps/core.xml"))
    return walk.builder.document(
        title=text_in(details.find("title")) or walk.title,
        author=text_in(details.find("creator")),
        date=written_date(text_in(details.find("created"))),
    )


class _Walk:
    def __init__(self, package: Package) -> None:
        self.builder = TextBuilder()
        self.title = ""
        self._package = package
        self._styles: dict[str | None, Element] | None = None
        self._roles: dict[str | None, tuple[str, int]] = {None: ("", 0)}
        self._notes: dict[str, dict[str | None, Element]] = {}
        self._boxes: list[Element] = []
        """Text boxes wait for the end of the paragraph that they are anchored in."""

    def add(self, parent: Element) -> None:
        builder = self.builder
        for element in parent:
            tag = element.tag
            if tag in ("t", "delText"):
                builder.add(element.text or "")
            elif tag in _UNSEEN:
                if tag == "rPr" and _is_on(element.find("vanish")):
                    return
            elif tag == "p":
                self._add_paragraph(element)
            elif tag in _CHARACTERS:
                builder.add(_CHARACTERS[tag])
            elif tag in ("br", "cr"):
                builder.break_line()
            elif tag == "txbxContent":
                self._boxes.append(element)
            elif tag in _ASIDES:
                with builder.setting_aside(_ASIDES[tag]):
                    self.add(element)
            elif tag.endswith("Reference"):
                self._add_note(tag.removesuffix("Reference"), attribute(element, "id"))
            elif tag != "sdt" or not _is_filled_in_by_word(element):
                self.add(element)

    def _add_paragraph(self, paragraph: Element) -> None:
        builder, properties = self.builder, paragraph.find("pPr")
        style = None if properties is None else attribute(properties.find("pStyle"), "val")
        name, level = self._roles.get(style) or self._role(style)
        if name and _CONTENTS_STYLE.fullmatch(name):
            return
        if level:
            with builder.region("heading", level=level):
                self.add(paragraph)
        elif name == "title" and not self.title:
            before = builder.checkpoint()
            self.add(paragraph)
            self.title = builder.text_since(before)
        else:
            self.add(paragraph)
        if properties is None or not any(map(_is_deleted, properties.findall("rPr"))):
            builder.part(PARAGRAPH)
        boxes, self._boxes = self._boxes, []
        for box in boxes:
            self.add(box)

    def _role(self, identity: str | None) -> tuple[str, int]:
        """A style's name, which is English in any edition of Word, and its level as a heading."""
        if self._styles is None:
            styles = self._package.optional_tree("word/styles.xml").findall("style")
            self._styles = {attribute(style, "styleId"): style for style in styles}
        style = self._styles.get(identity, Element(""))
        name = (attribute(style.find("name"), "val") or identity or "").lower()
        outline = attribute(style.find("pPr/outlineLvl"), "val") or ""
        level = int(outline) + 1 if outline in set("012345678") else 0
        if heading := _HEADING_STYLE.fullmatch(name):
            level = int(heading[1])
        return self._roles.setdefault(identity, (name, level))

    def _add_note(self, kind: str, identity: str | None) -> None:
        if kind not in _NOTES:
            return
        if kind not in self._notes:
            notes = self._package.optional_tree(f"word/{kind}s.xml")
            self._notes[kind] = {attribute(note, "id"): note for note in notes}
        # Each is taken once, so that many references cannot multiply one long note.
        if (note := self._notes[kind].pop(identity, None)) is not None:
            paragraphs = ("".join(t.text or "" for t in p.iter("t")) for p in note.iter("p"))
            self.builder.aside(_NOTES[kind], " ".join(paragraphs))


def _is_on(switch: Element | None) -> bool:
    return switch is not None and attribute(switch, "val") not in ("0", "false", "off")


def _is_deleted(paragraph_mark: Element) -> bool:
    return paragraph_mark.find("del") is not None


def _is_filled_in_by_word(control: Element) -> bool:
    """A table of contents, or the prompt in a form's empty field."""
    gallery = attribute(control.find("sdtPr/docPartObj/docPartGallery"), "val")
    return gallery == "Table of Contents" or _is_on(control.find("sdtPr/showingPlcHdr"))
