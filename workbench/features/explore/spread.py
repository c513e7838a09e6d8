"""Where in a corpus a query's hits fall."""

from typing import Annotated

import numpy as np

from workbench.commands.about import About
from workbench.commands.call import Call
from workbench.commands.options import Case, CorpusName, Query, Where
from workbench.corpus.coverage import Coverage
from workbench.corpus.groups import divided, group_documents
from workbench.corpus.search import search
from workbench.corpus.study import Study
from workbench.features.explore.concordance import kwic
from workbench.results.columns import ResultColumn
from workbench.results.keys import Key
from workbench.results.result import Action, Plot, Result, Row, Rows, Series
from workbench.results.tables import quantity
from workbench_analysis.arrays import bounds_of, owners

_MOST_PLOTTED = 60
_STRIP_CELLS = 40
_TICK_PLACES = 1_000


def spread(
    study: Study,
    corpus: CorpusName,
    query: Query,
    *,
    by: Annotated[str | None, About(label="Group by", takes="field")] = None,
    where: Where = None,
    case: Case = False,
) -> Result:
    """Count a query's hits by label, title, year or any other field.

    Args:
        by: A field such as speaker, or several, as in title,chapter; or the date's year, month
            or day. Default: label, year or title.

    Example:
        workbench spread brown 'must|should' --by label
    """
    selection = divided(study.select(corpus, where), by)
    bounds = selection.document_bounds
    coverage = Coverage.of(selection, query, case=case)
    groups = group_documents(selection, by)
    each = search(selection, query, case=case, progress=study.progress).counts_within(bounds)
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
            opens=Call(kwic, corpus=corpus, query=query, where=groups.condition(group), case=case),
        )

    return Result(
        {"by": groups.field, "hits": int(hits.sum())},
        (ResultColumn("group", caption=groups.field), *columns),
        Rows.each(len(hits), row, **columns),
        "per million = 1,000,000 × hits / the group's tokens. `documents` have at least one hit.",
        coverage.notices(),
        headline=f"{quantity(int(hits.sum()), 'hit')}, by {groups.field}",
        formats={"per_million": ",.1f", "group": ".15g"},
        bar="per_million",
        actions=[Action(Key.BY, "by another field", study.current, "form")],
    )


def dispersion(
    study: Study,
    corpus: CorpusName,
    query: Query,
    *,
    by: Annotated[str | None, About(label="Group by", takes="field")] = None,
    where: Where = None,
    case: Case = False,
) -> Result:
    """Plot where a query's hits fall in each book or group.

    Args:
        by: A field, or several; a group's texts are laid end to end. Default: title, label or year.

    Example:
        workbench dispersion austen 'marr*'
    """
    selection = divided(study.select(corpus, where), by)
    bounds = selection.document_bounds
    hits = search(selection, query, case=case, progress=study.progress)
    groups = group_documents(selection, by, titles_first=True)
    coverage = Coverage.of(selection, query, case=case)
    lengths = np.diff(bounds)
    lengths[coverage.tokens(bounds) == 0] = 0
    tokens = groups.total(lengths)

    # Lay the documents out group by group, and move each hit with its document.
    order = np.argsort(groups.of_document, kind="stable")
    shifts = np.empty(len(order), np.int64)
    shifts[order] = bounds_of(lengths[order])[:-1] - bounds[order]
    laid = np.sort(hits.starts + shifts[owners(bounds, hits.starts)])
    edges = bounds_of(tokens)
    cuts = np.searchsorted(laid, edges)
    counts = np.diff(cuts)

    def tally(group: int, places: int) -> np.ndarray:
        within = laid[cuts[group] : cuts[group + 1]] - edges[group]
        return np.bincount(within * places // max(tokens[group], 1), minlength=places)

    def row(group: int) -> Row:
        strip = "".join(".|#"[min(count, 2)] for count in tally(group, _STRIP_CELLS))
        if not tokens[group] and len(coverage.untagged):
            strip = "(untagged)"
        return Row(
            {"group": groups.values[group], "hits": int(counts[group]), "start_to_end": strip},
            opens=Call(kwic, corpus=corpus, query=query, where=groups.condition(group), case=case),
        )

    plotted = np.sort(np.argsort(-counts, kind="stable")[:_MOST_PLOTTED])[::-1].tolist()
    names = [str(groups.values[group]) for group in plotted]
    series = []
    for height, group in enumerate(plotted):
        x = (np.flatnonzero(tally(group, _TICK_PLACES)) * 100 / _TICK_PLACES).tolist()
        series.append(Series(names[height], x, [height] * len(x), "ticks"))
    return Result(
        {"by": groups.field, "hits": len(hits)},
        ("group", "hits", "start_to_end"),
        Rows.each(len(counts), row, hits=counts),
        f"Each group is cut into {_STRIP_CELLS} equal stretches: | is one hit and # is more. "
        f"The plot shows at most the {_MOST_PLOTTED} groups with most hits.",
        coverage.notices(),
        formats={"group": ".15g"},
        plot=Plot("position (%)", "", series, y_names=names),
    )
