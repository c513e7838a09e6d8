"""Quoted speech in prose, found from the one kind of quotation mark that a text mostly uses."""

import re
from collections.abc import Iterator

from workbench_data.documents import Region

QUOTE = "quote"


def _straight(mark: str) -> str:
    """Only what stands beside such a mark tells whether it opens."""
    after_a_space = rf"(?<![^\s(\[]{mark})(?=[^\w\s]{{0,4}}\w)"
    after_a_dash = rf"(?<=[—–:-]{mark})(?=['‘_*]?\w)"
    return rf"{mark}(?:(?P<opens>{after_a_space}|{after_a_dash})|(?!\w))"


_STYLES = [
    re.compile(pattern)
    for pattern in (
        _straight('"'),
        r"[“”](?P<opens>(?<=“))?",
        r"[„“”](?P<opens>(?<=„))?",
        r"[«»](?P<opens>(?<=«)(?![\s,.;]*$|[,.;]))?",
        r"[«»](?P<opens>(?<=»)(?=\w))?",
        r"[「」](?P<opens>(?<=「))?",
        _straight("”"),
        # An apostrophe looks like a single mark that closes, but follows a letter.
        r"[‘’](?:(?P<opens>(?<=‘))|(?<=[^\w\s]’)(?!\w))",
        r"'(?:(?P<opens>(?<![^\s(—-]')(?=[A-Z])|(?<=[,;:]\s')(?=\w))|(?<=[^\w\s]')(?!\w))",
    )
]
_PARAGRAPH_END = re.compile(r"\n[^\S\n]*\n\s*")
_SAMPLE = 60_000
_LONGEST_UNMARKED = 12_000
"""How far a letter may run with no mark at the head of its paragraphs."""


def quotations(text: str) -> list[Region]:
    """Each has its marks. A quotation within another is only a part of that one."""
    middle = max(len(text) - _SAMPLE, 0) // 2
    sample = text[middle : middle + _SAMPLE]
    style = max(_STYLES, key=lambda style: _pairs(sample, style))
    if not _pairs(sample, style):
        return []
    return [Region(QUOTE, start, stop) for start, stop in _spans(text, style)]


def _pairs(text: str, style: re.Pattern[str]) -> int:
    """How often a mark that opens is closed by the next, within its paragraph."""
    pairs, opened = 0, None
    for mark in style.finditer(text):
        if mark["opens"] is None and opened is not None:
            pairs += not _PARAGRAPH_END.search(text, opened, mark.start())
        opened = None if mark["opens"] is None else mark.end()
    return pairs


def _spans(text: str, style: re.Pattern[str]) -> Iterator[tuple[int, int]]:
    start: int | None = None
    last = 0
    for mark in style.finditer(text):
        at, opens = mark.start(), mark["opens"] is not None
        if start is not None and (gap := _PARAGRAPH_END.search(text, last, at)):
            # A long speech opens each paragraph anew, and closes only the last.
            goes_on = gap.end() == at if opens else at - last <= _LONGEST_UNMARKED
            if not goes_on:
                yield start, gap.start()
                start = None
        if opens and start is None:
            start = at
        elif not opens and start is not None:
            yield start, mark.end()
            start = None
        last = mark.end()
    if start is not None:
        gap = _PARAGRAPH_END.search(text, last)
        yield start, gap.start() if gap else len(text.rstrip())
