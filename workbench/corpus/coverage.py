"""The text that a query or a list can go by: all of it, or what has the layers that it needs."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np

from workbench.corpus.layers import CALLED, check_layer, layer_source
from workbench.corpus.lemmas import lemmas_are_words
from workbench.corpus.makers import annotating_command, spacy_layers
from workbench.corpus.parts_of_speech import has_own_tags, tags_all_text
from workbench.corpus.queries import query_layers
from workbench.corpus.selection import LayerSource, Selection
from workbench.results.tables import quantity
from workbench_analysis.arrays import Bools, Ints, is_among
from workbench_analysis.query.hits import Hits
from workbench_analysis.stream import DEP, HEAD, LEMMA, POS, TAG
from workbench_data.errors import WorkbenchError
from workbench_storage.revisions import LAYERS
from workbench_storage.schema import READ_BY_SPACY

_FOR_EVERY_TOKEN = (TAG, POS, DEP, HEAD)


@dataclass(frozen=True)
class Coverage:
    """Hits, and the tokens that their rates are of, both lie within it."""

    selection: Selection
    case: bool
    layers: frozenset[str]
    untagged: Ints
    """The positions that it leaves out, rising."""

    @classmethod
    def of(
        cls,
        selection: Selection,
        *queries: str | None,
        case: bool = False,
        layers: Collection[str] = (),
    ) -> Self:
        """For some queries, and for any further `layers` that a list counts by."""
        needed = frozenset(layers).union(*(query_layers(selection, q) for q in queries if q))
        untagged: Ints = np.zeros(0, np.int64)
        for layer in sorted(needed):
            check_layer(selection, layer)
            lacking = _lacking(selection, layer, case)
            if 0 < len(lacking) == selection.tokens:
                raise WorkbenchError(
                    f"That asks for {CALLED.get(layer, layer)}, and these documents have none.",
                    _remedy(selection, layer),
                )
            untagged = np.union1d(untagged, lacking) if len(untagged) else lacking
        return cls(selection, case, needed, untagged)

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

    def notices(self) -> list[str]:
        return list(self._notices())

    def _notices(self) -> Iterator[str]:
        selection = self.selection
        if LEMMA in self.layers and lemmas_are_words(selection):
            yield (
                f"There is no dictionary of lemmas for {selection.language.name}, so each word is "
                f"its own lemma. {annotating_command(selection, LEMMA)} adds a spaCy pipeline's."
            )
        if len(self.untagged):
            bounds = selection.document_bounds
            documents = np.count_nonzero(self.tokens(bounds) < np.diff(bounds))
            layer = max(
                sorted(self.layers), key=lambda each: len(_lacking(selection, each, self.case))
            )
            yield (
                f"Left out as untagged: {quantity(len(self.untagged), 'token')} in {documents:,} "
                f"of {quantity(len(selection), 'document')}. {_remedy(selection, layer)}"
            )


def _lacking(selection: Selection, layer: str, case: bool) -> Ints:
    """The positions that were never annotated with a layer."""
    if layer == LEMMA or tags_all_text(selection, layer):
        return np.zeros(0, np.int64)
    return selection.cached(("lacking", layer), partial(_scan, selection, layer, case), LAYERS)


def _scan(selection: Selection, layer: str, case: bool) -> Ints:
    found = [np.zeros(0, np.int64)]
    if witnesses := _witnesses(selection, layer):
        for start, stream in selection.chunks(case=case, layers=witnesses).each():
            has_none = np.logical_and.reduce([each.ids == 0 for each in stream.layers.values()])
            found.append(start + np.flatnonzero(has_none))
    return np.concatenate(found)


def _witnesses(selection: Selection, layer: str) -> list[LayerSource]:
    """A value in any of these shows that a token was annotated. Most words are no entity."""
    own = layer_source(selection, layer)
    if layer in spacy_layers(selection):
        return [own, selection.stored_layer(READ_BY_SPACY)]
    if layer in _FOR_EVERY_TOKEN:
        return [own]
    return [own, selection.stored_layer(TAG)] if has_own_tags(selection) else []


def _remedy(selection: Selection, layer: str) -> str:
    return f"{annotating_command(selection, layer)} tags them."
