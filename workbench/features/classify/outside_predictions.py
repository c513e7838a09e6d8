"""Reading a file of an outside model's predictions."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

from workbench.features.classify.prediction_lists import probability_column
from workbench_data.errors import WorkbenchError
from workbench_data.labels import joined_labels
from workbench_data.numerals import as_float
from workbench_storage.formats.columns.label_sets import SEPARATORS, listed_labels, split_labels
from workbench_storage.formats.exported import unguarded
from workbench_storage.formats.files import find_files
from workbench_storage.formats.options import ReadOptions
from workbench_storage.formats.recognition import open_layout
from workbench_storage.formats.records import START
from workbench_storage.formats.values import as_label, plain_label

_CLASSES_NAMED = 20


class Columns(NamedTuple):
    """Each by name or by number from 1."""

    key: str
    predicted: str
    confidence: str | None


class Outside(NamedTuple):
    place: str
    """Its file and line, for a message."""
    key: str | None
    predicted: str
    """As a run stores it; empty if none of several labels was said."""
    confidence: float | None
    probabilities: list[float] | None


class Spellings:
    """The classes of a run, however an outside model writes them."""

    def __init__(self, classes: Sequence[str], merged: Mapping[str, str], *, several: bool) -> None:
        self.classes, self._several = classes, several
        self._places = {name: place for place, name in enumerate(classes)}
        spelled = {given: name for given, name in merged.items() if name in self._places}
        spelled |= {name: name for name in classes}
        self._meanings = {plain_label(given): name for given, name in spelled.items()}
        self._meanings.update(spelled.items())

    def meaning(self, cell: Any) -> str | None:
        """None if it is unknown."""
        given = (cell if isinstance(cell, str) else as_label(cell)) or ""
        if (name := self._class(given)) or not self._several:
            return name
        listed = listed_labels(given := unguarded(given).strip())
        ways = [listed] if listed is not None else [split_labels(given, s) for s in SEPARATORS]
        for parts in ways:
            if all(names := list(map(self._class, parts))):
                return (
                    joined_labels(sorted(filter(None, names), key=self._places.__getitem__)) or ""
                )
        return None

    def _class(self, given: str) -> str | None:
        # An outside model may have copied its classes from a CSV file, apostrophes and all.
        spellings = given, unguarded(given), plain_label(as_label(given))
        return next(filter(None, map(self._meanings.get, spellings)), None)


def read_outside(path: Path, columns: Columns, spellings: Spellings) -> Iterator[Outside]:
    chances = list(map(probability_column, spellings.classes))
    for place, row in _rows(path):
        key, given = as_label(_cell(row, columns.key)), _cell(row, columns.predicted)
        if (said := spellings.meaning(given)) is None:
            known = ", ".join(spellings.classes[:_CLASSES_NAMED])
            raise WorkbenchError(
                f"{place}: the prediction {as_label(given)!r} is none of {known}.",
                "Write the corpus's own labels, or check --predicted, --label and --map.",
            )
        sureness = _cell(row, columns.confidence or "confidence", required=bool(columns.confidence))
        probabilities = [_share(row[name], name, place) for name in chances if name in row]
        known_ones = [each for each in probabilities if each is not None]
        yield Outside(
            place,
            key,
            said,
            _share(sureness, "confidence", place),
            known_ones if len(known_ones) == len(chances) else None,
        )


def _share(cell: Any, name: str, place: str) -> float | None:
    if (text := as_label(cell)) is None:
        return None
    if not 0 <= (share := as_float(text)) <= 1:
        raise WorkbenchError(f"{place}: the {name} {text!r} is not from 0 to 1.")
    return share


def _rows(path: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    with ExitStack() as stack:
        for file in find_files(path, stack).files:
            for line, row in open_layout(file, ReadOptions(), {}).rows(START):
                if isinstance(row, dict):
                    yield f"{file.name}, line {line}", row
                elif row is not None:
                    raise WorkbenchError(
                        f"{file.name}, line {line} is not a row of a table.",
                        "Give CSV or JSON with the columns document, predicted and confidence.",
                    )


def _cell(record: dict[str, Any], column: str, *, required: bool = True) -> Any:
    if column in record:
        return record[column]
    if alike := [name for name in record if name.casefold() == column.casefold()]:
        return record[alike[0]]
    if not required:
        return None
    if column.isdecimal() and 1 <= int(column) <= len(record):
        return list(record.values())[int(column) - 1]
    raise WorkbenchError(
        f"The file has no column {column!r}, only {', '.join(list(record)[:20])}.",
        "Name the columns with --id, --predicted and --confidence.",
    )
