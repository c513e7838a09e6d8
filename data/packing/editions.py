"""What the packing of every edition shares."""

import re
from collections.abc import Iterable
from typing import Any

from workbench_data.documents import Document
from workbench_storage.formats.readers.documents.structure import PARAGRAPH, TextBuilder

Record = dict[str, Any]


def record(document: Document, **known: Any) -> Record:
    return {"text": document.text, **known, "regions": document.regions}


def corrected(text: str, corrections: Iterable[tuple[str, str]]) -> str:
    """Each is a pattern with its replacement, and must find the slip that it was written for."""
    for pattern, replacement in corrections:
        text, count = re.subn(pattern, replacement, text, flags=re.MULTILINE)
        if not count:
            raise ValueError(f"This edition has no {pattern!r}.")
    return text


def paragraphs(text: str) -> list[str]:
    return [found[0] for found in re.finditer(r"(?m)^.*\S.*(?:\n.*\S.*)*", text)]


def set_apart(builder: TextBuilder, kind: str, text: str) -> None:
    """An aside that is a paragraph of its own."""
    builder.part(PARAGRAPH)
    builder.aside(kind, text)
