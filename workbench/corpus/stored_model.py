"""A stored model of any kind, and what has become of the documents that it was made from."""

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from workbench.corpus.cache import Cache
from workbench.corpus.selection import Selection
from workbench.results.result import StaleNotice
from workbench_analysis.arrays import Bools, Ints, run_starts
from workbench_data.errors import WorkbenchError
from workbench_storage import corpora, models
from workbench_storage.documents import read_edits, read_texts
from workbench_storage.models import ModelRecord
from workbench_storage.store import Store

T = TypeVar("T")

GONE = "(removed or edited since)"
"""What is shown for the text of a document that has gone."""
_DOCUMENT_ARRAYS = {"documents": "documents", "test_documents": "documents with held-out sentences"}


class Model(Mapping[str, Any]):
    """Its record and details, and each array or list of strings by name."""

    def __init__(self, store: Store, cache: Cache, record: ModelRecord) -> None:
        if record.format > models.FORMAT:
            raise WorkbenchError(
                f"The {record.kind} {record.name!r} was made by a newer release.",
                "Upgrade text-workbench to use it. The rest of the store can be used as it is.",
            )
        self._store, self._cache, self.record = store, cache, record

    def cached(self, key: str, make: Callable[[], T]) -> T:
        """What `make` gives, kept for as long as this model is stored and memory allows."""
        return self._cache.get(("model", self.record.id, key), make)

    @cached_property
    def details(self) -> dict[str, Any]:
        return dict(self.cached("", lambda: models.read_details(self._store, self.record.id)))

    @cached_property
    def selection(self) -> Selection | None:
        """Its whole corpus as it is today, which may be empty."""
        corpus = corpora.find_corpus(self._store, self.record.corpus or "")
        return None if corpus is None else Selection(self._store, self._cache, corpus)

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

        ids = selection.cached(("unchanged since", revision), unchanged)
        return np.asarray(ids.searchsorted(documents) == ids.searchsorted(documents, "right"))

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
        return []

    @property
    def losses(self) -> list[str]:
        """The notice of how many of its documents have gone, if any has."""
        notices = []
        for array in _DOCUMENT_ARRAYS.keys() & set(self):
            documents = self[array][run_starts(self[array])]
            if gone := np.count_nonzero(self.gone(documents)):
                notices.append(
                    f"Removed or edited since {self.record.name!r} was made: {gone:,} of its "
                    f"{len(documents):,} {_DOCUMENT_ARRAYS[array]}."
                )
        return notices

    def __getitem__(self, name: str) -> Any:
        return self.cached(
            f"array {name}", lambda: models.read_array(self._store, self.record.id, name)
        )

    def __iter__(self) -> Iterator[str]:
        return iter(models.array_names(self._store, self.record.id))

    def __len__(self) -> int:
        return len(models.array_names(self._store, self.record.id))
