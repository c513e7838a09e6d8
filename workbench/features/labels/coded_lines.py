"""`codes`: what has been coded in a corpus, whatever the queries were."""

import shlex
from collections import Counter
from collections.abc import Sequence
from typing import Annotated

import numpy as np

from workbench.commands.about import About, given
from workbench.commands.call import Call
from workbench.commands.effects import NOTES, ReadsAll, effects
from workbench.commands.options import CorpusName
from workbench.commands.parser import call_named
from workbench.corpus.citations import Provenance
from workbench.corpus.coding import lost_notice, respelt, schemes_of
from workbench.corpus.passages import PlacedDocument, place_documents
from workbench.corpus.selection import Selection
from workbench.corpus.study import Study
from workbench.features.explore.picking import scheme_choices
from workbench.features.explore.reading import read
from workbench.results.columns import (
    CITATION,
    DOCUMENT,
    LEFT_CONTEXT,
    MATCH,
    RIGHT_CONTEXT,
    UNGROUPED,
    ResultColumn,
)
from workbench.results.result import Action, Result
from workbench.results.rows import Row, Rows
from workbench.results.tables import quantity
from workbench_data.errors import unknown
from workbench_storage.codes import Line, count_codes, read_codes

_CONTEXT = 12


@effects(ReadsAll([NOTES]))
def codes(
    study: Study,
    corpus: CorpusName,
    scheme: Annotated[str | None, About(offers=scheme_choices, unset="all schemes")] = None,
    value: Annotated[
        str | None, About(label="Only the code", unset="all", applies=given("scheme"))
    ] = None,
    *,
    lost: Annotated[bool, About(label="Only lost codes")] = False,
) -> Result:
    """Count a corpus's coded lines by scheme and code, or list those of a scheme.

    Args:
        scheme: List the lines of this scheme.
        value: Only those with this code.
        lost: List the codes whose words were not found again when their text was edited.

    Example:
        workbench codes austen
    """
    selection = study.select(corpus)
    known = schemes_of(selection)
    if scheme and (scheme := respelt(scheme, known)) not in known:
        raise unknown("scheme", scheme, known, "No line of this corpus has been coded.")
    found = {
        name: read_codes(study.store, selection.corpus.id, name, lost=lost)
        for name in ([scheme] if scheme else known)
    }
    if scheme and value:
        value = respelt(value, known[scheme])
        found[scheme] = [each for each in found[scheme] if each[1] == value]
    if lost:
        return _lost(corpus, found)
    missing = count_codes(study.store, selection.corpus.id, only_lost=True)
    result = _lines(selection, scheme, sorted(found[scheme])) if scheme else _tally(corpus, found)
    if missing:
        result.notices = [lost_notice(corpus, missing)]
        result.actions = [Action(None, "the lost codes", Call(codes, corpus=corpus, lost=True))]
    result.summary["lost"] = missing
    return result


def _tally(corpus: str, found: dict[str, list[tuple[Line, str]]]) -> Result:
    rows = [
        Row(
            {"scheme": scheme, "code": code, "lines": count},
            opens=Call(codes, corpus=corpus, scheme=scheme, value=code),
        )
        for scheme, own in found.items()
        for code, count in Counter(code for _, code in sorted(own)).most_common()
    ]
    total = sum(map(len, found.values()))
    return Result(
        {"schemes": len(found), "codes": total},
        ("scheme", "code", "lines"),
        Rows.of(rows),
        headline=f"{quantity(total, 'code')} in {quantity(len(found), 'scheme')}",
        empty=f"No line is coded. Use `code {shlex.quote(corpus)}`, or $ in a concordance.",
        bar="lines",
    )


def _lines(selection: Selection, scheme: str, coded: list[tuple[Line, str]]) -> Result:
    """Cut by characters, since after `retokenize` a line need not be a run of tokens."""
    ids = np.unique(np.array([line[0] for line, _ in coded], np.int64))
    provenance = Provenance.of(selection, ids)

    def row(placed: PlacedDocument, line: Line, code: str, citation: str) -> Row:
        document, start, end = line
        opening, close = placed.span(
            _token(placed, start) - _CONTEXT, _token(placed, end - 1) + 1 + _CONTEXT
        )
        sides = ((opening, start), (start, end), (end, close))
        left, match, right = (" ".join(placed.text[a:b].split()) for a, b in sides)
        values = {"document": document, "left": left, "match": match, "right": right}
        return Row(
            {**values, "start": start, "end": end, "citation": citation, scheme: code},
            opens=Call(read, corpus=selection.corpus.name, document=document, at=start, until=end),
        )

    def fetch(indices: Sequence[int]) -> list[Row]:
        some = [coded[index] for index in indices]
        placed = place_documents(selection, (line[0] for line, _ in some))
        rows = selection.document_ids.searchsorted([line[0] for line, _ in some])
        tokens = [_token(placed[document], start) for (document, start, _), _ in some]
        citations, _ = provenance.at(selection.document_bounds[rows] + tokens)
        return [
            row(placed[line[0]], line, code, cited)
            for (line, code), cited in zip(some, citations, strict=True)
        ]

    offsets = (ResultColumn(name, int, UNGROUPED, is_for_export=True) for name in ("start", "end"))
    return Result(
        {"scheme": scheme},
        (DOCUMENT, LEFT_CONTEXT, MATCH, RIGHT_CONTEXT, *offsets, CITATION, scheme),
        Rows(len(coded), fetch),
        headline=f"{quantity(len(coded), 'line')} coded in {scheme}",
        empty="No line has that code.",
    )


def _token(placed: PlacedDocument, offset: int) -> int:
    """The last that starts at or before an offset."""
    return max(int(placed.starts.searchsorted(offset, "right")) - 1, 0)


def _lost(corpus: str, found: dict[str, list[tuple[Line, str]]]) -> Result:
    rows = [
        Row(
            {"document": document, "start": start, "end": end, "scheme": scheme, "code": code},
            opens=Call(read, corpus=corpus, document=document, at=start),
        )
        for scheme, own in found.items()
        for (document, start, end), code in sorted(own)
    ]

    def clearing(row: Row) -> Call:
        return call_named("code", corpus=corpus, scheme=row["scheme"], clear=True, lost=True)

    return Result(
        {"lost": len(rows)},
        (DOCUMENT, "start", "end", "scheme", "code"),
        Rows.of(rows),
        "The offsets are those of the text before it was edited. Its words have been erased.",
        empty="No code has lost its words.",
        formats=dict.fromkeys(("start", "end"), UNGROUPED),
        actions=[Action(None, "forget this scheme's lost codes", clearing, "apply")],
    )
