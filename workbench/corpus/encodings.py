"""Documents as a pretrained model reads them. Each is read once, and kept in the store."""

from collections.abc import Iterator
from time import monotonic

import numpy as np

from workbench.corpus.selection import Selection
from workbench.corpus.study import Study
from workbench.corpus.tokenisation import english_notices
from workbench.pretrained.identity import OFFERED, Pretrained, full_name
from workbench.pretrained.loading import Loader
from workbench_analysis.arrays import Bools, Floats, Ints, bounds_of
from workbench_analysis.neural.passages import Passages
from workbench_data.progress import within
from workbench_storage import encodings
from workbench_storage.documents import read_texts
from workbench_storage.encodings import ENDS, VECTORS, Encoded, Encoding

_TOKENS_IN_THE_FIRST_STEP, _SECONDS_IN_A_STEP = 4_000, 2
"""Steps double until they take so long. One is the most that an interruption loses."""


def loader_of(study: Study) -> Loader:
    return Loader(study.progress, study.ask, study.downloads)


def encoder_named(study: Study, selection: Selection, given: str) -> Pretrained:
    """The revision that has already read the corpus, if one has. Its vectors then need no model."""
    name = full_name(given, selection.language.code)
    if name == OFFERED["english"].name:
        study.corpus_notices[name] = english_notices("That encoder", selection.language)
    revision = encodings.stored_revision(study.store, selection.corpus.id, name)
    if revision and not (stored := Pretrained(name, revision, is_asked_for=True)).is_folder:
        return stored
    return loader_of(study).find(name)


def vectors_of(
    study: Study, selection: Selection, model: Pretrained, rows: Ints | None = None
) -> Floats:
    """A row for each document, or for those at some places. It is shared, so leave it as it is."""
    key = "vectors", model, rows is None or rows.tobytes()
    return selection.cached(key, lambda: passages_of(study, selection, model, rows).by_document())


def passages_of(
    study: Study, selection: Selection, model: Pretrained, rows: Ints | None = None
) -> Passages:
    """Of every document, or those at some places. The model is loaded only if one is new to it."""

    def gathered() -> Passages:
        selection.check_whole_documents()
        places = np.arange(len(selection)) if rows is None else rows
        ids = selection.document_ids[places]
        study.progress("Reading vectors", 0, None)
        stored = encodings.read_encoded(study.store, _encoding(selection, model), ids)
        found = {each.document_id: each for each in stored}
        if len(missing := places[~np.isin(ids, list(found))]):
            made = _encoded(study, selection, model, np.unique(missing))
            found |= {each.document_id: each for each in made}
        return _unpacked([found[document] for document in ids.tolist()])

    return selection.cached(("passages", model, rows is None or rows.tobytes()), gathered)


def are_encoded(study: Study, selection: Selection, model: Pretrained) -> Bools:
    """For each document, whether its vectors are in the store."""
    stored = encodings.encoded_documents(study.store, _encoding(selection, model))
    return np.isin(selection.document_ids, stored)


def _encoding(selection: Selection, model: Pretrained) -> Encoding:
    return Encoding(selection.corpus.id, model.name, model.revision, model.classifies)


def _encoded(
    study: Study, selection: Selection, model: Pretrained, rows: Ints
) -> Iterator[Encoded]:
    lengths = np.diff(selection.document_bounds)[rows] + 1
    order = np.argsort(lengths, kind="stable")  # Texts of one length share a batch.
    ids, bounds = selection.document_ids[rows[order]], bounds_of(lengths[order])
    stage = f"Encoding {len(rows):,} documents" if len(rows) > 1 else "Encoding"
    store = study.store.for_keeping()
    if bounds[-2] > _TOKENS_IN_THE_FIRST_STEP and study.store.is_for_reading:
        study.store.check_writable()  # Minutes of work are not begun unasked.
    network = loader_of(study).network(model)
    for step in _steps(bounds):
        texts = read_texts(store, ids[step])
        report = within(study.progress, stage, *bounds[[step.start, step.stop, -1]].tolist())
        encoded = list(_packed(ids[step], network.passages(texts, report)))
        if store.takes_changes:
            encodings.write_encoded(store, _encoding(selection, model), encoded, texts)
        yield from encoded


def _steps(bounds: Ints) -> Iterator[slice]:
    start, tokens, count = 0, _TOKENS_IN_THE_FIRST_STEP, len(bounds) - 1
    while start < count:
        stop, began = min(int(bounds.searchsorted(bounds[start] + tokens)), count), monotonic()
        yield slice(start, stop)
        start, tokens = stop, tokens * (2 if monotonic() - began < _SECONDS_IN_A_STEP else 1)


def _packed(ids: Ints, passages: Passages) -> Iterator[Encoded]:
    ends, vectors = passages.ends.astype(ENDS), passages.vectors.astype(VECTORS)
    for document, start, stop in zip(
        ids.tolist(), passages.bounds, passages.bounds[1:], strict=False
    ):
        yield Encoded(document, ends[start:stop].tobytes(), vectors[start:stop].tobytes())


def _unpacked(encoded: list[Encoded]) -> Passages:
    ends = np.frombuffer(b"".join(each.ends for each in encoded), ENDS).astype(np.int64)
    vectors = np.frombuffer(b"".join(each.vectors for each in encoded), VECTORS)
    bounds = bounds_of([len(each.ends) // ENDS.itemsize for each in encoded])
    return Passages(vectors.reshape(len(ends), -1), ends, bounds)
