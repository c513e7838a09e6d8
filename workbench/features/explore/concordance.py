"""Keyword in context."""

import re
import time
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from functools import partial
from typing import Annotated

from workbench.commands.about import About, Choice
from workbench.commands.call import Call
from workbench.commands.effects import NOTES, ReadsAll, effects
from workbench.commands.options import CorpusName, Query
from workbench.commands.parser import call_named
from workbench.corpus.coding import DROPPED, classes_of, schemes_of
from workbench.corpus.query_advice import no_hits, query_notices
from workbench.corpus.selection import Selection
from workbench.corpus.study import Study
from workbench.features.explore.documents import labelling_all
from workbench.features.explore.line_rows import LineRows
from workbench.features.explore.picking import (
    NAMES,
    Picked,
    Picking,
    Schemes,
    line_choices,
    pick,
    select_for_lines,
)
from workbench.features.explore.reading import read
from workbench.features.explore.tokens import tokenizers
from workbench.features.methods import usual_encoder
from workbench.results.keys import Key
from workbench.results.result import Action, Result
from workbench.results.rows import Row
from workbench.results.tables import quantity
from workbench_analysis.query.parser import SYNTAX, ignoring_accents
from workbench_data.errors import listed

SIDES = (Choice("right", "what follows"), Choice("left", "what comes before"))
_SAMPLE = 100


@dataclass(frozen=True)
class Concordance:
    """What a screen needs to sort and code the lines."""

    picked: Picked
    rows: LineRows
    classes: list[str]
    """The codes of the first scheme that was named, in the order of their keys."""
    tally: dict[str | None, int]
    """How many of the lines have each code in it, those that are left out included."""
    read_at: float


def _orders(study: Study, call: Call) -> list[Choice]:
    return [*SIDES, *line_choices(study, call)]


@effects(ReadsAll([NOTES], when="scheme"), ReadsAll([NOTES], when="only"))
def kwic(
    study: Study,
    corpus: CorpusName,
    query: Query,
    *,
    sort: Annotated[str | None, About(python=NAMES, label="Sort by", offers=_orders)] = None,
    context: Annotated[int, About(least=0, most=500, label="Words on each side")] = 12,
    picking: Picking,
    scheme: Schemes = None,
) -> Result:
    """Show every hit of a query in its context, with its citation.

    Files and Python also have each line's offsets, sort words, codes and fields.

    Args:
        sort: left, right, or fields, schemes and up to three places, such as speaker,R1,L1.
            Default: reading order.
        context: Tokens to show on each side.

    Example:
        workbench kwic austen 'very|so {0,2} happ*' --sort title,right
    """
    read_at = time.monotonic()
    selection = select_for_lines(study, corpus, picking.where)
    enough = 0 if sort or scheme else study.first_rows
    picked = pick(study, selection, query, picking, scheme, enough=enough)
    if picked.is_partial and not len(picked.lines):
        picked = pick(study, selection, query, picking, scheme)
    lines, query = picked.lines, picked.query
    within = selection.where if selection.cuts_documents else None
    reading = Call(read, corpus=corpus, query=query, where=within, case=picking.case)
    rows = LineRows(lines, lines.sort_keys(sort) if sort else (), context, reading)
    coded = lines.named_schemes[0] if lines.named_schemes else None
    classes = classes_of(selection, coded) if coded else []
    tally = picked.with_dropped.column(coded).counts() if coded else {}
    summary = {"hits": picked.hits, "documents": picked.documents}
    return Result(
        {}
        if picked.is_partial
        else {**summary, "per_million": picked.per_million, **picked.summary},
        rows.columns,
        rows.rows(),
        SYNTAX,
        [
            *picked.coverage.notices(),
            *query_notices(selection, query, case=picking.case),
            *_scheme_notices(study, picked, rows, picking),
        ],
        headline=_headline(picked),
        empty="" if len(lines) else _why_empty(picked, picking),
        formats={"per_million": ",.1f"},
        actions=[*_actions(study.current, picked, picking), *_by_meaning(study, selection, query)],
        start=rows.first_without(coded) if coded else 0,
        view=Concordance(picked, rows, classes, tally, read_at),
        is_partial=picked.is_partial,
    )


def _headline(picked: Picked) -> str:
    if picked.is_partial:
        return f"{quantity(picked.hits, 'hit')} so far"
    documents = quantity(len(picked.lines.selection), "document")
    return f"{quantity(picked.hits, 'hit')} in {picked.documents:,} of {documents}{picked.aside}"


def _scheme_notices(
    study: Study, picked: Picked, rows: LineRows, picking: Picking
) -> Iterator[str]:
    lines = picked.lines
    known = schemes_of(lines.selection)
    if known and (new := [name for name in lines.named_schemes if name not in known]):
        yield f"No line has a code in {new[0]!r} yet. Lines are coded in: {listed(known)}."
    if lines.named_schemes or picking.only or picking.dropped:
        return
    way = f"Choosing it with {Key.CODE.shown}" if study.interactive else "Naming it in --scheme"
    for name in rows.schemes:
        if dropped := lines.column(name).counts().get(DROPPED):
            yield f"Dropped in {name!r}: {quantity(dropped, 'line')}. {way} leaves them out."


def _why_empty(picked: Picked, picking: Picking) -> str:
    if picked.dropped:
        return "These lines have all been dropped."
    if picking.only:
        return f"No line has {picking.only}."
    lines = picked.lines
    return no_hits(lines.selection, picked.query, case=picking.case, progress=lines.progress)


def _actions(call: Call, picked: Picked, picking: Picking) -> Iterator[Action]:
    corpus, context, scheme = map(call.value, ("corpus", "context", "scheme"))
    of_query = {"query": picked.query, "where": picking.where, "case": picking.case}
    same = {"corpus": corpus, **of_query}
    narrowed = {**same, **asdict(picking.narrowing), "scheme": scheme}
    if picking.ignore_accents and picking.near:
        narrowed["near"] = ignoring_accents(picking.near)
    is_part = picking.sample or picking.first
    is_narrowed = is_part or picking.near or picking.only or picked.dropped
    label = "collocates of all hits" if is_narrowed else "collocates"
    yield Action(Key.COLLOCATES, label, call_named("collocates", **same, punctuation=False))
    label = "count all hits by" if is_part else "count by"
    yield Action(Key.BY, label, call_named("spread", **narrowed))
    label = "dispersion of all hits" if is_part else "dispersion"
    yield Action(Key.DISPERSION, label, call_named("dispersion", **narrowed))
    resampled = call.changed(sample=None if picking.sample else _SAMPLE)
    yield Action(Key.ALL, "all lines" if picking.sample else "sample, or all", resampled, "replace")
    if scheme:
        label = "hide dropped" if picking.dropped else "show dropped"
        yield Action(Key.DROPPED, label, call.changed(dropped=not picking.dropped), "replace")
    language = picked.lines.selection.language.code
    yield Action(None, "the tokenizers on this line", partial(_compare_tokenizers, language))
    wider = call.changed(context=min(2 * context or 3, 500))
    yield Action(Key.MORE, "more context", wider, "replace")
    yield Action(Key.LESS, "less", call.changed(context=context // 2), "replace")
    coding = call_named("code", corpus=corpus, query=call.value("query"), **asdict(picking))
    coding = coding.changed(scheme=scheme) if scheme else coding
    yield Action(None, "give all these lines one code", coding, "form")
    # With these options, the lines are not those of all the query's documents.
    if not (picking.near or picking.first or picking.sample or picking.only or scheme):
        yield labelling_all(corpus, **of_query)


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
