"""Working out all that a load will do, before it does any of it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from workbench.ingest.alignment import LONG
from workbench.ingest.changes import describe_changes, is_completion
from workbench.ingest.known_rows import KnownRow, differing_columns
from workbench.ingest.ledger import Edition, Ledger
from workbench.ingest.matching import Match
from workbench.ingest.request import Request
from workbench.ingest.survey import Survey
from workbench_data.progress import Progress
from workbench_storage.amending import Amendment
from workbench_storage.holdings import Cells, Holding
from workbench_storage.sources import Source


@dataclass
class LoadPlan:
    before: Amendment = field(default_factory=Amendment)
    """What concerns stored documents, which is done first."""
    after: Amendment = field(default_factory=Amendment)
    """What concerns documents that this load adds."""
    new: dict[Survey, bytearray] = field(default_factory=dict)
    """For each row, whether it becomes a document."""
    edits: dict[Survey, dict[int, int]] = field(default_factory=dict)
    """The rows whose texts take the place of these documents' own."""
    deleted: set[int] = field(default_factory=set)
    changes: dict[Survey, str] = field(default_factory=dict)
    """The files whose known rows have changed, and how."""
    lost: dict[Survey, list[int]] = field(default_factory=dict)
    """The documents that each file lets go of, or writes over without keeping any."""
    former: set[int] = field(default_factory=set)
    """Those of them that had left their files before, and so may be nowhere else."""
    counts: Counter[str] = field(default_factory=Counter)
    disagreements: list[str] = field(default_factory=list)
    differing: dict[str, None] = field(default_factory=dict)
    telling: dict[str, None] = field(default_factory=dict)

    @property
    def added(self) -> int:
        return sum(rows.count(1) for rows in self.new.values())

    @property
    def updated(self) -> int:
        return self.counts["updated"]


class Planner:
    def __init__(
        self, ledger: Ledger, request: Request, next_document: int, folder_texts: Iterable[int]
    ) -> None:
        """
        Args:
            folder_texts: The sources of the one-text files in the folders being added.
        """
        self._ledger, self._request = ledger, request
        self._first_new = self._next_document = next_document
        self._plan = LoadPlan()
        self._holders = {d: {h.source_id for h in held} for d, held in ledger.holders.items()}
        # Such files are their folder's rows, so two equal ones are two documents.
        in_folders = set(folder_texts)
        self._claimed_in_folders = {d for d, by in self._holders.items() if by & in_folders}
        self._twins = {_likeness(e.source): e for e in ledger.editions.values() if not e.former}
        self._surveys: dict[int, Survey] = {}
        self._rewritten: set[int] = set()

    def plan(
        self, surveys: Sequence[Survey], dropped: Sequence[int], progress: Progress
    ) -> LoadPlan:
        """`dropped` are sources that go, whose documents the ledger may know of."""
        self._surveys = {survey.source.id: survey for survey in surveys}
        texts = [s for s in surveys if s.is_in_folder and not s.incoming.is_known]
        is_copy = 2 * sum(_likeness(s.source) in self._twins for s in texts) > len(texts)
        for done, survey in enumerate(surveys):
            progress("Looking for known rows", done, len(surveys))
            has_twin = is_copy or not survey.is_in_folder
            self._plan_file(survey, self._twins.get(_likeness(survey.source)) if has_twin else None)
        self._plan.before.dropped += dropped
        going = set(dropped)
        self._plan.deleted = {document for document, by in self._holders.items() if by <= going}
        return self._plan

    def _plan_file(self, survey: Survey, twin: Edition | None) -> None:
        request, plan = self._request, self._plan
        claimed = self._claimed_in_folders if survey.is_in_folder else set()
        match = Match(survey, self._ledger, claimed)
        may_replace = request.mode == "replace"
        match.with_its_source(is_same_file=may_replace and not request.watch)
        match.by_id()
        if changes := describe_changes(match, is_watched=request.watch):
            plan.changes[survey] = changes
        is_replacing = may_replace and bool(changes or not request.watch)
        if is_replacing:
            for index in [index for index in match.found if not survey.wanted[index]]:
                match.give_up(index)
        else:  # Without an id, a row with other cells is another row.
            for index in [index for index in match.changed if not match.cells[index].key]:
                match.give_up(index)
        match.with_others(twin, is_other_file=request.mode == "as-new")
        is_overwriting = is_replacing or is_completion(match)
        if is_overwriting:
            self._plan_edits(match)
        held = self._plan_rows(match, is_replacing=is_replacing)
        vanished = list(match.vanished().values())
        has_news = 1 in plan.new[survey] or any(
            h.source_id != survey.source.id for h in match.found.values()
        )
        if vanished and not (has_news or is_overwriting or changes or survey.incoming.moved_from):
            plan.counts["no_longer_in_file"] += len(vanished)
            return  # It is cut short, perhaps for a moment only, so its source stays as it was.
        if is_overwriting:
            self._let_go(match, vanished, is_replacing=is_replacing)
        else:
            held += self._as_former(survey, vanished)
        self._hold(match, held)
        plan.before.saved.append(survey.source)
        finished = replace(survey.source.state, finished=True)
        plan.after.saved.append(replace(survey.source, state=finished))

    def _plan_edits(self, match: Match) -> None:
        """An edited row stays the document that it was, unless another file has the old text."""
        survey, edits = match.survey, {}
        digests = {held.document_id: match.own.digests[p] for p, held in match.own.rows.items()}
        is_rewrite = not match.found and len(survey) > 1
        for index, held in match.edits().items():
            document, digest = held.document_id, digests[held.document_id]
            others = map(self._surveys.get, self._holders[document] - {survey.source.id})
            if document in self._rewritten or any(s is None or s.may_have(digest) for s in others):
                continue
            self._rewritten.add(document)
            self._ledger.withdraw(held, digest)
            match.take(index, held)
            match.changed.add(index)
            edits[index] = document
        self._plan.edits[survey] = edits
        self._plan.lost[survey] = list(edits.values()) if is_rewrite else []

    def _plan_rows(self, match: Match, *, is_replacing: bool) -> list[Holding]:
        """Give the holdings of the rows that are known, and enter all that later files may meet."""
        survey, ledger, plan = match.survey, self._ledger, self._plan
        plan.new[survey] = new = survey.wanted.copy()
        plan.counts["filtered_out"] += new.count(0)
        edition = Edition(survey.source, new.count(1))
        self._twins.setdefault(_likeness(survey.source), edition)
        trusts_ids = survey.has_sound_ids and not match.ids_have_shifted
        known, place, done = [], 0, 0
        for index, cells in match.cells.items():
            place += survey.wanted.count(1, done, index)
            self._next_document += new.count(1, done, index)
            done, digest = index, survey.digests[index]
            held = Holding(survey.source.id, False, survey.positions[index], 0, cells)
            if index in match.found:
                known.append(held := self._known(match, index, held, is_replacing=is_replacing))
            elif not new[index]:
                continue
            elif trusts_ids and (first := ledger.with_id(digest, cells.key)):
                self._note_repeat(cells, first.cells)
                new[index] = False
                continue
            else:
                self._note_namesake(match, index)
                held = held._replace(document_id=self._next_document)
                match.claimed.add(held.document_id)
                ledger.shown[held.document_id] = cells
            new[index] = index not in match.found
            self._holders.setdefault(held.document_id, set()).add(held.source_id)
            if survey.wanted[index] and digest in ledger.shared:
                ledger.enter(edition, place, held, digest)
        self._next_document += new.count(1, done)
        return known

    def _known(self, match: Match, index: int, held: Holding, *, is_replacing: bool) -> Holding:
        plan, found = self._plan, match.found[index]
        document, shown = found.document_id, self._ledger.shown[found.document_id]
        is_own = match.is_own(found)
        is_last = is_own and is_completion(match) and found is match.own.rows[match.own.length - 1]
        row = KnownRow(match, index, shown, may_update=is_replacing or is_last)
        held = held._replace(document_id=document, cells=row.cells)
        is_edit = index in plan.edits.get(match.survey, ())
        is_sole = self._holders[document] == {held.source_id}
        if taken := row.adopted(is_replacing=is_replacing, is_sole_holder=is_sole):
            self._amendment(document).adopted.append(held._replace(cells=taken))
            self._ledger.shown[document] = taken
        is_update = bool(taken) and row.is_update(is_replacing=is_replacing)
        if is_edit or is_update:
            plan.counts["updated"] += 1
        elif match.survey.wanted[index] and not (is_own and self._request.watch):
            plan.counts["already_loaded"] += 1
        if not (is_edit or is_update) and (not is_own or index in match.changed):
            plan.differing |= dict.fromkeys(row.differences())
            if row.cells.key:
                self._note_repeat(row.cells, shown)
        return held

    def _note_namesake(self, match: Match, index: int) -> None:
        """Count a new row without an id whose long text another source has, with other cells."""
        cells, survey = match.cells[index], match.survey
        if cells.key or survey.sizes[index] < LONG or self._request.mode == "as-new":
            return
        other = self._ledger.first_with_text(survey.digests[index])
        if other is None or other.source_id == survey.source.id:
            return
        if columns := differing_columns(match, cells, other.cells):
            self._plan.counts["same_text"] += 1
            self._plan.telling |= dict.fromkeys(columns)

    def _note_repeat(self, cells: Cells, first: Cells) -> None:
        self._plan.counts["repeated_ids"] += 1
        if cells.label != first.label and cells.label and first.label:
            self._plan.disagreements.append(f"{cells.key} ({first.label}, then {cells.label})")

    def _let_go(self, match: Match, vanished: list[Holding], *, is_replacing: bool) -> None:
        source_id = match.source.id
        former = self._ledger.editions.get((source_id, True))
        if former and is_replacing and not self._request.watch:
            kept = {held.document_id for held in match.found.values()}
            earlier = [held for held in former.rows.values() if held.document_id not in kept]
            self._plan.before.released += earlier
            self._plan.former.update(held.document_id for held in earlier)
            vanished = vanished + earlier
        for held in vanished:
            self._holders[held.document_id].discard(source_id)
        self._plan.lost[match.survey] += [held.document_id for held in vanished]

    def _as_former(self, survey: Survey, vanished: list[Holding]) -> list[Holding]:
        state = survey.source.state
        start, state.former_rows = state.former_rows, state.former_rows + len(vanished)
        self._plan.counts["no_longer_in_file"] += len(vanished)
        return [held._replace(former=True, position=p) for p, held in enumerate(vanished, start)]

    def _hold(self, match: Match, held: list[Holding]) -> None:
        """Make these, with its new rows, all that the file's source holds of the file."""
        was = {old.document_id: old for old in match.own.rows.values()}
        if former := self._ledger.editions.get((match.source.id, True)):
            back = {new.document_id for new in held}
            was |= {old.document_id: old for old in former.rows.values() if old.document_id in back}
        for new in held:
            if was.get(new.document_id) == new:
                del was[new.document_id]
            else:
                self._amendment(new.document_id).held.append(new)
        self._plan.before.released += was.values()

    def _amendment(self, document: int) -> Amendment:
        return self._plan.before if document < self._first_new else self._plan.after


def _likeness(source: Source) -> tuple[str | None, ...]:
    """Equal for a file and its copy. A short text is another's copy only under the same name."""
    name = source.path.rpartition("/")[2] if source.is_one_text else None
    return source.state.digest, source.state.path_label if name else None, name
