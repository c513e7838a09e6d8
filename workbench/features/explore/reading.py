"""`read`: one document, with its regions and a query's hits."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from workbench.commands.about import About
from workbench.commands.options import Case, CorpusName, Where
from workbench.corpus.asides import TextWithAsides
from workbench.corpus.coverage import Coverage
from workbench.corpus.passages import place_documents
from workbench.corpus.search import search
from workbench.corpus.study import Study
from workbench.results.columns import UNGROUPED
from workbench.results.marks import Marked, Span
from workbench.results.result import Result
from workbench.results.rows import Rows
from workbench_data.documents import Region
from workbench_data.errors import WorkbenchError
from workbench_storage.documents import StoredDocument, read_documents
from workbench_storage.regions import read_regions


def facts_of(document: StoredDocument) -> dict[str, Any]:
    """Whatever is known of a document besides its text."""
    facts = {"label": document.label, "date": document.date, "split": document.split}
    pairs = (facts | document.fields).items()
    return {name: v for name, v in pairs if v is not None and name not in ("text", "document")}


@dataclass(frozen=True)
class OpenDocument:
    corpus: str
    document: StoredDocument
    text: Marked
    shown: TextWithAsides
    position: int
    """The offset to open at."""
    regions: Sequence[Region] = ()
    passage_end: int | None = None
    """If it was opened for the passage that begins at `position`."""


def read(
    study: Study,
    corpus: CorpusName,
    document: int,
    *,
    query: str | None = None,
    at: Annotated[int, About(least=0)] = 0,
    until: Annotated[int | None, About(least=1, unset="no passage")] = None,
    where: Where = None,
    case: Case = False,
) -> Result:
    """Read one document, with a query's hits marked.

    Speakers' labels, directions and other asides are shown in their places, but the column `text`
    and its offsets do not have them.

    Args:
        document: Its id, as lists of documents and concordances give it.
        query: Mark the hits of this query.
        where: Mark only its hits in text that meets a condition, such as speaker=Iago.
        at: Open at this offset in the text.
        until: Mark the passage from --at to this offset.

    Example:
        workbench read austen 1 --query fortune
    """
    selection = study.select(corpus)
    index = int(np.searchsorted(selection.document_ids, min(document, 2**62)))
    if index == len(selection) or selection.document_ids[index] != document:
        raise WorkbenchError(
            f"{corpus} has no document {document}.", f"See `documents {shlex.quote(corpus)}`."
        )
    stored = read_documents(study.store, [document])[document]
    spans = []
    if query:
        placed = place_documents(selection, [document])[document]
        searched = study.select(corpus, where)
        first, end = bounds = selection.document_bounds[index : index + 2]
        start, stop = (
            searched.stretches.kept_before(bounds) if searched.where else bounds
        ).tolist()
        hits = search(searched, query, case=case, between=(start, stop), progress=study.progress)
        firsts = searched.in_corpus(hits.starts)
        is_inside = (first <= firsts) & (firsts < end)
        firsts, lengths = firsts[is_inside] - first, (hits.ends - hits.starts)[is_inside]
        starts, ends = placed.starts[firsts], placed.ends[firsts + lengths - 1]
        spans = [Span(*span, "hit") for span in zip(starts.tolist(), ends.tolist(), strict=True)]
    text = Marked(stored.text, spans)
    regions = read_regions(study.store, [document]).get(document, ())
    shown = TextWithAsides(text, regions)
    return Result(
        {"document": document, **facts_of(stored), **({"hits": len(spans)} if query else {})},
        ("text",),
        Rows.of([{"text": text}]),
        notices=Coverage.of(selection, query, case=case).notices(),
        formats=dict.fromkeys(stored.fields, ".15g") | {"document": UNGROUPED},
        lead=[Marked(shown.text, [Span(*shown.span(*hit[:2]), hit.mark) for hit in spans])],
        is_all_in_lead=True,
        view=OpenDocument(corpus, stored, text, shown, at, regions, until),
    )
