"""Lines whose first word is their label, as in the TREC questions and the Stanford sentiment."""

import re
from collections.abc import Iterator

from workbench_data.documents import Document
from workbench_storage.formats.attributes import Describer
from workbench_storage.formats.inputs import Input
from workbench_storage.formats.records import Layout, Offset, Row

_TWO_LEVELS = re.compile(r"[A-Z]+:[a-z]+ [^\t]+")
_CLASS = re.compile(r"([-+]?[0-5]|pos|neg|positive|negative|neutral|spam|ham) \S++ [^\t]+")
_FEWEST_REPEATS = 4
"""How often the average class must come, so that a numbered list is not taken for labels."""


def looks_like(given: Input) -> bool:
    lines = given.text.first_lines
    if len(lines) < 2 or given.options.unit not in (None, "line"):
        return False
    if all(map(_TWO_LEVELS.fullmatch, lines)):
        return True
    if not all(map(_CLASS.fullmatch, lines)):
        return False
    return 1 < len({line.partition(" ")[0] for line in lines}) <= len(lines) / _FEWEST_REPEATS


def read(given: Input) -> Layout:
    """A label such as LOC:city also gives the field `coarse`, with LOC."""
    text, describe = given.text, Describer(given.options)

    def rows(offset: Offset) -> Iterator[Row]:
        for number, line in enumerate(text.lines(offset), offset.lines + 1):
            label, _, words = line.strip().partition(" ")
            coarse, colon, _ = label.partition(":")
            attributes = {"label": label, "coarse": coarse} if colon else {"label": label}
            yield number, describe(Document(words.strip()), attributes)

    report = {"unit": "line", "columns": {"label": "(the first word)"}}
    return Layout(rows, text.seekable, has_columns=False, report=report, notices=describe.notices)
