"""Hits as lines, which are picked, sorted and counted by their words, fields and codes."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any, Self, TypeVar

import numpy as np

from workbench.corpus.coding import DROPPED, LINE_COLUMNS, codes_of, schemes_of
from workbench.corpus.comparisons import NO, YES, FieldTest, Relation
from workbench.corpus.conditions import And, Condition, Node, Not, Or, equals, parse_condition
from workbench.corpus.contexts import offsets_of
from workbench.corpus.fields import Column, Value, identity, is_missing
from workbench.corpus.groups import DATE_LENGTHS, Groups, names_listed
from workbench.corpus.layers import layered_chunks
from workbench.corpus.selection import Selection
from workbench.corpus.sparse_reading import around, rows_holding
from workbench.corpus.word_index import FEW_CHUNKS
from workbench_analysis.arrays import Bools, Ints, owners, ranks_of
from workbench_analysis.chunks import Chunks
from workbench_analysis.counts.ranking import order_by
from workbench_analysis.query.hits import Hits
from workbench_analysis.query.ordering import Place, values_at
from workbench_analysis.text.collation import dictionary_ranks
from workbench_analysis.threads import patiently
from workbench_data.errors import WorkbenchError
from workbench_data.numerals import as_number
from workbench_data.origins import is_origin_field
from workbench_data.progress import Progress, silent

_RENAMED = "column_"
"""Before the name of a user's field that a line has a use of its own for."""
_SIDES = {"left": ("L1", "L2", "L3"), "right": ("R1", "R2", "R3")}
_MOST_PLACES = 3
_DOCUMENTS_FOR_A_RARE_LINE = 10
_BYTES_TO_SORT_A_LINE, _BYTES_FOR_A_KEY = 40, 8

T = TypeVar("T")


@dataclass(frozen=True)
class Lines:
    """A name stands for a scheme, or else a field, or else a place such as R1 or match.lemma."""

    selection: Selection
    hits: Hits
    """In reading order."""
    case: bool = False
    named_schemes: Sequence[str] = ()
    """Those that were asked for, in which no line need have a code yet."""
    progress: Progress = silent
    _columns: dict[str | Place, Column] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.hits)

    def patiently(self, work: Callable[[], T], stage: str = "Reading lines") -> T:
        """For array work on all of them, which must not keep progress waiting."""
        return patiently(work, len(self), stage, self.progress)

    @cached_property
    def in_corpus(self) -> Hits:
        if self.selection == self.selection.whole:
            return self.hits
        return self.patiently(
            lambda: self.hits.moved_to(self.selection.in_corpus(self.hits.starts))
        )

    @cached_property
    def documents(self) -> Ints:
        """That of each line."""
        return self.patiently(lambda: self.selection.in_documents(self.hits.starts)[0])

    @cached_property
    def distinct_documents(self) -> Ints:
        whole, hits = self.selection.whole, self.in_corpus
        if len(hits) < len(whole):
            return whole.document_ids[self.patiently(partial(rows_holding, whole, hits.starts))]
        counts = self.patiently(partial(hits.counts_within, whole.document_bounds))
        return whole.document_ids[counts > 0]

    @cached_property
    def offsets(self) -> tuple[Ints, Ints]:
        return offsets_of(self.selection.whole, self.in_corpus, self.progress)

    @cached_property
    def schemes(self) -> list[str]:
        return list(dict.fromkeys([*self.named_schemes, *schemes_of(self.selection)]))

    def take(self, which: Ints | Bools) -> Self:
        """Some of them, still in reading order."""
        if which.all() if which.dtype == bool else len(which) == len(self):
            return self

        def taken() -> tuple[Hits, dict[str | Place, Column]]:
            rows = np.arange(len(self))[which]
            return self.hits.take(rows), {
                key: each.take(rows) for key, each in self._columns.items()
            }

        hits, columns = self.patiently(taken)
        return replace(self, hits=hits, _columns=columns)

    # Names.

    def column_name(self, name: str) -> str:
        """What a field is called beside a line's own columns, so that it overwrites none."""
        if name not in (*LINE_COLUMNS, *self.schemes) and name != str(Place.named(name)):
            return name
        while self.selection.has_field(name := _RENAMED + name):
            pass
        return name

    def field_named(self, name: str) -> str | None:
        """The field of documents or regions, or the part of the date, that a name stands for."""
        if name in self.schemes:
            return None
        if self.selection.has_field(name) or name in DATE_LENGTHS or is_origin_field(name):
            return name
        fields = (*self.selection.field_names, *self.selection.region_fields)
        return next((own for own in fields if self.column_name(own) == name), None)

    def place_named(self, name: str) -> Place | None:
        return None if name in self.schemes or self.field_named(name) else Place.named(name)

    def _knows(self, name: str) -> bool:
        return bool(name in self.schemes or self.field_named(name) or Place.named(name))

    def names_in(self, listed: str) -> list[str]:
        return names_listed(listed, self._knows)

    def _unknown(self, name: str) -> WorkbenchError:
        selection = self.selection
        known = ["match", "lemma", "pos", "L1", "R1", *self.schemes, *selection.region_fields]
        return selection.structure.unknown(
            "field, scheme or place", name, [*known, *selection.field_names]
        )

    # Values.

    def column(self, key: str | Place) -> Column:
        """Each line's value, or None."""
        key = (self.place_named(key) or key) if isinstance(key, str) else key
        if key not in self._columns:
            self._columns[key] = self._words(key) if isinstance(key, Place) else self._named(key)
        return self._columns[key]

    def _words(self, place: Place) -> Column:
        values, which = values_at(*self._text_for(place), place, self.progress)
        return self.patiently(lambda: Column.of(values).take(which))

    def _text_for(self, place: Place) -> tuple[Chunks, Hits]:
        """A line shows its whole context, even where a condition has left that out."""
        whole = self.selection.whole
        is_sparse = 0 < len(self) * _DOCUMENTS_FOR_A_RARE_LINE <= len(whole)
        if is_sparse and not place.layer and len(whole.runs) > FEW_CHUNKS:
            return self._own_documents
        is_cut = place.away and self.selection.cuts_documents
        text, hits = (whole, self.in_corpus) if is_cut else (self.selection, self.hits)
        layers = [place.layer] if place.layer else []
        return layered_chunks(text, layers, case=self.case, progress=self.progress), hits

    @cached_property
    def _own_documents(self) -> tuple[Chunks, Hits]:
        return around(self.selection.whole, self.in_corpus, case=self.case)

    def _named(self, name: str) -> Column:
        selection, whole = self.selection, self.selection.whole
        if name in self.schemes:
            return codes_of(whole, self.in_corpus, name)
        if own := self.field_named(name):
            if own in DATE_LENGTHS and not selection.has_field(own):
                dates = whole.days().map(lambda day: day and day[: DATE_LENGTHS[own]])
                starts = self.in_corpus.starts
                return self.patiently(lambda: dates.take(owners(whole.document_bounds, starts)))
            selection.values_at(own, self.hits.starts[:0])  # It is read where that can be stopped.
            return self.patiently(partial(selection.values_at, own, self.hits.starts))
        if name in ("start", "end"):
            return Column.of(self.offsets[name == "end"])
        raise self._unknown(name)

    def groups(self, name: str) -> Groups:
        """Words and codes by falling frequency, and fields in the order of their values."""
        return self.patiently(partial(self._grouped, name, self.column(name)), "Counting lines")

    def _grouped(self, name: str, column: Column) -> Groups:
        place = self.place_named(name)
        if not (place or name in self.schemes):
            return Groups.of(column, name, name)
        last = np.array([value in (None, DROPPED) and not place for value in column.values], int)
        sizes = np.bincount(column.codes)
        order = order_by([last, len(self) - sizes, self._ranks(column.values, place)])
        values = [column.values[at] for at in order.tolist()]
        return _WordGroups(name, name, values, np.argsort(order)[column.codes])

    # Picking.

    def meeting(self, condition: str) -> Bools:
        parsed = parse_condition(condition)
        return Condition(self._literal(parsed.tree), parsed.fields).matching(self.column)

    def _literal(self, node: Node) -> Node:
        """A word or a code is text: 5 is not 5.0, and 2014 is not every day of that year."""
        if isinstance(node, Not):
            return Not(self._literal(node.part))
        if isinstance(node, And | Or):
            return type(node)(tuple(map(self._literal, node.parts)))
        place = self.place_named(node.field)
        is_text = place or node.field in self.schemes
        if not (is_text and isinstance(node, Relation) and node.sign in ("=", "!=")):
            return node
        values, wanted = self.column(node.field).values, node.wanted
        if wanted not in values and not (place and self.case):
            fold = self.selection.language.fold
            wanted = next((v for v in values if v and fold(v) == fold(wanted)), wanted)
        test = _IsText(node.field, wanted)
        return test if node.sign == "=" else Not(test)

    def dropped_in(self, schemes: Iterable[str]) -> Bools:
        is_dropped = np.zeros(len(self), bool)
        for column in map(self.column, schemes):
            if DROPPED in column.values:
                is_dropped |= column.codes == column.values.index(DROPPED)
        return is_dropped

    # Sorting.

    def sort_keys(self, sort: str) -> list[str | Place]:
        keys: list[str | Place] = []
        for listed in self.names_in(sort):
            for name in [listed] if self._knows(listed) else listed.split():
                keys += map(self._sort_key, _SIDES.get(name.lower(), [name]))
        strange = [key for key in keys if isinstance(key, str) and not self._knows(key)]
        if strange or not keys or sum(isinstance(key, Place) for key in keys) > _MOST_PLACES:
            raise WorkbenchError(
                f"Lines cannot be sorted by {sort!r}.",
                "Give left, right, or up to three places and any fields, such as title,R1,L1."
                + (f" {self._unknown(strange[0])}" if strange else ""),
            )
        return list(dict.fromkeys(keys))

    def _sort_key(self, name: str) -> str | Place:
        """Here match and R1 are places even if a field has that name, though `tag` is not."""
        place = Place.named(name)
        return (
            place
            if place and str(place).lower() == name.lower()
            else self.place_named(name) or name
        )

    def order(self, keys: Sequence[str | Place]) -> Ints:
        """By one key or more. Lines that tie stay in reading order."""
        needed = len(self) * (_BYTES_TO_SORT_A_LINE + _BYTES_FOR_A_KEY * len(keys))
        self.selection.check_room(f"Sorting {len(self):,} lines", 0, besides=needed)
        columns = [(self.column(key), key if isinstance(key, Place) else None) for key in keys]

        def order() -> Ints:
            return order_by([self._ranks(each.values, at)[each.codes] for each, at in columns])

        return self.patiently(order, "Sorting lines")

    def _ranks(self, values: Sequence[Any], place: Place | None) -> Ints:
        """No word comes before any word. A field's numbers go by size, and no value comes last."""
        texts = ["" if value is None else str(value) for value in values]
        ranks = dictionary_ranks(texts, self.selection.language)
        if place:
            return ranks
        keys = [
            (is_missing(v), as_number(v) is None, identity(v)[1], 0 if as_number(v) else rank)
            for v, rank in zip(values, ranks.tolist(), strict=True)
        ]
        return ranks_of(keys)


@dataclass(frozen=True)
class _IsText(FieldTest):
    wanted: str

    def verdict(self, value: Value) -> int:
        return YES if (value or "") == self.wanted else NO


class _WordGroups(Groups):
    def condition(self, group: int) -> str:
        return equals(self.field, self.values[group])
