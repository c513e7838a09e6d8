"""A whole corpus's regions: their values at any token, and the stretches that a condition keeps."""

import shlex
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial, reduce
from itertools import starmap
from typing import TYPE_CHECKING

import numpy as np

from workbench.corpus.conditions import parse_condition
from workbench.corpus.editions import edition_notices
from workbench.corpus.fields import Column
from workbench.corpus.regions import Regions
from workbench_analysis.arrays import Ints, distinct, owners, run_starts
from workbench_analysis.stretches import Stretches
from workbench_data.errors import WorkbenchError, unknown
from workbench_storage.regions import count_asides, read_kind

if TYPE_CHECKING:
    from workbench.corpus.selection import Selection


@dataclass(frozen=True)
class Structure:
    whole: "Selection"

    def regions(self, kind: str) -> Regions:
        whole = self.whole

        def read() -> Regions:
            stored = read_kind(whole.store, whole.corpus.id, kind)
            return Regions.placed(stored, whole.document_ids, whole.document_bounds)

        return whole.cached(("regions", kind), read)

    @property
    def asides(self) -> dict[str, int]:
        """How many there are of each kind."""
        whole = self.whole
        return whole.cached("asides", partial(count_asides, whole.store, whole.corpus.id))

    def kinds_of(self, names: Iterable[str]) -> set[str]:
        """The kinds of region at whose edges these fields may change."""
        fields = self.whole.region_fields
        return {part.kind for name in names for part in fields.get(name, ())}

    def values_at(self, name: str, positions: Ints) -> Column:
        whole = self.whole
        if name not in whole.region_fields:
            return whole.field(name).take(owners(whole.document_bounds, positions))

        def share(kind: str, key: str | None) -> Column:
            regions = self.regions(kind)
            values = whole.cached(("region values", kind, key), partial(regions.values, key))
            return values.take(regions.around(positions))

        return reduce(Column.beneath, starmap(share, whole.region_fields[name]))

    def stretches(self, where: str | None, divisions: Iterable[str]) -> Stretches:
        """Those between two edges of regions or documents, where no field asked for can change."""
        condition = parse_condition(where) if where else None
        dividing, bounds = self.kinds_of(divisions), self.whole.document_bounds
        cutting = dividing | self.kinds_of(condition.fields if condition else ())
        cuts = distinct(bounds, *(self.regions(kind).edges for kind in cutting))
        starts, ends = cuts[:-1], cuts[1:]
        if condition:
            kept = condition.matching(partial(self.values_at, positions=starts))
            starts, ends = starts[kept], ends[kept]
        holders = [
            owners(bounds, starts),
            *(self.regions(kind).around(starts) for kind in dividing),
        ]
        row_bounds = distinct(*map(run_starts, holders), np.array([len(starts)]))
        return Stretches(starts, ends, row_bounds)

    def not_of_documents(self, name: str) -> WorkbenchError:
        """The error for a name that is no field of the documents."""
        whole = self.whole
        if kind := min(self.kinds_of([name]), default=None):
            copy = shlex.join(["copy", whole.corpus.name, "NAME", "--each", kind])
            return WorkbenchError(
                f"This needs one value for each document, and {name!r} changes within them.",
                f"`{copy}` makes a document of each {kind}.",
            )
        return self.unknown("field", name, [*whole.field_names, *whole.region_fields])

    def unknown(self, what: str, name: str, known: Iterable[str]) -> WorkbenchError:
        """The error for a name that may be that of an aside, or of a later edition's regions."""
        store, corpus = self.whole.store, self.whole.corpus
        if name in self.asides:
            return WorkbenchError(
                f"{name!r} is set aside in {corpus.name!r}, and is no part of its text.",
                f"`copy {shlex.quote(corpus.name)} NAME --asides` puts it in.",
            )
        fault = unknown(what, name, known)
        return WorkbenchError(
            fault.message, " ".join([fault.hint, *edition_notices(store, corpus)])
        )
