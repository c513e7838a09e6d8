"""The table of formats, and recognising a file's by its first bytes, its name or its text."""

from collections import defaultdict

from workbench_storage.formats.exported import taken_at_its_word
from workbench_storage.formats.files import File
from workbench_storage.formats.inputs import Format, Input
from workbench_storage.formats.options import ReadOptions
from workbench_storage.formats.readers import (
    _documents,
    _exports,
    delimited,
    parquet,
    plain,
    workbooks,
)
from workbench_storage.formats.records import Layout

# The first that fits a file has it, so the more particular formats come first.
FORMATS = (
    *_exports.FORMATS,
    *_documents.FORMATS,
    Format("parquet", parquet.read, ".parquet", has_signature=parquet.has_signature),
    Format(
        "xlsx",
        workbooks.read,
        ".xlsx .xlsm .xlsb .xls .ods",
        has_signature=workbooks.has_signature,
    ),
    Format("tsv", delimited.read_tsv, ".tsv .tab", delimited.looks_like_tsv),
    Format("csv", delimited.read_csv, ".csv", delimited.looks_like_csv),
    Format("text", plain.read, " ".join(plain.CLASS_SUFFIXES)),
)

_BY_NAME = {each.name: each for each in FORMATS}
_BY_SUFFIX: dict[str, list[Format]] = defaultdict(list)
for _format in FORMATS:
    for _suffix in _format.suffixes.split():
        _BY_SUFFIX[_suffix].append(_format)


def open_layout(file: File, options: ReadOptions, companions: dict[str, File]) -> Layout:
    """The file's rows, with a report that starts with its format and encoding."""
    given = Input(file, options, companions)
    found = _BY_NAME[options.input_format] if options.input_format else _recognised(given)
    layout = found.read(given)
    layout.report = {
        "format": found.name,
        "encoding": given.encoding,
        "unit": "row",
    } | layout.report
    return taken_at_its_word(layout) if layout.is_own else layout


def has_typed_cells(file: File) -> bool:
    """Whether it is a workbook, Parquet or JSON, and so neither plain nor delimited text."""
    found = _by_signature(file) or _BY_SUFFIX.get(file.suffix, FORMATS)[-1]
    return found.name in ("xlsx", "parquet", "json")


def _recognised(given: Input) -> Format:
    if signed := _by_signature(given.file):
        return signed
    if given.companions:
        return _BY_NAME["text"]
    *others, last = _BY_SUFFIX.get(given.file.suffix, FORMATS)
    return next((each for each in others if each.looks_like and each.looks_like(given)), last)


def _by_signature(file: File) -> Format | None:
    return next((each for each in FORMATS if each.has_signature and each.has_signature(file)), None)
