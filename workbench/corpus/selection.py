"""The text that a feature works on: a corpus, or the part of it that `--where` picks."""

import shlex
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from dataclasses import field as attribute
from functools import cache, partial
from typing import Literal, TypeVar

import numpy as np

from workbench.corpus import free_memory
from workbench.corpus.cache import Cache
from workbench.corpus.chunking import chunk_runs, read_stream
from workbench.corpus.conditions import parse_condition
from workbench.corpus.field_reading import read_columns, read_labels, read_origins
from workbench.corpus.fields import Column
from workbench.corpus.free_memory import amount
from workbench.corpus.regions import RegionField, Regions, region_fields
from workbench.corpus.structure import Structure
from workbench_analysis.arrays import Bools, Ints, bounds_of, looked_up, owners
from workbench_analysis.chunks import Chunks
from workbench_analysis.stream import TokenStream
from workbench_analysis.stretches import Stretches
from workbench_analysis.text.language import Language
from workbench_data.errors import WorkbenchError
from workbench_data.origins import is_origin_field, value_field
from workbench_data.progress import Progress, silent
from workbench_storage import blocks, documents
from workbench_storage.blocks import BlockRun
from workbench_storage.corpora import Corpus
from workbench_storage.revisions import LAYERS, TOKENS, Reads
from workbench_storage.store import Store
from workbench_storage.vocabulary import Vocabulary, read_vocabulary

T = TypeVar("T")
_BYTES_FOR_A_COLUMN = 5
"""For each token: its id, and its share of the sentences' bounds."""
_Form = Literal["folded", "cased", "written"]


def language_of(corpus: Corpus) -> Language:
    """By the version of the rules that cut and folded it."""
    return Language(corpus.language, corpus.tokenizer_version)


@dataclass(frozen=True)
class LayerSource:
    """Where a layer's values come from."""

    name: str
    origin: Hashable
    """What tells it, in the cache, from another source of the same name."""
    names: Sequence[str]
    read: Callable[[BlockRun], Ints]


@dataclass(frozen=True)
class Selection:
    """Its rows are in the same order everywhere: `document_ids`, `stream()` and `field()`.

    A row is a document, or as much of one as a condition on its regions keeps.
    """

    store: Store
    cache: Cache
    corpus: Corpus
    where: str | None = None
    divisions: tuple[str, ...] = ()
    """Region fields. Each of their regions is then a row, as is the text between two."""
    progress: Progress = attribute(default=silent, compare=False)
    """Told of any long reading of its tokens or fields."""

    def __len__(self) -> int:
        return self.corpus.documents if self._is_whole else len(self._indices)

    @property
    def _is_whole(self) -> bool:
        return not (self.where or self.divisions)

    @property
    def language(self) -> Language:
        return language_of(self.corpus)

    @property
    def reads(self) -> Reads:
        """What choosing these documents reads."""
        return Reads(fields=self._asked_fields)

    @property
    def _asked_fields(self) -> tuple[str, ...]:
        return (*(parse_condition(self.where).fields if self.where else ()), *self.divisions)

    def key(self, reads: Reads = TOKENS) -> Hashable:
        """What stays the same until these documents change, or what is read of them does."""
        revision = self.corpus.revisions.cache_key(reads | self.reads)
        return self.corpus.id, self.where, self.divisions, revision

    def cached(self, key: Hashable, make: Callable[[], T], reads: Reads = TOKENS) -> T:
        """What `make` gives, kept until what it `reads` changes or memory is needed."""
        return self.cache.get((self.key(reads), key), make)

    def check_room(
        self, work: str, bytes_for_each_token: float, besides: int = 0, *, instead: str = ""
    ) -> None:
        """Refuse, before it starts, work that would not fit in the memory that is free.

        The figures that callers give follow peaks measured on 100 million tokens of reviews.
        """
        needed = self.tokens * bytes_for_each_token + besides
        if needed <= free_memory.SURELY_FREE or needed <= free_memory.free_bytes():
            return
        self.cache.clear()
        if needed > (free := free_memory.free_bytes()):
            sample = max(int(0.8 * len(self) * free / needed), 1)
            raise WorkbenchError(
                f"{work} needs about {amount(needed)} of memory; {amount(free)} is free.",
                f"{f'{instead} Or work' if instead else 'Work'} on a sample: "
                f"`copy {shlex.quote(self.corpus.name)} sample --sample {sample}`.",
            )

    @property
    def whole(self) -> "Selection":
        return replace(self, where=None, divisions=())

    @property
    def vocabulary(self) -> Vocabulary:
        """The whole corpus's types. Every stream's ids index it, whatever its case."""
        return self.whole.cached("vocabulary", lambda: read_vocabulary(self.store, self.corpus.id))

    @property
    def document_ids(self) -> Ints:
        ids = self.whole.cached("ids", lambda: blocks.read_document_ids(self.store, self.corpus))
        return ids if self._is_whole else ids[self._indices]

    @property
    def document_bounds(self) -> Ints:
        """Those of the stream, known without reading it."""

        def read() -> Ints:
            if not self._is_whole:
                return self.stretches.bounds[self.stretches.row_bounds]
            return bounds_of(blocks.read_lengths(self.store, self.corpus))

        return self.cached("document bounds", read)

    @property
    def tokens(self) -> int:
        return self.corpus.tokens if self._is_whole else int(self.document_bounds[-1])

    def chunks(self, *, case: bool = False, layers: Iterable[str | LayerSource] = ()) -> Chunks:
        """The stream, a bounded run of whole documents at a time. A name is a stored layer's."""
        return self._chunks("cased" if case else "folded", layers)

    def stored_layer(self, name: str) -> LayerSource:
        store, corpus = self.store, self.corpus
        values = partial(blocks.value_names, store, corpus, name)
        names = self.whole.cached(("values", name), values, LAYERS)
        return LayerSource(
            name, "stored", names, partial(blocks.read_layer, store, corpus, name=name)
        )

    @property
    def runs(self) -> list[BlockRun]:
        """The blocks that each of its chunks is taken from."""
        return [self._runs[place] for place in self._places(self._runs)[-1]]

    def stream(self, *, case: bool = False, layers: Iterable[str] = ()) -> TokenStream:
        """The tokens, case-folded unless `case`, with those of `layers` that the corpus has."""
        return self._stream("cased" if case else "folded", layers)

    def written(self) -> TokenStream:
        """The tokens exactly as the tokenizer gave them, curly apostrophes and all."""
        return self._stream("written", ())

    def written_chunks(self) -> Chunks:
        return self._chunks("written", ())

    @property
    def _runs(self) -> list[BlockRun]:
        return self.whole.cached("runs", lambda: chunk_runs(self.store, self.corpus))

    def _stream(self, form: _Form, layers: Iterable[str]) -> TokenStream:
        if len(self._runs) == 1:
            return self._chunks(form, layers).read(0)
        names = tuple(layers)

        def join() -> TokenStream:
            self.check_room("Reading its tokens", (_BYTES_FOR_A_COLUMN + 1) * (1 + len(names)))
            return self._chunks(form, names, keep=False).joined()

        return self.cached(("stream", form, names), join, LAYERS if names else TOKENS)

    def _places(self, runs: list[BlockRun]) -> tuple[Ints, Ints, list[int]]:
        """The bounds of the runs among the documents and among its rows; and which hold a row."""
        firsts = bounds_of([run.documents for run in runs])
        cuts = firsts if self._is_whole else np.searchsorted(self._indices, firsts)
        return firsts, cuts, np.flatnonzero(np.diff(cuts)).tolist() or [0]

    def _chunks(
        self, form: _Form, asked: Iterable[str | LayerSource], *, keep: bool = True
    ) -> Chunks:
        """A chunk for each run of blocks that has any of these documents."""
        layers = tuple(
            each if isinstance(each, LayerSource) else self.stored_layer(each)
            for each in asked
            if isinstance(each, LayerSource) or each in self.corpus.layers
        )
        names = tuple((layer.name, layer.origin) for layer in layers)
        words, runs = self.vocabulary.words, self._runs
        firsts, cuts, used = self._places(runs)
        bounds = bounds_of([runs[place].tokens for place in used])
        if not self._is_whole:
            bounds = self.document_bounds[[*cuts[used], len(self)]]
        # Passing through more chunks than fit would drive out each just before its next use, and
        # everything else with them. So they are kept only if all of them can be.
        keeps_whole = keeps_own = len(runs) == 1
        if keep and len(runs) > 1:
            room = self.cache.capacity() // 2 // (_BYTES_FOR_A_COLUMN * (1 + len(names)))
            keeps_own = self.tokens <= room
            keeps_whole = self.corpus.tokens <= room - (0 if self._is_whole else self.tokens)

        def read(index: int) -> TokenStream:
            place = used[index]
            run = runs[place]
            if self._is_whole:
                return replace(self._read(run, form, layers, keeps_whole), words=words)

            def picked() -> TokenStream:
                start = self.whole.document_bounds[firsts[place]]
                own = self.stretches.of_rows(cuts[place], cuts[place + 1], -start)
                if keeps_whole:
                    return self.whole._read(run, form, layers, True).take_stretches(own)
                # Only the tokens that are picked need to be folded.
                stream = self.whole._read(run, "written", layers, False).take_stretches(own)
                if (table := self._table(form)) is not None:
                    looked_up(table, stream.ids, stream.ids)
                return stream

            key, reads = ("chunk", run, form, names), LAYERS if names else TOKENS
            return replace(self.cached(key, picked, reads) if keeps_own else picked(), words=words)

        return Chunks(words, bounds, read, self.progress)

    def _table(self, form: _Form) -> Ints | None:
        return None if form == "written" else getattr(self.vocabulary, form)

    def _read(
        self, run: BlockRun, form: _Form, layers: Iterable[LayerSource], keep: bool
    ) -> TokenStream:
        """Some blocks. The words are left out, so that the cache counts them only once."""
        store, corpus = self.store, self.corpus

        def tokens() -> TokenStream:
            self.check_room("Reading its tokens", 0, besides=8 * run.tokens)
            return read_stream(store, corpus, run, self._table(form))

        stream = self.cached(("tokens", run, form), tokens) if keep else tokens()
        for layer in layers:
            key, read = ("layer", run, layer.name, layer.origin), partial(layer.read, run)
            ids = self.cached(key, read, LAYERS) if keep else read()
            stream = stream.with_layer(layer.name, ids, layer.names)
        return stream

    @property
    def field_names(self) -> list[str]:
        return list(dict.fromkeys([*documents.STANDARD_FIELDS, *self.corpus.fields]))

    def field(self, name: str) -> Column:
        """Each row's value, or None, for `label`, `date` or any other field."""
        return self.fields([name])[name]

    def days(self) -> Column:
        """Each document's date without its time, of which there are far fewer."""
        return self.fields(["date"], by_day=True)["date"]

    def fields(self, names: Sequence[str], *, by_day: bool = False) -> dict[str, Column]:
        """Several, read in one pass over the documents. `by_day` takes the times off dates."""
        whole, known = self.whole, self.field_names

        def key(name: str) -> Hashable:
            return "days" if by_day and name == "date" else ("field", name)

        def is_origin(name: str) -> bool:
            return is_origin_field(name) and value_field(name) in known

        @cache
        def together() -> dict[str, Column]:
            stored = (
                n
                for n in names
                if n in known and n not in ("label", "document") and not is_origin(n)
            )
            unread = [
                n for n in stored if (whole.key(Reads(fields=(n,))), key(n)) not in self.cache
            ]
            return read_columns(whole, unread, by_day=by_day) if unread else {}

        def read(name: str) -> Column:
            if is_origin(name):
                return read_origins(whole, name)
            if name == "label":
                return read_labels(whole)
            if name == "document":
                return Column.of_distinct(whole.document_ids)
            # It may have left the cache since the others were read.
            return together().get(name) or read_columns(whole, [name], by_day=by_day)[name]

        def column(name: str) -> Column:
            if name in self.divisions:
                return whole.values_at(name, self.stretches.row_starts)
            if name not in known and not is_origin(name):
                raise self.structure.not_of_documents(name)
            reads = Reads(fields=(name,))
            # A screen's card and the page that is opened from it may want the same field.
            waiting = partial(self.progress, f"Reading {name}", 0, None)
            of_all = partial(
                self.cache.get, (whole.key(reads), key(name)), partial(read, name), waiting
            )
            if self._is_whole:
                return of_all()
            return self.cached(key(name), lambda: of_all().take(self._indices), reads)

        return {name: column(name) for name in names}

    def matching(self, condition: str) -> Bools:
        """Which of these documents meet a further condition."""
        parsed = parse_condition(condition)
        columns = self.fields(parsed.fields, by_day=parsed.goes_by_days)
        return parsed.matching(columns.__getitem__, self.progress)

    @property
    def region_fields(self) -> dict[str, list[RegionField]]:
        return region_fields(self.corpus)

    def has_field(self, name: str) -> bool:
        """Of its documents or of its regions."""
        return name in self.field_names or name in self.region_fields

    @property
    def structure(self) -> Structure:
        return Structure(self.whole)

    def regions(self, kind: str) -> Regions:
        """The corpus's regions of a kind, by their positions in the whole of it."""
        return self.structure.regions(kind)

    def divided_by(self, names: Iterable[str]) -> "Selection":
        """With rows that each have one value of these fields."""
        of_regions = (name for name in names if name in self.region_fields)
        return replace(self, divisions=tuple(dict.fromkeys([*self.divisions, *of_regions])))

    @property
    def in_pieces(self) -> "Selection":
        """With a row for each unbroken stretch."""
        return self.divided_by(self._asked_fields)

    def values_at(self, name: str, positions: Ints) -> Column:
        """A field's value at some tokens, whether it is of regions or of documents."""
        return self.structure.values_at(name, self.in_corpus(positions))

    def in_corpus(self, positions: Ints) -> Ints:
        """Where some of its tokens stand in the whole corpus."""
        return positions if self._is_whole else self.stretches.in_whole(positions)

    def in_documents(self, positions: Ints) -> tuple[Ints, Ints]:
        """The document of each of some of its tokens, and the token's place among all of that."""
        whole, positions = self.whole, self.in_corpus(positions)
        documents = owners(whole.document_bounds, positions)
        return whole.document_ids[documents], positions - whole.document_bounds[documents]

    @property
    def cuts_documents(self) -> bool:
        """Whether any of its rows is less than a whole document, or is one in pieces."""
        if not self._cutting_kinds:
            return False
        lengths = np.diff(self.whole.document_bounds)[self._indices]
        return not np.array_equal(np.diff(self.stretches.bounds), lengths)

    def check_whole_documents(self) -> None:
        """For work that gives each document one answer, and so reads all of it."""
        if self.cuts_documents:
            copy = shlex.join(["copy", self.corpus.name, "NAME", "--where", self.where or ""])
            raise WorkbenchError(
                f"This takes whole documents, and {self.where} picks parts of them.",
                f"`{copy}` makes documents of those parts.",
            )

    @property
    def stretches(self) -> Stretches:
        """Its tokens, by their positions in the whole corpus."""

        def find() -> Stretches:
            if self._cutting_kinds:
                return self.structure.stretches(self.where, self.divisions)
            bounds = self.whole.document_bounds
            return Stretches.each_a_row(bounds[self._indices], bounds[self._indices + 1])

        return self.cached("stretches", find)

    @property
    def _cutting_kinds(self) -> set[str]:
        return self.structure.kinds_of(self._asked_fields)

    @property
    def _indices(self) -> Ints:
        """The place of each row's document among the corpus's."""

        def find() -> Ints:
            if self._cutting_kinds:
                return owners(self.whole.document_bounds, self.stretches.row_starts)
            if self.where:
                return np.flatnonzero(self.whole.matching(self.where))
            return np.arange(len(self))

        return self.cached("indices", find)
