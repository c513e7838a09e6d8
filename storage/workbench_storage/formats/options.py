"""What a user may say about how a file is to be read."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

InputFormat = Literal[
    "text", "csv", "tsv", "json", "jsonl", "xlsx", "parquet",
    "conllu", "columns", "vertical", "tagged", "fasttext", "labelled",
    "label-studio", "twitter", "telegram", "whatsapp", "slack", "discord", "messenger", "mail",
    "docx", "odt", "rtf", "pdf", "html", "epub", "tei", "xml", "subtitles", "markdown",
]  # fmt: skip
Unit = Literal["line", "paragraph", "file"]
DateOrder = Literal["dmy", "mdy"]

NO_COLUMN = NO_PATTERN = "none"


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """How to read files. Whatever is left out is recognised, and reported.

    Attributes:
        text: The column with the text, by name or by number from 1.
        label: The column with the label; or "file" or "folder" to use that name, "prefix" for the
            author in Author_Title.txt, or "none". Several columns, parted by commas, are a label
            each for the rows that have 1 in them.
        label_as: Give every document this label.
        label_separator: The character between several labels in a cell, or "none".
        class_names: Names for numbered classes, parted by commas or in a file; or "none".
        date: The column with the date, or "none".
        split: The column that says train, dev or test, or "none".
        id: The column with an id, by which a row is known again, or "none".
        unit: What makes a document in plain text.
        input_format: The format of the files.
        encoding: The encoding of the files, such as utf-8 or cp1252.
        delimiter: The character between the columns of a table, or "tab".
        header: A table's first row names its columns (--no-header: it does not).
        header_rows: How many rows name a table's columns.
        quote: The character that encloses a table's cells, such as '.
        quotes: Quotation marks in a table enclose cells (--no-quotes: they are text).
        sheet: The sheet of a workbook, by name or by number from 1.
        date_order: Whether 01/02/2024 has its day first (dmy) or its month (mdy).
        labels_file: A file with one label for each line of the text.
        splits_file: A file with one split for each line of the text: train or 0, test or 1.
        keep_markup: Leave HTML tags and entities, and the _italics_ of Project Gutenberg, in the
            texts and in the corpus's later files.
        region: A kind of region and the regular expression that begins one, as in
            'chapter=^LETTER (.+)'; or "none". Named groups are its fields, and a match with a
            group named speaker is a label, which is set aside.
        aside: A regular expression for text that is shown but not counted, perhaps after a kind,
            as in 'stage=<.*?>'; or "none".
        verbatim: Take cells as they are: NA is a word, a total is a row, and 3,10 is one label.
        skip_malformed: Skip and list rows that cannot be read, instead of stopping at the first.
    """

    text: str | None = None
    label: str | None = None
    label_as: str | None = None
    label_separator: str | None = None
    class_names: str | None = None
    date: str | None = None
    split: str | None = None
    id: str | None = None
    unit: Unit | None = None
    input_format: InputFormat | None = None
    encoding: str | None = None
    delimiter: str | None = None
    header: bool | None = None
    header_rows: int | None = None
    quote: str | None = None
    quotes: bool | None = None
    sheet: str | None = None
    date_order: DateOrder | None = None
    labels_file: str | None = None
    splits_file: str | None = None
    keep_markup: bool | None = None
    region: Sequence[str] = ()
    aside: Sequence[str] = ()
    verbatim: bool | None = None
    skip_malformed: bool = False
