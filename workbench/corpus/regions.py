"""Regions as fields: chapters, speeches and the like, by their positions in a corpus's tokens."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
import orjson

from workbench.corpus.fields import Column
from workbench_analysis.arrays import Ints, distinct, owners, places_in, ranges
from workbench_storage.corpora import Corpus
from workbench_storage.documents import STANDARD_FIELDS, plain_value
from workbench_storage.regions import RegionsOfKind

INSIDE, OUTSIDE = "true", "false"
"""The values of a kind of region, such as `quote`, that has neither number nor title."""
_NAMING_KEYS = ("number", "title")


class RegionField(NamedTuple):
    """One kind's share of a field. Without a `key`, the field is the kind itself."""

    kind: str
    key: str | None = None


def region_fields(corpus: Corpus) -> dict[str, list[RegionField]]:
    """A kind is a field, such as `chapter`, and so are `chapter_title` and `speaker`.

    Where documents have a field of that name, the regions' is `region_chapter`, and so on.
    """
    taken = {*STANDARD_FIELDS, *corpus.fields}
    fields: dict[str, list[RegionField]] = {}
    for kind, keys in corpus.regions.items():
        for key in (None, *(key for key in keys if key != "number")):
            name = kind if key is None else key if key == "speaker" else f"{kind}_{key}"
            name = f"region_{name}" if name in taken else name
            fields.setdefault(name, []).append(RegionField(kind, key))
    return fields


@dataclass(frozen=True)
class Regions:
    """Those of one kind, by their starts. Of two that start together, the outer is first."""

    starts: Ints
    ends: Ints
    fields: Column
    """Each value is a mapping."""

    @classmethod
    def placed(cls, stored: RegionsOfKind, document_ids: Ints, document_bounds: Ints) -> Self:
        documents = places_in(document_ids, np.array(stored.documents, np.int64))
        starts = document_bounds[documents] + np.array(stored.first_tokens, np.int64)
        ends = document_bounds[documents] + np.array(stored.end_tokens, np.int64)
        order = np.lexsort((-ends, starts))
        order = order[documents[order] >= 0]  # Another program may have added documents since.
        written = Column.of(stored.fields).take(order)
        fields = Column(list(map(orjson.loads, written.values)), written.codes)
        return cls(starts[order], ends[order], fields)

    @cached_property
    def edges(self) -> Ints:
        """Where any of them begins or ends, after 0."""
        return distinct(np.zeros(1, np.int64), self.starts, self.ends)

    @cached_property
    def _innermost(self) -> Ints:
        """For the tokens from each edge to the next."""
        firsts, ends = np.searchsorted(self.edges, (self.starts, self.ends))
        innermost = np.full(len(self.edges), -1)
        each = np.repeat(np.arange(len(firsts)), ends - firsts)
        np.maximum.at(innermost, ranges(firsts, ends - firsts), each)
        return innermost

    def around(self, positions: Ints) -> Ints:
        """The innermost that holds each position, or -1."""
        return self._innermost[owners(self.edges, positions)]

    def values(self, key: str | None) -> Column:
        """Each one's value, and last that of the text outside them all."""
        if key is None:
            inside = self.fields.map(_name)
            outside = OUTSIDE if set(inside.values) <= {INSIDE} else None
        else:
            inside, outside = self.fields.map(lambda fields: plain_value(fields.get(key))), None
        return Column.of([*inside.values, outside]).take(np.append(inside.codes, -1))


def _name(fields: Mapping[str, Any]) -> Any:
    return next((plain_value(fields[key]) for key in _NAMING_KEYS if key in fields), INSIDE)
