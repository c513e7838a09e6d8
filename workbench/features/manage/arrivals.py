"""Telling whether a file is new to a corpus, or one that it has: the same, grown or edited.

A file continues a source if every row that the corpus holds from that source still stands at
its place in the file. That one test covers growing, moving, a wider filter and an interrupted
load. Digests only spare the reading where the bytes are known to be the same.
Any other file is an edit of the source that was at its place, or that has most of its sentences.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from workbench_data.documents import Document
from workbench_data.errors import WorkbenchError
from workbench_data.progress import Progress
from workbench_storage.reading.digests import file_digests, opening_digests
from workbench_storage.reading.files import STDIN, File
from workbench_storage.reading.options import ReadOptions
from workbench_storage.reading.parallel import find_companions
from workbench_storage.reading.reader import Bookmark, Reading, class_in_name
from workbench_storage.reading.sketches import are_mostly_the_same, sketch_of
from workbench_storage.reading.values import plain_label
from workbench_storage.sources import Source, held_documents, text_digest
from workbench_storage.store import Store

Standing = Literal["new", "unchanged", "continues", "edited"]
_Agreement = Literal["equal", "longer", "shorter", "different"]

ROWS_BETWEEN_REPORTS = 256
_FROM_THE_PATH = ("file", "title")
_CLOSEST = 10


@dataclass
class Arrival:
    """A file being added, and what the corpus already has of it."""

    file: File
    given: ReadOptions
    digests: dict[int, str] = field(default_factory=dict)
    """By the number of bytes that they cover."""
    standing: Standing = "new"
    source: Source | None = None
    after: Bookmark = field(default_factory=Bookmark)
    """Every wanted row before this is in the corpus."""
    held: bytearray = field(default_factory=bytearray)
    """For each position after the bookmark, whether the corpus has that row."""
    is_excerpt: bool = False
    """Whether it is an earlier, shorter copy of its source."""
    alike: list[Source] = field(default_factory=list)
    """The sources that open with the same texts."""

    @property
    def digest(self) -> str:
        return self.digests[self.file.size]

    def reading(self) -> Reading:
        """The file read as it was before, unless the options given now say otherwise."""
        if self.source is None or self.standing in ("new", "edited"):
            return Reading(self.file, self.given)
        return _reading_as(self, self.source, self.after)

    def start_afresh(self) -> None:
        """Forget its source, which it is to replace, but for the options given for that."""
        if self.source:
            self.given = self.with_earlier(self.source.state.given)
        self.source, self.standing, self.is_excerpt = None, "new", False
        self.after, self.held = Bookmark(), bytearray()

    def with_earlier(self, options: dict[str, Any]) -> ReadOptions:
        """The options given now, and for the rest these."""
        now = self.given_options()
        if "label" in now:
            now.setdefault("label_as", None)
        return replace(self.given, **options | now)

    def given_options(self) -> dict[str, Any]:
        given = vars(self.given).items()
        return {name: v for name, v in given if v is not None and name != "skip_malformed"}


def _reading_as(arrival: Arrival, source: Source, after: Bookmark) -> Reading:
    # The bytes before a bookmark are those that chose the encoding.
    encoding = {"encoding": source.state.report["encoding"]} if after.size else {}
    reading = Reading(arrival.file, arrival.with_earlier(encoding | source.state.options))
    # A file taken out of its folder keeps the class that the folder gave it.
    if arrival.given.label is None:
        reading.path_label = reading.path_label or source.state.path_label
    if arrival.given.split is None:
        reading.path_split = reading.path_split or source.state.path_split
    return reading


class Recogniser:
    """Matches the files of one command with a corpus's sources, each source at most once.

    So two equal files in a folder are two sources, and that folder moved is none.
    """

    def __init__(
        self, store: Store, sources: list[Source], filter_: str | None, progress: Progress
    ) -> None:
        self._store, self._filter, self._progress = store, filter_, progress
        self._claimed: set[int] = set()
        self._ways_of_reading = [{}, *{str(s.state.given): s.state.given for s in sources}.values()]
        self._by_path = {path: source for source in sources for path in source.state.seen}
        self._by_path |= {s.path: s for s in sources if s.path in s.state.seen}
        self._by_path.pop(STDIN, None)
        self._by_digest: dict[str, list[Source]] = defaultdict(list)
        self._by_opening: dict[str, list[Source]] = defaultdict(list)
        self._sources = sources
        for source in sources:
            # One text in common counts only if it is all that the source has.
            for digest in source.state.openings[1:] or source.state.openings:
                self._by_opening[digest].append(source)
            for digest in set(source.state.seen.values()):
                self._by_digest[digest].append(source)

    def size_read(self, file: File) -> int:
        """How much of the file at this path has been read before."""
        source = self._by_path.get(file.path)
        through = source.state.read_through if source else None
        return int(through["bookmark"]["size"]) if through else 0

    def recognise(self, arrivals: list[Arrival]) -> list[Arrival]:
        """Settle the standing of each arrival, leaving out those that repeat another."""
        for arrival in arrivals:
            self._take_digests(arrival)
        arrivals = _without_repeats(arrivals)
        # The surest signs first, so that a weaker one cannot take another file's source.
        signs = self._same_place_and_bytes, self._same_bytes, self._same_place, self._same_opening
        for candidates in signs:
            for arrival in arrivals:
                if arrival.standing == "new":
                    self._try(arrival, candidates(arrival))
        for suspects in (self._suspects, self._mostly_the_same):
            for arrival in arrivals:
                if arrival.standing == "new":
                    self._mark_as_edited(arrival, suspects(arrival))
        return [arrival for arrival in arrivals if not self._is_known_copy(arrival)]

    def _is_known_copy(self, arrival: Arrival) -> bool:
        """Whether it was added before as a copy of a file that is being added with it now."""
        return arrival.standing == "new" and bool(self._same_place_and_bytes(arrival))

    def _take_digests(self, arrival: Arrival) -> None:
        file = arrival.file
        arrival.digests = file_digests(file, [self.size_read(file)], self._progress)
        if companions := find_companions(file, arrival.given).values():
            theirs = [file_digests(other, [], self._progress)[other.size] for other in companions]
            arrival.digests = {file.size: text_digest(arrival.digest + "".join(theirs))}

    def _same_place(self, arrival: Arrival) -> list[Source]:
        source = self._by_path.get(arrival.file.path)
        return [source] if source else []

    def _same_place_and_bytes(self, arrival: Arrival) -> list[Source]:
        path = arrival.file.path
        return [s for s in self._same_place(arrival) if s.state.seen[path] == arrival.digest]

    def _same_bytes(self, arrival: Arrival) -> list[Source]:
        same = self._by_digest.get(arrival.digest, [])
        return sorted(same, key=lambda source: not source.path.endswith(arrival.file.relative))

    def _same_opening(self, arrival: Arrival) -> list[Source]:
        if len(self._claimed) == len(self._sources):
            return []
        digests = []
        for options in dict.fromkeys(map(arrival.with_earlier, self._ways_of_reading)):
            with suppress(WorkbenchError):  # If no way fits, loading it will say why.
                digests += opening_digests(Reading(arrival.file, options).documents())
        alike = {s.id: s for digest in digests[::-1] for s in self._by_opening.get(digest, [])}
        arrival.alike = list(alike.values())
        return arrival.alike

    def _try(self, arrival: Arrival, candidates: list[Source]) -> None:
        for source in candidates:
            if arrival.standing == "new" and source.id not in self._claimed:
                self._compare(arrival, source)

    def _compare(self, arrival: Arrival, source: Source) -> None:
        state, path = source.state, arrival.file.path
        same_bytes = arrival.digest in state.seen.values()
        ending = f"/{arrival.file.folder_name}/{arrival.file.name}"
        same_class = path in state.seen or not state.path_label or source.path.endswith(ending)
        read_alike = same_class and arrival.given_options().items() <= state.options.items()
        through = state.read_through if read_alike else None
        after = Bookmark()
        if through and through["filter"] in ("", self._filter) and through["filter"] is not None:
            if arrival.digest == through["digest"] and state.finished:
                self._claim(arrival, source, "unchanged")
                return
            bookmark = Bookmark(**through["bookmark"])
            if arrival.digests.get(bookmark.size) == through["digest"] and bookmark.can_resume:
                after = bookmark
        try:
            reading = _reading_as(arrival, source, after)
            agreement, held = self._agreement(reading, source, after)
        except WorkbenchError:
            if same_bytes and read_alike:
                raise
            return  # It cannot even be read as that source was.
        here = source is self._by_path.get(path)
        if agreement == "different" or (agreement == "shorter" and here and not same_bytes):
            return
        # One row in common is no sign that two files which both exist are one.
        if here or same_bytes or agreement == "equal" or sum(held) > 1 or _is_gone(source):
            arrival.after, arrival.held = after, held
            self._claim(arrival, source, "continues")
            arrival.is_excerpt = agreement == "shorter"

    def _agreement(
        self, reading: Reading, source: Source, after: Bookmark
    ) -> tuple[_Agreement, bytearray]:
        held = bytearray()
        fresh = reading.documents(after)
        for stored in held_documents(self._store, source.id, after.rows):
            self._progress(f"Comparing {reading.file.name}", reading.file.done, reading.file.size)
            document = next((d for d in fresh if d.position >= stored.position), None)
            if document is None:
                return "shorter", held
            if not _is_same_row(document, stored):
                return "different", held
            held += bytes(stored.position - after.rows + 1 - len(held))
            held[-1] = True
        return ("longer" if not held or next(fresh, None) else "equal"), held

    def _claim(self, arrival: Arrival, source: Source, standing: Standing) -> None:
        self._claimed.add(source.id)
        arrival.source, arrival.standing = source, standing

    def _mark_as_edited(self, arrival: Arrival, suspects: Iterator[Source]) -> None:
        for source in suspects:
            if source.id not in self._claimed:
                self._claim(arrival, source, "edited")
                return

    def _suspects(self, arrival: Arrival) -> Iterator[Source]:
        yield from self._same_place(arrival)
        for source in self._same_bytes(arrival):
            # The same bytes under another class, while both files exist, are another document.
            if source.state.path_label is None or _is_gone(source):
                yield source
        for source in arrival.alike:
            moved = Path(source.path).name == arrival.file.name and _is_gone(source)
            # A load that was cut short left no sketch to go by.
            if moved or (len(source.state.openings) > 1 and not source.state.sketch):
                yield source

    def _mostly_the_same(self, arrival: Arrival) -> Iterator[Source]:
        if not self._by_hash or self._is_known_copy(arrival):
            return
        for options in dict.fromkeys(map(arrival.with_earlier, self._ways_of_reading)):
            with suppress(WorkbenchError):
                reading = Reading(arrival.file, replace(options, skip_malformed=True))
                # Where both files have ids, those keep rows from being doubled.
                has_ids = bool(reading.columns and reading.columns.id)
                if has_ids and all(map(_has_ids, self._sources)):
                    return
                sketch = sketch_of(self._reported(reading))
                shared = Counter(n for value in sketch for n in self._by_hash.get(value, ()))
                for number, _ in shared.most_common(_CLOSEST):
                    source = self._sources[number]
                    is_safe = has_ids and _has_ids(source)
                    if not is_safe and are_mostly_the_same(sketch, source.state.sketch):
                        yield source

    @cached_property
    def _by_hash(self) -> dict[int, list[int]]:
        """The places in `_sources` of those that may have been renamed, by what they sampled."""
        places = defaultdict(list)
        for place, source in enumerate(self._sources):
            # Two drafts or editions that both exist are two documents.
            is_one_text = source.state.report.get("unit") == "file"
            if source.id not in self._claimed and (not is_one_text or _is_gone(source)):
                for value in source.state.sketch:
                    places[value].append(place)
        return places

    def _reported(self, reading: Reading) -> Iterator[Document]:
        file = reading.file
        for count, document in enumerate(reading.documents()):
            if count % ROWS_BETWEEN_REPORTS == 0:
                self._progress(f"Comparing {file.name}", file.done, file.size)
            yield document


def _without_repeats(arrivals: list[Arrival]) -> list[Arrival]:
    """Each path once; and of files named one by one, each content once for each class."""
    first: dict[Any, Arrival] = {}
    for arrival in {arrival.file.path: arrival for arrival in arrivals}.values():
        file = arrival.file
        content = arrival.digest, class_in_name(file)
        first.setdefault(file.path if file.in_collection else content, arrival)
    return list(first.values())


def _has_ids(source: Source) -> bool:
    return "id" in source.state.report.get("columns", ())


def _is_gone(source: Source) -> bool:
    def exists(path: Path) -> bool:
        in_archive = any(parent.is_file() for parent in path.parents)
        return str(path) == STDIN or path.exists() or in_archive

    was_renamed = source.path not in source.state.seen
    return not any(map(exists, map(Path, source.state.seen if was_renamed else [source.path])))


def _is_same_row(fresh: Document, stored: Document) -> bool:
    def essence(document: Document, names: set[str]) -> tuple[Any, ...]:
        text = document.text.replace("\0", "\N{SYMBOL FOR NULL}")
        fields = {name: document.fields.get(name) for name in names}
        label = plain_label(document.label)
        return document.position, text, label, document.date, document.split, fields

    names = {name for name in stored.fields if not name.startswith("business_")} | {*fresh.fields}
    names.difference_update(_FROM_THE_PATH)
    return fresh.key == stored.key and essence(fresh, names) == essence(stored, names)
