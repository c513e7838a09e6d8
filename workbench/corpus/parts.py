"""The parts of a selection over which dispersion is measured."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np

from workbench.corpus.chunking import scratch_folder
from workbench.corpus.coverage import Coverage
from workbench.corpus.fields import Column, label_text
from workbench.corpus.groups import divided, group_documents
from workbench.corpus.selection import Selection
from workbench.results.tables import quantity
from workbench_analysis.arrays import Ints
from workbench_analysis.counts.dispersion import Parts
from workbench_storage.revisions import FIELDS

QUICKLY_DISPERSED = 2_000_000
"""In so many tokens, dispersion is measured too quickly for anyone to wait for it."""
_ENOUGH = 5
ENOUGH_FOR_KEYWORDS = 2
"""Only whole books can tell the words of one from those of all."""
STRETCHES = 10
_LONG_DOCUMENT = 1_000
"""In tokens. Shorter ones are not cut, however few they are."""
_SECTIONS = (("chapter",), ("act", "scene"), ("scene",), ("section",))
_MOST_TITLED = 1_000


@dataclass(frozen=True)
class Partition:
    selection: Selection
    parts: Parts
    noun: str
    """What one part is."""
    grouping: str | None = None
    """The fields whose groups are the parts, unless those are documents or stretches."""
    is_stretches: bool = False

    def __str__(self) -> str:
        if self.noun == "part":
            return f"{quantity(len(self.parts), 'part')} by {self.grouping}"
        if self.is_stretches:
            return f"{len(self.parts):,} equal stretches"
        return quantity(len(self.parts), self.noun)

    @property
    def key(self) -> Hashable:
        """What stays the same until the parts change."""
        return self.grouping, self.noun, self.selection.key(FIELDS)

    @property
    def by(self) -> str:
        """The `--by` that gives these parts, or the documents that stretches are cut from."""
        return self.grouping or _naming_field(self.selection)

    def name(self, part: int) -> str:
        if self.grouping:
            groups = group_documents(divided(self.selection, self.grouping), self.grouping)
            return label_text(groups.values[part]) or "(none)"
        if not self.is_stretches:
            return self._document_name(part)
        row, place = divmod(part, STRETCHES)
        stretch = f"{100 * place // STRETCHES}-{100 * (place + 1) // STRETCHES}%"
        return f"{self._document_name(row)} {stretch}" if len(self.selection) > 1 else stretch

    def _document_name(self, row: int) -> str:
        title = titles[row] if (titles := _titles(self.selection)) else None
        return str(title or self.selection.document_ids[row])


def partition(
    coverage: Coverage, by: str | None = None, *, end: int | None = None, enough: int = _ENOUGH
) -> Partition:
    """By some fields; or else into documents, if there are `enough`, or sections, or stretches.

    Only the tokens that are covered count, and only those before the position `end`.
    """
    selection = coverage.selection

    def bounds_in(rows: Selection) -> Ints:
        return rows.document_bounds.clip(0, end)

    def grouped(fields: str, noun: str) -> Partition:
        rows = divided(selection, fields)
        groups, bounds = group_documents(rows, fields), bounds_in(rows)
        sizes = groups.total(coverage.tokens(bounds))
        parts = Parts(bounds, groups.of_document, sizes, scratch_folder(selection.store))
        return Partition(selection, parts, noun, fields)

    def between(bounds: Ints) -> Parts:
        return Parts(bounds, np.arange(len(bounds) - 1), coverage.tokens(bounds))

    if by:
        return grouped(by, "part")
    bounds = bounds_in(selection)
    if np.count_nonzero(np.diff(bounds)) >= enough or np.diff(bounds).max() < _LONG_DOCUMENT:
        return Partition(selection, between(bounds), "document")
    within = [_naming_field(selection)] if len(selection) > 1 else []
    for kinds in _SECTIONS:
        if all(kind in selection.region_fields for kind in kinds):
            sections = grouped(",".join([*within, *kinds]), kinds[-1])
            if len(sections.parts) >= _ENOUGH:
                return sections
    cuts = bounds[:-1, None] + np.diff(bounds)[:, None] * np.arange(STRETCHES) // STRETCHES
    return Partition(selection, between(np.append(cuts, bounds[-1])), "stretch", is_stretches=True)


def _titles(selection: Selection) -> Column | None:
    """Not of so many documents that reading them would be felt."""
    is_titled = len(selection) <= _MOST_TITLED and "title" in selection.field_names
    return selection.field("title") if is_titled else None


def _naming_field(selection: Selection) -> str:
    titles = _titles(selection)
    return "title" if titles and len(titles.present) == len(selection) else "document"
