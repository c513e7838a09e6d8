"""Word-count lists: a word and its count on each line, as a table or parted by spaces."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from itertools import chain, islice
from pathlib import Path

from workbench_data.errors import WorkbenchError
from workbench_data.progress import Progress
from workbench_storage.formats.decoding import Text
from workbench_storage.formats.files import File, find_files
from workbench_storage.formats.options import ReadOptions
from workbench_storage.formats.readers.tables.delimited import delimited_layout
from workbench_storage.formats.recognition import has_typed_cells, open_layout
from workbench_storage.formats.records import START, Layout, Malformed, Record
from workbench_storage.formats.values import plain_name

_COUNT = re.compile(r"([0-9]{1,15}|[0-9]{1,3}(?:[, '\xa0\u202f][0-9]{3}){1,4})(?:[.,]00?)?")
_EXPONENT = re.compile(r"[0-9](\.[0-9]+)?[eE]\+?(0?[0-9]|1[0-4])")
_POWERS = {"k": 3, "thousand": 3, "m": 6, "million": 6, "b": 9, "bn": 9, "billion": 9, "t": 12}
_ROUNDED = re.compile(
    rf"(?i:([0-9]{{1,3}}(?:[.,][0-9]{{1,2}}|\.[0-9]{{3}})?)\s?({'|'.join(_POWERS)}))"
)
_ROUNDED_LINE = re.compile(rf"\s*(?:\d+\.?\s+)?(\S.*?)\s+({_ROUNDED.pattern})(?:\s.*)?")
"""A word and 53.10 B, perhaps after a rank and before a percentage or a bar."""
_NUMERIC = re.compile(rf"[-+]?[0-9][0-9.,' \xa0\u202feE+%-]*|{_ROUNDED.pattern}")
_WORD_NAMES = ("ngram", "word", "token", "type", "term", "item", "lemma")
_COUNT_NAMES = ("count", "freq", "frequency", "occurrences", "n")
_SAMPLE = 200
_LINES_BETWEEN_REPORTS = 20_000
_HINT = "Each line needs a word and a whole number, such as: the 69971"

_Line = tuple[int, list[str]]


def read_word_counts(path: Path, encoding: str | None, progress: Progress) -> Counter[str]:
    """The count of each word or phrase, summed over its lines."""
    counts: Counter[str] = Counter()
    with ExitStack() as stack:
        files = find_files(path, stack).files
        if len(files) != 1:
            raise WorkbenchError(f"{path} holds {len(files)} files.", "Name the one with the list.")
        for word, count in _entries(files[0], encoding, progress):
            counts[word] += count
    return counts


def _entries(file: File, encoding: str | None, progress: Progress) -> Iterator[tuple[str, int]]:
    names, lines = _table(file, encoding)
    sample = list(islice(lines, _SAMPLE))
    while sample and _is_heading(top := sample[0][1]):
        names = (
            [plain_name(cell) for cell in top] if len(top) == len(names) and all(top[1:]) else names
        )
        del sample[0]
    word_at, count_at = _columns(file.name, names, [cells for _, cells in sample])
    total, is_own = 0, names[:2] == ["ngram", "count"]
    for number, cells in chain(sample, lines):
        if number % _LINES_BETWEEN_REPORTS == 0:
            progress(f"Reading {file.name}", file.done, file.size)
        if len(cells) <= max(word_at, count_at) or (count := _count(cells[count_at])) is None:
            raise _bad_line(file, number, f"{' '.join(cells)[:60]!r} has no whole count")
        word = cells[word_at].strip()
        is_sum_row = count == total and plain_name(word) in ("", "total", "sum", "grand_total")
        if word and count and not (is_sum_row and number > 2 and not is_own):
            total += count
            yield word, count


def _is_heading(cells: list[str]) -> bool:
    """A comment, as AntConc writes above its lists, or names that the table's reader missed."""
    filled = [cell for cell in cells if cell.strip()]
    is_comment = len(filled) == 1 and filled[0].startswith("#")
    is_named = any(plain_name(cell) in _COUNT_NAMES for cell in filled)
    return is_comment or (is_named and all(_count(cell) is None for cell in filled))


def _count(cell: str) -> int | None:
    if cell.isascii() and cell.isdigit() and len(cell) <= 15:
        return int(cell)
    if _EXPONENT.fullmatch(cell.strip()) and float(cell).is_integer():
        return int(float(cell))
    if rounded := _ROUNDED.fullmatch(cell.strip()):
        return round(float(f"{rounded[1].replace(',', '.')}e{_POWERS[rounded[2].lower()]}"))
    found = _COUNT.fullmatch(cell.strip())
    return int(re.sub(r"\D", "", found[1])) if found else None


def _table(file: File, encoding: str | None) -> tuple[list[str], Iterator[_Line]]:
    """The names of the columns, and each line's cells."""
    if has_typed_cells(file):
        layout = open_layout(file, ReadOptions(encoding=encoding), {})
    else:
        text = Text(file, encoding)
        layout = delimited_layout(text, ReadOptions(), "\t")
        if len(layout.names) < 2:
            return _parted_by_spaces(text)
    names = layout.names or next((list(row) for _, row in _records(file, layout)), [])
    lines = (
        (number, ["" if cell is None else str(cell) for cell in row.values()])
        for number, row in _records(file, layout)
    )
    return [plain_name(name) for name in names], lines


def _records(file: File, layout: Layout) -> Iterator[tuple[int, Record]]:
    for number, row in layout.rows(START):
        if isinstance(row, Malformed):
            raise _bad_line(file, number, row.cause)
        if isinstance(row, dict):
            yield number, row


def _parted_by_spaces(text: Text) -> tuple[list[str], Iterator[_Line]]:
    """The count comes last or, as `uniq -c` writes it, first."""
    if 2 * sum(map(bool, map(_ROUNDED_LINE.fullmatch, text.first_lines))) > len(text.first_lines):
        numbered = ((n, line) for n, line in enumerate(text.lines(), 1) if line.strip())
        return ["word", "count"], ((n, _word_and_count(line)) for n, line in numbered)
    pieces = [line.split() for line in text.first_lines]
    firsts, lasts = (sum(_count(line[at]) is not None for line in pieces) for at in (0, -1))
    split = str.split if firsts > lasts else str.rsplit
    lines = ((n, split(line.strip(), None, 1)) for n, line in enumerate(text.lines(), 1))
    filled = (line for line in lines if line[1])
    return ["count", "word"] if firsts > lasts else ["word", "count"], filled


def _word_and_count(line: str) -> list[str]:
    found = _ROUNDED_LINE.fullmatch(line)
    return [found[1], found[2]] if found else line.split()[:2]


def _columns(file: str, names: Sequence[str], sample: Sequence[list[str]]) -> tuple[int, int]:
    """Where the words and the counts are: by their headings, or else by what the cells hold."""
    if not sample:
        raise WorkbenchError(f"{file} lists no words.", _HINT)
    words, counts = [], []
    for at in range(len(names)):
        cells = [row[at].strip() for row in sample if at < len(row) and row[at].strip()]
        if 2 * sum(_NUMERIC.fullmatch(cell) is not None for cell in cells) <= len(cells):
            words += [at] if cells else []
        elif names[at] != "rank" and (len(names) == 2 or not _is_numbering(cells)):
            counts.append(at)
    words = [names.index(name) for name in _WORD_NAMES if name in names][:1] or words
    counts = [names.index(name) for name in _COUNT_NAMES if name in names][:1] or counts
    if len(words) != 1 or len(counts) != 1:
        raise WorkbenchError(
            f"It is not clear which columns of {file} hold the words and their counts.",
            "Head them `word` and `count`.",
        )
    return words[0], counts[0]


def _is_numbering(cells: list[str]) -> bool:
    return any(cells == [str(n) for n in range(first, first + len(cells))] for first in (0, 1))


def _bad_line(file: File, number: int, cause: str) -> WorkbenchError:
    return WorkbenchError(f"{file.name}, line {number}: {cause}.", _HINT)
