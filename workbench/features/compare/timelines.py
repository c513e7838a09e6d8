"""How the rates of some queries change over time."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import numpy as np

from workbench.commands.about import MORE, About
from workbench.commands.call import Call
from workbench.commands.options import Case, CorpusName, Where
from workbench.corpus.coverage import Coverage
from workbench.corpus.groups import divided
from workbench.corpus.search import search
from workbench.corpus.selection import Selection
from workbench.corpus.study import Study
from workbench.features.compare.books import book_tallies
from workbench.features.compare.periods import Tallies, find_periods, smoothing_actions, usual_reach
from workbench.features.compare.shares import shares_over_time
from workbench.features.explore.concordance import kwic
from workbench.results.result import Plot, Result, Row, Rows, Series
from workbench.results.tables import quantity
from workbench_analysis.counts.smoothing import moving_average
from workbench_data.errors import WorkbenchError
from workbench_data.paths import expanded_path

_DEFINITION = """\
per million = 1,000,000 × hits / the period's tokens.
smoothed = the mean of those rates over the period and {} steps to each side. A step is the usual \
gap between periods thereabouts, and periods with no text are left out of the mean."""


def trends(
    study: Study,
    corpus: CorpusName,
    queries: Annotated[Sequence[str], About(live=True)] = (),
    *,
    field: Annotated[
        str | None,
        About(label="Shares of the field", takes="grouping", unset="none", replaces_typing=True),
    ] = None,
    by: Annotated[str | None, About(label="Along", takes="grouping")] = None,
    smoothing: Annotated[
        int | None, About(least=0, most=1_000, label="Smoothing", unset="3, or 0 under 30 periods")
    ] = None,
    step: Annotated[int, About(least=1, most=10**9, label="Years in a period")] = 1,
    where: Where = None,
    case: Case = False,
    totals: Annotated[Path | None, About(label="Google's totals file", fold=MORE)] = None,
    encoding: Annotated[str | None, About(fold=MORE)] = None,
) -> Result:
    """Plot the frequency of words, or the shares of labels, over time.

    Args:
        corpus: A corpus, or the path of a Google Books Ngram export file or a folder of them.
        queries: A query for each line, as in: war "united states". Or values of --field.
        field: Plot the share of each of this field's values instead, with intervals.
        by: Any ordered field, or the date's year, month or day. Default: the date.
        smoothing: Average each rate with so many periods on each side. Default: 3, but 0 if
            there are under 30 periods.
        step: Pool so many years or whole numbers into one period: 10 gives decades.
        totals: An export's total counts. Default: the totalcounts file in its folder.
        encoding: An export's encoding, if it is not recognised.

    Example:
        workbench trends speeches war peace 'free*' --smoothing 5
        workbench trends speeches --field president --step 50
    """
    queries, path = list(dict.fromkeys(queries)), Path(corpus)
    if field:
        selection = divided(study.select(corpus, where), by).divided_by([field])
        periods = find_periods(selection, by, step)
        return shares_over_time(study.current, selection, periods, field, queries, smoothing)
    looks_like_path = path.suffix or len(path.parts) > 1 or (corpus and path.exists())
    if not totals and (corpus in study.names("corpus") or not looks_like_path):
        if study.interactive and not queries:
            return Result({}, empty="Type some words to see their rates over time.")
        selection = divided(study.select(corpus, where), by)
        tallies = _corpus_tallies(study, selection, queries, by, step, case)
    elif step > 1 or by not in (None, "year"):
        raise WorkbenchError("An export is counted by single years.", "Leave out --by and --step.")
    else:
        tallies = book_tallies(study, expanded_path(path), queries, totals, where, case, encoding)
    return _plotted(study.current, tallies, smoothing)


def _corpus_tallies(
    study: Study, selection: Selection, queries: list[str], by: str | None, step: int, case: bool
) -> Tallies:
    corpus = selection.corpus.name
    if not queries:
        raise WorkbenchError(
            "trends needs a query, or --field.", f"For example: trends {corpus} war peace"
        )
    periods = find_periods(selection, by, step)
    bounds = selection.document_bounds
    hits, tokens, notices = [], [], []
    for done, query in enumerate(queries):
        study.progress("Searching", done, len(queries))
        found = search(selection, query, case=case, progress=study.progress)
        hits.append(periods.total(found.counts_within(bounds)))
        coverage = Coverage.of(selection, query, case=case)
        tokens.append(periods.total(coverage.tokens(bounds)))
        notices += coverage.notices()

    def explain(row: Row, period: int) -> None:
        condition = periods.conditions[period]
        row.opens = Call(kwic, corpus=corpus, query=row["query"], where=condition, case=case)
        row.word = row["query"]

    axis = periods.axis
    left_out = f"{periods.left_out:,} of {len(selection):,} documents"
    if selection.divisions:
        left_out = quantity(selection.tokens - int(periods.total(np.diff(bounds)).sum()), "token")
    note = f"Left out: {left_out}, with no {axis.unit}."
    notices = ([note] if periods.left_out else []) + notices[:1]
    return Tallies(axis, queries, np.array(hits), np.array(tokens), explain, notices)


def _plotted(call: Call, tallies: Tallies, reach: int | None) -> Result:
    """A line for each query, and a row for each query in each period that has text for it."""
    axis, queries, hits, tokens = tallies.axis, tallies.queries, tallies.hits, tallies.tokens
    periods = np.flatnonzero(tokens.any(axis=0))
    if not len(periods):
        raise WorkbenchError(f"There is no text in any {axis.unit}.", "Try another field.")
    if reach is None:
        reach = usual_reach(len(periods))
    rates = 1e6 * hits / np.maximum(tokens, 1)
    smoothed, series = np.zeros_like(rates), []
    for line, query in enumerate(queries):
        own = np.flatnonzero(tokens[line])
        smoothed[line, own] = moving_average(axis.positions[own], rates[line, own], reach)
        x, y = [axis.x[period] for period in own.tolist()], smoothed[line, own].tolist()
        series.append(Series(query, x, y, "line" if len(x) > 1 else "points"))
    row_periods, row_lines = np.nonzero(tokens.T)
    tables = {"hits": hits, "tokens": tokens, "per_million": rates, "smoothed": smoothed}
    columns = {name: table[row_lines, row_periods] for name, table in tables.items()}

    def row(index: int) -> Row:
        period, query = int(row_periods[index]), queries[row_lines[index]]
        numbers = {name: values[index].item() for name, values in columns.items()}
        made = Row({"period": axis.values[period], "query": query, **numbers})
        tallies.explain(made, period)
        return made

    totals = dict(zip(queries, hits[:, periods].sum(axis=1).tolist(), strict=True))
    return Result(
        {"by": axis.unit, "periods": len(periods), "smoothing": reach, "hits": totals},
        ("period", "query", *columns),
        Rows.each(len(row_periods), row, **columns),
        _DEFINITION.format(reach),
        [*tallies.notices, *(f"There are no hits for {q!r}." for q in queries if not totals[q])],
        headline=f"{len(periods):,} periods by {axis.unit}, smoothing {reach}",
        formats={"period": ".15g", "per_million": ",.2f", "smoothed": ",.2f"},
        bar="smoothed",
        plot=Plot(axis.unit, "per million", series, x_names=axis.names),
        actions=smoothing_actions(call, reach),
    )
