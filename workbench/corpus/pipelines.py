"""Having a spaCy pipeline read a corpus, in batches that commit, so that it can carry on."""

import shlex
from collections.abc import Iterator
from dataclasses import asdict

import numpy as np

from workbench.corpus.chunking import read_stream
from workbench.corpus.makers import SpacyMaker, spacy_layers, spacy_maker
from workbench.corpus.parts_of_speech import has_own_tags
from workbench.corpus.selection import Selection
from workbench.pretrained.pipelines import Pipeline
from workbench_analysis.arrays import Ints, ranges
from workbench_analysis.sequence.pipelines import PIPELINE_LAYERS, Piece, annotations, pieces_of
from workbench_analysis.stream import TAG, intern
from workbench_analysis.text.language import UNDETERMINED, Language
from workbench_data.errors import WorkbenchError
from workbench_data.progress import Progress
from workbench_storage.documents import read_documents
from workbench_storage.layers import Values, fill_layers
from workbench_storage.schema import READ_BY_SPACY

TOKENS_IN_A_COMMIT = 30_000
_TOKENS_BETWEEN_REPORTS = 3_000
_DOCUMENTS_READ_AT_A_TIME = 200
_ANY_LANGUAGE = "xx"

_Placed = tuple[int, Piece]
"""A piece, after the position of its first token in the corpus."""


def check_language(whole: Selection, pipeline: Pipeline) -> None:
    own, its = whole.language, Language(pipeline.language)
    if own.code not in (its.code, UNDETERMINED) and its.code != _ANY_LANGUAGE:
        name = whole.corpus.name
        raise WorkbenchError(
            f"The pipeline {pipeline.name!r} is for {its.name}, and {name!r} is in {own.name}.",
            f"Give one for {own.name}. If the corpus is in {its.name}, first run "
            f"`retokenize {shlex.quote(name)} --language {its.code}`.",
        )


def unread_tokens(whole: Selection) -> int:
    marks = map(whole.stored_layer(READ_BY_SPACY).read, whole.runs)
    return whole.tokens - sum(int(np.count_nonzero(each)) for each in marks)


def read_with(whole: Selection, pipeline: Pipeline, progress: Progress) -> int:
    """Annotate what it has not read, and say how many tokens that was. The caller is sole writer.

    No token loses a value, and the pipeline's tags are not mixed with another set.
    """
    own = spacy_layers(whole) | ({READ_BY_SPACY, *PIPELINE_LAYERS} - set(whole.corpus.layers))
    own |= set() if has_own_tags(whole) else {TAG}
    maker = asdict(spacy_maker(whole) or SpacyMaker(pipeline.name, pipeline.version))
    stage, total, done = f"Annotating {whole.corpus.name}", unread_tokens(whole), 0
    for batch in _gathered(_unread_pieces(whole), TOKENS_IN_A_COMMIT):
        columns: dict[str, list[str]] = {layer: [] for layer in PIPELINE_LAYERS}
        for some in _gathered(iter(batch), _TOKENS_BETWEEN_REPORTS):
            progress(stage, done, total)
            for layer, column in annotations(pipeline.nlp, [piece for _, piece in some]).items():
                columns[layer] += column
            done += sum(len(piece.words) for _, piece in some)
        positions = _positions(batch)
        values: dict[str, Values] = {
            layer: intern(column)
            for layer, column in columns.items()
            if any(column) and (layer != TAG or TAG in own)
        }
        values[READ_BY_SPACY] = np.zeros(len(positions), np.int32), ["read"]
        makers = dict.fromkeys(own.intersection(values), maker)
        fill_layers(whole.store, whole.corpus, positions, values, makers)
    return done


def _unread_pieces(whole: Selection) -> Iterator[_Placed]:
    store, tokens_before, documents_before = whole.store, 0, 0
    for run in whole.runs:
        is_unread = whole.stored_layer(READ_BY_SPACY).read(run) == 0
        stream = read_stream(store, whole.corpus, run, None, whole.vocabulary.words)
        bounds = stream.document_bounds
        # A document is read from its start, so if any of it is left, its last token is.
        filled = np.flatnonzero(np.diff(bounds))
        places = filled[is_unread[bounds[filled + 1] - 1]]
        for at in range(0, len(places), _DOCUMENTS_READ_AT_A_TIME):
            some = places[at : at + _DOCUMENTS_READ_AT_A_TIME]
            ids = whole.document_ids[documents_before + some].tolist()
            texts = read_documents(store, ids)
            for place, document in zip(some.tolist(), ids, strict=True):
                start = int(bounds[place])
                first, last = np.searchsorted(stream.sentence_bounds, bounds[place : place + 2])
                sentences = stream.sentence_bounds[first : last + 1] - start
                for piece in pieces_of(texts[document].text, stream.document(place), sentences):
                    if is_unread[start + piece.start]:
                        yield tokens_before + start + piece.start, piece
        tokens_before += run.tokens
        documents_before += run.documents


def _gathered(pieces: Iterator[_Placed], least_tokens: int) -> Iterator[list[_Placed]]:
    batch, tokens = [], 0
    for placed in pieces:
        batch.append(placed)
        tokens += len(placed[1].words)
        if tokens >= least_tokens:
            yield batch
            batch, tokens = [], 0
    if batch:
        yield batch


def _positions(batch: list[_Placed]) -> Ints:
    starts, lengths = np.array([(start, len(piece.words)) for start, piece in batch]).T
    return ranges(starts, lengths)
