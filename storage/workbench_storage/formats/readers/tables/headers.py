"""Finding a table's header: under any title, and of one row or several."""

import re
from collections import Counter
from collections.abc import Callable
from statistics import median

from workbench_storage.formats.columns.choosing import KNOWN_NAMES
from workbench_storage.formats.columns.missing import MARKERS
from workbench_storage.formats.dates import is_date
from workbench_storage.formats.options import ReadOptions
from workbench_storage.formats.values import is_number, plain_name

_TITLE_ROWS = 10
_MOST_HEADERS = 4
_OF_SURVEYS = re.compile(r'\{"ImportId":.*|Open-Ended Response')
"""What Qualtrics and SurveyMonkey write in a further header row."""
_NO_VALUE = {"n/a", "none", "unknown", "missing", "-", "?", ".", *map(str.lower, MARKERS)}
_FILLER = re.compile(r"Unnamed: \d+_level_\d+")


def filled_cells(cells: list[str]) -> int:
    return sum(1 for cell in cells if cell.strip())


def find_header(sample: list[list[str]], options: ReadOptions) -> int | None:
    """The index of the header among the rows that hold anything."""
    if options.header is False or options.header_rows == 0 or not sample:
        return None
    is_told = options.header or options.header_rows
    given = (options.text, options.label, options.date, options.split, options.id)
    known = KNOWN_NAMES | {plain_name(name) for name in given if name and not name.isdigit()}
    beginnings = tuple(name for name in known - KNOWN_NAMES if "_" in name)
    usual = median(map(filled_cells, sample[len(sample) // 2 :]))

    def known_in(row: list[str]) -> int:
        names = (plain_name(cell) for cell in row if len(cell) < 300)
        return sum(name in known or name.startswith(beginnings) for name in names)

    for top, row in enumerate(sample[:_TITLE_ROWS]):
        below = sample[top + 1 :]
        if filled_cells(row) >= usual and count_headers(sample[top:]) > 1:
            return top
        is_title = filled_cells(row) < usual and (filled_cells(row) == 1 or not known_in(row))
        if is_title and any(known_in(r) or _is_of_a_survey(r) for r in below[:_TITLE_ROWS]):
            continue
        if filled_cells(row) == 1 < usual and below:
            continue
        if is_told or _is_header(row, below, known_in(row)):
            return top
        break
    return 0 if is_told else None


def _is_header(row: list[str], below: list[list[str]], known_names: int) -> bool:
    """Whether more of the row's cells stand out from their columns than belong in them."""
    votes = 2 * known_names
    if known_names:
        below = [other for other in below if other != row]
    for index, cell in enumerate(cell.strip() for cell in row):
        column = _column(below, index)
        if cell and column:
            votes += _stands_out(cell, column)
        elif cell:
            votes -= len(cell.split()) > 3
    # A row of single words above a column of sentences names the columns.
    if not known_names and len(row) > 1 and all(cell.strip().isidentifier() for cell in row):
        votes += sum(any(" " in cell.strip() for cell in other) for other in below) > len(below) / 2
    return votes > 0 or [cell for cell in row if cell] == [str(n) for n in range(max(len(row), 2))]


def _stands_out(cell: str, column: list[str]) -> int:
    if cell in column:
        return -2
    if is_of_its_type := _type_of(column):
        return -2 if is_of_its_type(cell) else 2
    if re.fullmatch(r"(?i)(v|x|col|column|field|var)[ _]?\d+", cell):
        return 2
    if len(column) >= 10 and len(set(column)) <= len(column) / 5:
        return 1
    if sum(" " in value for value in column) > len(column) / 2:
        return -1 if " " in cell and not cell.endswith("?") else 0
    return 0


def _column(rows: list[list[str]], index: int) -> list[str]:
    cells = (row[index].strip() for row in rows if index < len(row))
    return [cell for cell in cells if cell and cell not in MARKERS]


def _type_of(column: list[str]) -> Callable[[str], bool] | None:
    """The test that a column of numbers or of dates passes."""
    if column and sum(map(is_number, column)) >= 0.9 * len(column):
        return is_number
    are_dates = column and all(re.search(r"\d", value) and is_date(value) for value in column[:20])
    return is_date if are_dates else None


def count_headers(rows: list[list[str]]) -> int:
    """How many of these rows, of which the first is a header, name the columns."""
    most = min(_MOST_HEADERS, len(rows))
    for count in range(most, 1, -1):
        if _names_columns(rows[count - 1], rows[0], rows[count:]):
            is_marked = _is_of_a_survey(rows[count - 1])
            between = rows[1 : count - 1]
            if is_marked or all(_names_columns(row, rows[0], rows[count:]) for row in between):
                return count
    return 1


def _names_columns(row: list[str], header: list[str], below: list[list[str]]) -> bool:
    """Taking a first row for a header would lose it, so that needs two signs and none against."""
    if _is_of_a_survey(row):
        return not any(map(_is_of_a_survey, below))
    if row == header or any(map(is_number, row)):
        return False
    signs = 0
    for index, (cell, name) in enumerate(zip(map(str.strip, row), header, strict=False)):
        if not cell or cell.lower() in _NO_VALUE:
            continue
        if is_of_its_type := _type_of(_column(below, index)):
            if is_of_its_type(cell):
                return False
            signs += 1
        signs += plain_name(cell[:100]) in (KNOWN_NAMES | {plain_name(name[:100])}) - {""}
    return signs >= 2


def _is_of_a_survey(row: list[str]) -> bool:
    return any(map(_OF_SURVEYS.fullmatch, row))


def column_names(headers: list[list[str]]) -> tuple[list[str], dict[str, str]]:
    """The names, and the caption that a second row gives each: a survey's question, say."""
    rows = [[_FILLER.sub("", " ".join(cell.split())) for cell in row] for row in headers]
    upper, lower = rows[0], rows[1] if len(rows) > 1 else []
    repeats = Counter(upper)
    names: dict[str, str] = {}
    for at, name in enumerate(upper):
        caption = "".join(lower[at : at + 1])
        # A name over several columns stands in each, or in the first alone.
        is_group = repeats[name] > 1 or (upper[at + 1 : at + 2] == [""] and _is_known(caption))
        if caption and (not name or is_group):
            name, caption = caption, name
        name = name or f"column_{at + 1}"
        names[f"{name}_{at + 1}" if name in names else name] = caption
    return list(names), {name: caption for name, caption in names.items() if caption}


def _is_known(name: str) -> bool:
    return plain_name(name[:100]) in KNOWN_NAMES
