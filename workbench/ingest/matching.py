"""Finding the document that each of a file's rows already is."""

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterator
from functools import cached_property

import numpy as np

from workbench.ingest.alignment import LONG, Alignment
from workbench.ingest.comparison import Comparison, Findings
from workbench.ingest.identity import is_rounded, plain_id
from workbench.ingest.ledger import Edition, Ledger
from workbench.ingest.looking import looked_through
from workbench.ingest.survey import Survey
from workbench_analysis.arrays import Ints
from workbench_data.progress import Progress
from workbench_storage.holdings import Cells, Holding


class Match(Findings):
    """One file's rows against the ledger: first its own source's, then all the others."""

    def __init__(
        self, survey: Survey, ledger: Ledger, claimed: set[int], progress: Progress
    ) -> None:
        self._ledger, self.source = ledger, survey.incoming.source
        own = ledger.editions.get((self.source.id, False)) or Edition(self.source, 0)
        if survey.after.size:  # What it holds lies before the rows that were read.
            claimed.update(held.document_id for held in own.rows.values())
            own = Edition(self.source, 0)
        self.own = own
        asked = ledger.doubts.rows_of(survey, [held.position for held in own.rows.values()])
        rows = survey.rows(looked_through(asked, progress))
        cells = dict(zip(asked, map(Cells.of, rows), strict=True))
        super().__init__(survey, cells, claimed, ledger.stock, progress)
        self.repeats: dict[int, Holding] = {}
        """Rows whose id and text came earlier in the file."""
        self.changed: set[int] = set()
        """Rows that its source holds, but with other cells."""

    def is_own(self, held: Holding) -> bool:
        return held.source_id == self.source.id and not held.former

    def unmatched(self) -> list[int]:
        return [i for i in self.cells if i not in self.found and i not in self.repeats]

    def vanished(self) -> dict[int, Holding]:
        """By place, the source's rows that the file no longer has."""
        kept = {held.document_id for held in self.found.values()}
        return {p: held for p, held in self.own.rows.items() if held.document_id not in kept}

    def with_its_source(self, *, is_same_file: bool) -> None:
        """Match with what the file held before. `is_same_file` is the user's word for it."""
        survey, own = self.survey, self.own
        if not own.rows:
            return
        if survey.incoming.has_its_old_bytes or survey.is_one_text:
            at = {(held.position, own.digests[p]): held for p, held in own.rows.items()}
            for index in self.reported(self.cells):
                if held := at.get((survey.positions[index], survey.digests[index])):
                    self.take(index, held)
        if survey.is_trusted:
            return
        self.ids_have_shifted = self._ids_have_shifted()
        by_id = {(own.digests[p], _id(held.cells)): held for p, held in reversed(own.rows.items())}
        self._by_id(lambda digest, cells: by_id.get((digest, _id(cells))))

        comparison = Comparison(self, {i: i for i in self.cells}, len(survey), own, own.rows)
        whole = comparison.aligned_on(comparison.all_columns)
        if self.vanished():
            self._pair_whole_rows(comparison, whole, is_same_file=is_same_file)
        if self.vanished():
            self._pair_changed_rows(comparison, is_same_file=is_same_file)
        self.changed = {
            index
            for index, place in comparison.catch_up(whole).items()
            if whole.new.kinds[index] != whole.old.kinds[place]
            or self.cells[index].label != own.rows[place].cells.label
            or (self.ids_have_shifted and self.cells[index].key != own.rows[place].cells.key)
        }

    def by_id(self) -> None:
        self._by_id(lambda digest, cells: self._ledger.with_id(digest, cells.key))

    def edits(self) -> dict[int, Holding]:
        """The new rows that have the id of one that has vanished, or else its place."""
        vanished, unmatched, survey = self.vanished().values(), self.unmatched(), self.survey
        if survey.is_one_text or survey.is_trusted:
            at = {held.position: held for held in vanished}
            return {i: at[survey.positions[i]] for i in unmatched if survey.positions[i] in at}
        if self.ids_have_shifted:
            return {}
        by_id = {_id(held.cells): held for held in vanished if held.cells.key}
        with_ids = (i for i in unmatched if survey.has_sound_ids and survey.wanted[i])
        return {i: held for i in with_ids if (held := by_id.pop(_id(self.cells[i]), None))}

    def with_others(self, twin: Edition | None, *, is_other_file: bool) -> None:
        """Match with other sources, of which `twin` has the very same bytes.

        If the user says that it `is_other_file`, only a source that it begins with is tried.
        """
        if twin and twin is not self.own and self._waiting():
            comparison = self._compared(twin, list(twin.rows), list(self.cells))
            alignment = self._aligned(comparison)
            comparison.catch_up(alignment)
            alignment.pair(comparison.same_positions(alignment))
            comparison.settle(alignment)
        aligned = []
        # All runs go first, because a lone match is less sure. A folder's files have no order.
        for comparison in self._comparisons(is_other_file=is_other_file):
            aligned.append((comparison, alignment := self._aligned(comparison)))
            if not self.survey.is_in_folder:
                alignment.pair_runs(comparison.catch_up(alignment))
                comparison.settle(alignment)
        # An export that carries on from another has no rows from elsewhere, but by chance.
        is_window = any(2 < a.overlap < min(a.new.length, a.old.length) for _, a in aligned)
        for comparison, alignment in aligned:
            if is_window:
                alignment.expect_repeats()
            if not self._may_be_another_class(comparison.edition):
                comparison.catch_up(alignment)
                alignment.pair_scattered()
                comparison.settle(alignment)

    def _ids_have_shifted(self) -> bool:
        """Whether it is the same file, but a long text now stands under another text's id."""
        own, survey = self.own, self.survey
        if not survey.has_sound_ids:
            return False
        text_of = {
            _id(held.cells): own.digests[p] for p, held in own.rows.items() if held.cells.key
        }
        texts = Counter(own.digests.values())
        moved = (
            survey.sizes[index] >= LONG and texts[digest] == 1
            for index, digest in enumerate(survey.digests)
            if text_of.get(_id(self.cells[index]), digest) != digest
        )
        return any(moved) and self._shares_most_texts(texts)

    def _shares_most_texts(self, texts: Container[int]) -> bool:
        shared = sum(digest in texts for digest in self.survey.digests)
        return 2 * shared >= min(len(self.survey), self.own.length)

    def _waiting(self) -> list[int]:
        return [index for index in self.unmatched() if self.survey.wanted[index]]

    def _by_id(self, find: Callable[[int, Cells], Holding | None]) -> None:
        for index in () if self.ids_have_shifted else self.reported(self.unmatched()):
            cells = self.cells[index]
            held = find(self.survey.digests[index], cells) if cells.key else None
            if held and (self.survey.wanted[index] or held.source_id == self.source.id):
                if held.document_id not in self.claimed:
                    self.take(index, held)
                elif self.survey.has_sound_ids:
                    self.repeats[index] = held

    def _pair_whole_rows(
        self, comparison: Comparison, alignment: Alignment, *, is_same_file: bool
    ) -> None:
        """Within one file a short row needs no run, once it is clear that the file is that one."""
        alignment.pair_runs(comparison.catch_up(alignment))
        is_in_place = self._pair_in_place(comparison, alignment)
        alignment.pair_scattered()
        comparison.settle(alignment)
        is_mostly_equal = 3 * alignment.equal_rows >= 2 * self.own.length
        if (
            is_in_place
            or (is_same_file and is_mostly_equal)
            or alignment.is_reordering
            or alignment.is_mostly_shared
            or 2 * len(self.found) >= self.own.length
        ):
            alignment.pair_corners()
            alignment.pair_the_rest()
            comparison.settle(alignment)

    def _pair_changed_rows(self, comparison: Comparison, *, is_same_file: bool) -> None:
        """Pair by text, where a row stands as it did or its text is too long for chance."""
        alignment = comparison.aligned_on(())
        if not (is_same_file or self.found or alignment.is_mostly_shared):
            # The same stock answers with other names or times are other people's.
            alignment = comparison.aligned_on(comparison.shared_columns - {"label"})
        alignment.pair_runs(comparison.catch_up(alignment))
        self._pair_in_place(comparison, alignment)
        alignment.pair_long_singles()
        comparison.settle(alignment)

    def _pair_in_place(self, comparison: Comparison, alignment: Alignment) -> bool:
        """Pair rows by their positions, if most have kept theirs, and say whether they have."""
        pairs = comparison.same_positions(alignment)
        if are_most := 3 * len(pairs) >= 2 * self.own.length:
            alignment.pair(pairs)
        return are_most

    def _comparisons(self, *, is_other_file: bool) -> Iterator[Comparison]:
        """With each other edition that has the text of a row that is still unmatched by then."""
        if not (waiting := self._waiting()):
            return
        survey = self.survey
        have_ids = all(_has_sound_id(self.cells[index]) for index in waiting)
        by_text = defaultdict(list)
        for index in self.cells:
            by_text[survey.digests[index]].append(index)
        for edition, places in self._ledger.with_texts(set(by_text), len(survey)).items():
            if edition.source is self.source and not edition.former:
                continue
            if is_other_file and edition.source is not survey.incoming.begins_with:
                continue
            if have_ids and all(_has_sound_id(edition.rows[place].cells) for place in places):
                continue
            indices = sorted(i for d in {edition.digests[p] for p in places} for i in by_text[d])
            if any(survey.wanted[i] and i not in self.found for i in indices):
                yield self._compared(edition, places, indices)

    def _compared(self, edition: Edition, places: list[int], indices: list[int]) -> Comparison:
        """Rows that the filter leaves out have no place, as they had none in other sources."""
        wanted = self.survey.wanted
        if 0 not in wanted:
            return Comparison(self, {i: i for i in indices}, len(wanted), edition, places)
        counts = self._wanted_so_far
        by_place = {int(counts[index]) - 1: index for index in indices if wanted[index]}
        return Comparison(self, by_place, int(counts[-1]), edition, places)

    @cached_property
    def _wanted_so_far(self) -> Ints:
        return np.cumsum(np.frombuffer(self.survey.wanted, bool))

    def _aligned(self, comparison: Comparison) -> Alignment:
        # Rows that were added without --id still have the id among their fields.
        id_column = self.survey.id_column
        if id_column in comparison.shared_columns and all(c.key for c in self.cells.values()):
            return comparison.aligned_on([id_column])
        ignored = {"label"} if self._may_be_another_class(comparison.edition) else set()
        return comparison.aligned_on(comparison.shared_columns - ignored)

    def _may_be_another_class(self, edition: Edition) -> bool:
        """A file's name may be its class, as `sport`, or only its day: then runs alone tell."""
        theirs, ours = edition.source.state.path_label, self.survey.source.state.path_label
        return self.survey.is_labelled_by_stem and theirs not in (None, ours)


def _id(cells: Cells) -> str | None:
    return cells.key and plain_id(cells.key)


def _has_sound_id(cells: Cells) -> bool:
    return cells.key is not None and not is_rounded(cells.key)
