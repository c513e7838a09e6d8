"""Trends in the export files of the Google Books Ngram corpus."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import ExitStack
from itertools import product
from math import prod
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from workbench.corpus.conditions import parse_condition
from workbench.corpus.study import Study
from workbench.features.compare.periods import Axis, Tallies
from workbench.results.rows import Row
from workbench_analysis.query.parser import exact_query, parse_query
from workbench_analysis.query.steps import SENTENCE, AnyOf, Either, Query, Steps, Word
from workbench_analysis.text.forms import composed
from workbench_data.errors import WorkbenchError, unknown

if TYPE_CHECKING:
    from workbench_storage.formats.google_ngrams import YearCount

_FIRST_NGRAMS = 5
_MOST_SPELLINGS = 1_000


def book_tallies(
    study: Study,
    path: Path,
    queries: Sequence[str],
    totals: Path | None,
    where: str | None,
    case: bool,
    encoding: str | None,
) -> Tallies:
    """With no queries, the n-grams that the export begins with."""
    from workbench_storage.formats.google_ngrams import open_export

    def form(ngram: str) -> str:
        """An export has no language to go by, and its reader only lowers case."""
        return composed(ngram if case else ngram.lower())

    with ExitStack() as stack:
        export = open_export(path, totals, encoding, stack)
        first_ngrams = export.first_ngrams(_FIRST_NGRAMS)
        queries = queries or [exact_query(form(ngram).split()) for ngram in first_ngrams]
        spellings = {q: _ngrams_of(parse_query(q, lambda w: [form(w)], form)) for q in queries}
        wanted = frozenset(ngram for ngrams in spellings.values() for ngram in ngrams)
        # A pass over an export can take minutes, so a change of smoothing must not repeat it.
        key = ("books", export.state, wanted, case)
        found = study.cache.get(key, lambda: export.find(wanted, case, study.progress))

    behind: dict[tuple[str, int], list[YearCount]] = defaultdict(list)
    for query, count in product(spellings, found):
        if form(count.ngram) in spellings[query]:
            behind[query, count.year].append(count)
    if not behind:
        raise WorkbenchError(
            f"{path.name} has none of these n-grams.",
            f"Each file holds one part of the alphabet. This begins with {first_ngrams[0]!r}.",
        )
    seen = {year for _, year in behind}
    years = _years(sorted(seen | export.totals.keys()), seen, where)
    if missing := [year for year in years if year not in export.totals]:
        raise WorkbenchError(
            f"The total counts have no year {missing[0]}.",
            "Use the totals of the same version and language, or leave it out with --where.",
        )
    hits = np.array([[sum(c.matches for c in behind[q, y]) for y in years] for q in spellings])

    def explain(row: Row, period: int) -> None:
        counts = behind[row["query"], years[period]]
        lines = [count._asdict() | {"year": str(count.year)} for count in counts]
        row.detail = lambda: [lines]

    axis = Axis("year", years, np.array(years), years)
    words = np.array([[export.totals[year] for year in years]] * len(spellings))
    return Tallies(axis, list(spellings), hits, words, explain)


def _years(known: list[int], with_hits: set[int], where: str | None) -> list[int]:
    """Those that meet a condition, or else those from the first hit to the last."""
    if not where:
        return known[known.index(min(with_hits)) : known.index(max(with_hits)) + 1]
    condition = parse_condition(where)
    if others := set(condition.fields) - {"year", "date"}:
        raise unknown("field", min(others), ["year", "date"])
    years = [year for year in known if condition.holds({"year": year, "date": f"{year:04}"})]
    if not years:
        raise WorkbenchError(f"No year has {where}.", f"They run from {known[0]} to {known[-1]}.")
    return years


def _ngrams_of(query: Query) -> set[str]:
    if query.relation or query.containing or query.lacking or query.regions - {SENTENCE}:
        raise WorkbenchError("Google Books files have no regions or relations.", "Give only words.")
    return _spelled_out(query.steps)


def _spelled_out(steps: Steps) -> set[str]:
    """Every n-gram that a query of plain words and alternatives stands for."""
    choices: list[set[str]] = []
    for step in steps:
        match step:
            case Word(str(text), None, None, any_accents=False):
                choices.append({text})
            case AnyOf(words):
                choices.append(set().union(*(_spelled_out((word,)) for word in words)))
            case Either(options):
                choices.append(set().union(*map(_spelled_out, options)))
            case _:
                raise WorkbenchError(
                    "Google Books files are searched only by words and alternatives.",
                    "Write cat|cats for cat*, and cat_NOUN for a tag.",
                )
    if prod(map(len, choices)) > _MOST_SPELLINGS:
        raise WorkbenchError(f"A query may stand for at most {_MOST_SPELLINGS:,} n-grams.")
    return set(map(" ".join, product(*choices)))
