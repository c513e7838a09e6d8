"""Lines whose first or last word is their label: `LOC:city Where?`, or `i feel fine;joy`."""

import re
from collections.abc import Iterator
from itertools import takewhile

from workbench_data.documents import Document
from workbench_storage.formats.attributes import Describer
from workbench_storage.formats.columns.choosing import KNOWN_NAMES
from workbench_storage.formats.inputs import Input
from workbench_storage.formats.records import Layout, Offset, Row

_TWO_LEVELS = re.compile(r"[A-Z]+:[a-z]+ [^\t]+")
_CLASS = re.compile(r"([-+]?[0-5]|pos|neg|positive|negative|neutral|spam|ham) \S++ [^\t]+")
_ENDING = re.compile(r"[^\t\"]\S* [^\t]*?(?P<sign>[;@|,]) ?(?P<label>[^\W\d][\w-]{1,20}) *")
_FEWEST_REPEATS = 4
"""How often the average class must come, so that a numbered list is not taken for labels."""


def looks_like(given: Input) -> bool:
    lines = given.text.first_lines
    is_told = given.options.delimiter or given.options.text
    if len(lines) < 2 or is_told or given.options.unit not in (None, "line"):
        return False
    if all(map(_TWO_LEVELS.fullmatch, lines)) or _sign_before_label(lines):
        return True
    if not all(map(_CLASS.fullmatch, lines)):
        return False
    return 1 < len({line.partition(" ")[0] for line in lines}) <= len(lines) / _FEWEST_REPEATS


def _sign_before_label(lines: list[str]) -> str | None:
    """What parts each line from a last word that is one of a few."""
    endings = list(takewhile(bool, map(_ENDING.fullmatch, lines)))
    if len(endings) < len(lines) or len(signs := {end["sign"] for end in endings if end}) != 1:
        return None
    sign, labels = signs.pop(), {end["label"] for end in endings if end}
    has_more_columns = all(line.count(sign) > 1 for line in lines)
    is_refrain = sign == "," and len(labels) == 1
    is_few = len(labels) <= len(lines) / _FEWEST_REPEATS and labels.isdisjoint(KNOWN_NAMES)
    return sign if is_few and not (has_more_columns or is_refrain) else None


def read(given: Input) -> Layout:
    """A label such as LOC:city also gives the field `coarse`, with LOC."""
    text, describe = given.text, Describer(given.options)
    sign = _sign_before_label(text.first_lines)

    def rows(offset: Offset) -> Iterator[Row]:
        for number, line in enumerate(text.lines(offset), offset.lines + 1):
            if sign:
                words, _, label = line.strip().rpartition(sign) if sign in line else (line, "", "")
            else:
                label, _, words = line.strip().partition(" ")
            coarse, colon, _ = label.partition(":")
            attributes = {"label": label.strip()} | ({"coarse": coarse} if colon else {})
            yield number, describe(Document(words.strip()), attributes)

    report = {"unit": "line", "columns": {"label": f"(the {'last' if sign else 'first'} word)"}}
    return Layout(rows, text.seekable, has_columns=False, report=report, notices=describe.notices)
