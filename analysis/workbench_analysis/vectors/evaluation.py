"""Scoring a space against human judgements: rated word pairs, or analogy questions."""

import math
import re
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from workbench_analysis.arrays import Floats
from workbench_data.errors import WorkbenchError

_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|\.\d+)([eE][-+]?\d\d?)?")
LAYOUTS = (
    "Each line should hold two words and a rating, or the four words of an analogy, "
    "separated by tabs, commas, semicolons or spaces."
)


class RatedPair(NamedTuple):
    first: str
    second: str
    rating: float


class Question(NamedTuple):
    section: str
    words: tuple[str, ...]


def read_judgements(lines: Iterable[str]) -> tuple[list[RatedPair], list[Question]]:
    """The pairs or the questions of a file; the other list is empty.

    A pair's rating is the first number after its words. `#` starts a comment and `:` names a
    section of questions. The first line may be a header.
    """
    entries: list[tuple[int, RatedPair | Question | None]] = []
    section = "all"
    for number, line in enumerate(map(str.strip, lines), 1):
        if line.startswith(": "):
            section = line[2:]
        elif line.strip(",;") and not line.startswith("#"):
            entries.append((number, _entry(line, section)))
    if not entries:
        raise WorkbenchError("The file holds no word pairs or analogies.", LAYOUTS)
    pairs = [entry for _, entry in entries if isinstance(entry, RatedPair)]
    questions = [entry for _, entry in entries if isinstance(entry, Question)]
    kind = RatedPair if len(pairs) >= len(questions) else Question
    for number, entry in entries[1:] or entries:
        if not isinstance(entry, kind):
            raise WorkbenchError(f"Line {number:,} is not laid out as expected.", LAYOUTS)
    return (pairs, []) if kind is RatedPair else ([], questions)


def _entry(line: str, section: str) -> RatedPair | Question | None:
    separator = next((mark for mark in "\t;" if line.count(mark) > 1), ",")
    cells = [cell.strip(' "') for cell in line.split(separator)]
    if len(cells) < 3:
        cells = line.split()
    for cell in cells[2:]:
        if _NUMBER.fullmatch(cell):
            return RatedPair(cells[0], cells[1], float(cell.replace(",", ".")))
    return Question(section, tuple(cells)) if len(cells) == 4 else None


def ranks(values: Floats) -> Floats:
    """Ranks from 1; equal values share their mean rank."""
    _, places, ties = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray(np.cumsum(ties) - (ties - 1) / 2)[places]


def pearson(first: Floats, second: Floats) -> float | None:
    """None where it is undefined: fewer than two values, or no variation."""
    if len(first) < 2 or np.ptp(first) == 0 or np.ptp(second) == 0:
        return None
    return float(np.corrcoef(first, second)[0, 1])


def spearman(first: Floats, second: Floats) -> float | None:
    return pearson(ranks(first), ranks(second))


def spearman_interval(rho: float | None, pairs: int) -> tuple[float, float] | None:
    """The 95% interval by Fisher's z, with variance (1 + rho²/2) / (pairs - 3), if defined."""
    if rho is None or pairs <= 3 or math.isclose(abs(rho), 1):
        return None
    margin = 1.96 * math.sqrt((1 + rho**2 / 2) / (pairs - 3))
    return math.tanh(math.atanh(rho) - margin), math.tanh(math.atanh(rho) + margin)
