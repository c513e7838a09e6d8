"""The documents that a feature works on: a corpus, or the part of it that `--where` picks."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import repeat
from typing import Any, Literal, TypeVar

import numpy as np

from workbench.corpus.cache import Cache
from workbench.corpus.conditions import parse_condition
from workbench.corpus.free_memory import free_bytes
from workbench_analysis.arrays import Bools, Ints
from workbench_analysis.stream import Layer, TokenStream
from workbench_analysis.text.tokenizers import Tokenizer, get_tokenizer
from workbench_data.errors import WorkbenchError, unknown
from workbench_data.progress import Progress
from workbench_storage import blocks, documents
from workbench_storage.corpora import Corpus
from workbench_storage.revisions import LAYERS, TOKENS, Reads
from workbench_storage.store import Store
from workbench_storage.vocabulary import Vocabulary, read_vocabulary

T = TypeVar("T")
_TEXTS_AT_A_TIME = 2_000
_VALUES_AT_A_TIME = 200_000
_SURELY_FREE = 20_000_000


@dataclass(frozen=True)
class Selection:
    """Documents are in the same order everywhere: `document_ids`, `stream()` and `field()`."""

    store: Store
    cache: Cache
    corpus: Corpus
    where: str | None = None

    def __len__(self) -> int:
        return len(self._indices) if self.where else self.corpus.documents

    @property
    def reads(self) -> Reads:
        """What choosing these documents reads."""
        return Reads(fields=parse_condition(self.where).fields) if self.where else TOKENS

    def key(self, reads: Reads = TOKENS) -> Hashable:
        """What stays the same until these documents change, or what is read of them does."""
        return self.corpus.id, self.where, self.corpus.revisions.cache_key(reads | self.reads)

    def cached(self, key: Hashable, make: Callable[[], T], reads: Reads = TOKENS) -> T:
        """What `make` gives, kept until what it `reads` changes or memory is needed."""
        return self.cache.get((self.key(reads), key), make)

    def check_room(self, work: str, bytes_for_each_token: float) -> None:
        """Refuse, before it starts, work that would not fit in the memory that is free.

        The figures that callers give follow peaks measured on 100 million tokens of reviews.
        """
        share = len(self) / max(self.corpus.documents, 1)
        needed = self.corpus.tokens * share * bytes_for_each_token
        if needed > _SURELY_FREE and needed > (free := free_bytes()):
            sample = max(int(0.8 * len(self) * free / needed), 1)
            raise WorkbenchError(
                f"{work} needs about {_amount(needed)} of memory; {_amount(free)} is free.",
                f"Work on a sample: `copy {self.corpus.name} sample --sample {sample}`.",
            )

    @property
    def whole(self) -> "Selection":
        return replace(self, where=None)

    @property
    def tokenizer(self) -> Tokenizer:
        return get_tokenizer(self.corpus.tokenizer)

    @property
    def vocabulary(self) -> Vocabulary:
        """The whole corpus's types. Every stream's ids index it, whatever its case."""
        return self.whole.cached("vocabulary", lambda: read_vocabulary(self.store, self.corpus.id))

    @property
    def document_ids(self) -> Ints:
        ids = self.whole.cached("ids", lambda: blocks.read_document_ids(self.store, self.corpus))
        return ids[self._indices] if self.where else ids

    def stream(self, *, case: bool = False, layers: Iterable[str] = ()) -> TokenStream:
        """The tokens, case-folded unless `case`, with those of `layers` that the corpus has."""
        present = {name: self._layer(name) for name in layers if name in self.corpus.layers}
        stream = self._stream("cased" if case else "folded")
        return replace(stream, layers=present) if present else stream

    def written(self) -> TokenStream:
        """The tokens exactly as the tokenizer gave them, curly apostrophes and all."""
        return self._stream("written")

    def _layer(self, name: str) -> Layer:
        def read() -> Layer:
            if self.where:
                return self.whole.stream(layers=[name]).take_documents(self._indices).layers[name]
            ids = blocks.read_layer(self.store, self.corpus, name)
            return Layer(ids, blocks.value_names(self.store, self.corpus, name))

        return self.cached(("layer", name), read, LAYERS)

    def _stream(self, form: Literal["folded", "cased", "written"]) -> TokenStream:
        def read() -> TokenStream:
            if self.where:
                return self.whole._stream(form).take_documents(self._indices)
            self.check_room("Reading its tokens", 8)
            table = None if form == "written" else getattr(self.vocabulary, form)
            tokens = blocks.read_tokens(self.store, self.corpus, table)
            bounds = tokens.sentence_bounds, tokens.document_bounds
            return TokenStream(tokens.ids, self.vocabulary.words, *bounds)

        return self.cached(("stream", form), read)

    @property
    def field_names(self) -> list[str]:
        return list(dict.fromkeys([*documents.STANDARD_FIELDS, *self.corpus.fields]))

    def field(self, name: str) -> list[Any]:
        """Each document's value, or None, for `label`, `date` or any other field."""
        if name not in self.field_names:
            raise unknown("field", name, self.field_names)
        values = self.whole.cached(
            ("field", name),
            lambda: documents.read_field(self.store, self.corpus, name),
            Reads(fields=(name,)),
        )
        return [values[index] for index in self._indices.tolist()] if self.where else values

    def field_values(
        self, rows: Ints | slice, progress: Progress
    ) -> Iterator[tuple[int, str, Any]]:
        """The document, field and value of everything that is known of the documents in some rows.

        This reads each document once, where a `field` call for each name would read it each time.
        """
        ids, places = self.document_ids[rows], np.arange(len(self))[rows].tolist()
        for name in documents.STANDARD_FIELDS:
            known = zip(ids.tolist(), repeat(name), map(self.field(name).__getitem__, places))
            yield from (each for each in known if each[2] is not None)
        step = max(_VALUES_AT_A_TIME // max(len(self.corpus.fields), 1), 1)
        for start in range(0, len(ids) if self.corpus.fields else 0, step):
            progress("Reading fields", start, len(ids))
            yield from documents.read_other_fields(self.store, ids[start : start + step])

    def texts(self) -> Iterator[str]:
        ids = self.document_ids
        for start in range(0, len(ids), _TEXTS_AT_A_TIME):
            yield from documents.read_texts(self.store, ids[start : start + _TEXTS_AT_A_TIME])

    def matching(self, condition: str) -> Bools:
        """Which of these documents meet a further condition."""
        parsed = parse_condition(condition)

        @cache
        def verdict(*values: Any) -> bool:
            return parsed.holds(dict(zip(parsed.fields, values, strict=True)))

        return np.fromiter(map(verdict, *map(self.field, parsed.fields)), bool, len(self))

    @property
    def _indices(self) -> Ints:
        return self.cached("indices", lambda: np.flatnonzero(self.whole.matching(self.where or "")))


def _amount(size: float) -> str:
    return f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{size / 1e6:.0f} MB"
