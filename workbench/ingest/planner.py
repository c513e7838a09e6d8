"""Planning a load file by file, each against the corpus as those before it will leave it."""

from collections.abc import Iterable, Sequence

import numpy as np

from workbench.ingest.alignment import LONG
from workbench.ingest.changes import describe_changes, is_completion
from workbench.ingest.known_rows import KnownRow, differing_columns
from workbench.ingest.ledger import Edition, Ledger
from workbench.ingest.looking import LOOKING
from workbench.ingest.matching import Match
from workbench.ingest.plan import LoadPlan
from workbench.ingest.request import Request
from workbench.ingest.survey import Survey
from workbench_analysis.arrays import Ints
from workbench_data.progress import Progress
from workbench_storage.holdings import Cells, Holding
from workbench_storage.sources import Source


class Planner:
    def __init__(
        self, ledger: Ledger, request: Request, surveys: Sequence[Survey], next_document: int
    ) -> None:
        self.ledger, self.request, self.next_document = ledger, request, next_document
        self.surveys = {survey.source.id: survey for survey in surveys}
        self.plan = LoadPlan(next_document)
        self.holders = {d: {h.source_id for h in held} for d, held in ledger.holders.items()}
        """The sources that will hold each document that is in question."""
        self.twins = {_likeness(e.source): e for e in ledger.editions.values() if not e.former}
        self.rewritten: set[int] = set()

    def work_out(
        self, folder_texts: Iterable[int], dropped: Sequence[int], progress: Progress
    ) -> LoadPlan:
        """
        Args:
            folder_texts: The sources of the one-text files in the folders being added.
            dropped: Sources that go.
        """
        # Such files are their folder's rows, so two equal ones are two documents.
        in_folders = set(folder_texts)
        claimed = {document for document, by in self.holders.items() if by & in_folders}
        texts = [s for s in self.surveys.values() if s.is_in_folder and not s.incoming.is_known]
        is_copy = 2 * sum(_likeness(s.source) in self.twins for s in texts) > len(texts)
        for done, survey in enumerate(self.surveys.values()):
            progress(LOOKING, done, len(self.surveys))
            if not survey.incoming.is_known and self.ledger.shared.isdisjoint(survey.digests):
                self._take_whole(survey)
                continue
            match = Match(survey, self.ledger, claimed if survey.is_in_folder else set(), progress)
            may_be_copy = is_copy or not survey.is_in_folder
            twin = self.twins.get(_likeness(survey.source)) if may_be_copy else None
            _FilePlanner(self, match).work_out(twin)
        self.plan.before.dropped += dropped
        going = set(dropped)
        self.plan.deleted = {document for document, by in self.holders.items() if by <= going}
        return self.plan

    def _take_whole(self, survey: Survey) -> None:
        """A new file, none of whose texts is in question, needs no matching."""
        self.plan.new[survey] = is_new = survey.wanted.copy()
        self.plan.tally.counts["filtered_out"] += is_new.count(0)
        self.twins.setdefault(_likeness(survey.source), Edition(survey.source, is_new.count(1)))
        self.next_document += is_new.count(1)
        survey.count_held(is_new.count(1))
        self.plan.save(survey.source)


class _FilePlanner:
    def __init__(self, planner: Planner, match: Match) -> None:
        """Compares the file with its own source, which settles what may become of that."""
        self._planner, self._match, self._survey = planner, match, match.survey
        self._plan, self._ledger, self._request = planner.plan, planner.ledger, planner.request
        self._tally, self._source_id = planner.plan.tally, match.source.id
        self._former = self._ledger.editions.get((self._source_id, True))
        request = self._request
        match.with_its_source(is_same_file=request.is_mirroring)
        match.by_id()
        if changes := describe_changes(match, is_watched=request.watch):
            self._plan.changes[self._survey] = changes
        self._is_replacing = request.is_mirroring or (request.mode == "replace" and bool(changes))
        self._is_completion = is_completion(match)
        self._edits: dict[int, int] = {}

    def work_out(self, twin: Edition | None) -> None:
        match, survey = self._match, self._survey
        if self._is_replacing:
            unkept = [index for index in match.found if not survey.wanted[index]]
        else:  # Without an id, a row with other cells is another row.
            unkept = [index for index in match.changed if not match.cells[index].key]
        for index in unkept:
            match.give_up(index)
        match.with_others(twin, is_other_file=self._request.mode == "as-new")
        is_overwriting = self._is_replacing or self._is_completion
        if is_overwriting or survey.is_trusted:  # The same bytes may be read better by now.
            self._plan_edits()
        settled = self._ledger.doubts.settled_rows(survey, but=match.cells)
        held, vanished = self._plan_rows(settled), list(match.vanished().values())
        if is_overwriting:
            self._let_go(vanished)
        else:
            self._tally.counts["no_longer_in_file"] += len(vanished)
            if vanished and self._is_only_cut_short():
                return  # Perhaps it is being written afresh, so its source stays as it was.
            held += self._as_former(vanished)
        self._hold(held)
        survey.count_held(len(settled) + len(match.found) + self._plan.new[survey].count(1))
        self._plan.save(survey.source)

    def _is_only_cut_short(self) -> bool:
        survey = self._survey
        if (
            survey in self._plan.changes
            or survey.incoming.moved_from
            or 1 in self._plan.new[survey]
        ):
            return False
        return all(held.source_id == self._source_id for held in self._match.found.values())

    def _plan_edits(self) -> None:
        """An edited row stays the document that it was, unless another file has the old text."""
        match, planner = self._match, self._planner
        digests = {held.document_id: match.own.digests[p] for p, held in match.own.rows.items()}
        is_rewrite = not match.found and len(self._survey) > 1
        for index, held in match.edits().items():
            document, digest = held.document_id, digests[held.document_id]
            others = map(planner.surveys.get, planner.holders[document] - {self._source_id})
            is_needed = any(other is None or other.may_have(digest) for other in others)
            if not is_needed and document not in planner.rewritten:
                planner.rewritten.add(document)
                self._ledger.withdraw(held, digest)
                match.take(index, held)
                match.changed.add(index)
                self._edits[index] = document
        self._plan.edits[self._survey] = self._edits
        self._plan.lost[self._survey] = list(self._edits.values()) if is_rewrite else []

    def _plan_rows(self, settled: Ints) -> list[Holding]:
        """Give the holdings of the rows that are known, and enter all that later files may meet."""
        match, survey, planner = self._match, self._survey, self._planner
        self._plan.new[survey] = is_new = survey.wanted.copy()
        self._tally.counts["filtered_out"] += is_new.count(0)
        edition = Edition(survey.source, is_new.count(1))
        planner.twins.setdefault(_likeness(survey.source), edition)
        if len(settled):
            flags = np.frombuffer(is_new, bool)
            self._tally.counts["already_loaded"] += (
                0 if self._request.watch else int(flags[settled].sum())
            )
            flags[settled] = False
        known, place, last = [], 0, 0
        for index in match.reported(match.cells):
            # The rows in between are in no question, but those that are wanted take numbers.
            place += survey.wanted.count(1, last, index)
            planner.next_document += is_new.count(1, last, index)
            last = index
            held = self._known_row(index) if index in match.found else self._new_row(index)
            is_new[index] = held is not None and index not in match.found
            if held is None:
                continue
            if index in match.found:
                known.append(held)
            planner.holders.setdefault(held.document_id, set()).add(self._source_id)
            if survey.wanted[index] and survey.digests[index] in self._ledger.shared:
                self._ledger.enter(edition, place, held, survey.digests[index])
        planner.next_document += is_new.count(1, last)
        return known

    def _holding(self, index: int, document: int, cells: Cells) -> Holding:
        return Holding(self._source_id, False, self._survey.positions[index], document, cells)

    def _new_row(self, index: int) -> Holding | None:
        """None if it is not wanted, or only repeats an id and text."""
        match, survey = self._match, self._survey
        cells, document = match.cells[index], self._planner.next_document
        if not survey.wanted[index]:
            return None
        trusts_ids = survey.has_sound_ids and not match.ids_have_shifted
        if trusts_ids and (first := self._ledger.with_id(survey.digests[index], cells.key)):
            self._tally.note_repeat(cells, first.cells)
            return None
        self._note_namesake(index)
        match.claimed.add(document)
        self._ledger.shown[document] = cells
        return self._holding(index, document, cells)

    def _known_row(self, index: int) -> Holding:
        match, tally, found = self._match, self._tally, self._match.found[index]
        document, is_own = found.document_id, match.is_own(found)
        shown = self._ledger.shown[document]
        was_last = is_own and self._is_completion and found is match.own.rows[match.own.length - 1]
        row = KnownRow(match, index, shown, is_replacing=self._is_replacing, was_last=was_last)
        if taken := row.adopted(
            is_sole_holder=self._planner.holders[document] == {self._source_id}
        ):
            self._plan.amendment_for(document).adopted.append(self._holding(index, document, taken))
            self._ledger.shown[document] = taken
        if index in self._edits or (taken and row.is_update):
            tally.counts["updated"] += 1
        else:
            if self._survey.wanted[index] and not (is_own and self._request.watch):
                tally.counts["already_loaded"] += 1
            if not is_own or index in match.changed:
                tally.differing |= dict.fromkeys(row.differences())
                tally.note_repeat(row.cells, shown)
        return self._holding(index, document, row.cells)

    def _note_namesake(self, index: int) -> None:
        """Count a new row without an id whose long text another source has, with other cells."""
        cells, survey = self._match.cells[index], self._survey
        could_have_an_id = not (cells.key or survey.is_one_text)
        if not could_have_an_id or survey.sizes[index] < LONG or self._request.mode == "as-new":
            return
        other = self._ledger.first_with_text(survey.digests[index])
        if other is None or other.source_id == self._source_id:
            return
        if columns := differing_columns(self._match, cells, other.cells):
            self._tally.counts["same_text"] += 1
            self._tally.telling |= dict.fromkeys(columns)

    def _let_go(self, vanished: list[Holding]) -> None:
        if self._former and self._request.is_mirroring:
            kept = {held.document_id for held in self._match.found.values()}
            earlier = [held for held in self._former.rows.values() if held.document_id not in kept]
            self._plan.before.released += earlier
            self._plan.former.update(held.document_id for held in earlier)
            vanished = vanished + earlier
        for held in vanished:
            self._planner.holders[held.document_id].discard(self._source_id)
        self._plan.lost[self._survey] += [held.document_id for held in vanished]

    def _as_former(self, vanished: list[Holding]) -> list[Holding]:
        state = self._survey.source.state
        start, state.former_rows = state.former_rows, state.former_rows + len(vanished)
        return [held._replace(former=True, position=p) for p, held in enumerate(vanished, start)]

    def _hold(self, held: list[Holding]) -> None:
        """Make these, with its new rows, all that the file's source holds of the file."""
        was = {old.document_id: old for old in self._match.own.rows.values()}
        if self._former:
            back = {new.document_id for new in held}
            was |= {h.document_id: h for h in self._former.rows.values() if h.document_id in back}
        for new in held:
            if was.get(new.document_id) == new:
                del was[new.document_id]
            else:
                self._plan.amendment_for(new.document_id).held.append(new)
        self._plan.before.released += was.values()


def _likeness(source: Source) -> tuple[str | None, ...]:
    """Equal for a file and its copy. A short text is another's copy only under the same name."""
    name = source.path.rpartition("/")[2] if source.is_one_text else None
    return source.state.digest, source.state.path_label if name else None, name
