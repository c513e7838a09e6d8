"""Documents in order of their likeness to something, listed alike by words and by meaning."""

import shlex
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from workbench.commands.call import Call
from workbench.corpus.selection import Selection
from workbench.corpus.study import Study
from workbench.corpus.tokenisation import Tokenisation
from workbench.features.explore.reading import read
from workbench.features.methods import other_method
from workbench.features.vectors.documents import caption, like_this, opening
from workbench.results.columns import DOCUMENT, UNGROUPED, ResultColumn
from workbench.results.marks import Marked, Span
from workbench.results.result import Result
from workbench.results.rows import Block, Row, Rows
from workbench.results.tables import quantity
from workbench_analysis.arrays import Floats, Ints
from workbench_analysis.query.parser import exact_query
from workbench_data.errors import WorkbenchError
from workbench_storage.documents import StoredDocument

_TERMS_IN_A_CELL = 4
_TERMS_MARKED = 12
_COLUMNS = DOCUMENT, "similarity", "shared_terms", "label", "text"
_PASSAGE = tuple(ResultColumn(name, int, is_for_export=True) for name in ("start", "end"))


class Match(NamedTuple):
    document: StoredDocument
    terms: Sequence[str]
    """Those that it shares, the most telling first."""
    passage: tuple[int, int] | None = None
    """The characters that match best, where it is read in passages."""


@dataclass(frozen=True)
class Ranking:
    selection: Selection
    tokenisation: Tokenisation
    similarities: Floats
    """Falling."""
    matches: Callable[[Sequence[int]], list[Match]]
    """The way to the documents at some ranks."""
    definition: str
    empty: str
    notices: Sequence[str] = ()

    def result(self, study: Study, summary: dict[str, Any]) -> Result:
        def fetch(ranks: Sequence[int]) -> list[Row]:
            return list(map(self._row, ranks, self.matches(ranks)))

        total, corpus = len(self.similarities), self.selection.corpus
        space, encoder = map(study.current.value, ("space", "encoder"))
        ignored = ", ".join(summary.get("ignored", ()))
        headline = quantity(total, "document") + (", by meaning" if encoder and total else "")
        return Result(
            summary,
            _COLUMNS + (_PASSAGE if encoder else ()),
            Rows(total, fetch, {"similarity": self.similarities.copy}),
            self.definition,
            self.notices,
            headline=headline + (ignored and f"; ignored: {ignored}"),
            empty=self.empty,
            formats={"similarity": ".3f", "document": UNGROUPED},
            actions=[like_this(corpus.name, space, encoder), other_method(study, corpus.id)],
        )

    def _row(self, rank: int, match: Match) -> Row:
        document, terms = match.document, match.terms[:_TERMS_MARKED]
        start, end = match.passage or (0, None)
        values = {
            "document": document.id,
            "similarity": float(self.similarities[rank]),
            "shared_terms": " ".join(terms[:_TERMS_IN_A_CELL]),
            "label": document.label,
            "text": caption(document, start),
        }
        if match.passage:
            values |= {"start": start, "end": end}
        query = "|".join(exact_query([term]) for term in terms if term[0].isalpha()) or None
        reading = Call(read, corpus=self.selection.corpus.name, document=document.id, query=query)
        is_a_part = end is not None and end - start < len(document.text)
        return Row(
            values,
            opens=reading.changed(at=start, until=end) if is_a_part else reading,
            detail=lambda: self._marked(opening(document, start, end), terms),
        )

    def _marked(self, text: str, terms: Sequence[str]) -> Sequence[Block]:
        tokens, form = self.tokenisation.cutter.tokenize(text), self.tokenisation.form
        return [
            Marked(text, [Span(t.start, t.end, "hit") for t in tokens if form(t.text) in terms])
        ]


def place_of(document: int, ids: Ints, corpus: str, space: str | None = None) -> int:
    """Among the rising ids of a corpus, or of a space of it."""
    place = int(np.searchsorted(ids, np.clip(float(document), 0, ids[-1])))
    if ids[place] != document:
        raise WorkbenchError(
            f"{space or corpus} has no document {document}.",
            f"See `documents {shlex.quote(corpus)}`.",
        )
    return place
