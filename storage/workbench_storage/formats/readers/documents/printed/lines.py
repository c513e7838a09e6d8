"""A page's lines of print, with their places."""

import ctypes
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from statistics import median
from typing import Any

import pypdfium2.raw as pdfium

# PDFium puts one of two codes in the place of a hyphen and the line's end after it.
_LINE = re.compile(r"[^\s\0][^\r\n\ufffe\x02]*[\ufffe\x02]?")
_WORD = re.compile(r"[^\s\0]+")
_NOTE_SIGN = re.compile(r"(?<=[^\W\d_]{3}|..[.,;:!?)”’\"]|[ ][a-z]{2})(?:\r\n| )?(\d{1,3})(?![\w])")
_WIDEST_SPACE = 0.95
"""In ems. Anything wider may be the gutter between two columns."""
_PROBED = 4


@dataclass(slots=True)
class Line:
    text: str
    left: float
    right: float
    y: float
    """Its baseline, from the top of the page."""
    size: float


@dataclass
class Page:
    lines: list[Line]
    height: float
    note_signs: set[str]
    """The raised numbers that were taken out of its lines."""


def read_page(page: Any, *, checks_spaces: bool = False) -> Page:
    """The lines in the order in which they are drawn. One that crosses a wide gap is several."""
    characters = _Characters(page)
    text = characters.without_note_signs()
    spans = [found.span() for found in _LINE.finditer(text)]

    def pieces(start: int, stop: int) -> Iterator[tuple[int, int]]:
        words = [word.span() for word in _WORD.finditer(text, start, stop)]
        widest = _WIDEST_SPACE * characters.size((start + stop) // 2)
        for (_, end), (following, _) in pairwise(words):
            if characters.extent(following)[0] - characters.extent(end - 1)[1] > widest:
                yield start, end
                start = following
        yield start, stop

    # Measuring every space would take longer than all the rest.
    if any(next(pieces(*span)) != span for span in spans[1::_PROBED] + spans[:1]):
        spans = [piece for span in spans for piece in pieces(*span)]
    lines: list[Line] = []
    for start, stop in spans:
        words = text[start:stop].rstrip(" \0")
        middle = start + len(words) // 2
        middle = middle if text[middle] not in " \0" else start
        first, last = characters.extent(start), characters.extent(start + len(words) - 1)
        size = sorted(map(characters.size, (start, middle, start + len(words) - 1)))[1]
        if checks_spaces:
            words = characters.respaced(words, start, size)
        line = Line(
            words.replace("\0", "").replace("\ufffe", "-").replace("\x02", "-"),
            min(first[0], last[0]),
            max(first[1], last[1]),
            characters.baseline(middle),
            size,
        )
        if lines and _runs_on(lines[-1], line):
            _extend(lines[-1], line)
        else:
            lines.append(line)
    return Page(lines, characters.height, characters.note_signs)


def is_level(one: Line, other: Line) -> bool:
    return abs(one.y - other.y) < 0.6 * max(one.size, other.size)


def _runs_on(line: Line, piece: Line) -> bool:
    """PDFium ends a line wherever the baseline shifts, as for an exponent."""
    return is_level(line, piece) and abs(piece.left - line.right) < _WIDEST_SPACE * line.size


def _extend(line: Line, piece: Line) -> None:
    if len(piece.text) > len(line.text):
        line.y, line.size = piece.y, piece.size
    space = " " if piece.left - line.right > 0.12 * line.size or line.text.isdigit() else ""
    line.text, line.right = line.text + space + piece.text, piece.right


class _Characters:
    """Measures by a character's index, on the page as it is held for reading."""

    def __init__(self, page: Any) -> None:
        self._page = page.get_textpage()
        self._raw, count = self._page.raw, self._page.count_chars()
        self._text: str = self._page.get_text_range(errors="surrogatepass") if count else ""
        if len(self._text) != count:  # Its indices count characters that its text leaves out.
            codes = (pdfium.FPDFText_GetUnicode(self._raw, index) for index in range(count))
            self._text = "".join(chr(code) if 0 < code < 0x110000 else "\ufffd" for code in codes)
        self.note_signs: set[str] = set()
        self._box, self._matrix = pdfium.FS_RECTF(), pdfium.FS_MATRIX()
        self._x, self._y = ctypes.c_double(), ctypes.c_double()
        samples = (self._text.rfind(" ", 0, count * n // 4) + 1 for n in (1, 2, 3))
        angles = sorted(pdfium.FPDFText_GetCharAngle(self._raw, index) for index in samples)
        self._turns = round(max(angles[1], 0) / (math.pi / 2)) % 4
        left, bottom, right, top = page.get_bbox()
        edges = self._turned(left, bottom)[1], self._turned(right, top)[1]
        self._top, self.height = min(edges), abs(edges[0] - edges[1])

    def without_note_signs(self) -> str:
        """The text, with NULs for the raised numbers that refer to notes."""

        def blanked(sign: re.Match[str]) -> str:
            word, number = sign.start() - 1, sign.start(1)
            size = self.size(word)
            is_raised = 0.15 * size < self.baseline(word) - self.baseline(number) < 0.7 * size
            if not is_raised or self.size(number) >= size:
                return sign[0]
            self.note_signs.add(sign[1])
            return "\0" * len(sign[0])

        return _NOTE_SIGN.sub(blanked, self._text)

    def respaced(self, words: str, start: int, size: float) -> str:
        """With spaces at the gaps. Some programs kern with spaces, and space by kerning."""
        places = [at for at, character in enumerate(words) if character != " "]
        extents = [self.extent(start + at) for at in places]
        gaps = [(after[0] - before[1]) / size for before, after in pairwise(extents)]
        if not gaps or not -0.1 < median(gaps) < 0.1:
            return words  # letter-spaced, or running leftwards
        letters = [words[0]]
        for (before, at), gap in zip(pairwise(places), gaps, strict=True):
            has_space = gap > 0.2 or (at > before + 1 and abs(gap) > 0.1)
            letters.append(f" {words[at]}" if has_space else words[at])
        return "".join(letters)

    def extent(self, index: int) -> tuple[float, float]:
        box = self._box
        pdfium.FPDFText_GetLooseCharBox(self._raw, index, box)
        if not self._turns:
            return box.left, box.right
        ends = self._turned(box.left, box.bottom)[0], self._turned(box.right, box.top)[0]
        return min(ends), max(ends)

    def baseline(self, index: int) -> float:
        pdfium.FPDFText_GetCharOrigin(self._raw, index, self._x, self._y)
        return self._turned(self._x.value, self._y.value)[1] - self._top

    def size(self, index: int) -> float:
        pdfium.FPDFText_GetMatrix(self._raw, index, self._matrix)
        scale = math.hypot(self._matrix.c, self._matrix.d)
        return max(abs(float(pdfium.FPDFText_GetFontSize(self._raw, index))) * scale, 1.0)

    def _turned(self, x: float, y: float) -> tuple[float, float]:
        """Along the lines, and down the page."""
        return ((x, -y), (-y, -x), (-x, y), (y, x))[self._turns]
