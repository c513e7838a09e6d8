"""Telling several labels in a cell from one label with a comma in it, by the whole column."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any

from workbench_storage.formats.values import Listed, as_label, plain_name

SEPARATORS = "|;#,+/ "
_ALSO_IN_NAMES = "+/ "
"""As in Sci/Tech and "very good"."""

_LIST_NAMES = {"labels", "tags", "categories", "classes", "genres", "topics", "emotions", "aspects"}
_NUMBER_NAMES = {"stars", "rating", "score", "grade", "note", "value", "price"}
_USUAL_DECIMALS = {"0", "5", "50", "25", "75"}
_FIGURES = re.compile(r"-?[0-9]+(,[0-9]+)*")
_BRACKETED = re.compile(r"\[(.*)\]|\{(.*)\}|(?:c|list)?\((.*)\)", re.DOTALL)
_INTERVAL = re.compile(r"\([^,]*,[^,]*\]|\[[^,]*,[^,]*\)")
_QUOTED = re.compile(r""""((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'""")
_NESTED = re.compile(r"\[\s*[\[{(]")


def is_structure(cell: Any) -> bool:
    """Whether it holds spans or other records, which label parts of a text and not the whole."""
    if isinstance(cell, Listed):
        return any(isinstance(item, list | dict) for item in cell.items)
    return isinstance(cell, str) and bool(_NESTED.match(cell))


def are_lists(cells: Collection[str]) -> bool:
    """Whether brackets enclose lists here, and not [deleted] or the intervals (0, 5] and [0, 5]."""
    insides = [inside for cell in cells if (inside := _inside(cell)) is not None]
    is_plain = any(re.search(r"""^['"]|,|^[\d\s]*$""", inside) for inside in insides)
    return is_plain and not any(map(_INTERVAL.fullmatch, cells))


def listed_labels(cell: str) -> list[str] | None:
    """The items of a list as JSON, Python, numpy, R or PostgreSQL prints it."""
    if (inside := _inside(cell)) is None:
        return None
    if inside[:1] in ("'", '"') and not _QUOTED.sub("", inside).strip(", \n"):
        return [_unescaped(double or single) for double, single in _QUOTED.findall(inside)]
    is_spaced = not inside.strip("0123456789 \n")
    return inside.split() if is_spaced else [item.strip(' "') for item in inside.split(",")]


def chosen_in(items: Sequence[Any]) -> Sequence[Any]:
    """The places of the ones in a vector such as [0, 1, 1, 0]. Any other list is as it stands."""
    marks = list(map(as_label, items))
    if len(marks) > 2 and set(marks) <= {"0", "1"}:
        return [place for place, mark in enumerate(marks) if mark == "1"]
    return items


def split_labels(cell: str, separator: str) -> list[str]:
    return [label for part in cell.split(separator) if (label := part.strip())]


def find_separator(column: str, cells: Collection[str]) -> str | None:
    """What parts the labels in a column with these distinct cells, if anything does."""
    name = plain_name(column).rpartition("_")[2]
    if all(map(_FIGURES.fullmatch, cells)):
        return "," if _are_lists_of_numbers(name, cells) else None
    if name in _NUMBER_NAMES:
        return None
    return next((each for each in SEPARATORS if _parts_labels(each, name, cells)), None)


def _parts_labels(separator: str, name: str, cells: Collection[str]) -> bool:
    """Labels recur alone or in other places, as the halves of "Austen, Jane" do not."""
    sets = [parts for cell in cells if len(parts := split_labels(cell, separator)) > 1]
    places = defaultdict(list)
    for parts in sets:
        for place, part in enumerate(parts):
            places[part].append(place)
    if separator in _ALSO_IN_NAMES:
        may_be_sets = len(sets) > 1 or name in _LIST_NAMES
        shown = sum(may_be_sets and all(part in cells for part in parts) for parts in sets)
    elif name in _LIST_NAMES:
        shown = len(sets)
    else:
        recurs = {part: part in cells or len(set(at)) > 1 for part, at in places.items()}
        # "Yes, sometimes" begins with a label too.
        is_met = {p: separator != "," or p in cells or len(at) > 1 for p, at in places.items()}
        shown = sum(any(map(recurs.get, parts)) and all(map(is_met.get, parts)) for parts in sets)
    return 2 * shown >= len(sets) > 0


def _are_lists_of_numbers(name: str, cells: Collection[str]) -> bool:
    """3,10 among class numbers, as against 4,5 among ratings."""
    tails = [cell.split(",")[1:] for cell in cells if "," in cell]
    later = {part for tail in tails for part in tail}
    if not later or any(part.startswith("0") and part != "0" for part in later):
        return False
    if name in _LIST_NAMES or any(len(tail) > 1 for tail in tails):
        return True
    is_signed = any(cell.startswith("-") for cell in cells)
    has_one_format = len(tails) == len(cells) and len(set(map(len, later))) == 1
    return not (name in _NUMBER_NAMES or is_signed or has_one_format or later <= _USUAL_DECIMALS)


def _inside(cell: str) -> str | None:
    found = _BRACKETED.fullmatch(cell)
    return found and found[found.lastindex or 0].strip()


def _unescaped(item: str) -> str:
    """With the escapes that JSON and Python write."""
    return item.encode("latin-1", "backslashreplace").decode("unicode_escape", "replace")
