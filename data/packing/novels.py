"""Austen's novels: volumes, chapters and quoted speech."""

import re
from collections.abc import Iterator
from pathlib import Path

from packing.editions import Record, corrected, paragraphs, record, set_apart
from workbench_data.documents import Document
from workbench_storage.formats.readers.documents.quotations import quotations
from workbench_storage.formats.readers.documents.structure import LINE, PARAGRAPH, Mark, TextBuilder

YEARS = {
    "Sense and Sensibility": 1811,
    "Pride and Prejudice": 1813,
    "Mansfield Park": 1814,
    "Emma": 1815,
    "Northanger Abbey": 1817,
    "Persuasion": 1817,
}
CORRECTIONS = {
    "Northanger Abbey": [
        (r"(?s)^A NOTE ON THE TEXT.*", ""),
        (r"(?s)declared,\*(.*)^\*(Vide a letter.*Rambler\.)", r"declared,{\2}\1"),
    ],
    "Mansfield Park": [(r"(?s)\[End volume one.*?\]", "")],
    "Sense and Sensibility": [(r"^\[At this point in the first and second.*", "")],
    # Double marks within double marks would end a speech too soon.
    "Emma": [
        (r"\[(To Mrs\. Weston\.)\]", r"\1"),
        (r'"(For when a lady.*\n *)"(You know all.*)"', r"'\1\2'"),
    ],
    "Persuasion": [(r'"(don.t do this,)" and "(don.t do that;)"', r"'\1' and '\2'")],
}
_DIVISION = re.compile(r"(?i)(volume|chapter) [\dIVXL]+")
_ORNAMENT = re.compile(r"(?i)the end|finis|[* ]+|advertisement by the authoress.*")
_FOOTNOTE = re.compile(r"\{(.*?)\}")
_FULL_LINE = 55


def austen(folder: Path) -> Iterator[Record]:
    for title, year in YEARS.items():
        text = (folder / "austen" / f"{title.lower().replace(' ', '-')}.txt").read_text("utf-8")
        yield record(
            novel(corrected(text, CORRECTIONS.get(title, ()))),
            fields={"title": title, "year": year},
        )


def novel(edition: str) -> Document:
    """Chapters are numbered through the novel, whatever a volume's headings say."""
    builder, counts = TextBuilder(), {"volume": 0, "chapter": 0}
    unclosed: dict[str, Mark] = {}
    is_title_page = True
    for paragraph in paragraphs(edition.replace("_", "")):
        line = paragraph.strip()
        if heading := _DIVISION.fullmatch(line):
            kind = heading[1].lower()
            for ended in dict.fromkeys(("chapter", kind)):
                if ended in unclosed:
                    builder.close(unclosed.pop(ended))
            counts[kind] += 1
            builder.part(PARAGRAPH)
            unclosed[kind] = builder.open(kind, number=counts[kind])
        is_ornament = heading or _ORNAMENT.fullmatch(line)
        is_title_page = is_title_page and not is_ornament
        if is_title_page or is_ornament:
            set_apart(builder, "heading", line)
        else:
            _add_paragraph(builder, paragraph)
    for mark in unclosed.values():
        builder.close(mark)
    document = builder.document()
    regions = [*document.regions, *quotations(document.text)]
    document.regions = sorted(regions, key=lambda region: region.start)
    return document


def _add_paragraph(builder: TextBuilder, paragraph: str) -> None:
    """Prose becomes one line, for any screen to wrap. Verse and addresses keep their lines."""
    builder.part(PARAGRAPH)
    lines = [line.strip() for line in paragraph.split("\n")]
    is_prose = any(len(line) >= _FULL_LINE for line in lines)
    for line in [re.sub(r"(?<=-)\n|\n(?=--)", "", "\n".join(lines))] if is_prose else lines:
        for place, piece in enumerate(_FOOTNOTE.split(line)):
            if place % 2:
                builder.aside("note", piece)
            else:
                builder.add(piece)
        builder.part(LINE)
