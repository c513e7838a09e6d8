"""Cutting a selection into documents: one for each region, or for every so many words."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, groupby, pairwise
from typing import Any

import numpy as np

from workbench.corpus.carried_codes import codes_as_regions
from workbench.corpus.fields import Column
from workbench.corpus.regions import INSIDE, OUTSIDE, RegionField
from workbench.corpus.selection import Selection
from workbench.corpus.texts import written_tokens
from workbench_analysis.arrays import Bools, Ints, ranges
from workbench_analysis.text.forms import is_punctuation
from workbench_analysis.text.offsets import token_offsets
from workbench_data.documents import Document
from workbench_data.errors import WorkbenchError, unknown
from workbench_data.excerpts import Span, excerpts
from workbench_data.progress import Progress
from workbench_storage.documents import read_documents
from workbench_storage.regions import read_regions

PIECE_OF, PIECE, PIECE_WORDS = "piece_of", "piece", "piece_words"
"""The fields for the original's number, a piece's place in that from 1, and its length."""

_AT_A_TIME = 200


def stored_documents(selection: Selection, ids: Ints) -> Iterator[Document]:
    """Whole, with their regions, among which are their codes."""
    coded = codes_as_regions(selection)
    for start in range(0, len(ids), _AT_A_TIME):
        batch = ids[start : start + _AT_A_TIME].tolist()
        found, marked = read_documents(selection.store, batch), read_regions(selection.store, batch)
        for each in map(found.__getitem__, batch):
            known = each.label, each.date, each.split, each.key, each.fields
            regions = [*marked.get(each.id, ()), *coded.get(each.id, ())]
            yield Document(each.text, *known, regions=regions)


def dividing_field(selection: Selection, each: str) -> str:
    """The field of regions that `--each` names."""
    fields = selection.region_fields
    if each in selection.corpus.regions:
        return next(name for name, parts in fields.items() if RegionField(each) in parts)
    if each in fields:
        return each
    if not fields:
        raise WorkbenchError(
            f"{selection.corpus.name!r} has no chapters, speeches or other regions.",
            "Cut it with --words N, or add its files again with --region PATTERN.",
        )
    raise unknown("kind of region", each, fields)


@dataclass(frozen=True)
class Cutting:
    """With neither `each` nor `words`, a piece is all that the selection has of a document."""

    selection: Selection
    each: str | None = None
    """A field of regions: a piece for each region if it is a kind, or else for each value."""
    words: int | None = None

    @cached_property
    def _rows(self) -> Selection:
        return self.selection.divided_by([self.each] if self.each else [])

    @cached_property
    def _own_kind(self) -> str | None:
        parts = self.selection.region_fields[self.each] if self.each else []
        return next((part.kind for part in parts if part.key is None), None)

    @cached_property
    def _groups(self) -> list[list[int]]:
        """The rows of each stretch of text that is one piece, unless `words` cuts it further."""
        rows = self._rows
        is_kept = np.diff(rows.document_bounds) > 0
        if self._own_kind:
            is_kept &= rows.regions(self._own_kind).around(rows.stretches.row_starts) >= 0
        elif self.each:
            alike = defaultdict(list)
            each = zip(rows.document_ids.tolist(), rows.field(self.each), strict=True)
            for row, (document, value) in enumerate(each):
                if value is not None:
                    alike[document, value].append(row)
            return list(alike.values())
        return [[row] for row in np.flatnonzero(is_kept).tolist()]

    @property
    def tokens_left_out(self) -> int:
        """Those that are in no region of the kind."""
        kept = list(chain.from_iterable(self._groups))
        return self._rows.tokens - int(np.diff(self._rows.document_bounds)[kept].sum())

    @cached_property
    def _extents(self) -> tuple[Ints, Ints]:
        """Where each group begins and ends in the corpus."""
        stretches = self._rows.stretches
        firsts, lasts = ([group[end] for group in self._groups] for end in (0, -1))
        return stretches.row_starts[firsts], stretches.ends[stretches.row_bounds[1:] - 1][lasts]

    @cached_property
    def _outer_kinds(self) -> set[str]:
        """Those that begin and end within no group, and so become fields of documents."""
        if not self.each:
            return set()
        starts, ends = self._extents

        def is_outer(kind: str) -> bool:
            edges = self.selection.regions(kind).edges
            return np.array_equal(edges.searchsorted(starts, "right"), edges.searchsorted(ends))

        own = self.selection.structure.kinds_of([self.each])
        return own | set(filter(is_outer, self.selection.corpus.regions))

    @cached_property
    def _columns(self) -> dict[str, Column]:
        """Each group's values of the outer kinds' fields, where they say anything."""
        structure = self.selection.structure
        gathered = set() if self._own_kind else structure.kinds_of([self.each or ""])
        outer = self._outer_kinds - gathered
        columns = {
            name: structure.values_at(name, self._extents[0])
            for name in self.selection.region_fields
            if name == self.each or structure.kinds_of([name]) <= outer
        }
        return {
            name: column
            for name, column in columns.items()
            if set(column) - {None} not in (set(), {INSIDE}, {OUTSIDE})
        }

    def documents(self, progress: Progress) -> Iterator[Document]:
        whole, groups = self.selection.whole, self._groups
        owners = self._rows.document_ids[[group[0] for group in groups]]
        ids = np.unique(owners)
        bases = whole.document_bounds[np.searchsorted(whole.document_ids, ids)].tolist()
        tokens_of, counts = written_tokens(whole, len(ids)), Counter[Any]()
        by_document = groupby(range(len(groups)), owners.tolist().__getitem__)
        originals = zip(by_document, bases, stored_documents(whole, ids), strict=True)
        for done, ((number, places), base, original) in enumerate(originals):
            progress(f"Cutting {whole.corpus.name}", done, len(ids))
            for piece in self._pieces(original, tokens_of(number), base, list(places)):
                if self.each or self.words:
                    # A piece of a piece is still one of the first original.
                    first = piece.fields.setdefault(PIECE_OF, number)
                    counts[first] += 1
                    piece.fields[PIECE], piece.key = counts[first], None
                yield piece

    def _pieces(
        self, original: Document, tokens: list[str], base: int, places: list[int]
    ) -> Iterator[Document]:
        laid = _LaidTokens(tokens, *token_offsets(original.text, tokens))
        stretches = self._rows.stretches
        planned: list[tuple[list[Span], dict[str, Any]]] = []
        for place in places:
            own = [
                stretch
                for row in self._groups[place]
                for stretch in range(*stretches.row_bounds[row : row + 2])
            ]
            starts, ends = stretches.starts[own] - base, stretches.ends[own] - base
            positions = ranges(starts, ends - starts)
            fields = {n: c[place] for n, c in self._columns.items() if c[place] is not None}
            for run, words in laid.runs(positions, self.words) if self.words else [(positions, 0)]:
                length = {PIECE_WORDS: words} if self.words else {}
                planned.append((laid.spans(run, len(original.text)), fields | length))
        inner = [r for r in original.regions if r.aside or r.kind not in self._outer_kinds]
        parts = excerpts(original.text, inner, [spans for spans, _ in planned])
        known = original.label, original.date, original.split, original.key
        inherited = {name: v for name, v in original.fields.items() if name != PIECE_WORDS}
        for part, (_, fields) in zip(parts, planned, strict=True):
            yield Document(part.text, *known, inherited | fields, regions=part.regions)


@dataclass(frozen=True)
class _LaidTokens:
    """A document's tokens, and their offsets in its text."""

    tokens: Sequence[str]
    starts: Ints
    ends: Ints

    @cached_property
    def _is_word(self) -> Bools:
        marks = set(filter(is_punctuation, set(self.tokens)))
        return np.array([token not in marks for token in self.tokens])

    def runs(self, positions: Ints, size: int) -> list[tuple[Ints, int]]:
        """Each has so many words, but for the last, and comes with the number of its words."""
        words = np.flatnonzero(self._is_word[positions])
        cuts = [0]
        for last, first in zip(words[size - 1 :: size], words[size::size], strict=False):
            # A mark goes with the word that it touches.
            gaps = self.starts[positions[last + 1 : first + 1]] > self.ends[positions[last:first]]
            cuts.append(first - int(gaps[::-1].argmax()))
        return [
            (positions[start:stop], min(size, len(words) - place * size))
            for place, (start, stop) in enumerate(pairwise([*cuts, len(positions)]))
        ]

    def spans(self, positions: Ints, length: int) -> list[Span]:
        """The characters of each unbroken run. Those at the text's ends reach to them."""
        breaks = np.flatnonzero(np.diff(positions) > 1)
        firsts, lasts = positions[[0, *(breaks + 1)]], positions[[*breaks, -1]]
        starts = np.where(firsts == 0, 0, self.starts[firsts])
        ends = np.where(lasts == len(self.tokens) - 1, length, self.ends[lasts])
        return list(zip(starts.tolist(), ends.tolist(), strict=True))
