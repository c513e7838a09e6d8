"""PDF: the text that its pages print."""

import re
from collections import defaultdict
from contextlib import closing
from typing import Any

from workbench_storage.formats import limits
from workbench_storage.formats.decoding import NotTextError
from workbench_storage.formats.files import File
from workbench_storage.formats.inputs import Input
from workbench_storage.formats.readers.documents.packages import damaged, locked
from workbench_storage.formats.readers.documents.prose import prose_layout, written_date
from workbench_storage.formats.readers.documents.structure import TextBuilder
from workbench_storage.formats.records import Layout

_SIGNATURE = re.compile(rb"[\s\xef\xbb\xbf]*%PDF-\d")
_DATE = re.compile(r"(?:D:)?(\d{4})(\d\d)?(\d\d)?")
_NAME_OF_A_FILE = re.compile(r"(?i)Microsoft Word - .*|.*\.(docx?|dvi|indd|odt|pdf|qxd|rtf|tex)")
_FROM_POSTSCRIPT = re.compile(r"Ghostscript|Distiller")
_GARBLED = re.compile(r"[\0-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_OCR = "Have its text recognised, for instance with `ocrmypdf{}`, and add the result."
_STAMP, _STAMP_LINES = 100, 3
"""Scanned pages may bear this many characters and lines, such as a library's stamp."""


def has_signature(file: File) -> bool:
    return bool(_SIGNATURE.match(file.head(32)))


def read(given: Input) -> Layout:
    import pypdfium2

    file = given.file
    with file.open() as stream:
        content = stream.read()
    try:
        with closing(pypdfium2.PdfDocument(content)) as pdf:
            return _layout(given, pdf)
    except pypdfium2.PdfiumError as error:
        secured = (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY)
        raise (locked if error.err_code in secured else damaged)(file, "a PDF") from error


def _layout(given: Input, pdf: Any) -> Layout:
    from workbench_storage.formats.readers.documents.printed.lines import read_page
    from workbench_storage.formats.readers.documents.printed.paragraphs import add_pages

    name, pages, size = given.file.relative, [], 0
    scanned, garbled = [], []
    checks_spaces = bool(_FROM_POSTSCRIPT.search(pdf.get_metadata_value("Producer")))
    for index in range(len(pdf)):
        with closing(pdf[index]) as drawn:
            pages.append(page := read_page(drawn, checks_spaces=checks_spaces))
            text = "".join(line.text for line in page.lines)
            if len(text) < _STAMP and _is_picture(drawn):
                scanned.append(index + 1)
            elif len(_GARBLED.findall(text)) * 3 > len(text):
                garbled.append(index + 1)
                page.lines = []
        if (size := size + len(text)) > limits.DOCUMENT_CHARACTERS:
            raise limits.too_long(name, "a document", "Break it into several files.")
    has_text = any(page.lines for page in pages)
    wordings = {re.sub(r"\d", "", line.text) for n in scanned for line in pages[n - 1].lines}
    if garbled and not has_text:
        what = "a PDF whose fonts do not say which letters they print"
        raise NotTextError(name, what, _OCR.format(" --force-ocr"))
    if not has_text or (len(scanned) == len(pages) and len(wordings) <= _STAMP_LINES):
        raise NotTextError(name, "a scan, or another PDF without text", _OCR.format(""))

    builder = TextBuilder()
    add_pages(builder, pages, _outline(pdf))
    title, author, created = map(pdf.get_metadata_value, ("Title", "Author", "CreationDate"))
    date = _DATE.match(created)
    document = builder.document(
        title=None if _NAME_OF_A_FILE.fullmatch(title) else title,
        author=author,
        date=written_date("-".join(filter(None, date.groups())) if date else created),
    )
    faults = {"are scans or pictures without text": scanned, "have unreadable fonts": garbled}
    notices = [
        f"{name}: {len(numbers):,} of {len(pages):,} pages {fault}, from page {numbers[0]} on. "
        + _OCR.format(" --force-ocr" if numbers is garbled else " --skip-text")
        for fault, numbers in faults.items()
        if numbers
    ]
    return prose_layout(given, document, notices)


def _is_picture(page: Any) -> bool:
    """Whether pictures cover most of it."""
    from pypdfium2.raw import FPDF_PAGEOBJ_IMAGE

    bounds = (picture.get_bounds() for picture in page.get_objects([FPDF_PAGEOBJ_IMAGE]))
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in bounds)
    return bool(covered > 0.5 * page.get_width() * page.get_height())


def _outline(pdf: Any) -> dict[int, list[tuple[int, str]]]:
    outline = defaultdict(list)
    for bookmark in pdf.get_toc():
        if destination := bookmark.get_dest():
            outline[destination.get_index()].append((bookmark.level + 1, bookmark.get_title()))
    return outline
