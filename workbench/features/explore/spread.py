"""Where in a corpus a query's hits fall."""

from dataclasses import asdict
from typing import Annotated

import numpy as np

from workbench.commands.about import About
from workbench.commands.call import Call
from workbench.commands.effects import NOTES, ReadsAll, effects
from workbench.commands.options import CorpusName, Query
from workbench.corpus.coding import scheme_names
from workbench.corpus.groups import divided, group_documents
from workbench.corpus.lines import Lines
from workbench.corpus.query_advice import counting_notices
from workbench.corpus.study import Study
from workbench.features.explore.breakdown import breakdown, cross_table
from workbench.features.explore.concordance import kwic
from workbench.features.explore.picking import (
    NAMES,
    Narrowing,
    Schemes,
    line_choices,
    pick,
    select_for_lines,
)
from workbench.results.columns import ResultColumn
from workbench.results.keys import Key
from workbench.results.plot import Plot, Series
from workbench.results.result import Action, Result
from workbench.results.rows import Row, Rows
from workbench.results.tables import quantity
from workbench_analysis.arrays import Ints, bounds_of
from workbench_analysis.query.hits import NO_HITS

_MOST_PLOTTED = 60
_STRIP_CELLS = 40
_TICK_PLACES = 1_000


@effects(*(ReadsAll([NOTES], when=name) for name in ("by", "across", "only", "scheme")))
def spread(
    study: Study,
    corpus: CorpusName,
    query: Query,
    *,
    by: Annotated[str | None, About(label="Group by", offers=line_choices, python=NAMES)] = None,
    across: Annotated[
        str | None, About(label="A column for each", offers=line_choices, unset="none")
    ] = None,
    narrowing: Narrowing,
    scheme: Schemes = None,
) -> Result:
    """Count a query's hits by any field, by the form that matched, or by your codes.

    Args:
        by: A field such as speaker; the date's year, month or day; match, its lemma, pos or tag;
            a place such as R1 or L1.pos; or a scheme. Or several, as in title,match. Default:
            label, year or title.
        across: Make a table with totals, which has a column for each value of this.

    Example:
        workbench spread brown 'must|should' --by label
        workbench spread austen 'marr*' --by title --across match
    """
    picking = narrowing.picking
    selection = select_for_lines(study, corpus, picking.where)
    naming = Lines(selection, NO_HITS, picking.case, scheme_names(selection, scheme))
    names = naming.names_in(by) if by else []
    # A scheme that is counted by is gone by, so its dropped lines are left out.
    schemes = [name for name in (*names, across) if name and name in naming.schemes]
    scheme = ",".join(dict.fromkeys([*schemes, *naming.named_schemes])) or None
    lines = Call(kwic, corpus=corpus, query=query, scheme=scheme, **asdict(picking))
    fields = [naming.field_named(name) for name in names]
    if across or not all(fields):
        picked = pick(study, selection, query, picking, scheme)
        names = names or [group_documents(selection).field]
        if across:
            return cross_table(study.current, picked, names, across, lines)
        return breakdown(study.current, picked, names, lines)
    by = ",".join(filter(None, fields))
    selection = divided(selection, by)
    picked = pick(study, selection, query, picking, scheme)
    bounds, coverage = selection.document_bounds, picked.coverage
    groups = group_documents(selection, by)
    each = picked.lines.hits.counts_within(bounds)
    hits, tokens = groups.total(each), groups.total(coverage.tokens(bounds))
    is_untagged = (tokens == 0) & (groups.total(np.diff(bounds)) > 0)
    columns = {
        "hits": hits,
        "per_million": np.where(is_untagged, np.nan, 1e6 * hits / np.maximum(tokens, 1)),
        "documents": groups.documents(selection.document_ids, each > 0),
        "tokens": tokens,
    }

    def row(group: int) -> Row:
        numbers = {name: values[group].item() for name, values in columns.items()}
        if is_untagged[group]:
            numbers["per_million"] = None
        return Row(
            {"group": groups.values[group], **numbers},
            opens=lines.changed(where=groups.condition(group)),
        )

    return Result(
        {"by": groups.field, "hits": picked.hits, **picked.summary},
        (ResultColumn("group", caption=groups.field), *columns),
        Rows.each(len(hits), row, **columns),
        "per million = 1,000,000 × hits / the group's tokens. `documents` have at least one hit.",
        [*coverage.notices(), *counting_notices(selection, picked.query, case=picking.case)],
        headline=f"{quantity(picked.hits, 'hit')}, by {groups.field}{picked.aside}",
        formats={"per_million": ",.1f", "group": ".15g"},
        bar="per_million",
        actions=[Action(Key.BY, "by another field", study.current, "form")],
    )


@effects(ReadsAll([NOTES], when="only"), ReadsAll([NOTES], when="scheme"))
def dispersion(
    study: Study,
    corpus: CorpusName,
    query: Query,
    *,
    by: Annotated[str | None, About(label="Group by", takes="grouping")] = None,
    narrowing: Narrowing,
    scheme: Schemes = None,
) -> Result:
    """Plot where a query's hits fall in each book or group.

    Args:
        by: A field, or several; a group's texts are laid end to end. Default: title, label or year.

    Example:
        workbench dispersion austen 'marr*'
    """
    picking = narrowing.picking
    selection = divided(select_for_lines(study, corpus, picking.where), by)
    lines = Call(kwic, corpus=corpus, query=query, scheme=scheme, **asdict(picking))
    picked = pick(study, selection, query, picking, scheme)
    bounds, hits, coverage = selection.document_bounds, picked.lines.hits, picked.coverage
    groups = group_documents(selection, by, titles_first=True)
    lengths = np.diff(bounds)
    lengths[coverage.tokens(bounds) == 0] = 0
    tokens = groups.total(lengths)

    def lay_out() -> Ints:
        """The documents go group by group, and each hit moves with its document."""
        order = np.argsort(groups.of_document, kind="stable")
        shifts = np.empty(len(order), np.int64)
        shifts[order] = bounds_of(lengths[order])[:-1] - bounds[order]
        moved = np.repeat(shifts, hits.counts_within(bounds))
        moved += hits.starts
        moved.sort()
        return moved

    laid = picked.lines.patiently(lay_out, "Placing hits")
    edges = bounds_of(tokens)
    cuts = np.searchsorted(laid, edges)
    counts = np.diff(cuts)

    def tally(group: int, places: int) -> np.ndarray:
        offsets = -(np.arange(places + 1) * -tokens[group] // places)  # Rounded up.
        found: Ints = np.diff(laid.searchsorted(edges[group] + offsets))
        return found

    def row(group: int) -> Row:
        strip = "".join(".|#"[min(count, 2)] for count in tally(group, _STRIP_CELLS))
        if not tokens[group] and len(coverage.untagged):
            strip = "(untagged)"
        return Row(
            {"group": groups.values[group], "hits": int(counts[group]), "start_to_end": strip},
            opens=lines.changed(where=groups.condition(group)),
        )

    plotted = np.sort(np.argsort(-counts, kind="stable")[:_MOST_PLOTTED])[::-1].tolist()
    names = [str(groups.values[group]) for group in plotted]
    series = []
    for height, group in enumerate(plotted):
        x = (np.flatnonzero(tally(group, _TICK_PLACES)) * 100 / _TICK_PLACES).tolist()
        series.append(Series(names[height], x, [height] * len(x), "ticks"))
    return Result(
        {"by": groups.field, "hits": len(hits), **picked.summary},
        ("group", "hits", "start_to_end"),
        Rows.each(len(counts), row, hits=counts),
        f"Each group is cut into {_STRIP_CELLS} equal stretches: | is one hit and # is more. "
        f"The plot shows at most the {_MOST_PLOTTED} groups with most hits.",
        [*coverage.notices(), *counting_notices(selection, picked.query, case=picking.case)],
        formats={"group": ".15g"},
        plot=Plot("position (%)", "", series, y_names=names),
    )
