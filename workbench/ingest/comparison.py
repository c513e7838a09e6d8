"""A file's rows beside those of one source, on the columns that the two can be compared by."""

from collections import Counter
from collections.abc import Collection, Container, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeVar

import numpy as np

from workbench.ingest import identity
from workbench.ingest.alignment import ANY_REPEAT, LONG, Alignment, Pair, Side
from workbench.ingest.identity import Table, Values
from workbench.ingest.ledger import Edition
from workbench.ingest.looking import looked_through
from workbench.ingest.survey import Survey
from workbench_analysis.arrays import Ints, run_lengths, run_starts
from workbench_data.progress import Progress
from workbench_storage.holdings import Cells, Holding

T = TypeVar("T")


@dataclass
class Findings:
    """The documents that a file's rows have turned out to be."""

    survey: Survey
    cells: dict[int, Cells]
    """By index in the survey, for the rows whose texts are in question."""
    claimed: set[int]
    """The documents that are spoken for. No two rows of a file are one document."""
    stock: Container[int]
    """The texts that several documents have."""
    progress: Progress
    found: dict[int, Holding] = field(default_factory=dict)
    ids_have_shifted: bool = False
    """Whether the file's ids only number its rows, and have been dealt out afresh."""

    def reported(self, rows: Iterable[T]) -> Iterator[T]:
        return looked_through(rows, self.progress)

    def take(self, index: int, held: Holding) -> None:
        self.found[index] = held
        self.claimed.add(held.document_id)

    def give_up(self, index: int) -> None:
        self.claimed.discard(self.found.pop(index).document_id)

    @cached_property
    def doubles(self) -> dict[bool, float]:
        """How many of its long and short texts occur twice; none if it is plainly a known file."""
        digests = np.asarray(self.survey.digests)
        order = digests.argsort()
        starts = run_starts(digests[order])
        counts = run_lengths(starts, len(digests))
        is_single = np.zeros(len(digests), bool)
        is_single[order[starts[counts == 1]]] = True
        known = sum(is_single[i] and digests[i] not in self.stock for i in self.cells)
        if not self.survey.incoming.is_known and 4 * known >= 3 * len(digests):
            return {}
        return _doubles(counts, np.asarray(self.survey.sizes)[order[starts]])

    @property
    def path_fields(self) -> tuple[str, ...]:
        """These say where a row is, not what it is."""
        return ("file", "title") if self.survey.is_one_text else ("file",)

    def values(self, cells: Cells) -> Values:
        values = identity.values_of(cells)
        for name in self.path_fields:
            values.pop(identity.column_of(name), None)
        return values


def _doubles(counts: Ints, sizes: Ints) -> dict[bool, float]:
    """A long row that occurs more often still shows that long rows can repeat."""
    long, short = counts[sizes >= LONG], counts[sizes < LONG]
    long_doubles = max(int(np.sum(long == 2)), ANY_REPEAT) if np.any(long > 1) else 0
    return {True: long_doubles, False: int(np.sum(short == 2))}


class Comparison:
    def __init__(
        self,
        findings: Findings,
        indices: Mapping[int, int],
        length: int,
        edition: Edition,
        places: Iterable[int],
    ) -> None:
        """
        Args:
            indices: The file's rows to compare, by their place among `length` rows.
            places: The edition's rows to compare.
        """
        self._findings, self._indices, self._length = findings, indices, length
        self.edition = edition
        survey = findings.survey
        self._new = {
            p: findings.values(findings.cells[indices[p]]) for p in findings.reported(indices)
        }
        self._old = {p: findings.values(edition.rows[p].cells) for p in findings.reported(places)}
        new = Table([*self._new.values()], [survey.positions[i] for i in indices.values()])
        positions = [None if edition.former else edition.rows[p].position for p in self._old]
        old = Table([*self._old.values()], positions)
        has_header = survey.source.state.report.get("header", True)
        unreliable = identity.unreliable_columns(new, old, findings.progress, has_header=has_header)
        if findings.ids_have_shifted:
            unreliable.add(survey.id_column)
        self.all_columns = (identity.columns_in(new) | identity.columns_in(old)) - unreliable
        self.shared_columns = (identity.columns_in(new) & identity.columns_in(old)) - unreliable

    def aligned_on(self, columns: Collection[str]) -> Alignment:
        survey, edition, order = self._findings.survey, self.edition, sorted(columns)
        sizes: dict[Hashable, int] = {}
        new: dict[int, Hashable] = {}
        for place, values in self._findings.reported(self._new.items()):
            index = self._indices[place]
            new[place] = kind = hash((survey.digests[index], *map(str, map(values.get, order))))
            text = 1 if survey.digests[index] in self._findings.stock else survey.sizes[index]
            sizes[kind] = text + identity.characters(values, order)
        old = {
            place: hash((edition.digests[place], *map(str, map(values.get, order))))
            for place, values in self._findings.reported(self._old.items())
        }
        sides = Side(self._length, new, not survey.after.size), Side(edition.length, old)
        # Texts that repeat say nothing of rows that have names or times as well.
        is_bare = set(order) <= {"label", "split"}
        if is_bare:
            doubles = self._findings.doubles
        else:
            counts = Counter(new.values())
            doubles = _doubles(np.array([*counts.values()]), np.array([sizes[k] for k in counts]))
        return Alignment(*sides, sizes, self._may_be_one, doubles, self._findings.progress)

    def catch_up(self, alignment: Alignment) -> dict[int, int]:
        """Tell an alignment what has been found by other means, and give those of its pairs."""
        found, rows = self._findings.found, self.edition.rows
        claimed = {
            document: place
            for place in self._findings.reported(self._old)
            if (document := rows[place].document_id) in self._findings.claimed
        }
        taken = {place: found[i].document_id for place, i in self._indices.items() if i in found}
        alignment.old.taken.update(claimed.values())
        alignment.new.taken.update(taken)
        return {
            place: claimed[document] for place, document in taken.items() if document in claimed
        }

    def settle(self, alignment: Alignment) -> None:
        for new, old in self._findings.reported(alignment.pairs.items()):
            self._findings.take(self._indices[new], self.edition.rows[old])

    def same_positions(self, alignment: Alignment) -> list[Pair]:
        """The equal rows that stand at the same position in both files."""
        at = {self.edition.rows[place].position: place for place in self._old}
        positions = self._findings.survey.positions
        pairs = ((new, at.get(positions[index], -1)) for new, index in self._indices.items())
        return [(n, o) for n, o in pairs if alignment.new.kinds[n] == alignment.old.kinds.get(o)]

    def _may_be_one(self, new: int, old: int) -> bool:
        key = self._findings.cells[self._indices[new]].key
        theirs = self.edition.rows[old].cells.key
        return self._findings.ids_have_shifted or identity.may_be_one_id(key, theirs)
