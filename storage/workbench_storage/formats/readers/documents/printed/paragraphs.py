"""Joining lines of print into paragraphs, across columns and pages."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise

from workbench_storage.formats.readers.documents.printed.columns import in_reading_order
from workbench_storage.formats.readers.documents.printed.hyphens import HYPHENS, Hyphens
from workbench_storage.formats.readers.documents.printed.lines import Line, Page, is_level
from workbench_storage.formats.readers.documents.printed.margins import (
    remove_line_numbers,
    remove_running_heads,
    take_footnotes,
    usual_size,
)
from workbench_storage.formats.readers.documents.structure import (
    LINE,
    PARAGRAPH,
    SPACE,
    TextBuilder,
)

Outline = Mapping[int, Sequence[tuple[int, str]]]
"""The levels and titles of the bookmarks on each page."""

_CONTENTS_ENTRY = re.compile(r"(?:\. ?){5}\s*[\divx]+(?:, \d+)*\Z")
_ENDS_SENTENCE = tuple('.?!:…。？！"”’»)')
_LOOSE_ACCENT = re.compile(r"([´¨ˆ˜ˇ˚¸]) ?([a-zA-Zı])")
_ODD = re.compile(r"[\0-\x1f\ud800-\uf8ff\ufffd´¨ˆ˜ˇ˚¸]")
_UNPRINTABLE = re.compile(r"[\0-\x08\x0b-\x1f\ue000-\uf8ff\ufffd]")
_COMBINING = dict(zip("´¨ˆ˜ˇ˚¸", "\u0301\u0308\u0302\u0303\u030c\u030a\u0327", strict=True))
_AROUND = 4
"""The lines on each side that show how wide a line's column is."""


def add_pages(builder: TextBuilder, pages: Sequence[Page], outline: Outline) -> None:
    for page in pages:
        remove_line_numbers(page)
    size = usual_size(pages)
    remove_running_heads(pages, size)
    notes = []
    for page in pages:
        page.lines = in_reading_order(_without_contents(_legible(page.lines)))
        notes.append(take_footnotes(page, size))
        page.lines = _rows(page.lines)
    lines = [line for page in pages for line in page.lines]
    hyphens, leading = Hyphens([line.text for line in lines]), _usual_leading(lines)
    at = 0
    for index, page in enumerate(pages):
        headings = {_letters(title): level for level, title in outline.get(index, ())}
        with builder.region("page", number=index + 1):
            for line in page.lines:
                text, gap = line.text, _gap_after(lines, at, leading)
                at += 1
                if text.endswith(HYPHENS) and at < len(lines) and _goes_on(lines[at], gap):
                    text, gap = text[:-1] + hyphens.joint(text, lines[at].text), 0
                if headings and (level := headings.pop(_letters(text), 0)):
                    builder.part(PARAGRAPH)
                    with builder.region("heading", level=level):
                        builder.add(text)
                    gap = PARAGRAPH
                else:
                    builder.add(text)
                if gap == SPACE:
                    builder.add(" ")
                elif gap:
                    builder.part(gap)
        for note in notes[index]:
            builder.aside("note", _joined(note, hyphens))


def _legible(lines: list[Line]) -> list[Line]:
    for line in lines:
        line.text = line.text.lstrip("•●▪◦ ")
        if _ODD.search(line.text):
            text = line.text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
            line.text = _LOOSE_ACCENT.sub(_accented, _UNPRINTABLE.sub("", text)).strip()
    return [line for line in lines if line.text]


def _accented(pair: re.Match[str]) -> str:
    """TeX prints é as an accent and a letter, one upon the other."""
    letter = unicodedata.normalize("NFC", pair[2].replace("ı", "i") + _COMBINING[pair[1]])
    return letter if len(letter) == 1 and pair[0] != "´s" else pair[0]


def _without_contents(lines: list[Line]) -> list[Line]:
    """Without the entries of a table of contents or an index, which dots lead to a page number."""
    if not any(". . ." in line.text or "....." in line.text for line in lines):
        return lines
    entries = [row for row in _rows(lines) if _CONTENTS_ENTRY.search(row.text[-40:])]
    heights = {round(entry.y) for entry in entries}
    return [line for line in lines if round(line.y) not in heights]


def _rows(lines: list[Line]) -> list[Line]:
    """With the pieces that follow each other on one row made one line again."""
    rows: list[Line] = []
    for line in lines:
        if rows and is_level(last := rows[-1], line) and line.left >= last.left:
            rows[-1] = Line(f"{last.text} {line.text}", last.left, line.right, last.y, last.size)
        else:
            rows.append(line)
    return rows


def _usual_leading(lines: list[Line]) -> float:
    """From one baseline to the next, in ems."""
    steps = Counter(round((b.y - a.y) / a.size, 1) for a, b in pairwise(lines) if b.y > a.y)
    common = [step for step, count in steps.items() if count * 5 >= steps.total()]
    return max(min(common, default=1.2), 1.0)


def _gap_after(lines: list[Line], at: int, leading: float) -> int:
    if at + 1 == len(lines):
        return PARAGRAPH
    line, following = lines[at], lines[at + 1]
    em, step = line.size, following.y - line.y
    if abs(following.size - em) > 0.15 * em and not following.text[0].islower():
        return PARAGRAPH
    if step > (leading + 0.3) * max(em, following.size):
        return PARAGRAPH
    nearby = lines[max(at - _AROUND, 0) : at + _AROUND + 1]
    edge = max(each.right for each in nearby if each.left <= line.right)
    # A line is short if the next word would have fitted on it.
    word = len(following.text.partition(" ")[0]) / len(following.text)
    is_short = edge - line.right > word * (following.right - following.left) + 1.5 * em
    if line.text.endswith(_ENDS_SENTENCE) and not following.text[0].islower():
        is_indented = step > 0 and 0.7 * em < following.left - line.left < 6 * em
        if is_indented or is_short:
            return PARAGRAPH
    if is_short:
        return LINE
    return 0 if _is_unspaced(line.text[-1]) and _is_unspaced(following.text[0]) else SPACE


def _is_unspaced(character: str) -> bool:
    """Chinese and Japanese, whose lines may end anywhere."""
    return "\u3000" <= character <= "\u9fff" or "\uff00" <= character <= "\uff60"


def _goes_on(following: Line, gap: int) -> bool:
    return gap < PARAGRAPH or following.text[0].islower()


def _joined(lines: list[Line], hyphens: Hyphens) -> str:
    texts = [line.text for line in lines]
    return "".join(
        text[:-1] + hyphens.joint(text, following) if text.endswith(HYPHENS) else f"{text} "
        for text, following in pairwise([*texts, ""])
    )


def _letters(title: str) -> str:
    """A bookmark may have or lack the number of its heading."""
    return "".join(filter(str.isalpha, title)).lower() or title
