"""HTML: a page's text, with the title, author and date that it declares."""

import re
from typing import TYPE_CHECKING

from workbench_storage.formats.decoding import NotTextError
from workbench_storage.formats.files import File
from workbench_storage.formats.inputs import Input
from workbench_storage.formats.readers.documents.hypertext import add_html, parse_html
from workbench_storage.formats.readers.documents.prose import prose_layout, whole_text, written_date
from workbench_storage.formats.readers.documents.structure import TextBuilder
from workbench_storage.formats.readers.documents.xml_trees import root_name
from workbench_storage.formats.records import Layout

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser

_SIGNATURE = re.compile(rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype html|html[\s>])")
_FRAGMENTS = ("div", "h1", "h2", "main", "p", "pre", "table", "ul")
_DECLARED = {
    "title": "dc.title dcterms.title citation_title og:title",
    "author": "author dc.creator dcterms.creator citation_author article:author",
    "date": "article:published_time datepublished date dc.date dcterms.date dcterms.issued "
    "dcterms.created citation_publication_date citation_date created",
}
_LINKED_DATA = {
    "author": re.compile(r'"author"\s*:\s*\[?\s*(?:\{[^{}]{0,300}?"name"\s*:\s*)?"([^"\\]+)"'),
    "date": re.compile(r'"datePublished"\s*:\s*"([^"]+)"'),
}


def has_signature(file: File) -> bool:
    return bool(_SIGNATURE.match(file.head(100)))


def looks_like(given: Input) -> bool:
    root = root_name(head := given.text.head) or ""
    if root.lower() in ("html", "head", "body", "meta"):
        return True
    return root.lower() in _FRAGMENTS and f"</{root}>" in head and given.file.suffix != ".xml"


def read(given: Input) -> Layout:
    page, builder = parse_html(whole_text(given.text)), TextBuilder()
    add_html(builder, page)
    details = {name: _detail(page, name) for name in _DECLARED}
    document = builder.document(**details | {"date": written_date(details["date"])})
    if not document.text and page.css_first("script, frameset"):
        raise NotTextError(
            given.file.relative,
            "a web page whose text is fetched by scripts or frames",
            "Open it in a browser, and save it from there as a complete page or as text.",
        )
    return prose_layout(given, document)


def _detail(page: "LexborHTMLParser", detail: str) -> str | None:
    declared: dict[str, str] = {}
    for meta in page.css("meta[content]"):
        get = meta.attributes.get
        name, content = get("name") or get("property") or get("itemprop") or "", get("content")
        if content and not content.startswith("http"):
            declared.setdefault(name.lower(), content)
    if found := next(filter(None, map(declared.get, _DECLARED[detail].split())), None):
        return found
    if detail == "title":
        title = page.css_first("head > title") or page.css_first("h1")
        return title.text() if title else None
    for script in page.css('script[type="application/ld+json"]'):
        if linked := _LINKED_DATA[detail].search(script.text()):
            return linked[1]
    time = page.css_first("article time[datetime]") if detail == "date" else None
    return time.attributes["datetime"] if time else None
