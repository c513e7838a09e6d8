"""Running a query on a selection, and grouping its documents: the ground that features share."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from workbench.conditions import all_of, equals
from workbench.selection import Selection
from workbench_analysis.arrays import Bools, Ints
from workbench_analysis.counts.hits import Hits, find_hits
from workbench_analysis.counts.queries import parse_query
from workbench_analysis.text.forms import fold, spelling
from workbench_data import lexicons


def search(selection: Selection, query: str, *, case: bool = False) -> Hits:
    """A query's hits, as positions in the selection's stream."""
    form = spelling if case else fold
    words = selection.vocabulary.words

    def spell(typed: str) -> list[str]:
        if selection.corpus.tag_names and form(typed) in words:
            return [form(typed)]  # A tagged corpus may have come with tokens of its own.
        tokens = [form(token) for token in selection.tokenizer.words(spelling(typed))]
        # Some rules go by capitals: "Gen." is one token, and "gen." is two.
        if len(tokens) > 1 and typed.endswith(".") and form(typed) in words:
            return [form(typed)]
        return tokens or [form(typed)]

    def find() -> Hits:
        stream = selection.stream(case=case, tags="<" in query)
        return find_hits(stream, parse_query(query, spell, form), case=case)

    return selection.remembered(("hits", query, case), find)


def counted_words(
    selection: Selection, *, punctuation: bool = True, stop_words: bool = True
) -> Bools | None:
    """Which words of the vocabulary are to be counted; None if all are."""
    if punctuation and stop_words:
        return None
    vocabulary = selection.vocabulary
    counted = np.ones(len(vocabulary.words), bool) if punctuation else ~vocabulary.punctuation
    if not stop_words:
        stops = lexicons.stop_words() | {"n't", "'s", "'m", "'d", "'ll", "'re", "'ve"}
        is_stop = np.fromiter(map(stops.__contains__, vocabulary.words), bool, len(counted))
        counted &= ~is_stop[vocabulary.folded]
    return counted


@dataclass(frozen=True)
class Groups:
    """A selection's documents by the value of one field, in the order of those values."""

    field: str
    values: Sequence[Any]
    of_document: Ints
    conditions: Sequence[str | None]
    """The `--where` that picks each group."""

    def total(self, amounts: Ints) -> Ints:
        """The sum for each group of an amount that each document has."""
        return np.bincount(self.of_document, amounts, len(self.values)).astype(np.int64)


_DATE_PARTS = {"year": 4, "month": 7, "day": 10}


def group_documents(selection: Selection, field: str | None = None) -> Groups:
    """By any field, or the `year`, `month` or `day` of the date; by default the most telling."""
    field = field or _natural_field(selection)
    is_date_part = field in _DATE_PARTS and field not in selection.field_names
    values = selection.field("date" if is_date_part else field)
    if is_date_part:
        values = [date and date[: _DATE_PARTS[field]] for date in values]
    ordered = sorted(set(values), key=lambda value: (value is None, isinstance(value, str), value))
    numbers = {value: number for number, value in enumerate(ordered)}
    conditions = [
        all_of(selection.where, equals("date" if is_date_part else field, v)) for v in ordered
    ]
    return Groups(field, ordered, np.array([numbers[value] for value in values]), conditions)


def _natural_field(selection: Selection) -> str:
    for field, name in (
        ("label", "label"),
        ("date", "year"),
        ("title", "title"),
        ("source", "source"),
    ):
        if field in selection.field_names and len(set(selection.field(field))) > 1:
            return name
    return "document"
