"""The text that a query can search: all of it, or only the tagged part if it asks for a tag."""

import shlex
from dataclasses import dataclass
from typing import Self

import numpy as np

from workbench.corpus.queries import query_layers
from workbench.corpus.selection import Selection
from workbench.results.tables import quantity
from workbench_analysis.arrays import Bools, Ints, is_among
from workbench_analysis.query.hits import Hits
from workbench_analysis.stream import TAG
from workbench_data.errors import WorkbenchError
from workbench_storage.revisions import LAYERS


@dataclass(frozen=True)
class Coverage:
    """Hits, and the tokens that their rates are of, both lie within it."""

    selection: Selection
    case: bool
    untagged: Ints
    """The positions that it leaves out, rising."""

    @classmethod
    def of(cls, selection: Selection, *queries: str | None, case: bool = False) -> Self:
        if TAG not in selection.corpus.layers or not any(
            _asks_for_tag(selection, q) for q in queries
        ):
            return cls(selection, case, np.zeros(0, np.int64))

        def find() -> Ints:
            chunks = selection.chunks(case=case, layers=[TAG]).each()
            return np.concatenate(
                [start + np.flatnonzero(stream.layers[TAG].ids == 0) for start, stream in chunks]
            )

        untagged = selection.cached("untagged", find, LAYERS)
        if 0 < len(untagged) == selection.tokens:
            raise WorkbenchError(
                "The query asks for a tag, and these documents have none.", _remedy(selection)
            )
        return cls(selection, case, untagged)

    @property
    def untagged_ids(self) -> Ints:
        return self.selection.chunks(case=self.case).ids_at(self.untagged)

    def tokens(self, bounds: Ints) -> Ints:
        """How many it has in each range, such as each document."""
        return np.diff(bounds - np.searchsorted(self.untagged, bounds))

    def holds(self, positions: Ints) -> Bools:
        return ~is_among(positions, self.untagged)

    def within(self, hits: Hits) -> Hits:
        """`good|<ADJ>` also matches in untagged text, but there it would find only part."""
        if not len(self.untagged):
            return hits
        return hits.take(self.holds(hits.starts) | self.holds(hits.ends - 1))

    def word_counts(self, whole: Ints) -> Ints:
        """Its share of the counts of the whole selection's words."""
        return whole - np.bincount(self.untagged_ids, minlength=len(whole))

    def notices(self) -> list[str]:
        if not len(self.untagged):
            return []
        bounds = self.selection.document_bounds
        documents = np.count_nonzero(self.tokens(bounds) < np.diff(bounds))
        return [
            f"Left out as untagged: {quantity(len(self.untagged), 'token')} in {documents:,} of "
            f"{quantity(len(self.selection), 'document')}. {_remedy(self.selection)}"
        ]


def _asks_for_tag(selection: Selection, query: str | None) -> bool:
    return query is not None and TAG in query_layers(selection, query)


def _remedy(selection: Selection) -> str:
    return f"`tag-corpus TAGGER {shlex.quote(selection.corpus.name)}` tags them."
