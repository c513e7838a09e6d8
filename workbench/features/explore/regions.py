"""Listing the chapters, speeches or other passages of a selection."""

from collections.abc import Sequence

import numpy as np

from workbench.commands.call import Call
from workbench.corpus.selection import Selection
from workbench.corpus.texts import excerpts
from workbench.features.explore.reading import read
from workbench.results.columns import DOCUMENT, UNGROUPED, ResultColumn
from workbench.results.result import Result
from workbench.results.rows import Row, Rows
from workbench.results.tables import quantity

PREVIEW_CHARACTERS = 2_000
_OFFSETS = [ResultColumn(name, int, UNGROUPED, is_for_export=True) for name in ("start", "end")]


def listed_passages(selection: Selection, field: str | None) -> Result:
    """A row for each region that has a field, or else for the part of each document."""
    selection = selection.divided_by([field] if field else [])
    ids, bounds = selection.document_ids, selection.document_bounds
    asked = [name for name in ("title", *selection.reads.fields) if selection.has_field(name)]
    names = [name for name in dict.fromkeys(asked) if name not in (DOCUMENT, "tokens", "text")]
    if not field:  # Regions may have several values in one row.
        names = [name for name in names if name not in selection.region_fields]
    columns = {name: selection.values_at(name, bounds[:-1]) for name in names}
    tokens = np.diff(bounds)

    def fetch(places: Sequence[int]) -> list[Row]:
        wanted, rows = np.unique(places), {}
        for place, excerpt in zip(wanted.tolist(), excerpts(selection, wanted), strict=True):
            start, end = excerpt.spans[0][0], excerpt.spans[-1][1]
            opening, document = str(excerpt)[:PREVIEW_CHARACTERS], int(ids[place])
            rows[place] = Row(
                {"document": document}
                | {name: column[place] for name, column in columns.items()}
                | {"start": start, "end": end, "tokens": int(tokens[place])}
                | {"text": " ".join(opening.split())},
                opens=Call(
                    read,
                    corpus=selection.corpus.name,
                    document=document,
                    at=start,
                    until=excerpt.spans[0][1],
                ),
                detail=[opening].copy,
            )
        return [rows[place] for place in places]

    documents = quantity(len(np.unique(ids)), "document")
    return Result(
        {},
        (DOCUMENT, *columns, *_OFFSETS, "tokens", "text"),
        Rows(len(ids), fetch, {"document": lambda: ids, "tokens": lambda: tokens}),
        f"Each text is cut at {PREVIEW_CHARACTERS:,} characters; `export` gives it whole. `start` "
        "and `end` count the document's characters.",
        headline=f"{quantity(len(ids), 'passage')} in {documents}"
        if field
        else f"parts of {documents}",
        formats=dict.fromkeys(columns, ".15g"),
    )
