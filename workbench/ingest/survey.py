"""Reading every file through before anything is stored, so that a load can be planned."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import islice

import numpy as np

from workbench.ingest.filters import Sieve
from workbench.ingest.identity import column_of, is_rounded, plain_id
from workbench.ingest.incoming import IncomingFile, SourceFinder, has_a_row_on_each_line
from workbench.ingest.joining.businesses import Businesses
from workbench.ingest.labels import Spellings
from workbench.ingest.marking import Markers
from workbench.ingest.request import Request, Tally
from workbench_analysis.arrays import Ints, is_among
from workbench_data.documents import Document, text_digest
from workbench_data.errors import WorkbenchError
from workbench_data.progress import Progress
from workbench_storage.formats.decoding import NotTextError
from workbench_storage.formats.reader import BEGINNING, Bookmark, CutShortError, FileReader
from workbench_storage.sources import SourceState

BYTES_KEPT = 400_000_000
"""Rows past this much memory are not kept from the survey, but read again."""
_BYTES_IN_A_ROW, _BYTES_IN_A_FIELD, _BYTES_FOR_A_TAGGED_CHARACTER = 300, 100, 40
_ROWS_BETWEEN_REPORTS = 256
_ROWS_SKIPPED_BETWEEN_REPORTS = 4096
_FILES_SAMPLED = 500
_LEFT_OUT = Document("")

_Rereading = Callable[[Callable[[], int]], Iterator[Document]]
"""A file's rows afresh, skipping to each position that the given function names."""


class Survey:
    """One file's rows, each known by its index here."""

    def __init__(self, incoming: IncomingFile, after: Bookmark, *, is_trusted: bool) -> None:
        self.incoming = incoming
        self.after = after
        """The rows before this are as they were, and were not read."""
        self.is_trusted = is_trusted
        """Whether the file has only grown since its source's rows were read in the same way."""
        self.source = incoming.source
        """Its source, with what that will remember of this reading."""
        self.is_labelled_by_stem = False
        self.positions, self.digests, self.sizes = array("q"), array("q"), array("q")
        self.identities = array("q")
        """A hash of the id and text of each row, or 0 if it has no id."""
        self.has_sound_ids = False
        self.wanted = bytearray()
        self.counts: defaultdict[str, int] = defaultdict(int)
        self.kept: list[Document] | None = []
        self.read_again: _Rereading = lambda _: iter(())

    def __len__(self) -> int:
        return len(self.positions)

    @property
    def is_one_text(self) -> bool:
        return self.source.is_one_text

    @property
    def is_in_folder(self) -> bool:
        """Whether it is one text among a folder's, which are then as the rows of a file."""
        return self.is_one_text and self.incoming.file.in_collection

    @property
    def id_column(self) -> str:
        return column_of(self.source.state.report["columns"].get("id", ""))

    def may_have(self, digest: int) -> bool:
        return bool(self.after.size) or bool(is_among(np.array([digest]), self._texts)[0])

    @cached_property
    def _texts(self) -> Ints:
        return np.sort(self.digests)

    def count_held(self, rows: int) -> None:
        """Note how many of the rows that were read its source is to hold."""
        state, is_whole_so_far = self.source.state, self.incoming.source.state.holds_every_row
        read = (state.bookmark or {})["rows"] - self.after.rows
        state.holds_every_row = (
            rows == read and not state.former_rows and (is_whole_so_far or not self.after.size)
        )

    def note(self, row: Document, *, is_wanted: bool) -> None:
        digest = text_digest(row.text)
        self.positions.append(row.position)
        self.digests.append(digest)
        self.sizes.append(len(row.text.encode()) if len(row.text) < 100 else len(row.text))
        self.wanted.append(is_wanted)
        self.identities.append(hash((digest, plain_id(row.key))) if row.key else 0)
        if row.key and not self.has_sound_ids:
            self.has_sound_ids = not is_rounded(row.key)

    def rows(self, indices: Iterable[int]) -> Iterator[Document]:
        """The rows at these rising indices."""
        if self.kept is not None:
            yield from map(self.kept.__getitem__, indices)
            return
        position = 0
        again = self.read_again(lambda: position)
        for index in indices:
            position = self.positions[index]
            row = next(again, None)
            if not row or (row.position, text_digest(row.text)) != (position, self.digests[index]):
                name = self.incoming.file.relative
                raise WorkbenchError(f"{name} changed while it was being read.", "Add it again.")
            yield row


class Surveyor:
    def __init__(
        self, request: Request, spellings: Spellings, tally: Tally, progress: Progress
    ) -> None:
        self._request, self._spellings = request, spellings
        self._tally, self._progress = tally, progress
        self._sieve = Sieve(request.rows)
        self._businesses: dict[str, Businesses] = {}
        self._room = BYTES_KEPT
        self.markers = Markers()

    def is_unchanged(self, incoming: IncomingFile) -> bool:
        """Whether the corpus is sure to have every wanted row of a file, unread."""
        is_same = incoming.digest == incoming.source.state.digest and not incoming.is_marked_anew
        return (
            is_same
            and is_trusted(incoming, self._request)
            and self._has_all_wanted(incoming.source.state)
        )

    def prepare_filter(self, incoming_files: Sequence[IncomingFile], fields: Sequence[str]) -> None:
        if self._sieve.fields:
            present = list(fields)
            for incoming, reading in islice(self._readings(incoming_files), _FILES_SAMPLED):
                businesses = self._joined(incoming)
                present += reading.field_names() + (businesses.field_names if businesses else [])
            self._sieve.check_fields(dict.fromkeys(present))

        def all_rows() -> Iterator[tuple[str, Document]]:
            for incoming, reading in self._readings(incoming_files):
                for row in self._reported(incoming, reading, Bookmark(), "Filtering"):
                    yield incoming.file.path, row

        self._sieve.survey(all_rows)

    def survey(self, incoming: IncomingFile, finder: SourceFinder) -> Survey | None:
        """None for a file in a folder that holds no text."""
        self._sieve.note_quotas()
        try:
            return self._survey(incoming)
        except NotTextError as fault:
            self._sieve.restore_quotas()
            if not incoming.file.in_collection:
                raise
            self._tally.passed_over[f"{incoming.file.relative} ({fault.what})"] = None
            return None
        except WorkbenchError as fault:
            self._sieve.restore_quotas()
            file, size = incoming.file, incoming.file.size
            if has_a_row_on_each_line(incoming, incoming.source):
                file.stop_at_last_line_end()
                if isinstance(fault, CutShortError) and (self._request.watch or file.size < size):
                    file.stop_before_line(fault.line)
            if file.size in (0, size):
                raise
            finder.take_digests(incoming)
            survey = self._survey(incoming)
            notice = f"A last row is unfinished, and is left until it is whole. {fault.message}"
            self._tally.notices[notice] = None
            return survey

    def _has_all_wanted(self, state: SourceState) -> bool:
        same_filter = state.filter is not None and state.filter in (
            "",
            self._request.rows.signature,
        )
        return state.finished and same_filter

    def _survey(self, incoming: IncomingFile) -> Survey:
        state, has_only_grown = incoming.source.state, is_trusted(incoming, self._request)
        after = Bookmark(**state.bookmark) if state.bookmark else BEGINNING
        can_resume = after.can_resume and not incoming.is_marked_anew
        if not (has_only_grown and self._has_all_wanted(state) and can_resume):
            after = BEGINNING
        survey = Survey(incoming, after, is_trusted=has_only_grown)
        reading = incoming.reading(after)
        is_filtered, businesses = self._request.rows.signature != "", self._joined(incoming)
        room = self._room
        for row in self._reported(incoming, reading, after, "Reading"):
            is_wanted = not is_filtered or self._sieve.keeps(incoming.file.path, row)
            survey.note(row, is_wanted=is_wanted)
            if is_wanted and businesses and not businesses.has(row):
                survey.counts["without_business"] += 1
            if survey.kept is not None:
                is_needed = is_wanted or incoming.is_known
                survey.kept.append(row if is_needed else _LEFT_OUT)
                if is_needed and (room := room - _bytes_in(row)) < 0:
                    survey.kept, room = None, self._room
        self._room = room
        survey.read_again = partial(self._read_again, incoming, after)
        survey.source = incoming.source.with_state(self._state_after(survey, reading))
        survey.is_labelled_by_stem = reading.is_labelled_by_stem
        survey.counts.update(without_text=reading.without_text, malformed=reading.malformed_count)
        if reading.layout.notices or reading.malformed:
            self._tally.notices |= dict.fromkeys(reading.layout.notices)
            self._tally.malformed += (
                {"file": incoming.file.relative, "line": line, "cause": cause}
                for line, cause in reading.malformed
            )
        return survey

    def _state_after(self, survey: Survey, reading: FileReader) -> SourceState:
        incoming, state = survey.incoming, survey.incoming.source.state
        given = incoming.remembered_options()
        return state.but(
            digest=incoming.digest,
            size=incoming.file.size,
            given=given,
            options=reading.settled_options() | given,
            join=self._request.join or state.join,
            report=state.report if survey.after.size else reading.report,
            path_label=reading.path_label,
            path_split=reading.path_split,
            label_fields=list(dict.fromkeys(state.label_fields + reading.label_fields)),
            filter=self._request.rows.signature,
            bookmark=vars(reading.end),
            finished=False,
        )

    def _readings(
        self, incoming_files: Iterable[IncomingFile]
    ) -> Iterator[tuple[IncomingFile, FileReader]]:
        for incoming in incoming_files:
            try:
                yield incoming, incoming.reading()
            except NotTextError:
                if not incoming.file.in_collection:
                    raise

    def _joined(self, incoming: IncomingFile) -> Businesses | None:
        join = self._request.join or incoming.source.state.join
        if join and str(join) not in self._businesses:
            self._businesses[str(join)] = Businesses(join, self._progress)
        return self._businesses[str(join)] if join else None

    def _reported(
        self, incoming: IncomingFile, reading: FileReader, after: Bookmark, stage: str
    ) -> Iterator[Document]:
        file = incoming.file
        for count, row in enumerate(self._rows(incoming, reading, after)):
            if count % _ROWS_BETWEEN_REPORTS == 0:
                self._progress(f"{stage} {file.relative}", file.done, file.size)
            yield row

    def _read_again(
        self, incoming: IncomingFile, after: Bookmark, next_wanted: Callable[[], int]
    ) -> Iterator[Document]:
        """Progress through the rows that are wanted is for whoever takes them to report."""
        file = incoming.file

        def skips(position: int) -> bool:
            ahead = next_wanted() - position
            if ahead > 0 and ahead % _ROWS_SKIPPED_BETWEEN_REPORTS == 0:
                self._progress(f"Finding rows in {file.relative}", file.done, file.size)
            return ahead > 0

        return self._rows(incoming, incoming.reading(after), after, skips)

    def _rows(
        self,
        incoming: IncomingFile,
        reading: FileReader,
        after: Bookmark,
        skips: Callable[[int], bool] | None = None,
    ) -> Iterator[Document]:
        businesses = self._joined(incoming)
        self._spellings.prefer_commonest(reading)
        for row in self.markers.documents(reading, after, skips):
            if row.label and not self._request.label_case:
                row.label = self._spellings[row.label]
            if businesses:
                businesses.attach(row)
            yield row


def is_trusted(incoming: IncomingFile, request: Request) -> bool:
    """Whether a file has at most grown since its source's rows were read in the same way."""
    source = incoming.source
    return (
        not request.is_mirroring
        and incoming.has_its_old_bytes
        # One text that has grown has been edited, unless it is being followed as it grows.
        and (request.watch or not source.is_one_text or incoming.digest == source.state.digest)
        and incoming.is_read_as_before
        and incoming.is_named_as_before
        and request.join in ({}, source.state.join)
    )


def _bytes_in(row: Document) -> int:
    text = len(row.text) * (_BYTES_FOR_A_TAGGED_CHARACTER if row.tagged else 1)
    return _BYTES_IN_A_ROW + _BYTES_IN_A_FIELD * len(row.fields) + text
