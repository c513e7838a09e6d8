"""How the rates of some queries change over time."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import numpy as np

from workbench.commands.about import MORE, About
from workbench.commands.call import Call
from workbench.commands.options import Case, CorpusName, Where
from workbench.corpus.coverage import Coverage
from workbench.corpus.groups import divided
from workbench.corpus.query_advice import counting_notices
from workbench.corpus.search import search
from workbench.corpus.study import Study
from workbench.corpus.terms import Terms
from workbench.corpus.typed_terms import Meant, meant_by
from workbench.features.compare.books import book_tallies
from workbench.features.compare.periods import Tallies, find_periods, smoothing_actions, usual_reach
from workbench.features.compare.shares import shares_over_time
from workbench.features.counted import Counted, counted_keys, noun_for, said_of, subject_of
from workbench.features.explore.concordance import kwic
from workbench.results.plot import Plot, Series
from workbench.results.result import Action, Result
from workbench.results.rows import Row, Rows
from workbench.results.tables import quantity
from workbench_analysis.counts.smoothing import moving_average
from workbench_analysis.query.parser import attribute_query
from workbench_analysis.query.steps import WORD
from workbench_analysis.stream import LEMMA, POS
from workbench_data.errors import WorkbenchError
from workbench_data.paths import expanded_path

_UNASKED_LINES = 5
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
    counted: Counted,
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

    With --attribute, plain words in a query are lemmas or tags, and without a query the commonest
    are plotted. --pos narrows plain words to one part of speech, and alone plots its rate.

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
        workbench trends brown --attribute pos --by label
    """
    queries, path = list(dict.fromkeys(queries)), Path(corpus)
    is_of_words = counted == Counted()
    if field:
        if not is_of_words:
            raise WorkbenchError("--field counts documents.", "Leave out --attribute and --pos.")
        selection = divided(study.select(corpus, where), by).divided_by([field])
        periods = find_periods(selection, by, step)
        return shares_over_time(study.current, selection, periods, field, queries, smoothing)
    looks_like_path = path.suffix or len(path.parts) > 1 or (corpus and path.exists())
    if not totals and (corpus in study.names("corpus") or not looks_like_path):
        if study.interactive and not queries and is_of_words:
            return Result({}, empty="Type some words to see their rates over time.")
        selection = divided(study.select(corpus, where), by)
        terms = counted.terms(selection, case, study.progress)
        result = _plotted(study.current, _corpus_tallies(terms, queries, by, step), smoothing)
        result.summary |= terms.summary
        result.headline = said_of(terms) + result.headline
        result.actions = [*result.actions, *_keys(study.current, terms)]
        return result
    if not is_of_words:
        raise WorkbenchError(
            "An export has no lemmas or tags of ours.",
            "Leave out --attribute and --pos, and spell a word as the files do: tea_NOUN.",
        )
    if step > 1 or by not in (None, "year"):
        raise WorkbenchError("An export is counted by single years.", "Leave out --by and --step.")
    tallies = book_tallies(study, expanded_path(path), queries, totals, where, case, encoding)
    return _plotted(study.current, tallies, smoothing)


def _keys(call: Call, terms: Terms) -> list[Action]:
    """What was typed is dropped on the way from words to tags, or back."""
    keys = counted_keys(call, terms)
    following = keys[0].call
    assert isinstance(following, Call)
    if following.value("attribute") != LEMMA:
        keys[0] = replace(keys[0], call=following.changed(queries=()))
    return keys


def _unasked(terms: Terms) -> dict[str, Meant]:
    """The lines if none is typed: a kept part of speech, or the commonest lemmas or tags."""
    if terms.pos and terms.attribute == WORD:
        return {terms.pos: Meant(attribute_query([{POS: terms.pos}]), [])}
    has_stop_list = terms.attribute == LEMMA and bool(terms.selection.language.stop_words)
    shown = terms.shown(
        punctuation=bool(terms.pos), stop_words=not has_stop_list or bool(terms.pos)
    )
    counts = terms.counts() * (True if shown is None else shown)
    first = np.argsort(-counts, kind="stable")[: min(_UNASKED_LINES, np.count_nonzero(counts))]
    names = [terms.names[place] for place in first.tolist()]
    return {name: Meant(terms.query([name]), []) for name in names}


def _corpus_tallies(terms: Terms, typed: list[str], by: str | None, step: int) -> Tallies:
    selection, case, progress = terms.selection, terms.case, terms.progress
    corpus = selection.corpus.name
    if not typed and not terms.layers:
        raise WorkbenchError(
            "trends needs a query, or --field.", f"For example: trends {corpus} war peace"
        )
    periods = find_periods(selection, by, step)
    bounds = selection.document_bounds
    lines = {each: meant_by(each, terms) for each in typed} or _unasked(terms)
    if not lines:
        raise WorkbenchError(f"There are no {noun_for(terms)} here.", "Try another --pos.")
    hits, tokens, notices = [], [], []
    for done, (query, _) in enumerate(lines.values()):
        progress("Searching", done, len(lines))
        found = search(selection, query, case=case, progress=progress)
        hits.append(periods.total(found.counts_within(bounds)))
        coverage = Coverage.of(selection, query, case=case)
        tokens.append(periods.total(coverage.tokens(bounds)))
        notices += coverage.notices()

    def explain(row: Row, period: int) -> None:
        query, condition = lines[row["query"]].query, periods.condition(period)
        row.opens = Call(kwic, corpus=corpus, query=query, where=condition, case=case)
        row.word = query if terms.are_tags or not typed else subject_of(terms, [row["query"]])

    axis = periods.axis
    left_out = f"{periods.left_out:,} of {len(selection):,} documents"
    if selection.divisions:
        left_out = quantity(selection.tokens - int(periods.total(np.diff(bounds)).sum()), "token")
    note = f"Left out: {left_out}, with no {axis.unit}."
    notices = ([note] if periods.left_out else []) + notices[:1]
    for line in lines.values():
        notices += [*line.notices, *counting_notices(selection, line.query, case=case)]
    return Tallies(axis, list(lines), np.array(hits), np.array(tokens), explain, notices)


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
