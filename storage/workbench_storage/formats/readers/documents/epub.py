"""EPUB: a book's chapters in reading order."""

import posixpath
from collections.abc import Iterator
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from workbench_storage.formats.decoding import NotTextError
from workbench_storage.formats.files import File
from workbench_storage.formats.inputs import Input
from workbench_storage.formats.readers.documents.hypertext import add_html, parse_html
from workbench_storage.formats.readers.documents.packages import damaged, open_package, package_kind
from workbench_storage.formats.readers.documents.prose import prose_layout, whole_text, written_date
from workbench_storage.formats.readers.documents.structure import TextBuilder
from workbench_storage.formats.readers.documents.xml_trees import attribute, text_in
from workbench_storage.formats.records import Layout

_WHAT = "an EPUB book"


def has_signature(file: File) -> bool:
    return package_kind(file) == "epub"


def read(given: Input) -> Layout:
    file, builder = given.file, TextBuilder()
    with open_package(file, _WHAT) as package:
        place = attribute(package.tree("META-INF/container.xml").find(".//rootfile"), "full-path")
        book = package.tree(place or "")
        names = list(_in_reading_order(book, posixpath.dirname(place or "")))
        if not names:
            raise damaged(file, _WHAT)
        secret = package.optional_tree("META-INF/encryption.xml").iter("CipherReference")
        if {unquote(each.get("URI", "")) for each in secret}.intersection(names):
            raise NotTextError(
                file.relative, f"{_WHAT} locked by DRM", "Ask its seller for a copy without DRM."
            )
        for name in names:
            with builder.region("file"):
                add_html(builder, parse_html(whole_text(package.text(name))))
    authors = [each for each in book.iter("creator") if attribute(each, "role") in (None, "aut")]
    document = builder.document(
        title=text_in(book.find(".//title")),
        author=", ".join(map(text_in, authors)),
        date=written_date(text_in(book.find(".//date"))),
    )
    # Headings show the chapters best. Failing them, each of the book's files is one.
    files = [r for r in document.regions if r.kind == "file" and r.stop > r.start]
    regions = [region for region in document.regions if region.kind != "file"]
    if sum(region.kind == "heading" for region in regions) < min(len(files), 2):
        chapters = [
            r._replace(kind="chapter", fields={"number": n}) for n, r in enumerate(files, 1)
        ]
        regions = sorted(chapters + regions, key=lambda region: region.start)
    document.regions = regions
    return prose_layout(given, document, package.notices)


def _in_reading_order(book: Element, folder: str) -> Iterator[str]:
    """The files of the spine, without the table of contents."""
    items = {item.get("id"): item for item in book.iter("item")}
    # A reference to a place within a file, with "#", leaves the rest of the file to be read.
    contents = {each.get("href") for each in book.iter("reference") if each.get("type") == "toc"}
    for identity in dict.fromkeys(each.get("idref") for each in book.iter("itemref")):
        if (item := items.get(identity)) is None or "html" not in item.get("media-type", "html"):
            continue
        if "nav" not in item.get("properties", "").split() and item.get("href") not in contents:
            yield posixpath.normpath(posixpath.join(folder, unquote(item.get("href", ""))))
