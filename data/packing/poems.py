"""Shakespeare's books of poems."""

import re

from packing.editions import paragraphs, set_apart
from workbench_data.documents import Document
from workbench_storage.formats.readers.documents.ordinals import number_of
from workbench_storage.formats.readers.documents.structure import LINE, PARAGRAPH, TextBuilder

_NUMERAL = re.compile(r"([CLXVI]+)\.?")
_RULE = re.compile("[_* ]+")


def poems(edition: str, kind: str) -> Document:
    """`kind` is what each numbered poem is, if it has any."""
    builder, poem = TextBuilder(), None
    for paragraph in paragraphs(edition):
        builder.part(PARAGRAPH)
        for line in map(str.strip, paragraph.split("\n")):
            if numeral := _NUMERAL.fullmatch(line):
                if poem:
                    builder.close(poem)
                poem = builder.open(kind, number=number_of(numeral[1]))
            if line.isupper() or line == "by William Shakespeare":
                set_apart(builder, "heading", line)
            elif not _RULE.fullmatch(line):
                builder.add(line)
                builder.part(LINE)
    if poem:
        builder.close(poem)
    return builder.document()
