"""Formats that are known but not read, each with what to do about it."""

import re
from typing import NoReturn

from workbench_storage.formats.decoding import NotTextError
from workbench_storage.formats.files import File
from workbench_storage.formats.inputs import Input
from workbench_storage.formats.readers.documents.packages import package_kind

Advice = tuple[str, str]
"""What a file is, and the remedy."""

_AS_IT_IS = "To count it as it is, pass --input-format text."
_SLIDES = "Export it as PDF, and add that."
_OLD_WORD = (
    "a Word 97-2003 document",
    "Save it as .docx, as `soffice --headless --convert-to docx *.doc` does for many at once.",
)
_KINDLE = "an e-book for Kindle", "Convert it to EPUB, for instance with Calibre."
_LATEX = "LaTeX source", f"Add its PDF, or convert it with `pandoc -o OUT.docx`. {_AS_IT_IS}"
_ARCHIVED_PAGE = "an archived web page", "Open it in a browser or in Word, and save it as HTML."

_COMPOUND_FILE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
"""How the files of the old Microsoft Office begin, and newer ones that have a password."""
_COMPOUND_FILES: dict[str, Advice] = {
    "EncryptedPackage": ("an Office document with a password", "Save a copy without one."),
    "WordDocument": _OLD_WORD,
    "PowerPoint Document": ("a PowerPoint 97-2003 presentation", _SLIDES),
    "__substg1.0_": ("an Outlook message", "Save it as .eml or as text."),
}
_PACKAGES: dict[str | None, Advice] = {
    "pptx": ("a PowerPoint presentation", _SLIDES),
    "odp": ("an OpenDocument presentation or drawing", _SLIDES),
    "iwork": ("a Pages, Keynote or Numbers file", "Export it as Word, PDF or CSV, and add that."),
}
_SIGNATURES: dict[bytes, Advice] = {
    rb".{60}(?:BOOKMOBI|TEXtREAd)|\xeaDRMION": _KINDLE,
    rb"AT&TFORM": ("a DjVu scan", "Save its text with `djvutxt`, and add that."),
    rb"%!PS": ("PostScript", "Convert it with `ps2pdf`, and add the PDF."),
    rb"\xffWPC": ("a WordPerfect document", "Open it in LibreOffice and save it as .docx."),
    rb"ITSF\x03": ("a compiled HTML help file", "Unpack it with 7-Zip, and add the folder."),
    rb"bplist00.{0,40}WebMainResource": _ARCHIVED_PAGE,
    rb"From: <Saved by ": _ARCHIVED_PAGE,
    rb"Rar!\x1a|7z\xbc\xaf": ("a RAR or 7-Zip archive", "Unpack it, and add the folder."),
}
_SIGNATURE = re.compile(b"|".join(b"(%b)" % each for each in _SIGNATURES), re.DOTALL)
_SOURCES: dict[str, Advice] = {
    ".tex": _LATEX,
    ".ltx": _LATEX,
    ".mht": _ARCHIVED_PAGE,
    ".mhtml": _ARCHIVED_PAGE,
    ".css": ("a style sheet", _AS_IT_IS),
    ".js": ("a script", _AS_IT_IS),
}
_DOCUMENT_CLASS = re.compile(r"(?:\s*+%.*+)*+\s*+\\document(class|style)\b")


def has_signature(file: File) -> bool:
    return _advice(file) is not None


def refuse(given: Input) -> NoReturn:
    raise NotTextError(given.file.relative, *_advice(given.file) or ("not a text file", ""))


def refuse_source_code(given: Input) -> None:
    """For text that no other reader has claimed."""
    advice = _LATEX if _DOCUMENT_CLASS.match(given.text.head) else _SOURCES.get(given.file.suffix)
    if advice:
        raise NotTextError(given.file.relative, *advice)


def _advice(file: File) -> Advice | None:
    head = file.head(100)
    if found := _SIGNATURE.match(head):
        return list(_SIGNATURES.values())[(found.lastindex or 1) - 1]
    if head.startswith(_COMPOUND_FILE) and file.suffix != ".xls":
        with file.open() as stream:
            content = stream.read()
        # Its directory names its parts in UTF-16.
        named = (name for name in _COMPOUND_FILES if name.encode("utf-16-le") in content)
        return _COMPOUND_FILES.get(next(named, ""), _OLD_WORD if file.suffix == ".doc" else None)
    return _PACKAGES.get(package_kind(file)) if head.startswith(b"PK") else None
