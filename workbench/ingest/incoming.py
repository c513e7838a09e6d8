"""Giving each file that is being added its source.

A source is the file at a path. It goes to another path only with its very bytes: when its file was
moved, or rotated away. Which rows are known is decided row by row, and never here.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count, product
from pathlib import Path
from typing import Any

from workbench.ingest.alignment import LONG
from workbench.ingest.request import Request
from workbench_data.errors import WorkbenchError
from workbench_data.progress import Progress
from workbench_storage.formats.digests import file_digests
from workbench_storage.formats.files import STDIN, File, on_disk
from workbench_storage.formats.options import ReadOptions
from workbench_storage.formats.path_roles import class_in_name
from workbench_storage.formats.reader import Bookmark, FileReader
from workbench_storage.sources import Source, SourceState

_LATEST_TABLES = 100
"""How many sources a new file is tried as a continuation of."""
_DEPTHS = (2, 1, 0)
"""Among equal files, one that kept its folder and name has the first claim, then its name."""
_EQUAL_FILES_TRIED = 10
_FILES_BETWEEN_REPORTS = 256
_MARKING = ("region", "aside")


@dataclass(eq=False)
class IncomingFile:
    """A file being added, with what its source remembers from before."""

    file: File
    given: ReadOptions
    said: dict[str, Any]
    """Those of the given options that a source remembers. All files of a load share it."""
    source: Source
    digests: dict[int, str]
    """By the number of bytes that they cover."""
    is_known: bool = False
    """Whether its source was in the corpus before."""
    moved_from: str | None = None
    begins_with: Source | None = None
    """The source whose bytes it has, perhaps with more after them."""
    is_replacing: bool = False
    inherited: dict[str, Any] = field(default_factory=dict)
    """What the user said of other files that a new one would otherwise silently lack."""
    joins_word_lines: bool = False
    """Whether the corpus has CoNLL-U that was read verbatim, as `de le` where it says `du`."""

    @property
    def digest(self) -> str:
        return self.digests[self.file.size]

    def continues(self, source: Source) -> bool:
        return source.state.digest in (self.digest, self.digests.get(source.state.size))

    @property
    def has_its_old_bytes(self) -> bool:
        return self.is_known and self.continues(self.source)

    @property
    def is_named_as_before(self) -> bool:
        """Whether a move has left it the label and fields that its path gave it."""
        file, state = self.file, self.source.state
        if self.moved_from is None or self.moved_from.endswith(f"/{file.folder_name}/{file.name}"):
            return True
        is_named_by_path = file.in_collection or self.source.is_one_text or state.path_label
        return not (is_named_by_path or class_in_name(file))

    @property
    def is_read_as_before(self) -> bool:
        """Whether it has the same rows as before, though they may be marked otherwise."""
        before = self.source.state.options
        return not self.said or all(
            before.get(n) == v for n, v in self.said.items() if n not in _MARKING
        )

    @property
    def is_marked_anew(self) -> bool:
        before = self.source.state.options
        return bool(self.said) and any(
            before.get(n) != v for n, v in self.said.items() if n in _MARKING
        )

    @property
    def was_read_untidied(self) -> bool:
        """Whether an earlier release read it, which took every cell as it was."""
        state = self.source.state
        return "verbatim" in state.options and "verbatim" not in state.given

    def remembered_options(self) -> dict[str, Any]:
        """The options that the user gave for it, now or before."""
        earlier = self.source if self.is_known else self.begins_with
        return self._over(earlier.state.given if earlier else self.inherited)

    def reading(self, after: Bookmark | None = None) -> FileReader:
        state = self.source.state
        is_renewed = self.is_replacing and self.was_read_untidied
        if self.has_its_old_bytes and self.is_read_as_before and not is_renewed:
            # The bytes before a bookmark are those that chose the encoding.
            keeps_encoding = self.digest == state.digest or (after and after.size)
            reading = self._read_with(state.exact_options if keeps_encoding else state.options)
        elif (
            not self.is_known and (twin := self.begins_with) and twin.state.options.get("verbatim")
        ):
            reading = self._read_with(twin.state.options)
        else:
            reading = self._read_afresh()
        # A file that was rotated, or taken out of its folder, keeps the class that it had.
        if self.is_known and self.given.label is None and self.given.label_as is None:
            is_named = reading.path_label and not reading.is_labelled_by_stem
            reading.path_label = reading.path_label if is_named else state.path_label
        if self.is_known and self.given.split is None:
            reading.path_split = reading.path_split or state.path_split
        return reading

    def _read_afresh(self) -> FileReader:
        try:
            return self._read_with(self.remembered_options())
        except WorkbenchError:
            # What its earlier rows showed, such as the order of dates, may settle it.
            if self.is_known:
                with suppress(WorkbenchError):
                    return self._read_with(self.source.state.options)
            raise

    def _read_with(self, options: dict[str, Any]) -> FileReader:
        chosen = replace(self.given, **self._over(options)) if options else self.given
        reading = FileReader(self.file, chosen)
        is_unsettled = reading.report["format"] == "conllu" and reading.options.verbatim is None
        if self.joins_word_lines and is_unsettled:  # Or its sentences would be taken for new ones.
            return FileReader(self.file, replace(reading.options, verbatim=True))
        return reading

    def _over(self, options: dict[str, Any]) -> dict[str, Any]:
        now = self.said
        if not options:
            return now.copy()
        kept = {n: v for n, v in options.items() if n != "label_as" or "label" not in now}
        return kept | now


class SourceFinder:
    """Matches the files of one command with a corpus's sources."""

    def __init__(
        self, sources: list[Source], next_id: int, request: Request, progress: Progress
    ) -> None:
        self._sources, self._ids = sources, count(next_id)
        self._request, self._progress = request, progress
        self._said = _said(request.options)
        self._at = {s.state.location: s for s in sources if s.state.location}
        self._places = [source.state.location for source in sources]
        """Where each was before this load moved any."""
        self._tables = [s for s in sources if s.state.size and not s.is_one_text][-_LATEST_TABLES:]
        self._sizes_of_tables = [source.state.size for source in self._tables]
        self._usual: dict[str, dict[str, Any]] = {}
        """For each folder, the unit and the patterns that were given for all of its files."""
        for place, source in self._at.items():
            given, folder = source.state.given, _folder(place)
            if (usual := self._usual.get(folder)) is None:
                self._usual[folder] = {n: v for n, v in given.items() if n in ("unit", *_MARKING)}
            elif usual:
                self._usual[folder] = {n: v for n, v in usual.items() if given.get(n) == v}
        self._keeps_markup = any(source.state.given.get("keep_markup") for source in sources)
        read_with = [source.state.options for source in sources]
        self._has_word_lines = any(
            o.get("verbatim") and o["input_format"] == "conllu" for o in read_with
        )
        self._claimed: set[Source] = set()
        self._incoming: dict[str, IncomingFile] = {}
        self.retired: list[Source] = []
        """Sources whose place another file has taken."""

    @cached_property
    def _by_digest(self) -> dict[tuple[str, ...], list[Source]]:
        found = defaultdict(list)
        for (source, place), depth in product(
            zip(self._sources, self._places, strict=True), _DEPTHS
        ):
            found[_key(source.state.digest, place, depth)].append(source)
        return found

    def receive(self, files: Sequence[File]) -> list[IncomingFile]:
        for done, file in enumerate({file.path: file for file in files}.values()):
            if done % _FILES_BETWEEN_REPORTS == 0:
                self._progress("Looking at the files", done, len(files))
            self._incoming[file.path] = self._look_at(file)
        incoming_files = list(self._incoming.values())
        for depth, incoming in product(_DEPTHS if self._sources else (), incoming_files):
            if not incoming.is_known:
                self._follow_bytes(incoming, depth)
        for incoming in incoming_files:
            own = self._at.get(incoming.file.path)
            if own and own not in self._claimed:
                if incoming.is_known or self._request.mode == "as-new":
                    self._retire(own)
                else:
                    self._claim(incoming, own)
            incoming.source.id = incoming.source.id or next(self._ids)
        return incoming_files

    def _look_at(self, file: File) -> IncomingFile:
        """The file with its digests, and with the source at its path if it continues that."""
        own, request = self._at.get(file.path), self._request
        incoming = IncomingFile(file, request.options, self._said, _new_source(file), {})
        incoming.is_replacing = request.is_mirroring
        incoming.joins_word_lines = self._has_word_lines and not incoming.is_replacing
        if file.in_collection and (usual := self._usual.get(file.folder)):
            incoming.inherited = dict(usual)
        if self._keeps_markup:  # Or a text that came again would not be known.
            incoming.inherited["keep_markup"] = True
        if request.watch and has_a_row_on_each_line(incoming, own):
            read_before = min(own.state.size if own else 0, file.size)
            file.stop_at_last_line_end()
            file.size = max(file.size, read_before)
        self.take_digests(incoming)
        if own and incoming.continues(own):
            self._claim(incoming, own)
        return incoming

    def take_digests(self, incoming: IncomingFile) -> None:
        file = incoming.file
        own = self._at.get(file.path)
        sizes = [*self._sizes_of_tables, own.state.size] if own else self._sizes_of_tables
        incoming.digests = file_digests(file, incoming.given, sizes, self._progress)

    def gone_from(self, folders: Sequence[str]) -> list[Source]:
        """The sources whose files were in these folders or archives, and are no longer."""
        inside = tuple(f"{folder.rstrip('/')}/" for folder in folders)
        return [
            source
            for source in self._sources
            if source not in self._claimed
            and (place := source.state.location or source.path).startswith(inside)
            and not Path(place).is_file()
        ]

    def _follow_bytes(self, incoming: IncomingFile, depth: int) -> None:
        for source in self._begun_by(incoming, depth):
            incoming.begins_with = incoming.begins_with or source
            if source not in self._claimed and self._has_moved(source, incoming):
                self._claim(incoming, source)
                return

    def _begun_by(self, incoming: IncomingFile, depth: int) -> Iterator[Source]:
        same = self._by_digest.get(_key(incoming.digest, incoming.file.path, depth), [])
        while len(same) > 1 and same[-1] in self._claimed:
            same.pop()
        yield from reversed(same[-_EQUAL_FILES_TRIED:])
        if not depth and len(incoming.digests) > 1:
            yield from filter(incoming.continues, reversed(self._tables))

    def _has_moved(self, source: Source, incoming: IncomingFile) -> bool:
        place, file = source.state.location, incoming.file
        is_same = source.state.digest == incoming.digest
        if place is None or file.path == STDIN:
            return is_same and source.path == STDIN
        before, now = Path(place), Path(file.path)
        # Two people's files may well hold the same few words.
        is_short = source.is_one_text and file.size < LONG
        if is_short and before.name != now.name and before.parent != now.parent:
            return False
        return (is_same and self._is_gone(before, now)) or self._was_displaced(source, place)

    def _is_gone(self, before: Path, now: Path) -> bool:
        """Of the files in archives, only those in one that is being added can be seen."""
        if (archive := next(filter(Path.is_file, before.parents), None)) is None:
            return not before.exists()
        return archive in now.parents and before.as_posix() not in self._incoming

    def _was_displaced(self, source: Source, place: str) -> bool:
        """Whether another file now stands at its place."""
        if incoming := self._incoming.get(place):
            return not incoming.continues(source)
        if not Path(place).is_file():
            return False
        size = [source.state.size]
        found = file_digests(on_disk(Path(place)), self._request.options, size, self._progress)
        return source.state.digest not in found.values()

    def _claim(self, incoming: IncomingFile, source: Source) -> None:
        self._claimed.add(source)
        incoming.source, incoming.is_known = source, True
        state, path = source.state, incoming.file.path
        if path not in (state.location, STDIN):
            incoming.moved_from = state.location or STDIN
            if source.path in (state.location, STDIN):
                source.path = path
            state.location = path

    def _retire(self, source: Source) -> None:
        if source.path == source.state.location:
            source.path = f"{source.path} (earlier, {source.id})"
        source.state.location = None
        self.retired.append(source)


def has_a_row_on_each_line(incoming: IncomingFile, source: Source | None) -> bool:
    file, head = incoming.file, incoming.file.head()
    if file.decompressor or file.in_archive or b"\0" in head:
        return False
    options = (source.state.options if source else {}) | incoming.remembered_options()
    return (
        options.get("unit") == "line"
        or options.get("input_format") in ("csv", "tsv", "jsonl", "fasttext")
        or file.suffix in (".csv", ".tsv", ".jsonl", ".ndjson", ".pos", ".neg")
        or head.startswith(b"__label__")
        or b"}\n{" in head
    )


def _new_source(file: File) -> Source:
    return Source(0, file.path, SourceState(None if file.path == STDIN else file.path))


def _said(options: ReadOptions) -> dict[str, Any]:
    given = vars(options) | {n: list(getattr(options, n)) or None for n in _MARKING}
    return {name: v for name, v in given.items() if v is not None and name != "skip_malformed"}


def _folder(place: str) -> str:
    return place.rpartition("/")[0]


def _key(digest: str, place: str | None, depth: int) -> tuple[str, ...]:
    """A digest with the last parts of a path."""
    return digest, *(place or "").split("/")[::-1][:depth]
