"""Recognising a file's format from its name and its first lines."""

import re

from workbench_data.errors import WorkbenchError
from workbench_storage.formats import annotated
from workbench_storage.formats.columns import PATH_LABELS
from workbench_storage.formats.decoding import NotTextError, Text
from workbench_storage.formats.delimited import delimited_layout, looks_like_table, own_delimiter
from workbench_storage.formats.exported import taken_at_its_word
from workbench_storage.formats.files import STDIN, File
from workbench_storage.formats.json_files import (
    ARCHIVE_PREFIX,
    OWN_LINES,
    is_object_line,
    json_layout,
    json_lines_layout,
)
from workbench_storage.formats.options import NO_COLUMN, InputFormat, ReadOptions
from workbench_storage.formats.parallel import parallel_layout
from workbench_storage.formats.parquet import parquet_layout
from workbench_storage.formats.plain import plain_layout
from workbench_storage.formats.records import Layout
from workbench_storage.formats.streams import CHUNK
from workbench_storage.formats.workbooks import workbook_layout

CLASS_SUFFIXES = (".pos", ".neg")

_BY_SUFFIX: dict[str, InputFormat] = {
    ".csv": "csv",
    ".tsv": "tsv",
    ".tab": "tsv",
    ".conllu": "conllu",
}
_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_LAID_OUT_SUFFIXES = (".pdf", ".doc", ".docx", ".odt", ".pptx", ".epub", ".rtf")
_CONTROL = re.compile(rb"[\0-\x08\x0e-\x1f]")
_JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"(?:[^"\\\n]|\\.)*"\s*:|\s*\[\s*"[^"\n]*"\s*,\s*"')


def open_layout(file: File, options: ReadOptions, companions: dict[str, File]) -> Layout:
    """The file's rows, with a report that starts with its format and encoding."""
    kind = options.input_format or _binary_format(file)
    encoding = None
    if kind == "xlsx":
        layout = workbook_layout(file, options)
    elif kind == "parquet":
        layout = parquet_layout(file)
    else:
        text = Text(file, options.encoding or _own_encoding(file))
        encoding = text.encoding
        kind = kind or ("text" if companions else _text_format(text, options))
        layout = _text_layout(text, kind, options, companions)
    layout.report = {"format": kind, "encoding": encoding, "unit": "row"} | layout.report
    return taken_at_its_word(layout) if layout.is_own else layout


def has_typed_cells(file: File) -> bool:
    """Whether it is a workbook, Parquet or JSON, and so neither plain nor delimited text."""
    return file.suffix in _JSON_SUFFIXES or _binary_format(file) is not None


def _own_encoding(file: File) -> str | None:
    """A printed export has no byte order mark, and control characters would make it look binary."""
    begins_so = file.head(12).startswith((b"document,", b"document\t", b'"document"'))
    return "utf-8" if begins_so and _CONTROL.search(file.head(CHUNK)) else None


def _binary_format(file: File) -> InputFormat | None:
    if file.suffix in _LAID_OUT_SUFFIXES:
        raise NotTextError(
            f"{file.relative} is not plain text.",
            "Save or convert it to text first, for example with pandoc or pdftotext.",
        )
    head = file.head(8)
    if head.startswith(b"PAR1\x15") or file.suffix == ".parquet":
        return "parquet"
    is_zip = head.startswith(b"PK\x03\x04")
    return "xlsx" if is_zip or file.suffix in _WORKBOOK_SUFFIXES else None


def _text_format(text: Text, options: ReadOptions) -> InputFormat:
    suffix, lines = text.file.suffix, text.first_lines
    if suffix in _BY_SUFFIX:
        return _BY_SUFFIX[suffix]
    if OWN_LINES.match(text.head):
        return "jsonl"
    if not options.unit and (delimiter := own_delimiter(text)):
        return "tsv" if delimiter == "\t" else "csv"
    if suffix in _JSON_SUFFIXES or _JSON_START.match(text.head) or ARCHIVE_PREFIX.match(text.head):
        return "jsonl" if _has_value_on_each_line(text) else "json"
    if not lines or suffix in CLASS_SUFFIXES:
        return "text"
    if sum(bool(annotated.FASTTEXT_LABEL.search(line)) for line in lines) > len(lines) / 2:
        return "fasttext"
    if annotated.CONLLU_WORD.fullmatch(next((x for x in lines if not x.startswith("#")), "")):
        return "conllu"
    words = " ".join(lines[:50])[:2000].split()
    if len(words) > 2 and sum(bool(annotated.TAGGED_WORD.fullmatch(w)) for w in words) >= max(
        0.9 * len(words), len(lines[:50]) + 1
    ):
        return "tagged"
    names_label = options.label not in (None, NO_COLUMN, *PATH_LABELS)
    is_told = options.delimiter or (options.text and not text.file.in_collection)
    if is_told or ((names_label or not options.unit) and looks_like_table(lines)):
        return "tsv" if "\t" in lines[-1] else "csv"
    if names_label and not text.file.in_collection:
        raise WorkbenchError(
            f"{text.file.name} is plain text, so it has no column {options.label!r}.",
            "Use --label-as to give it one label, or --input-format csv if it is a table.",
        )
    return "text"


def _has_value_on_each_line(text: Text) -> bool:
    start = text.head.lstrip()[:2]
    if text.file.suffix in _JSON_SUFFIXES[1:]:
        return start not in ("{\n", "[\n", "[{")
    lines = text.first_lines
    if not start.startswith("{") or not lines:
        return False
    # A lone object may be a row, or may map texts to labels.
    return is_object_line(lines[0]) if len(lines) > 1 else len(text.head) > 2 * len(lines[0])


def _text_layout(
    text: Text, kind: InputFormat, options: ReadOptions, companions: dict[str, File]
) -> Layout:
    match kind:
        case "csv" | "tsv":
            return delimited_layout(text, options, usual="," if kind == "csv" else "\t")
        case "json":
            return json_layout(text, options)
        case "jsonl":
            return json_lines_layout(text)
        case "fasttext":
            return annotated.fasttext_layout(text)
        case "conllu":
            return annotated.conllu_layout(text, options.unit)
        case "tagged":
            return annotated.tagged_layout(text, options.unit or "file")
    file = text.file
    if file.suffix in (".cats", ".ttsplit") and not options.input_format:
        raise WorkbenchError(
            f"{file.name} only labels the lines of another file.",
            f"Add {file.stem}.txt from the same folder, and it is read along with it.",
        )
    if companions and options.unit in (None, "line"):
        return parallel_layout(text, companions)
    by_line = file.path == STDIN or file.suffix in CLASS_SUFFIXES
    return plain_layout(text, options.unit or ("line" if by_line else "file"))
