"""Keyword in context."""

import re
from collections.abc import Sequence
from functools import partial
from typing import Annotated

import numpy as np

from workbench.commands.about import MORE, About, Choice, given
from workbench.commands.call import Call
from workbench.commands.options import (
    DEFAULT_SEED,
    Case,
    CorpusName,
    IgnoreAccents,
    Positive,
    Query,
    Seed,
    Where,
)
from workbench.commands.parser import call_named
from workbench.commands.python_forms import PythonForm, joined_by
from workbench.corpus.coverage import Coverage
from workbench.corpus.passages import PlacedDocument, place_documents
from workbench.corpus.query_advice import no_hits, query_notices
from workbench.corpus.search import First, end_of_words, search
from workbench.corpus.selection import Selection
from workbench.corpus.study import Study
from workbench.features.explore.documents import labelling_all
from workbench.features.explore.reading import facts_of, read
from workbench.features.explore.tokens import tokenizers
from workbench.features.methods import usual_encoder
from workbench.results.columns import DOCUMENT, LEFT_CONTEXT, MATCH, RIGHT_CONTEXT
from workbench.results.keys import Key
from workbench.results.result import Action, Block, Result, Row, Rows
from workbench.results.tables import quantity, shown
from workbench_analysis.arrays import is_among
from workbench_analysis.query.hits import in_windows
from workbench_analysis.query.ordering import context_order
from workbench_analysis.query.parser import SYNTAX, ignoring_accents
from workbench_analysis.text.collation import dictionary_ranks

Window = Annotated[int, About(least=0, most=30)]

_NEXT_SORT = {None: "right", "right": "left"}
_ORDERS = (Choice("right", "what follows"), Choice("left", "what comes before"))
_SAMPLE = 100
_PLACES = PythonForm("Iterable[str]", "a list of places", joined_by(","))


def kwic(
    study: Study,
    corpus: CorpusName,
    query: Query,
    *,
    sort: Annotated[str | None, About(python=_PLACES, label="Sort by", offers=_ORDERS)] = None,
    context: Annotated[int, About(least=0, most=500, label="Words on each side")] = 12,
    sample: Annotated[Positive | None, About(label="Random sample of", unset="all lines")] = None,
    seed: Annotated[Seed, About(applies=given("sample"))] = DEFAULT_SEED,
    near: Annotated[str | None, About(label="Only near")] = None,
    left: Annotated[Window, About(label="Words to its left", applies=given("near"))] = 4,
    right: Annotated[Window, About(label="Words to its right", applies=given("near"))] = 4,
    first: Annotated[First, About(label="Only the first words", unset="all", fold=MORE)] = None,
    where: Where = None,
    case: Case = False,
    ignore_accents: IgnoreAccents = False,
) -> Result:
    """Show every hit of a query in its context.

    Args:
        sort: left, right, or up to three places, such as R1,L1,match. Default: reading order.
        context: Tokens to show on each side.
        sample: Show only this many hits, drawn at random.
        near: Only hits that begin near a hit of this other query, in the same sentence.
        left: With --near, how many tokens to its left.
        right: With --near, how many tokens to its right.

    Example:
        workbench kwic austen 'very|so {0,2} happ*' --sort right
    """
    if ignore_accents:
        query, near = ignoring_accents(query), near and ignoring_accents(near)
    selection = study.select(corpus, where)
    chunks = selection.chunks(case=case)
    bounds = selection.document_bounds
    hits = search(selection, query, case=case, progress=study.progress)
    if near:
        windows = in_windows(chunks, search(selection, near, case=case), left, right)
        hits = hits.take(is_among(hits.starts, windows))
    end = end_of_words(selection, first, case=case)
    if first:
        hits = hits.take(hits.ends <= end)
    coverage = Coverage.of(selection, query, near, case=case)
    [searched] = coverage.tokens(np.array([0, end])).tolist()
    total = len(hits)
    in_documents = int(np.count_nonzero(hits.counts_within(bounds)))
    if sample and sample < total:
        hits = hits.take(np.sort(np.random.default_rng(seed).choice(total, sample, replace=False)))
    if sort:
        rank = partial(dictionary_ranks, language=selection.language)
        hits = hits.take(context_order(chunks, hits, sort, rank))

    def row(placed: PlacedDocument, start: int, end: int) -> Row:
        document = placed.document
        line = placed.line(start, end, context)
        at = placed.span(start, end)[0]

        def detail() -> list[Block]:
            facts = shown(facts_of(document), "", {"": ".15g"})
            return [facts or document.title, placed.passage(start, end, 4 * context)]

        return Row(
            {"document": document.id, "left": line[0], "match": line[1], "right": line[2]},
            opens=Call(read, corpus=corpus, document=document.id, query=query, at=at, case=case),
            word=line[1],
            detail=detail,
        )

    def fetch(indices: Sequence[int]) -> list[Row]:
        some = hits.take(np.array(indices))
        ids, firsts = selection.in_documents(some.starts)
        placed = place_documents(selection, ids.tolist())
        ends = firsts + some.ends - some.starts
        spans = zip(ids.tolist(), firsts.tolist(), ends.tolist(), strict=True)
        return [row(placed[document], start, end) for document, start, end in spans]

    call = study.current
    same = {"corpus": corpus, "query": query, "where": where, "case": case}
    per_million = 1e6 * total / max(searched, 1) if searched or not end else None
    return Result(
        {"hits": total, "documents": in_documents, "per_million": per_million},
        (DOCUMENT, LEFT_CONTEXT, MATCH, RIGHT_CONTEXT),
        Rows(len(hits), fetch),
        SYNTAX,
        [*coverage.notices(), *query_notices(selection, query, case=case)],
        headline=(
            f"{quantity(total, 'hit')} in {in_documents:,} of "
            f"{quantity(len(selection), 'document')}"
        ),
        empty="" if total else no_hits(selection, query, case=case),
        formats={"per_million": ",.1f"},
        sort=call.changed(sort=_NEXT_SORT.get(sort)),
        actions=(
            Action(
                Key.COLLOCATES, "collocates", call_named("collocates", **same, punctuation=False)
            ),
            Action(Key.BY, "by field", call_named("spread", **same)),
            Action(Key.DISPERSION, "dispersion", call_named("dispersion", **same)),
            Action(
                Key.ALL,
                "all lines" if sample else "sample, or all",
                call.changed(sample=None if sample else _SAMPLE),
                "replace",
            ),
            Action(
                None,
                "the tokenizers on this line",
                partial(_compare_tokenizers, selection.language.code),
            ),
            Action(
                Key.MORE,
                "more context",
                call.changed(context=min(2 * context or 3, 500)),
                "replace",
            ),
            Action(Key.LESS, "less", call.changed(context=context // 2), "replace"),
            # With these options, the lines are not those of all the query's documents.
            *(
                ()
                if near or first or sample
                else [labelling_all(corpus, query=query, where=where, case=case)]
            ),
            *_by_meaning(study, selection, query),
        ),
    )


def _by_meaning(study: Study, selection: Selection, query: str) -> list[Action]:
    """For plain words, which an encoder can read."""
    if not study.interactive or not re.fullmatch(r"[\w\s'’,.-]+", query):
        return []
    corpus, encoder = selection.corpus, usual_encoder(study, selection.corpus.id)
    call = call_named("search", corpus=corpus.name, text=query, where=selection.where)
    return [Action(Key.METHOD, "method: meaning", call.changed(encoder=encoder))]


def _compare_tokenizers(language: str, line: Row) -> Call:
    text = f"{line['left']} {line['match']} {line['right']}".strip()
    return Call(tokenizers, text=text, language=language)
