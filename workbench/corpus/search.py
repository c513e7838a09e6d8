"""Running a query on a selection, and grouping its documents: the ground that features share."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any

import numpy as np

from workbench.commands.signature import About
from workbench.corpus.conditions import MONTH, NUMERAL, all_of, equals
from workbench.corpus.coverage import Coverage
from workbench.corpus.selection import Selection
from workbench.corpus.tokenisation import Tokenisation
from workbench_analysis.arrays import Bools, Ints
from workbench_analysis.counts.richness import Openings
from workbench_analysis.query.hits import Hits, find_hits
from workbench_analysis.query.parser import layers_needed, parse_query
from workbench_analysis.text.forms import fold, is_punctuation
from workbench_data import lexicons
from workbench_data.progress import Progress, silent
from workbench_storage.revisions import FIELDS, LAYERS

_TELLING_FIELDS = ("label", "date", "title", "source")
DATE_LENGTHS = {"year": 4, "month": 7, "day": 10}
"""How many characters of an ISO date name its year, month and day."""

First = Annotated[
    int | None, About("Only the first so many words, punctuation aside.", least=1, most=10**12)
]


def search(
    selection: Selection, query: str, *, case: bool = False, progress: Progress = silent
) -> Hits:
    """A query's hits, as positions in the selection's stream."""

    def find() -> Hits:
        tokenisation = Tokenisation.of_corpus(selection, case=case)
        spell = partial(tokenisation.typed_word, vocabulary=selection.vocabulary.words)
        steps = parse_query(query, spell, tokenisation.form)
        chunks = selection.chunks(case=case, layers=layers_needed(steps))
        hits = find_hits(chunks, steps, case=case, progress=progress)
        return Coverage.of(selection, query, case=case).within(hits)

    return selection.cached(("hits", query, case), find, LAYERS)


def word_counts(selection: Selection, case: bool) -> Ints:
    """How often each word of the vocabulary occurs in the selection."""
    return selection.cached(("word counts", case), lambda: selection.chunks(case=case).counts())


def openings(selection: Selection, *, case: bool = False) -> Openings:
    stream, is_word = selection.stream(case=case), ~selection.vocabulary.punctuation
    return selection.cached(("openings", case), lambda: Openings(stream, is_word))


def end_of_words(selection: Selection, first: int | None, *, case: bool = False) -> int:
    """The position at which the selection's first so many words end, or else it does."""
    if first is None:
        return selection.tokens
    is_word = ~selection.vocabulary.punctuation
    for start, stream in selection.chunks(case=case).each():
        words = np.flatnonzero(is_word[stream.ids])
        if first <= len(words):
            return start + int(words[first - 1]) + 1
        first -= len(words)
    return selection.tokens


def counted_words(
    selection: Selection,
    *,
    punctuation: bool = True,
    stop_words: bool = True,
    further: Sequence[str] = (),
) -> Bools | None:
    """Which words of the vocabulary, and any further ones, are to be counted; None if all are."""
    if punctuation and stop_words:
        return None
    vocabulary = selection.vocabulary
    counted = np.ones(len(vocabulary.words) + len(further), bool)
    if not punctuation:
        counted &= ~np.append(
            vocabulary.punctuation, np.fromiter(map(is_punctuation, further), bool)
        )
    if not stop_words:
        stops = lexicons.stop_words()
        is_stop = np.fromiter(map(stops.__contains__, vocabulary.words), bool)[vocabulary.folded]
        counted &= ~np.append(is_stop, np.array([fold(word) in stops for word in further], bool))
    return counted


@dataclass(frozen=True)
class Groups:
    """A selection's documents by the value of one field, in the order of those values."""

    field: str
    source: str
    """The field that the values came from: `date`, for a year, month or day."""
    values: Sequence[Any]
    of_document: Ints
    conditions: Sequence[str | None]
    """The `--where` that picks each group."""

    def total(self, amounts: Ints | Bools) -> Ints:
        """The sum for each group of an amount that each document has."""
        return np.bincount(self.of_document, amounts, len(self.values)).astype(np.int64)


def group_documents(
    selection: Selection, field: str | None = None, *, titles_first: bool = False
) -> Groups:
    """By any field, or the `year`, `month` or `day` of the date; by default the most telling."""
    return selection.cached(
        ("groups", field, titles_first), lambda: _grouped(selection, field, titles_first), FIELDS
    )


def _grouped(selection: Selection, field: str | None, titles_first: bool) -> Groups:
    preferred = ("title", "label", "date", "source") if titles_first else _TELLING_FIELDS
    field = field or natural_field(selection, preferred) or "document"
    is_date_part = field in DATE_LENGTHS and field not in selection.field_names
    source = "date" if is_date_part else field
    values = selection.field(source)
    if is_date_part:
        values = [date and date[: DATE_LENGTHS[field]] for date in values]
    # Values that a condition cannot tell apart, such as 5 and "5.0", must share a group.
    keys = {value: _order_key(value) for value in dict.fromkeys(values)}
    shown = {key: None if value == "" else value for value, key in reversed(keys.items())}
    numbers = {key: number for number, key in enumerate(sorted(shown))}
    ordered = [shown[key] for key in numbers]
    conditions = _conditions(selection.where, source, ordered)
    of_document = np.array([numbers[keys[value]] for value in values])
    return Groups(field, source, ordered, of_document, conditions)


def _conditions(where: str | None, field: str, values: list[Any]) -> list[str | None]:
    """In a condition 2014 stands for the whole year, so a group 2014-03 is taken out of it."""
    finer = defaultdict(list)
    for value in values:
        if isinstance(value, str) and MONTH.match(value):
            for length in DATE_LENGTHS.values():
                if length < len(value):
                    finer[value[:length]].append(value)
    return [
        all_of(where, equals(field, v), *(f"not {equals(field, f)}" for f in finer.get(str(v), ())))
        for v in values
    ]


def _order_key(value: Any) -> tuple[int, Any]:
    """Numbers by size, even when they are written as text; then other text; then blanks."""
    if value is None or value == "":
        return 2, ""
    if isinstance(value, int | float) or NUMERAL.fullmatch(str(value)):
        return 0, float(value)
    return 1, str(value)


def natural_field(selection: Selection, preferred: Sequence[str]) -> str | None:
    """The first of these fields in which the documents differ; a date counts by its year."""
    for field in preferred:
        if field in selection.field_names and len(set(selection.field(field))) > 1:
            return "year" if field == "date" else field
    return None
