"""The documents that `copy` is to copy, and how a copy of just those is known again."""

import shlex
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from workbench.corpus.asides import with_asides_counted
from workbench.corpus.conditions import parse_condition
from workbench.corpus.editions import edition_of, is_outdated
from workbench.corpus.languages import todays_language
from workbench.corpus.pieces import PIECE_WORDS, Cutting, dividing_field, stored_documents
from workbench.corpus.schemes import labelled_fields, stored_scheme
from workbench.corpus.selection import Selection
from workbench.corpus.study import Study
from workbench.features.store.forms import ALL_ASIDES
from workbench.results.tables import quantity
from workbench_analysis.arrays import Ints
from workbench_analysis.text.language import Language
from workbench_data.corpora import BUNDLED
from workbench_data.documents import Document
from workbench_data.errors import WorkbenchError, unknown
from workbench_data.origins import is_origin_field
from workbench_data.progress import Progress
from workbench_storage.corpora import Corpus, find_corpus
from workbench_storage.revisions import EVERYTHING
from workbench_storage.sources import SourceState, read_sources
from workbench_storage.store import Store


class Wanted(NamedTuple):
    where: str | None
    each: str | None
    words: int | None
    asides: str | None
    sample: int | None
    seed: int

    @property
    def is_everything(self) -> bool:
        return not (self.where or self.each or self.words or self.asides or self.sample)

    def drawn(self, total: int) -> Ints | None:
        """The rising places of a sample, or None for all."""
        if not self.sample or self.sample >= total:
            return None
        return np.sort(np.random.default_rng(self.seed).choice(total, self.sample, replace=False))


@dataclass(frozen=True)
class Originals:
    origin: str
    """The name of the copy's source, which tells what was copied, and at which revision."""
    state: SourceState
    documents: Callable[[], Iterable[Document]]
    total: int | None = None
    """If that is known before they are cut."""
    tokenizer: str | None = None
    language: Language | None = None
    notices: Sequence[str] = ()

    def numbered(self) -> Iterator[Document]:
        for position, document in enumerate(self.documents()):
            document.position = position
            yield document

    def is_copied_as(self, store: Store, name: str) -> bool:
        """Refuses a name that is neither free nor that of a copy which these can finish."""
        if not (taken := find_corpus(store, name)):
            return False
        is_whole = taken.documents == self.total
        is_alike = [source.path for source in read_sources(store, taken.id)] == [self.origin]
        if not is_alike or not (is_whole or edition_of(store, taken) == self.state.edition):
            raise WorkbenchError(
                f"There is already a corpus named {name!r}, and it is not a copy of this as it is.",
                "Choose another name, or `remove` that corpus.",
            )
        return is_whole


def find_originals(study: Study, name: str, wanted: Wanted) -> Originals:
    loaded = find_corpus(study.store, name)
    if name not in BUNDLED or not wanted.is_everything or (loaded and _is_changed(loaded)):
        return _from_store(study, name, wanted)
    if loaded and is_outdated(study.store, loaded):
        stored = _from_store(study, name, wanted)
        return Originals(f"copy:{name}", stored.state, stored.documents, stored.total)
    bundled = BUNDLED[name]

    def shipped() -> Iterator[Document]:
        """So the corpus need not even be loaded."""
        for document in _reported(bundled.documents(), study.progress, name, bundled.size):
            yield replace(document, tagged=None)

    return Originals(f"copy:{name}", SourceState(edition=bundled.edition), shipped, bundled.size)


def _is_changed(corpus: Corpus) -> bool:
    has_work = corpus.revisions.fields or corpus.revisions.codes
    return bool(has_work) or any(map(is_origin_field, corpus.fields))


def _from_store(study: Study, name: str, wanted: Wanted) -> Originals:
    kinds = _kinds_of_aside(study.select(name), wanted) if wanted.asides else []
    selection = study.select(name, wanted.where)
    corpus, notices = selection.corpus, _lost_draws(selection)
    origin = f"copy:{name}@{corpus.revisions.last_change(EVERYTHING)} {wanted.where or ''}".rstrip()
    for option in ("each", "words", "asides"):
        origin += f" {option} {value}" if (value := getattr(wanted, option)) else ""
    if wanted.each or wanted.words or selection.cuts_documents:
        cutting = Cutting(
            selection, wanted.each and dividing_field(selection, wanted.each), wanted.words
        )
        notices += _cutting_notices(cutting)
        read, total, is_sample = _pieces(cutting, wanted, study.progress)
    else:
        read, total, is_sample = _whole(selection, wanted, study.progress)
    files = read_sources(study.store, corpus.id)
    label_fields = sorted({field for file in files for field in file.state.label_fields})
    return Originals(
        origin + (f" sample {wanted.sample}, seed {wanted.seed}" if is_sample else ""),
        SourceState(label_fields=label_fields, edition=edition_of(study.store, corpus)),
        lambda: (with_asides_counted(document, kinds) for document in read()) if kinds else read(),
        total,
        corpus.tokenizer,
        todays_language(selection),
        notices,
    )


class _Reading(NamedTuple):
    read: Callable[[], Iterable[Document]]
    total: int | None
    is_sample: bool


def _whole(selection: Selection, wanted: Wanted, progress: Progress) -> _Reading:
    drawn = wanted.drawn(len(selection))
    ids = selection.document_ids if drawn is None else selection.document_ids[drawn]

    def read() -> Iterator[Document]:
        name = selection.corpus.name
        return _reported(stored_documents(selection, ids), progress, name, len(ids))

    return _Reading(read, len(ids), drawn is not None)


def _pieces(cutting: Cutting, wanted: Wanted, progress: Progress) -> _Reading:
    every = partial(cutting.documents, progress)
    drawn = wanted.drawn(sum(1 for _ in every())) if wanted.sample else None
    if drawn is None:
        return _Reading(every, None, False)
    chosen = set(drawn.tolist())
    return _Reading(lambda: (p for at, p in enumerate(every()) if at in chosen), len(drawn), True)


def _reported(
    documents: Iterable[Document], progress: Progress, name: str, total: int
) -> Iterator[Document]:
    for done, document in enumerate(documents):
        progress(f"Copying {name}", done, total)
        yield document


def _kinds_of_aside(whole: Selection, wanted: Wanted) -> list[str]:
    known, name = whole.structure.asides, whole.corpus.name
    if not known:
        raise WorkbenchError(f"{name!r} has no asides.", "Leave out --asides.")
    asked = [kind.strip() for kind in (wanted.asides or "").split(",")]
    if missing := [kind for kind in asked if kind not in (*known, ALL_ASIDES)]:
        raise unknown("kind of aside", missing[0], known)
    fields = [*(parse_condition(wanted.where).fields if wanted.where else ()), wanted.each]
    if early := [f for f in fields if f in known and not whole.has_field(f)]:
        raise WorkbenchError(
            f"{early[0]!r} is a field only once its asides are in the text.",
            f"Run `copy {shlex.quote(name)} NAME --asides` first, and then pick from that copy.",
        )
    return list(known) if ALL_ASIDES in asked else asked


def _cutting_notices(cutting: Cutting) -> list[str]:
    notices, left_out = [], cutting.tokens_left_out
    if left_out == cutting.selection.tokens:
        raise WorkbenchError(
            f"None of this text has a {cutting.each}." if cutting.each else "This has no words.",
            f"`fields {shlex.quote(cutting.selection.corpus.name)}` shows what it has.",
        )
    if left_out:
        notices.append(f"Left out, as in no {cutting.each}: {quantity(left_out, 'token')}.")
    if cutting.words:
        notices.append(
            f"The last piece of each {cutting.each or 'document'} has what remains. "
            f"--where {PIECE_WORDS}={cutting.words} keeps to the full ones."
        )
    return notices


def _lost_draws(selection: Selection) -> list[str]:
    return [
        f"The copy does not know which labels of {field!r} were drawn at random. The others are "
        "the hardest, so a test there understates a model."
        for field in labelled_fields(selection)
        if stored_scheme(selection, field).seed is not None
    ]
