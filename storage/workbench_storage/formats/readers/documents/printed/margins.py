"""What stands around a page's text: running heads, page and line numbers, and footnotes."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import pairwise

from workbench_storage.formats.readers.documents.printed.lines import Line, Page, is_level

_MARGIN = 0.2
"""The share of the page's height, at the top and at the bottom, in which they are looked for."""
_ROWS = 3
_FEWEST_LINE_NUMBERS = 6
_NEARBY = 2
"""Pages. Left and right ones have heads of their own."""
_NUMBER = re.compile(r"(?<![\d.])\d{1,4}(?!\.?\d)")
_PAGE_NUMBER = re.compile(
    r"[-–—\[( ]*((?i:page|p\.|seite|página|pagina|стр\.) ?)?"
    r"(\d{1,3}|(?=[ivx])x{0,3}(ix|iv|v?i{0,3}))"
    r"( ?(/|of|von|de|sur|di|из) ?\d{1,4})?[-–—\]) ]*"
)
_NOTE_SIGN = re.compile(r"(\d{1,3}(?![\d.,)])|[∗†‡¹²³⁴-⁹]+|\*+(?! )) ?")


def usual_size(pages: Sequence[Page]) -> float:
    sizes: Counter[float] = Counter()
    for page in pages:
        for line in page.lines:
            sizes[round(line.size, 1)] += len(line.text)
    return max(sizes, key=sizes.__getitem__, default=10)


def remove_running_heads(pages: Sequence[Page], size: float) -> None:
    """A row in the margin goes if nearby pages repeat it, or if a number in it counts the pages."""
    margins = [[*_margin(page, 1), *_margin(page, -1)] for page in pages]
    seen: defaultdict[Hashable, set[int]] = defaultdict(set)
    for number, rows in enumerate(margins):
        for row in rows:
            for key in _keys(row, number, size):
                seen[key].add(number)

    def is_running(row: list[Line], number: int) -> bool:
        if _PAGE_NUMBER.fullmatch(_text(row)) and row[0].size < 1.25 * size:
            return True
        others = {n for key in _keys(row, number, size) for n in _near(number) if n in seen[key]}
        return bool(others)

    found = [[row for row in rows if is_running(row, n)] for n, rows in enumerate(margins)]
    # Where most pages have a head, the odd one at the same height is a head too.
    heights = Counter(height for rows in found for height in {round(row[0].y) for row in rows})
    for page, rows, running in zip(pages, margins, found, strict=True):
        usual = [row for row in rows if heights[round(row[0].y)] > max(len(pages) / 2, 2)]
        gone = {id(line) for row in running + usual for line in row if line.size < 1.5 * size}
        page.lines = [line for line in page.lines if id(line) not in gone]


def remove_line_numbers(page: Page) -> None:
    """Those of a manuscript or a transcript stand beside all the text, and count evenly."""
    numbers = [line for line in page.lines if line.text.isdecimal() and len(line.text) < 6]
    if len(numbers) < _FEWEST_LINE_NUMBERS:
        return
    edge = min((line.left for line in page.lines if not line.text.isdecimal()), default=0)
    numbers = sorted((line for line in numbers if line.right < edge), key=lambda line: line.y)
    steps = {int(b.text) - int(a.text) for a, b in pairwise(numbers)}
    if len(numbers) >= _FEWEST_LINE_NUMBERS and steps in ({1}, {5}):
        gone = set(map(id, numbers))
        page.lines = [line for line in page.lines if id(line) not in gone]


def take_footnotes(page: Page, size: float) -> list[list[Line]]:
    """Remove the small print that starts with a note's sign and has nothing larger below it."""
    body = [line for line in page.lines if line.size > 0.93 * size]
    if not body or len(body) == len(page.lines):
        return []
    notes: list[list[Line]] = []
    kept, is_in_note = [], False
    for line in page.lines:
        is_at_foot = (
            line.size <= 0.93 * size
            and line.y > page.height / 2
            and not any(
                other.y > line.y - other.size
                and other.left < line.right
                and line.left < other.right
                for other in body
            )
        )
        sign = _NOTE_SIGN.match(line.text) if is_at_foot else None
        if sign and (sign[1] in page.note_signs or not sign[1].isdecimal()):
            line.text, is_in_note = line.text[sign.end() :], True
            notes.append([line])
        elif is_at_foot and is_in_note:
            notes[-1].append(line)
        else:
            kept.append(line)
            is_in_note = False
    page.lines = kept
    return notes


def _margin(page: Page, inwards: int) -> list[list[Line]]:
    """The outermost rows at the top (1) or the bottom (-1), if a gap parts them from the rest."""
    rows: list[list[Line]] = []
    parted = 0
    for line in sorted(page.lines, key=lambda line: line.y * inwards):
        if rows and is_level(rows[-1][0], line):
            rows[-1].append(line)
            continue
        if rows and abs(line.y - rows[-1][0].y) > 1.6 * rows[-1][0].size:
            parted = len(rows)
        depth = line.y if inwards > 0 else page.height - line.y
        if len(rows) == _ROWS or depth > _MARGIN * page.height:
            return rows[:parted]
        rows.append([line])
    return rows[:parted]


def _keys(row: list[Line], page: int, size: float) -> Iterator[Hashable]:
    """What a running head has in common with those of other pages."""
    height, text = round(row[0].y / 4), _text(row)
    yield height, text
    if row[0].size > 1.15 * size:
        return  # "Chapter 2" may well stand on the page after "Chapter 1".
    for number in _NUMBER.finditer(text):
        is_at_an_end = number.start() == 0 or number.end() == len(text)
        wording = "" if is_at_an_end else _NUMBER.sub("", text)
        yield height, wording, int(number[0]) - page


def _near(page: int) -> list[int]:
    return [page + step for step in range(-_NEARBY, _NEARBY + 1) if step]


def _text(row: list[Line]) -> str:
    return " ".join(line.text for line in sorted(row, key=lambda line: line.left))
