"""A stored model of any kind, and what has become of the documents that it was made from."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, Self, TypeVar

import numpy as np

from workbench.corpus.cache import Cache
from workbench.corpus.selection import Selection
from workbench.corpus.study import Study
from workbench.models.kinds import ModelKind, readable_kind
from workbench.results.result import StaleNotice
from workbench.results.tables import quantity
from workbench_analysis.arrays import Bools, Ints, is_among, run_starts
from workbench_analysis.text.language import VERSION
from workbench_data.errors import WorkbenchError, unknown
from workbench_data.progress import Progress
from workbench_storage import corpora, models
from workbench_storage.documents import read_edits, read_texts
from workbench_storage.models import ModelRecord
from workbench_storage.store import Store

T = TypeVar("T")

GONE = "(removed or edited since)"
"""What is shown for the text of a document that has gone."""


def _edition(record: ModelRecord) -> Hashable:
    """What a cache knows it by. Ids are not reused, and every change to a model is counted."""
    return record.id, record.rewrites


class _StoredArrays(Mapping[str, Any]):
    """Each is read when it is first wanted."""

    def __init__(self, study: Study, record: ModelRecord) -> None:
        self._store, self._cache, self._progress = study.store, study.cache, study.progress
        self._record = record

    @cached_property
    def _names(self) -> list[str]:
        return models.array_names(self._store, self._record.id)

    def __getitem__(self, name: str) -> Any:
        key = ("array", _edition(self._record), name)
        read = partial(models.read_array, self._store, self._record.id, name, self._progress)
        return self._cache.get(key, read)

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)


@dataclass(frozen=True, eq=False)
class Model:
    kind: ModelKind
    record: ModelRecord
    details: Mapping[str, Any]
    """As JSON has them; its kind's module gives them their types."""
    arrays: Mapping[str, Any]
    """Each array or list of strings, by name."""
    _store: Store
    _cache: Cache
    _progress: Progress
    aspect: str | None = None
    """Set where it stands for a part of the stored model, so that each part has its own cache."""

    @classmethod
    def read(cls, study: Study, record: ModelRecord) -> Self:
        if (kind := readable_kind(record)) is None:
            raise WorkbenchError(
                f"The {record.kind} {record.name!r} was made by a newer release.",
                "Upgrade text-workbench to use it. The rest of the store can be used as it is.",
            )
        store, cache = study.store, study.cache
        key = "details", _edition(record)
        details = cache.get(key, lambda: models.read_details(store, record.id))
        arrays = _StoredArrays(study, record)
        return cls(kind, record, details, arrays, store, cache, study.progress)

    def standing_for(self, details: Mapping[str, Any], arrays: Mapping[str, Any]) -> Self:
        """A model that was just made from its corpus and is not stored, under this one's name."""
        assert self.selection is not None, "it was made from a corpus"
        record = replace(self.record, revision=self.selection.corpus.revision, stale=False)
        return replace(self, record=record, details=details, arrays=arrays, _cache=Cache())

    def cached(self, key: str, make: Callable[[], T]) -> T:
        """What `make` gives, kept for as long as this model is stored and memory allows."""
        return self._cache.get(("model", _edition(self.record), self.aspect, key), make)

    @cached_property
    def selection(self) -> Selection | None:
        """Its whole corpus as it is today, which may be empty."""
        corpus = corpora.find_corpus(self._store, self.record.corpus or "")
        return (
            None
            if corpus is None
            else Selection(self._store, self._cache, corpus, progress=self._progress)
        )

    def gone(self, documents: Ints) -> Bools:
        """Which of its documents have been removed, or no longer have the text that it read."""
        if (selection := self.selection) is None:
            return np.ones(len(documents), bool)
        revision = self.record.revision or 0
        if selection.corpus.revisions.tokens <= revision:
            return np.zeros(len(documents), bool)

        def unchanged() -> Ints:
            edits = read_edits(self._store, selection.corpus.id)
            edited = [document for document, at in edits.items() if at > revision]
            return np.setdiff1d(selection.document_ids, edited, assume_unique=True)

        return ~is_among(documents, selection.cached(("unchanged since", revision), unchanged))

    def texts(self, documents: Ints) -> list[str]:
        """The texts that it read, or GONE."""
        texts = zip(read_texts(self._store, documents), self.gone(documents), strict=True)
        return [GONE if is_gone else text for text, is_gone in texts]

    @property
    def notices(self) -> list[str]:
        """What to tell the user about its age."""
        record = self.record
        this = f"the {record.kind} {record.name!r}"
        if record.stale:
            return [
                StaleNotice(
                    f"Its corpus has changed since {this} was made; `refresh` remakes it.",
                    record.kind,
                    record.name,
                ),
                *self.losses,
            ]
        if record.corpus is None and record.revision is not None:
            return [f"The corpus of {this} has been removed.", *self.losses]
        if self.details.get("tokenisation", {}).get("version", VERSION) > VERSION:
            return [
                f"A newer version of the tokenizer cut the text of {this}, so new text may be cut "
                "otherwise. `retokenize` its corpus, and then `refresh` it."
            ]
        return []

    @property
    def losses(self) -> list[str]:
        """The notice of how many of its documents have gone, if any has."""
        notices = []
        for array, noun in self.kind.document_arrays.items():
            if array not in self.arrays:
                continue
            documents = self.arrays[array][run_starts(self.arrays[array])]
            if gone := np.count_nonzero(self.gone(documents)):
                notices.append(
                    f"Removed or edited since {self.record.name!r} was made: {gone:,} of its "
                    f"{len(documents):,} {noun}."
                )
        return notices


def left_out(gone: int, noun: str) -> list[str]:
    """The notice for a list that lacks some rows because their documents have gone."""
    return [f"Left out, as removed or edited since: {quantity(gone, noun)}."] if gone else []


def all_left_out(gone: int, noun: str) -> str:
    """What to say of an empty list if it lacks such rows."""
    return "".join(f"Nothing is left to show. {notice}" for notice in left_out(gone, noun))


def find_model(study: Study, family: str, name: str) -> Model:
    for record in models.all_models(study.store, family):
        if record.name == name:
            return Model.read(study, record)
    raise unknown(family, name, study.names(family), f"This store has no {family} yet.")
