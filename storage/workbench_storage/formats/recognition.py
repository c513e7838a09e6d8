"""The table of formats, and recognising a file's by its first bytes, its name or its text."""

import codecs
import re
from collections import defaultdict
from collections.abc import Callable
from functools import lru_cache

from workbench_storage.formats.exported import taken_at_its_word
from workbench_storage.formats.files import File
from workbench_storage.formats.inputs import Format, Input
from workbench_storage.formats.options import ReadOptions
from workbench_storage.formats.path_roles import CLASS_SUFFIXES
from workbench_storage.formats.readers.annotated import (
    conll,
    conllu,
    fasttext,
    labelled,
    tagged,
    vertical,
)
from workbench_storage.formats.readers.documents import (
    epub,
    markdown,
    opendocument,
    pdf,
    rtf,
    subtitles,
    tei,
    unread,
    web_pages,
    word,
    xml_files,
)
from workbench_storage.formats.readers.exports import (
    discord,
    label_studio,
    mail,
    messenger,
    slack,
    telegram,
    twitter_archive,
    whatsapp,
)
from workbench_storage.formats.readers.json import json_files
from workbench_storage.formats.readers.tables import delimited, parquet, workbooks
from workbench_storage.formats.readers.text import plain
from workbench_storage.formats.records import Layout

_JSON = ".json .jsonl .ndjson"
_BLANK = codecs.BOM_UTF8 + b" \t\n\r\f\v"
_OPENINGS_REMEMBERED = 4096

# The first that fits a file has it, so the more particular formats come first.
FORMATS = (
    Format(
        "mail",
        mail.read,
        ".eml .emlx .mbox .mbx .msf .pst .ost .olm",
        has_signature=mail.has_signature,
    ),
    Format(
        "twitter",
        twitter_archive.read,
        has_signature=twitter_archive.has_signature,
        opens_with="[wG]",
    ),
    Format("label-studio", label_studio.read, f"{_JSON} .csv .tsv", label_studio.looks_like),
    Format("telegram", telegram.read, ".json", telegram.looks_like, telegram.has_signature, "[{<]"),
    Format("slack", slack.read, ".json", slack.looks_like, opens_with=r"[\[{]"),
    Format("discord", discord.read, ".json", discord.looks_like, opens_with=r"[\[{]"),
    Format("messenger", messenger.read, ".json", messenger.looks_like, opens_with="{"),
    Format("jsonl", json_files.read_lines, _JSON, json_files.looks_like_lines),
    Format("json", json_files.read, _JSON, json_files.looks_like, opens_with=r"[\[{]"),
    Format("whatsapp", whatsapp.read, "", whatsapp.looks_like, opens_with=r"[\W\d]"),
    Format("fasttext", fasttext.read, "", fasttext.looks_like),
    Format("vertical", vertical.read, ".vrt .vert .xml", vertical.looks_like, opens_with="<"),
    Format("conllu", conllu.read, ".conllu .conll .conllx", conllu.looks_like, opens_with=r"[#\d]"),
    Format(
        "columns", conll.read, ".conll .conllup .iob .iob2 .tsv", conll.looks_like, fewest_lines=3
    ),
    Format("tagged", tagged.read, "", tagged.looks_like),
    Format("labelled", labelled.read, "", labelled.looks_like, fewest_lines=2),
    # It only refuses files, so the name that it shares with plain text is never reported.
    Format("text", unread.refuse, has_signature=unread.has_signature),
    Format("rtf", rtf.read, has_signature=rtf.has_signature, opens_with="{"),
    Format("pdf", pdf.read, ".pdf", has_signature=pdf.has_signature, opens_with="%"),
    Format(
        "docx", word.read, ".docx .docm .dotx", has_signature=word.has_signature, opens_with="P"
    ),
    Format("epub", epub.read, ".epub", has_signature=epub.has_signature, opens_with="P"),
    Format(
        "odt",
        opendocument.read,
        ".odt .ott .fodt .xml",
        opendocument.looks_like,
        opendocument.has_signature,
        opens_with="[<P]",
    ),
    Format(
        "html",
        web_pages.read,
        ".html .htm .xhtml .xml",
        web_pages.looks_like,
        web_pages.has_signature,
        opens_with="<",
    ),
    Format(
        "subtitles",
        subtitles.read,
        ".srt .vtt .ass .ssa .sbv .ttml .dfxp .xml",
        subtitles.looks_like,
        opens_with=r"[W\d\[<{]",
    ),
    Format("tei", tei.read, ".tei .xml", tei.looks_like, opens_with="<"),
    Format(
        "xml", xml_files.read, ".xml .rss .atom .fb2 .nxml", xml_files.looks_like, opens_with="<"
    ),
    Format("markdown", markdown.read, ".md .markdown .mdown .rmd .qmd"),
    Format(
        "parquet", parquet.read, ".parquet", has_signature=parquet.has_signature, opens_with="P"
    ),
    Format(
        "xlsx",
        workbooks.read,
        ".xlsx .xlsm .xlsb .xls .ods",
        has_signature=workbooks.has_signature,
        opens_with="P",
    ),
    Format("tsv", delimited.read_tsv, ".tsv .tab", delimited.looks_like_tsv),
    Format("csv", delimited.read_csv, ".csv", delimited.looks_like_csv),
    Format("text", plain.read, " ".join(CLASS_SUFFIXES)),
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
    suffix = given.file.suffix
    formats = _BY_SUFFIX.get(suffix, FORMATS)
    if len(formats) > 1:
        text = given.text
        opening, lines = text.head.lstrip()[:1], min(len(text.first_lines), 3)
        for each, looks_like in _possible(suffix, opening, lines):
            if looks_like(given):
                return each
    return formats[-1]


def _by_signature(file: File) -> Format | None:
    for each, has_signature in _signed(file.head(100).lstrip(_BLANK)[:1]):
        if has_signature(file):
            return each
    return None


@lru_cache(_OPENINGS_REMEMBERED)
def _possible(
    suffix: str, opening: str, lines: int
) -> list[tuple[Format, Callable[[Input], bool]]]:
    """The formats that such a text may have. Most are ruled out once for a folder's many files."""
    return [
        (each, each.looks_like)
        for each in _BY_SUFFIX.get(suffix, FORMATS)[:-1]
        if each.looks_like and lines >= each.fewest_lines and _may_open(each, opening)
    ]


@lru_cache(_OPENINGS_REMEMBERED)
def _signed(opening: bytes) -> list[tuple[Format, Callable[[File], bool]]]:
    return [
        (each, each.has_signature)
        for each in FORMATS
        if each.has_signature and _may_open(each, opening.decode("latin-1"))
    ]


def _may_open(format_: Format, opening: str) -> bool:
    return not opening or bool(re.match(format_.opens_with, opening))
