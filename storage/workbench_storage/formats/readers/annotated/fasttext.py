"""fastText's lines, whose labels are words that begin with __label__."""

import re
from collections.abc import Iterator

from workbench_data.documents import Document
from workbench_data.labels import joined_labels
from workbench_storage.formats.inputs import Input
from workbench_storage.formats.records import Layout, Offset, Row

_PREFIX = "__label__"
_LABEL = re.compile(rf"(?<!\S){_PREFIX}(\S+)\s*")


def looks_like(given: Input) -> bool:
    if _PREFIX not in given.text.head:
        return False
    lines = given.text.first_lines
    return sum(_PREFIX in line and bool(_LABEL.search(line)) for line in lines) > len(lines) / 2


def read(given: Input) -> Layout:
    """The field `labels` keeps a line's labels as they are written."""
    text = given.text

    def rows(offset: Offset) -> Iterator[Row]:
        for number, line in enumerate(text.lines(offset), offset.lines + 1):
            labels = _LABEL.findall(line)
            words = _LABEL.sub("", line).strip()
            fields = {"labels": " ".join(labels)} if labels else {}
            yield number, Document(words, joined_labels(labels), fields=fields)

    return Layout(rows, text.seekable, has_columns=False, report={"unit": "line"})
