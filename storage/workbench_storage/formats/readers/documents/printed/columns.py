"""The order in which a page's lines are read.

Most programs draw a page in that order, and know more than its geometry shows: of boxes, captions
and tables. So their order is kept, unless it runs across columns or takes them backwards.
"""

import unicodedata
from bisect import bisect_left, bisect_right
from collections import defaultdict
from itertools import pairwise
from statistics import median

from workbench_storage.formats.readers.documents.printed.lines import Line

_FEWEST_LINES = 2
_NARROWEST = 7
"""In ems. Anything narrower is a column of a table, or of labels."""
_MOST_COLUMNS = 8


def in_reading_order(lines: list[Line], columns: int = _MOST_COLUMNS) -> list[Line]:
    gutter = _gutter(lines) if columns > 1 else None
    if gutter is None:
        return lines
    # Lines that cross the gutter, such as a title, divide the page into bands.
    crossings = sorted(line.y for line in lines if line.left < gutter < line.right)
    bands: defaultdict[int, list[Line]] = defaultdict(list)
    for line in lines:
        is_crossing = line.left < gutter < line.right
        bands[2 * bisect_left(crossings, line.y) + is_crossing].append(line)
    ordered = {band: _by_column(bands[band], gutter, columns) for band in sorted(bands)}
    if all(ordered[band] == bands[band] for band in bands):
        return lines
    return [line for band in ordered.values() for line in band]


def _gutter(lines: list[Line]) -> float | None:
    """The place across the page with most lines on both sides, for the fewest that cross it."""
    wide = [line for line in lines if _is_wide(line)]
    lefts, rights = sorted(line.left for line in wide), sorted(line.right for line in wide)

    def merit(place: float) -> float:
        before, after = bisect_right(rights, place), len(wide) - bisect_left(lefts, place)
        crossing = len(wide) - before - after
        return min(before, after) / (crossing + 2) if min(before, after) >= _FEWEST_LINES else 0

    best = max({left - 1 for left in lefts}, key=merit, default=None)
    return best if best is not None and merit(best) else None


def _by_column(band: list[Line], gutter: float, columns: int) -> list[Line]:
    first = [line for line in band if line.right <= gutter]
    second = [line for line in band if line.left >= gutter]
    if not (_is_column(first) and _is_column(second)):
        return band
    if _runs_leftwards(band):
        first, second = second, first
    turns = sum((a.left >= gutter) != (b.left >= gutter) for a, b in pairwise(band))
    is_row_by_row = turns >= min(len(first), len(second))
    is_beside = first[0].y < second[-1].y and second[0].y < first[-1].y
    if not is_beside or not (is_row_by_row or turns == 1):
        return band
    return in_reading_order(first, columns - 1) + in_reading_order(second, columns - 1)


def _is_wide(line: Line) -> bool:
    return line.right - line.left >= _NARROWEST * line.size


def _is_column(lines: list[Line]) -> bool:
    return len(lines) >= _FEWEST_LINES and median(map(_is_wide, lines)) >= 0.5


def _runs_leftwards(lines: list[Line]) -> bool:
    directions = [unicodedata.bidirectional(line.text[len(line.text) // 2]) for line in lines]
    return directions.count("R") + directions.count("AL") > directions.count("L")
