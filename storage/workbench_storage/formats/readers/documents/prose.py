"""What all marked-up texts share once they are read: chapters, details and smaller units."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from workbench_data.documents import Document, Region
from workbench_data.errors import WorkbenchError
from workbench_data.excerpts import excerpts
from workbench_storage.formats import dates, limits
from workbench_storage.formats.columns.choosing import PATH_LABELS
from workbench_storage.formats.decoding import Text
from workbench_storage.formats.files import File
from workbench_storage.formats.inputs import Input
from workbench_storage.formats.options import NO_COLUMN
from workbench_storage.formats.readers.documents import gutenberg
from workbench_storage.formats.readers.documents.quotations import QUOTE, quotations
from workbench_storage.formats.records import Layout, Offset, Row

_UNITS = {"line": re.compile(r"\S.*"), "paragraph": re.compile(r"\S.*(?:\n[^\S\n]*+\S.*)*+")}
_NO_TITLE = re.compile(r"(?i)untitled( document| \d+)?|\(?anonymous\)?|word document")
_NO_AUTHOR = {"anonymous", "(anonymous)", "unknown", "python-docx"}
_CHAPTER = re.compile(
    r"(?i)\W*(chap(ter|itre|\.)|kapitel|cap[ií]t[uo]lo|hoofdstuk|rozdział|глава|第.{1,8}[章回])"
)
_ISO_DATE = re.compile(r"\d{4}(-\d\d(-\d\d([T ]\d\d:\d\d(:\d\d)?)?)?)?(?![\d/.])")
_SHORTEST_STORY = 10_000
_YEAR = re.compile(r"(?<!\d)(1\d|20)\d\d(?!\d)")


def prose_layout(given: Input, document: Document, notices: Sequence[str] = ()) -> Layout:
    """The layout of a file that is one text."""
    layout = texts_layout(given, lambda: [document], "file")
    layout.notices += notices
    return layout


def texts_layout(given: Input, texts: Callable[[], Iterable[Document]], unit: str) -> Layout:
    """`unit` is what the report calls each of the texts."""
    file, options = given.file, given.options
    if options.label not in (None, NO_COLUMN, *PATH_LABELS) and not file.in_collection:
        raise WorkbenchError(
            f"{file.name} is not a table, so it has no column {options.label!r}.",
            "Use --label-as to give it one label.",
        )
    smaller = _UNITS.get(options.unit or "")

    def rows(_: Offset) -> Iterator[Row]:
        for number, document in enumerate(texts(), 1):
            if book := gutenberg.find_book(document.text[:100_000]):
                layout.report["left_out"] = gutenberg.LEFT_OUT
                document = replace(document, fields=document.fields | book.details)
                document = next(_parts(document, [book.span(document.text)]))
            document = replace(
                document,
                fields=_details(document, file.stem),
                regions=_with_chapters(document),
            )
            if not smaller:
                document.regions = with_quotations(document, file)
            if smaller:
                spans = (found.span() for found in smaller.finditer(document.text))
                yield from enumerate(_parts(document, spans), 1)
            elif len(document.text) > limits.DOCUMENT_CHARACTERS:
                raise limits.too_long(file.relative, "a document", "Add it with --unit paragraph.")
            else:
                yield number, document

    layout = Layout(rows, has_columns=False, report={"unit": options.unit if smaller else unit})
    return layout


def with_quotations(document: Document, file: File) -> Sequence[Region]:
    """Not for drama, nor for a folder's short texts, where they would cost more than they tell."""
    kinds = {region.kind for region in document.regions}
    is_slight = file.in_collection and len(document.text) < _SHORTEST_STORY
    if kinds & {"speech", "cue", "scene", "code", QUOTE} or (is_slight and "chapter" not in kinds):
        return document.regions
    return sorted([*document.regions, *quotations(document.text)], key=lambda region: region.start)


def whole_text(text: Text, remedy: str = "Break it into several files.") -> str:
    """For the formats that are parsed in one piece."""
    chunks, size = [], 0
    for chunk in text.chunks():
        chunks.append(chunk)
        if (size := size + len(chunk)) > limits.DOCUMENT_CHARACTERS:
            raise limits.too_long(text.file.relative, "a document", remedy)
    return "".join(chunks)


def written_date(spelling: str | None) -> str | None:
    """As much of a date as is sure. A document is never refused for its date."""
    spelling = (spelling or "").strip()
    for pattern in (_ISO_DATE.match, re.compile(r"(?!\d+$).+").match, _YEAR.search):
        if found := pattern(spelling):
            try:
                date = dates.parse_date(found[0], None)
            except ValueError:
                continue
            # Programs write the years 1, 101 and 1601 for none.
            return None if (date or "").startswith(("0000", "0001", "0101", "1601-01-01")) else date
    return None


def _details(document: Document, stem: str) -> dict[str, str]:
    details = {"title": stem} | document.fields
    if _NO_TITLE.fullmatch(details["title"]):
        details["title"] = stem
    if details.get("author", "").lower() in _NO_AUTHOR:
        del details["author"]
    return details


def _with_chapters(document: Document) -> Sequence[Region]:
    """Where a file marks only headings, each opens a part, a chapter or a section."""
    text, regions = document.text, document.regions
    headings = [r for r in regions if r.kind == "heading" and "level" in r.fields]
    headings = [heading for heading in headings if heading.stop > heading.start]
    if not headings or any(region.kind == "chapter" for region in regions):
        return regions
    levels = Counter(heading.fields["level"] for heading in headings)
    named = Counter(h.fields["level"] for h in headings if _CHAPTER.match(text, h.start, h.stop))
    chapter_level = min(
        [level for level in named if named[level] * 2 > levels[level]]
        or [level for level in levels if levels[level] > 1]
        or levels
    )
    divisions: list[Region] = []
    unclosed: list[tuple[int, int]] = []
    counts: Counter[str] = Counter()
    for heading in headings:
        level, title = heading.fields["level"], " ".join(text[heading.start : heading.stop].split())
        end = len(text[max(heading.start - 2, 0) : heading.start].rstrip()) + heading.start - 2
        while unclosed and unclosed[-1][0] >= level:
            index = unclosed.pop()[1]
            divisions[index] = divisions[index]._replace(stop=max(end, divisions[index].start))
        if level < chapter_level and levels[level] == 1:
            continue  # the title of the whole
        kind = "part" if level < chapter_level else "section"
        # A preface is no chapter where the chapters are called so.
        if level == chapter_level and (named[level] * 2 <= levels[level] or _CHAPTER.match(title)):
            kind = "chapter"
        counts[kind] += 1
        unclosed.append((level, len(divisions)))
        fields = {"number": counts[kind], "title": title}
        divisions.append(Region(kind, heading.start, len(text), fields))
    return sorted([*divisions, *regions], key=lambda region: region.start)


def _parts(document: Document, spans: Iterable[tuple[int, int]]) -> Iterator[Document]:
    """These stretches, in order, each with its share of the regions."""
    for part in excerpts(document.text, document.regions, [[span] for span in spans]):
        fields = dict(document.fields)
        yield Document(part.text, date=document.date, fields=fields, regions=part.regions)
