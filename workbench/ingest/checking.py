"""Checking a corpus's documents against its tokens, and against the files that they came from."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from workbench.ingest.identity import plain_id
from workbench.ingest.marking import Markers
from workbench.results.tables import quantity
from workbench_analysis.arrays import Ints
from workbench_data.documents import text_digest
from workbench_data.errors import WorkbenchError
from workbench_data.progress import Progress
from workbench_storage import holdings
from workbench_storage.blocks import read_digests, read_document_ids
from workbench_storage.corpora import Corpus
from workbench_storage.documents import read_texts
from workbench_storage.formats.digests import file_digests
from workbench_storage.formats.files import File, find_files
from workbench_storage.formats.options import ReadOptions
from workbench_storage.formats.reader import FileReader
from workbench_storage.formats.values import plain_label
from workbench_storage.leftovers import rows_set_aside
from workbench_storage.sources import Source, read_sources
from workbench_storage.store import Store

_TEXTS_AT_A_TIME = 2_000
_NAMED = 5


def text_faults(store: Store, corpus: Corpus, progress: Progress) -> list[str]:
    """Whether the documents are the very ones whose tokens are stored."""
    ids, digests = read_document_ids(store, corpus), read_digests(store, corpus)
    is_sound = len(holdings.read_owners(store, corpus.id)) == len(ids)
    for start in range(0, len(ids), _TEXTS_AT_A_TIME):
        progress(f"Checking the texts of {corpus.name}", start, len(ids))
        some = slice(start, start + _TEXTS_AT_A_TIME)
        is_sound &= list(map(text_digest, read_texts(store, ids[some]))) == digests[some].tolist()
    return [] if is_sound else ["documents and their tokens disagree"]


def file_faults(store: Store, corpus: Corpus, progress: Progress) -> list[str]:
    """Whether each source holds its file's rows, where that file still begins as it did."""
    ids, digests = read_document_ids(store, corpus), read_digests(store, corpus)
    aside = {(source_id, row.position) for source_id, row, _ in rows_set_aside(store, corpus.id)}
    faults, markers = [], Markers()
    sources = read_sources(store, corpus.id)
    places = holdings.read_places(store, [source.id for source in sources])
    places = places[places[:, 1] == 0]
    owners = places[:, 0].copy()
    for source, reading in _readings(sources, progress):
        own = slice(*owners.searchsorted([source.id, source.id + 1]))
        documents = places[own, 3]
        has_labels = bool(reading.columns and reading.columns.label)
        texts = digests[ids.searchsorted(documents)]
        held = _held(store, source, places[own, 2], texts, documents if has_labels else None)
        is_whole = source.state.finished and source.state.filter == ""
        with_ids, wrong, expected = set(), 0, next(held, None)
        for row in markers.documents(reading):
            progress(f"Checking {reading.file.name}", reading.file.done, reading.file.size)
            digest = text_digest(row.text)
            identity = row.key and hash((digest, plain_id(row.key)))
            while expected and expected.position < row.position:
                wrong, expected = wrong + 1, next(held, None)
            if expected and expected.position == row.position:
                is_mislabelled = has_labels and expected.label != plain_label(row.label)
                wrong += expected.digest != digest or is_mislabelled
                expected = next(held, None)
            elif is_whole and (source.id, row.position) not in aside:
                wrong += not row.key or identity not in with_ids
            with_ids.add(identity)
        if wrong := wrong + bool(expected) + sum(1 for _ in held):
            faults.append(f"{source.path} and the corpus differ in {quantity(wrong, 'row')}")
    return faults[:_NAMED]


class _HeldRow(NamedTuple):
    position: int
    digest: int
    label: str | None
    """As the source has it, before any correction."""


def _held(
    store: Store, source: Source, positions: Ints, digests: Ints, labelled: Ints | None
) -> Iterator[_HeldRow]:
    for start in range(0, len(positions), _TEXTS_AT_A_TIME):
        some = slice(start, start + _TEXTS_AT_A_TIME)
        found, _ = holdings.read_holdings(
            store, [] if labelled is None else labelled[some].tolist()
        )
        own = (held for held in found if held.source_id == source.id and not held.former)
        labels = {held.position: plain_label(held.cells.label) for held in own}
        for position, digest in zip(positions[some].tolist(), digests[some].tolist(), strict=True):
            yield _HeldRow(position, digest, labels.get(position))


def _readings(sources: list[Source], progress: Progress) -> Iterator[tuple[Source, FileReader]]:
    by_outer_file: dict[Path, dict[str, Source]] = defaultdict(dict)
    for source in sources:
        if location := source.state.location:
            places = Path(location), *Path(location).parents
            if outer := next((place for place in places if place.is_file()), None):
                by_outer_file[outer][location] = source
    for outer, inside in by_outer_file.items():
        with ExitStack() as stack, suppress(WorkbenchError):  # It is no longer what was added.
            for file in find_files(outer, stack).files:
                if file.path in inside and (reading := _as_read(file, inside[file.path], progress)):
                    yield inside[file.path], reading


def _as_read(file: File, source: Source, progress: Progress) -> FileReader | None:
    state = source.state
    options = replace(ReadOptions(**state.exact_options), skip_malformed=True)
    file.size = min(file.size, state.size or file.size)
    is_same = file_digests(file, options, [], progress)[file.size] == state.digest
    return FileReader(file, options) if is_same else None
