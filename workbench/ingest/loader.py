"""Loading files into a corpus, so that no row is lost or doubled wherever the load stops."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import compress

from workbench.corpus.coding import lost_notice
from workbench.corpus.languages import settle_language
from workbench.corpus.loading import Sourced, append_documents, load_documents, tokenised
from workbench.corpus.selection import Selection
from workbench.corpus.stored_counts import bring_counts_up_to_date
from workbench.corpus.study import Study
from workbench.corpus.tokenisation import check_current
from workbench.ingest.doubts import Doubts, check_room
from workbench.ingest.incoming import IncomingFile, SourceFinder
from workbench.ingest.labels import Spellings
from workbench.ingest.ledger import Ledger
from workbench.ingest.looking import LOOKING
from workbench.ingest.plan import LoadPlan
from workbench.ingest.planner import Planner
from workbench.ingest.questions import changed_rows_error, question_before
from workbench.ingest.remarking import bring_regions_up_to_date
from workbench.ingest.request import Request, Tally
from workbench.ingest.survey import Survey, Surveyor, is_trusted
from workbench_storage import holdings, leftovers
from workbench_storage.amending import Amendment, amend
from workbench_storage.codes import count_codes
from workbench_storage.corpora import next_ids
from workbench_storage.formats.files import File
from workbench_storage.holdings import Cells, Holding
from workbench_storage.label_counts import keep_label_counts
from workbench_storage.sources import Source, read_sources

_ROWS_BETWEEN_REPORTS = 256


class Loader:
    """One load. Its caller holds `store.sole_writer()`."""

    def __init__(self, study: Study, corpus: str, request: Request, tally: Tally) -> None:
        self._study, self._store, self._name = study, study.store, corpus
        self._request, self._tally = request, tally
        self._corpus = study.corpus(corpus)
        self._sources = read_sources(self._store, self._corpus.id)

    def load(self, files: Sequence[File], folders: Sequence[str]) -> None:
        """`folders` are the folders and archives that the files were found in."""
        request, progress = self._request, self._study.progress
        finder = SourceFinder(self._sources, next_ids(self._store)[0], request, progress)
        incoming_files = finder.receive(files)
        surveys = self._survey(incoming_files, finder)
        if surveys:
            self._tally.counts["added"] += admit_set_aside(self._study, self._name)
        gone = finder.gone_from(folders)
        plan = self._plan(request, incoming_files, surveys, gone)
        if plan.changes and request.mode == "stop":
            other = self._plan(replace(request, mode="replace"), incoming_files, surveys, gone)
            raise changed_rows_error(self._store, other, plan)
        if question := question_before(self._store, plan, incoming_files, gone):
            self._study.confirm(question, yes=request.yes)
        if not plan.before.dropped and not request.watch:
            self._tally.gone += [source.path for source in gone]
        planned = {source.id for source in plan.before.saved}
        moved = [a.source for a in incoming_files if a.moved_from and a.source.id not in planned]
        plan.before.saved += moved + finder.retired
        self._carry_out(plan)
        self._report(plan)

    def _survey(self, incoming_files: list[IncomingFile], finder: SourceFinder) -> list[Survey]:
        request, tally = self._request, self._tally
        # So much is plain before any file is read.
        compared = [a.source for a in incoming_files if a.is_known and not is_trusted(a, request)]
        check_room(holdings.rows_held(self._store, compared))
        # The spellings of labels that are being replaced do not bind.
        replaced = [a.source.id for a in incoming_files if request.mode == "replace"]
        spellings = Spellings(holdings.labels_in(self._store, self._corpus.id, but=replaced))
        surveyor = Surveyor(request, spellings, tally, self._study.progress)
        surveyor.prepare_filter(incoming_files, self._corpus.fields)
        surveys, unread = [], []
        for incoming in incoming_files:
            if surveyor.is_unchanged(incoming):
                tally.counts["files_unchanged"] += 1
                tally.note_report(incoming.source.state.report)
                unread.append(incoming.source)
            elif (survey := surveyor.survey(incoming, finder)) is not None:
                surveys.append(survey)
                unread += [incoming.source] if survey.after.size else []
        if not request.watch:
            tally.counts["already_loaded"] += holdings.rows_held(self._store, unread)
        tally.merged_labels |= spellings.merged()
        if request.options.region or request.options.aside:
            tally.notices |= dict.fromkeys(surveyor.markers.notices())
        return surveys

    def _plan(
        self,
        request: Request,
        incoming_files: list[IncomingFile],
        surveys: list[Survey],
        gone: list[Source],
    ) -> LoadPlan:
        self._study.progress(LOOKING, 0, None)
        store, corpus = self._store, self._study.corpus(self._name)
        sources = {source.id: source for source in self._sources}
        doubts = Doubts(
            store, corpus, surveys, self._study.progress, is_mirroring=request.is_mirroring
        )
        ledger = Ledger(store, sources, doubts, self._study.progress)
        in_folders = (
            a.source.id for a in incoming_files if a.file.in_collection and a.source.is_one_text
        )
        planner = Planner(ledger, request, surveys, next_ids(store)[1])
        dropped = [source.id for source in gone] if request.is_mirroring else []
        plan = planner.work_out(in_folders, dropped, self._study.progress)
        plan.deleted |= set(holdings.held_only_by(store, dropped)) - ledger.holders.keys()
        return plan

    def _carry_out(self, plan: LoadPlan) -> None:
        """Sources are marked unfinished first, and finished only once all their rows are in."""
        store, corpus = self._store, self._corpus
        edits = [
            pair
            for survey, rows in plan.edits.items()
            for pair in zip(rows.values(), survey.rows(rows), strict=True)
        ]
        first_new = next_ids(store)[1]
        if plan.added:
            check_current(corpus)
        plan.before.edited = list(tokenised(store, corpus, edits))
        if plan.before != Amendment():
            lost = count_codes(store, corpus.id, only_lost=True)
            amend(store, corpus.id, plan.before, self._study.progress)
            if (lost := count_codes(store, corpus.id, only_lost=True) - lost) > 0:
                self._tally.notices.setdefault(lost_notice(corpus.name, lost))
        is_chosen, tell = self._request.language is not None, self._tally.notices.setdefault
        corpus, rows = settle_language(
            store, corpus, self._new_rows(plan), is_chosen=is_chosen, tell=tell
        )
        append_documents(store, corpus, rows, self._study.progress)
        self._mark_again(plan, first_new)
        if plan.after != Amendment():
            amend(store, corpus.id, plan.after, self._study.progress)
        leftovers.restore_notes(store, corpus.id)
        keep_label_counts(store, corpus.id)
        # This comes last, so that a load which is stopped here has no file to read again.
        bring_counts_up_to_date(store, corpus.name, self._study.progress)

    def _mark_again(self, plan: LoadPlan, first_new: int) -> None:
        """A text that is as it was may have other regions, by a new pattern or a newer reader."""
        study, options = self._study, self._request.options
        if self._corpus.documents and (
            options.region or options.aside or self._request.is_mirroring
        ):
            whole = Selection(self._store, study.cache, study.corpus(self._name))
            marked = bring_regions_up_to_date(whole, plan.new, first_new, study.progress)
            self._tally.counts["marked_again"] += marked

    def _new_rows(self, plan: LoadPlan) -> Iterator[Sourced]:
        done, total = 0, plan.added
        for survey, is_new in plan.new.items():
            for row in survey.rows(compress(range(len(survey)), is_new)):
                if done % _ROWS_BETWEEN_REPORTS == 0:
                    self._study.progress(f"Loading {survey.incoming.file.relative}", done, total)
                done += 1
                yield survey.source.id, row

    def _report(self, plan: LoadPlan) -> None:
        tally = self._tally
        tally.take_in(plan.tally)
        tally.counts.update(added=plan.added, deleted=len(plan.deleted))
        for survey in plan.new:
            tally.note_report(survey.source.state.report)
            for name, count in survey.counts.items():
                tally.counts[name] += count
        tally.counts["files_read"] += len(plan.new)


def admit_set_aside(study: Study, name: str) -> int:
    """Bring in the rows that an earlier release left out because another text had their id."""
    store, corpus = study.store, study.corpus(name)
    if not (rows := leftovers.rows_set_aside(store, corpus.id)):
        return 0
    documents = {(row.key, row.text): document for _, row, document in rows if document}
    holders = {(source_id, document) for source_id, _, document in rows}
    next_document, new, again = next_ids(store)[1], list[Sourced](), Amendment()
    for source_id, row, _ in rows:
        if (row.key, row.text) not in documents:
            documents[row.key, row.text] = next_document + len(new)
            new.append((source_id, row))
        elif (source_id, document := documents[row.key, row.text]) not in holders:
            again.held.append(Holding(source_id, False, row.position, document, Cells.of(row)))
        holders.add((source_id, documents[row.key, row.text]))
    load_documents(store, corpus, new, study.progress)
    amend(store, corpus.id, again)
    leftovers.forget_set_aside(store, corpus.id)
    return len(new)
