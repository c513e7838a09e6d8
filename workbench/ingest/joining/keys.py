"""Which documents a sheet's cell names: by file name, id, number, text or any field."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

from workbench.corpus.selection import Selection
from workbench.ingest.identity import plain_id
from workbench_data.documents import text_digest
from workbench_data.errors import AmbiguityError, WorkbenchError, listed, unknown
from workbench_storage.blocks import read_digests
from workbench_storage.formats.columns.choosing import TEXT_NAMES
from workbench_storage.formats.markup import without_markup
from workbench_storage.formats.sheets import Sheet
from workbench_storage.formats.values import as_key, plain_label, plain_name

FILE, NUMBER, TEXT, ID = "file", "document", "text", "key"

_NUMBER_NAMES = {"document", "doc", "document_number", "doc_number"}
_ID_NAME = re.compile(r"(^|_)(id|key|code)$")
_FILE_NAME = re.compile(r"file|path|name|(^|_)(doc|document|source|id)$")
_EXTENSIONS = re.compile(r"(\.\w{1,6})?\.(gz|bz2|xz|zst)$|\.\w{1,6}$")


class AmbiguousNameError(Exception):
    """A name without its folder fits several files."""


class FileNames:
    """Files by any ending of their paths, with or without the extension, in any letter case."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._whole: dict[str, list[str]] = defaultdict(list)
        self._stems: dict[str, list[str]] = defaultdict(list)
        for path in paths:
            for ending in _endings(path):
                self._whole[ending].append(path)
                self._stems[_EXTENSIONS.sub("", ending)].append(path)

    def find(self, name: str) -> list[str]:
        """The sheet may have been made on another machine, so its longest known ending counts."""
        endings = list(_endings(name))
        # A folder that is named and unknown may be another class's, unless the path is absolute.
        tried = endings if re.match(r"[/\\~]|\w:", name) else endings[:1]
        found = (self._whole.get(each) or self._stems.get(each) for each in tried)
        paths = next(filter(None, found), [])
        return [name] if name in paths else paths


def _endings(path: str) -> Iterator[str]:
    plain = unicodedata.normalize("NFC", path).casefold().replace("\\", "/")
    parts = [part for part in plain.split("/") if part not in ("", ".", "..")]
    return ("/".join(parts[start:]) for start in range(len(parts)))


@dataclass(frozen=True)
class Key:
    column: str
    target: str
    """A field, or else the documents' file, number or text."""
    documents: Callable[[Any], list[int]]
    """Those that a cell names."""


class KeyFinder:
    def __init__(self, selection: Selection, sheet: Sheet) -> None:
        self._selection, self._sheet, self._sample = selection, sheet, sheet.sample
        self._ids: list[int] = selection.document_ids.tolist()
        self._lookup = cache(self._new_lookup)
        self._fields = {_bare(name): name for name in selection.corpus.fields}

    def key(self, on: str | None) -> Key:
        """`on` is COLUMN or COLUMN=FIELD. What it leaves open is found by what matches."""
        column, target = self._parsed(on)
        if column and target:
            return Key(column, target, self._lookup(target))
        columns = [column] if column else self._sample.names
        keys = [
            Key(name, each, self._lookup(each))
            for name in columns
            for each in self._targets(name, is_told=bool(column))
        ]
        hits = {key: self._hits(key) for key in keys}
        most = max(hits.values(), default=0)
        if not most:
            raise self._nothing_matches(columns)
        # A surer kind of key wins, even if a few of its cells are wrong.
        ranks = {key: self._rank(key) for key in keys if 2 * hits[key] >= most}
        best = [key for key in ranks if ranks[key] == min(ranks.values())]
        rivals = [key.column for key in best]
        if len(rivals) > 1 and best[0].target not in (FILE, ID, NUMBER, TEXT):
            raise AmbiguityError(
                f"Several columns of {self._sheet.file.name} match a field: {listed(rivals)}.",
                "Choose one with --on.",
                "on",
                self._sample.examples(rivals),
            )
        return max(best, key=hits.__getitem__)

    def _parsed(self, on: str | None) -> tuple[str | None, str | None]:
        if on is None or on in self._sample.names or "=" not in on:
            return on and self._sample.column(on), None
        column, _, target = (part.strip() for part in on.rpartition("="))
        known = [FILE, TEXT, *self._selection.field_names]
        if target not in known:
            raise unknown("field", target, dict.fromkeys(known))
        return self._sample.column(column), target

    def _targets(self, column: str, *, is_told: bool) -> list[str]:
        """Row numbers fit files, ids and documents by chance, so those need a telling name."""
        name, cells = _bare(column), [str(cell) for cell in self._sample.values[column]]
        are_counted = all(len(cell) < 9 and cell.isdecimal() for cell in cells)
        is_distinct = len(set(cells)) == len(cells)
        field = self._fields.get(name)
        conditions = {
            FILE: is_told or not are_counted or bool(_FILE_NAME.search(name)),
            ID: is_told or not are_counted or bool(_ID_NAME.search(name)),
            NUMBER: name in _NUMBER_NAMES or (is_told and are_counted and not field),
            TEXT: is_told or name in TEXT_NAMES,
        }
        targets = [target for target, holds in conditions.items() if holds]
        field = field or (name if name == "label" and is_told else None)
        may_be_key = is_told or is_distinct or _ID_NAME.search(name)
        return [*targets, field] if field and field != FILE and may_be_key else targets

    def _rank(self, key: Key) -> tuple[int, bool]:
        name = _bare(key.column)
        if key.target == NUMBER:
            return 0 if name in _NUMBER_NAMES else 6, False
        of_a_field = 2 if _ID_NAME.search(name) else 5
        return {ID: 1, FILE: 3, TEXT: 4}.get(key.target, of_a_field), self.names_groups(key)

    def names_groups(self, key: Key) -> bool:
        """Whether it names what documents share, such as their author, and not the documents."""
        if key.target in (FILE, NUMBER, TEXT, ID):
            return False
        counts = self._selection.field(key.target).counts()
        return any(count > 1 for value, count in counts.items() if value is not None)

    def _hits(self, key: Key) -> int:
        def matches(cell: Any) -> bool:
            try:
                return bool(key.documents(cell))
            except AmbiguousNameError:
                return True

        if hits := sum(map(matches, self._sample.values[key.column])):
            return hits
        # A corpus may be a small part of what a long sheet describes.
        is_likely = key.target not in (FILE, ID, TEXT) or _ID_NAME.search(_bare(key.column))
        return bool(is_likely) and any(matches(r.get(key.column)) for r in self._sheet.records())

    def _new_lookup(self, target: str) -> Callable[[Any], list[int]]:
        selection = self._selection
        if target == TEXT:
            by_text = self._grouped(read_digests(selection.store, selection.corpus).tolist())
            return lambda cell: (
                by_text.get(text_digest(str(cell)))
                or by_text.get(text_digest(without_markup(str(cell))), [])
            )
        if target == FILE:
            return self._by_file()
        exact = self._grouped(selection.field(target).map(as_key))
        loose = self._grouped(selection.field(target).map(_loose))
        # Ids that differ only in their capitals or zeros are other ids, if the corpus has both.
        alike = {_loose(key) for key, ids in exact.items() if len(ids) < len(loose[_loose(key)])}
        return lambda cell: (
            exact.get(as_key(cell))
            or ([] if _loose(cell) in alike else loose.get(_loose(cell), []))
        )

    def _by_file(self) -> Callable[[Any], list[int]]:
        selection = self._selection
        own = list(selection.field(FILE)) if FILE in selection.corpus.fields else []
        sources = list(selection.field("source"))
        # A copy, or an export that was added again, has only the field.
        by_path = self._grouped(
            name if name and not source.endswith(str(name)) else source
            for source, name in zip(sources, own or sources, strict=True)
        )
        names = FileNames(map(str, by_path))

        def documents(cell: Any) -> list[int]:
            paths = names.find(as_key(cell) or "")
            if len(paths) > 1:
                raise AmbiguousNameError
            return by_path.get(paths[0], []) if paths else []

        return documents

    def _grouped(self, values: Iterable[Any]) -> dict[Any, list[int]]:
        groups = defaultdict(list)
        for document, value in zip(self._ids, values, strict=True):
            if value is not None:
                groups[value].append(document)
        return dict(groups)

    def _nothing_matches(self, columns: list[str]) -> WorkbenchError:
        corpus, file = self._selection.corpus.name, self._sheet.file.name
        fields = list(dict.fromkeys([FILE, *self._selection.field_names]))
        what = f"The column {columns[0]!r}" if len(columns) == 1 else "No column"
        verb = "holds no" if len(columns) == 1 else "holds a"
        return WorkbenchError(
            f"{what} of {file} {verb} file name, id or document number of {corpus!r}.",
            f"Give --on COLUMN=FIELD. The columns are {listed(self._sample.names, 20)}; "
            f"the fields are {listed(fields, 20)}.",
        )


def _bare(name: str) -> str:
    return plain_name(name) or name


def _loose(value: Any) -> str | None:
    key = as_key(value)
    return key and plain_label(plain_id(key) or key)
