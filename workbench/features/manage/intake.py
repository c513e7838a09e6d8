"""Loading files into a corpus, so that no row is lost or doubled wherever the load stops."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field
from itertools import chain, islice
from typing import Any

from workbench.features.manage.arrivals import ROWS_BETWEEN_REPORTS, Arrival, Recogniser
from workbench.features.manage.businesses import Businesses
from workbench.features.manage.filters import RowFilter, Sieve
from workbench.features.manage.labels import Spellings
from workbench.loading import Sourced, load_documents
from workbench_data.documents import Document
from workbench_data.errors import WorkbenchError
from workbench_data.progress import Progress
from workbench_storage import sources
from workbench_storage.corpora import Corpus
from workbench_storage.documents import label_counts
from workbench_storage.reading.decoding import NotTextError
from workbench_storage.reading.digests import opening_digests
from workbench_storage.reading.files import STDIN, File
from workbench_storage.reading.options import ReadOptions
from workbench_storage.reading.reader import Reading
from workbench_storage.reading.sketches import Sketch
from workbench_storage.sources import Source, SourceState
from workbench_storage.store import Store

_FILES_IN_A_GROUP = 500
_BYTES_IN_A_GROUP = 8_000_000
_KEYS_IN_A_QUERY = 2_000
_RECENT_KEYS = 200_000
"""Well above the documents that the loader holds before it commits."""


@dataclass(frozen=True)
class Request:
    """How files are to be added."""

    options: ReadOptions
    rows: RowFilter
    join: dict[str, Any]
    replace: bool = False
    watch: bool = False
    """The files are being written, so a last line without its line end is left for later."""
    as_new: bool = False
    label_case: bool = False


@dataclass
class Tally:
    """What became of the files and their rows."""

    counts: Counter[str] = field(default_factory=Counter)
    reports: list[dict[str, Any]] = field(default_factory=list)
    """Each different way in which a file was read."""
    malformed: list[dict[str, Any]] = field(default_factory=list)
    passed_over: dict[str, None] = field(default_factory=dict)
    merged_labels: dict[str, str] = field(default_factory=dict)

    def note_report(self, report: dict[str, Any]) -> None:
        if report not in self.reports:
            self.reports.append(report)


def restore_duplicates(store: Store, corpus: Corpus, progress: Progress) -> int:
    """Bring in rows that were set aside for a key which is free again, and settle the counts."""
    freed = sources.freed_duplicates(store, corpus.id)
    first = list(islice(freed, 1))
    restored = load_documents(store, corpus, chain(first, freed), progress)
    if restored:
        sources.drop_restored_duplicates(store)
    return restored


class Intake:
    """One load. Its caller holds `store.sole_writer()`."""

    def __init__(
        self, store: Store, corpus: Corpus, request: Request, tally: Tally, progress: Progress
    ) -> None:
        self._store, self._corpus, self._request = store, corpus, request
        self._tally, self._progress = tally, progress
        self._sieve = Sieve(request.rows)
        self._businesses: dict[str, Businesses] = {}
        self._recent_keys: tuple[set[str], set[str]] = (set(), set())
        self._spellings = Spellings(label_counts(store, corpus.id))
        self._read: list[Source] = []
        self._created: list[int] = []

    def load(self, files: list[File]) -> None:
        arrivals = self._recognise(files)
        self._check_filter(arrivals)
        self._sieve.survey(lambda: self._all_rows(arrivals))
        self._replace([arrival for arrival in arrivals if arrival.standing == "edited"])
        store, corpus, counts = self._store, self._corpus, self._tally.counts
        try:
            counts["added"] += load_documents(store, corpus, self._rows(arrivals), self._progress)
        except WorkbenchError:
            sources.forget_unstarted(store, self._created)
            raise
        counts["added"] += restore_duplicates(store, corpus, self._progress)
        for source in self._read:
            if carried := len(source.state.carried_notes):
                # Its new bookmark is saved here too, which is safe now that its rows are in.
                lost = sources.restore_notes(store, corpus.id, source)
                counts.update(notes_kept=carried - lost, notes_lost=lost)
        sources.save_sources(store, corpus.id, self._read)
        self._tally.merged_labels |= self._spellings.merged()

    def _recognise(self, files: list[File]) -> list[Arrival]:
        request = self._request
        known = sources.read_sources(self._store, self._corpus.id)
        recogniser = Recogniser(self._store, known, request.rows.signature, self._progress)
        for file in files:
            if request.watch and _has_a_row_on_each_line(file, request.options):
                read_before = min(recogniser.size_read(file), file.size)
                file.stop_at_last_line_end()
                file.size = max(file.size, read_before)
        arrivals = recogniser.recognise([Arrival(file, request.options) for file in files])
        self._tally.counts["files_unchanged"] += len(files) - len(arrivals)
        for arrival in arrivals:
            if request.as_new and arrival.standing == "edited":
                arrival.source, arrival.standing = None, "new"
            elif arrival.source and self._wants_other_rows(arrival.source.state):
                arrival.standing = "edited"
        return arrivals

    def _wants_other_rows(self, state: SourceState) -> bool:
        """Whether the request cannot be met by adding to what the source has."""
        request = self._request
        if request.join and request.join != state.join:
            return True
        before = state.read_through["filter"] if state.read_through else None
        return request.replace and request.rows.signature not in ("", before or "")

    def _readings(self, arrivals: Iterable[Arrival]) -> Iterator[tuple[Arrival, Reading]]:
        for arrival in arrivals:
            try:
                yield arrival, arrival.reading()
            except NotTextError:
                if not arrival.file.in_collection:
                    raise
                self._tally.passed_over[arrival.file.relative] = None

    def _joined(self, arrival: Arrival) -> Businesses | None:
        continued = arrival.source and arrival.standing != "edited"
        join = arrival.source.state.join if arrival.source and continued else self._request.join
        if join and str(join) not in self._businesses:
            self._businesses[str(join)] = Businesses(join, self._progress)
        return self._businesses.get(str(join))

    def _documents(self, arrival: Arrival, reading: Reading, stage: str) -> Iterator[Document]:
        file, businesses = arrival.file, self._joined(arrival)
        self._spellings.prefer_commonest(reading)
        for count, document in enumerate(reading.documents(arrival.after)):
            if document.label and not self._request.label_case:
                document.label = self._spellings[document.label]
            if count % ROWS_BETWEEN_REPORTS == 0:
                self._progress(f"{stage} {file.relative}", file.done, file.size)
            if businesses:
                businesses.attach(document)
            yield document

    def _all_rows(self, arrivals: list[Arrival]) -> Iterator[tuple[str, Document]]:
        for arrival, reading in self._readings(arrivals):
            for document in self._documents(arrival, reading, "Surveying"):
                yield arrival.file.path, document

    def _check_filter(self, arrivals: list[Arrival]) -> None:
        if not self._sieve.fields:
            return
        present = list(self._corpus.fields)
        for arrival, reading in islice(self._readings(arrivals), _FILES_IN_A_GROUP):
            businesses = self._joined(arrival)
            present += reading.field_names() + (businesses.field_names if businesses else [])
        self._sieve.check_fields(dict.fromkeys(present))

    def _replace(self, edited: list[Arrival]) -> None:
        if edited and not self._request.replace:
            raise _needs_replacing(edited)
        replaced, fresh = [], []
        for arrival in edited:
            old = arrival.source
            assert old is not None, "an edited file has a source"
            arrival.start_afresh()
            # The old rows stay until the new ones are known to be readable to the end.
            reading = arrival.reading()
            for _ in self._documents(arrival, reading, "Checking"):
                pass
            source = self._begun(arrival, reading)
            source.state.join = source.state.join or old.state.join
            source.state.carried_notes = sources.notes_to_carry(self._store, old)
            replaced.append(old.id)
            fresh.append(source)
        sources.save_sources(self._store, self._corpus.id, fresh, replaced)
        self._tally.counts["files_replaced"] += len(fresh)
        if fresh:  # The spellings of the rows that went no longer bind.
            self._spellings = Spellings(label_counts(self._store, self._corpus.id))

    def _begun(self, arrival: Arrival, reading: Reading) -> Source:
        """The arrival's source, marked as being read."""
        if arrival.source is None:
            arrival.source = Source(arrival.file.path, SourceState(join=self._request.join))
        state = arrival.source.state
        _note_path(arrival, arrival.source)
        if not arrival.is_excerpt:
            state.given |= arrival.given_options()
            state.options |= reading.settled_options() | arrival.given_options()
            state.report = state.report if arrival.after.size else reading.report
            state.path_label, state.path_split = reading.path_label, reading.path_split
            state.openings = opening_digests(reading.documents())
            state.finished = False
        return arrival.source

    def _rows(self, arrivals: list[Arrival]) -> Iterator[Sourced]:
        moved, to_read = [], []
        for arrival in arrivals:
            if arrival.source and arrival.standing == "unchanged":
                self._tally.counts["files_unchanged"] += 1
                self._tally.note_report(arrival.source.state.report)
                if _note_path(arrival, arrival.source):
                    moved.append(arrival.source)
            else:
                to_read.append(arrival)
        sources.save_sources(self._store, self._corpus.id, moved)
        # Sources are saved a group at a time: a transaction for each small file would be slow.
        for group in _groups(self._readings(to_read)):
            begun = [self._begun(arrival, reading) for arrival, reading in group]
            new = [source for source in begun if not source.id]
            sources.save_sources(self._store, self._corpus.id, begun)
            self._created += [source.id for source in new]
            for source, (arrival, reading) in zip(begun, group, strict=True):
                sketch = Sketch(source.state.sketch)
                rows = sketch.taking_in(self._documents(arrival, reading, "Loading"))
                documents = self._wanted(arrival, rows)
                if reading.columns and reading.columns.id:
                    documents = self._with_new_keys(source, documents)
                for document in documents:
                    yield source.id, document
                source.state.sketch = sketch.hashes
                self._finish(source, arrival, reading)

    def _wanted(self, arrival: Arrival, rows: Iterator[Document]) -> Iterator[Document]:
        """The file's documents that pass the filter and that the corpus lacks."""
        counts, businesses = self._tally.counts, self._joined(arrival)
        is_filtered = self._request.rows.signature != ""
        held, start, path = arrival.held, arrival.after.rows, arrival.file.path
        for document in rows:
            place = document.position - start
            if is_filtered and not self._sieve.keeps(path, document):
                counts["filtered_out"] += 1
            elif place < len(held) and held[place]:
                counts["already_loaded"] += 1
            else:
                if businesses and not businesses.has(document):
                    counts["without_business"] += 1
                yield document

    def _with_new_keys(self, source: Source, documents: Iterator[Document]) -> Iterator[Document]:
        while some := list(islice(documents, _KEYS_IN_A_QUERY)):
            held = sources.held_keys(self._store, self._corpus.id, [d.key for d in some if d.key])
            # The store cannot yet know the keys of documents that wait in the loader's batch.
            if len(self._recent_keys[1]) > _RECENT_KEYS:
                self._recent_keys = self._recent_keys[1], set()
            older, recent = self._recent_keys
            repeats = []
            for document in some:
                if (key := document.key) in held or key in recent or key in older:
                    repeats.append(document)
                    continue
                if key:
                    recent.add(key)
                yield document
            if repeats:
                sources.set_aside(self._store, source.id, repeats)
                self._tally.counts["repeated_ids"] += len(repeats)

    def _finish(self, source: Source, arrival: Arrival, reading: Reading) -> None:
        """Note that a file has been read through. This is saved once its rows are committed."""
        tally = self._tally
        tally.note_report(source.state.report)
        tally.counts.update(without_text=reading.without_text, malformed=reading.malformed_count)
        tally.counts["files_read"] += 1
        tally.malformed += (
            {"file": arrival.file.relative, "line": line, "cause": cause}
            for line, cause in reading.malformed
        )
        state = source.state
        state.rows[arrival.digest] = reading.end.rows
        state.rows = {d: rows for d, rows in state.rows.items() if d in state.seen.values()}
        if not arrival.is_excerpt:
            state.finished = True
            state.read_through = {
                "digest": arrival.digest,
                "bookmark": asdict(reading.end),
                "filter": self._request.rows.signature,
            }
        self._read.append(source)


def _note_path(arrival: Arrival, source: Source) -> bool:
    """Remember where the file was found; say whether that is news."""
    path, seen = arrival.file.path, source.state.seen
    if path not in seen and path != STDIN and not arrival.is_excerpt:
        source.path = path
    is_news = seen.get(path) != arrival.digest
    seen[path] = arrival.digest
    return is_news


def _groups(readings: Iterable[tuple[Arrival, Reading]]) -> Iterator[list[tuple[Arrival, Reading]]]:
    group, size = [], 0
    for pair in readings:
        group.append(pair)
        size += pair[0].file.size
        if len(group) == _FILES_IN_A_GROUP or size > _BYTES_IN_A_GROUP:
            yield group
            group, size = [], 0
    if group:
        yield group


def _has_a_row_on_each_line(file: File, options: ReadOptions) -> bool:
    head = file.head()
    if file.decompressor or file.in_archive or b"\0" in head:
        return False
    return (
        options.unit == "line"
        or options.input_format in ("csv", "tsv", "jsonl", "fasttext")
        or file.suffix in (".csv", ".tsv", ".jsonl", ".ndjson", ".pos", ".neg")
        or head.startswith(b"__label__")
        or b"}\n{" in head
    )


def _needs_replacing(edited: list[Arrival]) -> WorkbenchError:
    file, source = edited[0].file, edited[0].source
    alias = f" as {source.path}" if source and source.path != file.path else ""
    more = f" (and {len(edited) - 1:,} more)" if len(edited) > 1 else ""
    return WorkbenchError(
        f"{file.relative}{more} is in this corpus already{alias}, but has been edited since, "
        "or would now be read differently. Nothing was added.",
        "Pass --replace to put it in place of what it brought before. If it is another file "
        "altogether, pass --as-new to keep both.",
    )
