"""Putting documents into a corpus: tokenise a bounded batch, commit it, and go on."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from itertools import groupby

import numpy as np

from workbench.corpus.counting import bring_counts_up_to_date
from workbench.corpus.tokenisation import DEFAULT_LANGUAGE, check_current, is_outdated
from workbench_analysis.arrays import Ints
from workbench_analysis.stream import TAG, TokenStream
from workbench_analysis.text import tokenizers
from workbench_analysis.text.forms import fold, is_punctuation, spelling
from workbench_data.corpora import BundledCorpus
from workbench_data.documents import Document, storable
from workbench_data.errors import WorkbenchError
from workbench_data.progress import Progress
from workbench_storage import corpora, vocabulary
from workbench_storage.blocks import Batch, Tokens, append_batch, read_value_names
from workbench_storage.corpora import Corpus
from workbench_storage.retokenising import replace_tokens
from workbench_storage.sources import sole_source
from workbench_storage.store import Store

CHARACTERS_IN_A_BATCH = 3_000_000
_DOCUMENTS_IN_A_BATCH = 50_000

Sourced = tuple[int, Document]
"""A document, after the id of the source that it comes from."""


def open_corpus(
    store: Store, name: str, tokenizer: str | None = None, language: str = DEFAULT_LANGUAGE
) -> Corpus:
    """The corpus to add to, made if it is new. Adding never changes its tokenizer."""
    corpus = corpora.find_corpus(store, name)
    if corpus is None:
        tokenizer = tokenizers.get_tokenizer(tokenizer or "default").name
        return corpora.create_corpus(store, name, tokenizer, tokenizers.VERSION, language)
    if tokenizer not in (None, corpus.tokenizer):
        raise WorkbenchError(
            f"The corpus {name!r} was loaded with the tokenizer {corpus.tokenizer!r}.",
            "Leave the tokenizer out, change it with `retokenize`, or load into another corpus.",
        )
    if corpus.tokenizer_version != tokenizers.VERSION and not is_outdated(corpus):
        # The other version cut none of its text, and today's is about to.
        corpora.set_tokenizer_version(store, corpus.id, tokenizers.VERSION)
        return replace(corpus, tokenizer_version=tokenizers.VERSION)
    return corpus


def load_bundled(
    store: Store, bundled: BundledCorpus, progress: Progress, tokenizer: str | None = None
) -> int:
    """Load what is still missing of a bundled corpus, and say how many documents that was."""
    with store.sole_writer(progress):
        progress(f"Loading {bundled.name}", 0, bundled.size)
        corpus = open_corpus(store, bundled.name, tokenizer)
        source_id, loaded = sole_source(store, corpus.id, f"bundled:{bundled.name}")

        def missing() -> Iterator[Sourced]:
            for document in bundled.documents():
                progress(f"Loading {bundled.name}", document.position, bundled.size)
                if document.position >= loaded:
                    yield source_id, document

        return load_documents(store, corpus, missing(), progress)


def load_documents(
    store: Store, corpus: Corpus, documents: Iterable[Sourced], progress: Progress
) -> int:
    """Append documents and count them; the caller holds `store.sole_writer()`.

    One batch is committed, in a thread, while the next is read and tokenised. Whatever stops a
    load, the batches before it stay. Progress while reading is for `documents` to report.
    """
    added = 0
    with ThreadPoolExecutor(1) as writer:
        writing: Future[None] | None = None
        for batch in _Loader(store, corpus).prepared(documents):
            if writing:
                writing.result()
            writing = writer.submit(append_batch, store, corpus.id, batch)
            added += len(batch.documents)
        if writing:
            writing.result()
    bring_counts_up_to_date(store, corpus.name, progress)
    return added


def tokenised(
    store: Store, corpus: Corpus, texts: Sequence[tuple[int, Document]]
) -> Iterator[tuple[Sequence[int], Batch]]:
    """New texts for stored documents, each after its number, as batches after their numbers."""
    for batch in _Loader(store, corpus).prepared(texts) if texts else ():
        yield batch.source_ids, batch


def cut_again(store: Store, corpus: Corpus, tokenizer: str, progress: Progress) -> None:
    """Give a corpus today's tokens, which are still to be counted. The caller is sole writer."""
    corpus = replace(corpus, tokenizer=tokenizer, tokenizer_version=tokenizers.VERSION)
    loader = _Loader(store, corpus)
    loader.read_every_type()

    def cut(texts: Iterable[tuple[int, Document]]) -> Iterator[Batch]:
        done, total = 0, corpus.documents - corpus.given_documents
        for batch in loader.prepared(texts):
            progress(f"Cutting {corpus.name}", done, total)
            done += len(batch.documents)
            yield batch

    replace_tokens(store, corpus, cut)


def _batches(documents: Iterable[Sourced]) -> Iterator[list[Sourced]]:
    batch: list[Sourced] = []
    characters = 0
    for pair in documents:
        batch.append(pair)
        characters += len(pair[1].text)
        if characters >= CHARACTERS_IN_A_BATCH or len(batch) >= _DOCUMENTS_IN_A_BATCH:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


def _values_in(document: Document, layer: str) -> Sequence[str]:
    return (document.layers or {}).get(layer) or [""] * sum(map(len, document.tagged or ()))


class _Loader:
    """Turns documents into a corpus's own token and tag ids, adding the types that are new."""

    def __init__(self, store: Store, corpus: Corpus) -> None:
        self._store = store
        self._corpus = corpus
        self._encoder = tokenizers.get_tokenizer(corpus.tokenizer).encoder()
        self._next_id = vocabulary.next_type_id(store, corpus.id)
        self._has_unread_types = self._next_id > 0
        self._type_ids: dict[str, int] = {}
        self._new_types: list[vocabulary.Type] = []
        self._value_ids = {
            layer: {name: place for place, name in enumerate(names)}
            for layer, names in read_value_names(store, corpus).items()
        }
        # The encoder's word 0 is its separator, which is never a token.
        self._id_of_encoded: Ints = np.zeros(1, np.int32)

    def read_every_type(self) -> None:
        """After this it has no more need of the store."""
        words = vocabulary.read_vocabulary(self._store, self._corpus.id).words
        self._type_ids = {word: type_id for type_id, word in enumerate(words)}
        self._has_unread_types = False

    def prepared(self, documents: Iterable[Sourced]) -> Iterator[Batch]:
        for batch in _batches(documents):
            check_current(self._corpus)
            # Documents that bring their own tokens cannot share a stream with the others.
            for _, alike in groupby(batch, key=lambda pair: pair[1].tagged is None):
                yield self._batch(*zip(*alike, strict=True))

    def _batch(self, source_ids: Sequence[int], documents: Sequence[Document]) -> Batch:
        for document in documents:
            document.text = storable(document.text)
        texts = [document.text for document in documents]
        if documents[0].tagged is None:
            stream, word_counts = self._tokenised(texts)
        else:
            stream, word_counts = self._given(documents), [len(text.split()) for text in texts]
        columns = {name: layer.ids for name, layer in stream.layers.items()}
        names = {name: layer.names for name, layer in stream.layers.items()}
        tokens = Tokens(stream.ids, stream.sentence_bounds, stream.document_bounds, columns)
        new_types, self._new_types = self._new_types, []
        return Batch(source_ids, documents, word_counts, tokens, new_types, names)

    def _tokenised(self, texts: list[str]) -> tuple[TokenStream, Sequence[int]]:
        stream, word_counts = self._encoder.encode_with_word_counts(texts)
        new_words = stream.words[len(self._id_of_encoded) :]
        self._id_of_encoded = np.append(self._id_of_encoded, self._ids_of(new_words))
        return replace(stream, ids=self._id_of_encoded.take(stream.ids)), word_counts

    def _given(self, documents: Sequence[Document]) -> TokenStream:
        given = [document.tagged or [] for document in documents]
        stream = TokenStream.from_documents([[w for w, _ in s] for s in d] for d in given)
        stream = replace(stream, ids=self._ids_of(stream.words).take(stream.ids))
        columns = {TAG: [tag for d in given for s in d for _, tag in s]}
        for layer in dict.fromkeys(layer for d in documents for layer in d.layers or ()):
            columns[layer] = [value for d in documents for value in _values_in(d, layer)]
        for layer, values in columns.items():
            known = self._value_ids.setdefault(layer, {"": 0})
            ids = np.array([known.setdefault(value, len(known)) for value in values], np.int32)
            stream = stream.with_layer(layer, ids, list(known))
        return stream

    def _ids_of(self, words: Sequence[str]) -> Ints:
        known = self._type_ids
        if self._has_unread_types:
            known |= vocabulary.find_tokens(self._store, self._corpus.id, list(words))
            new = [word for word in words if word not in known]
            forms = [form(word) for word in new for form in (fold, spelling)]
            known |= vocabulary.find_tokens(self._store, self._corpus.id, forms)
        return np.fromiter(map(self._id_of, words), np.int32, len(words))

    def _id_of(self, word: str) -> int:
        type_id = self._type_ids.get(word)
        if type_id is None:
            self._type_ids[word] = type_id = self._next_id
            self._next_id += 1
            forms = self._id_of(fold(word)), self._id_of(spelling(word))
            self._new_types.append(vocabulary.Type(type_id, word, *forms, is_punctuation(word)))
        return type_id
