"""The words that stand near a query's hits."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Annotated

import numpy as np

from workbench.commands.about import About
from workbench.commands.call import Call
from workbench.commands.options import (
    CorpusName,
    Positive,
    Query,
)
from workbench.corpus.query_advice import counting_notices
from workbench.corpus.search import search
from workbench.corpus.study import Study
from workbench.corpus.tallies import ranking_in
from workbench.corpus.typed_terms import meant_by
from workbench.features.counted import Counted, counted_keys, said_of, subject_of
from workbench.features.explore.association_lists import (
    RankBy,
    caption_of,
    ranked,
    ranking_keys,
)
from workbench.features.explore.concordance import kwic
from workbench.features.explore.picking import Window
from workbench.features.scope import Scope, left_out, word_switches
from workbench.results.result import Result
from workbench.results.tables import quantity
from workbench_analysis.chunks import Chunks
from workbench_analysis.counts.association import Tables
from workbench_analysis.query.hits import in_windows
from workbench_analysis.stream import LEMMA


def collocates(
    study: Study,
    corpus: CorpusName,
    query: Query,
    *,
    counted: Counted,
    left: Annotated[Window, About(label="Words to the left")] = 4,
    right: Annotated[Window, About(label="Words to the right")] = 4,
    measure: RankBy = "log-dice",
    min_count: Annotated[Positive, About(label="Seen at least")] = 3,
    scope: Scope,
) -> Result:
    """Rank the words, lemmas or tags that stand near a query's hits.

    Where lemmas are counted, a plain word in the query stands for its lemma. --pos chooses among
    the collocates, and does not narrow the query.

    Args:
        left: Tokens to the left of each hit, within its sentence.
        right: Tokens to the right.
        min_count: The least count of a word in those windows.

    Example:
        workbench collocates austen 'happ*' --left 2 --right 0
        workbench collocates brown marry --attribute lemma --pos NOUN
    """
    selection = study.select(corpus, scope.where)
    terms = counted.terms(selection, scope.case, study.progress)
    chunks, notices = terms.kept, list[str]()
    if terms.attribute == LEMMA:
        query, notices = meant_by(query, replace(terms, pos=None))
    coverage = terms.coverage_with(query)
    hits = coverage.within(search(selection, query, case=scope.case, progress=study.progress))
    together = np.zeros(len(chunks.words), np.int64)
    for start, stream, some in chunks.holding(hits.starts):
        near = in_windows(Chunks.of(stream), hits.take(some).shifted(-start), left, right)
        np.add.at(together, stream.ids[near[coverage.holds(start + near)]], 1)
    window_tokens = int(together.sum())
    allowed = terms.shown(**scope.hiding)
    words = np.flatnonzero((together >= min_count) & (True if allowed is None else allowed))
    counts = {
        (0,): np.full(len(words), window_tokens),
        (1,): terms.counts_within(query)[words],
        (0, 1): together[words],
    }
    searched = chunks.tokens - len(coverage.untagged)
    tables = Tables(counts, 2, searched, searched, first_occurs=len(hits))

    def lines(tokens: Sequence[str]) -> Call:
        same = {"corpus": corpus, "where": scope.where, "case": scope.case}
        return Call(kwic, **same, query=terms.query(tokens), near=query, left=left, right=right)

    call, rank, subject = study.current, partial(ranking_in, selection), partial(subject_of, terms)
    result = ranked(study, words[:, None], chunks.words, rank, tables, measure, lines, subject)
    result.summary |= {"hits": len(hits), "window_tokens": window_tokens, "min_count": min_count}
    result.summary |= terms.summary
    notices += counting_notices(selection, query, case=scope.case)
    result.notices = [*notices, *coverage.notices()]
    settings = f"{left} left, {right} right, by {caption_of(measure)}, count {min_count}+"
    result.headline = f"{said_of(terms)}{quantity(len(hits), 'hit')}, {settings}{left_out(call)}"
    result.definition += (
        "\n\nAround a query, the table's first row is the tokens in any hit's window, each counted "
        "once. logDice takes the number of hits for f(w1)."
    )
    result.actions = (
        *ranking_keys(call, min_count, "min_count"),
        *word_switches(call),
        *counted_keys(call, terms),
    )
    return result
