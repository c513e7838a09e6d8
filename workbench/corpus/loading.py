"""Putting documents into a corpus: tokenise a bounded batch, commit it, and go on."""

import shlex
from collections import defaultdict, deque
from collections.abc import Generator, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from itertools import chain, groupby

import numpy as np

from workbench.corpus.editions import check_can_be_completed
from workbench.corpus.selection import language_of
from workbench.corpus.stored_counts import bring_counts_up_to_date
from workbench.corpus.tokenisation import check_current
from workbench_analysis.arrays import Ints
from workbench_analysis.stream import TAG, TokenStream
from workbench_analysis.text.batches import Encoded, encode_batches
from workbench_analysis.text.forms import is_punctuation
from workbench_analysis.text.galleys import Typesetter
from workbench_analysis.text.language import ENGLISH, VERSION, Language
from workbench_analysis.text.tokenizers import get_tokenizer, tokenizer_for
from workbench_data.corpora import BundledCorpus
from workbench_data.documents import Document, storable
from workbench_data.errors import WorkbenchError
from workbench_data.progress import Progress
from workbench_storage import corpora, vocabulary
from workbench_storage.blocks import Batch, Tokens, append_batch, read_value_names
from workbench_storage.corpora import Corpus
from workbench_storage.regions import TokenSpan
from workbench_storage.retokenising import replace_tokens
from workbench_storage.sources import SourceState, sole_source
from workbench_storage.store import Store

CHARACTERS_IN_A_BATCH = 3_000_000
_DOCUMENTS_IN_A_BATCH = 50_000

Sourced = tuple[int, Document]
"""A document, after the id of the source that it comes from."""


def open_corpus(
    store: Store, name: str, tokenizer: str | None = None, language: Language | None = None
) -> Corpus:
    """The corpus to add to, made if it is new. Adding never changes how its text was cut."""
    corpus = corpora.find_corpus(store, name)
    if corpus is None:
        rules = language or ENGLISH
        cutter = get_tokenizer(tokenizer_for(tokenizer or "default", rules), rules)
        return corpora.create_corpus(store, name, cutter.name, VERSION, rules.code)
    own = language_of(corpus)
    if tokenizer and tokenizer_for(tokenizer, own) != tokenizer_for(corpus.tokenizer, own):
        raise WorkbenchError(
            f"The corpus {name!r} was loaded with the tokenizer {corpus.tokenizer!r}.",
            "Leave the tokenizer out, change it with `retokenize`, or load into another corpus.",
        )
    if language and is_blank(store, corpus):
        return with_language(store, corpus, language)
    if language and language.code != own.code:
        raise WorkbenchError(
            f"The corpus {name!r} is in {own.name}.",
            f"Leave the language out, change it with `retokenize {shlex.quote(name)} --language "
            f"{language.code}`, or load into another corpus.",
        )
    return corpus


def is_blank(store: Store, corpus: Corpus) -> bool:
    """Whether it holds no word, so that its rules can still change."""
    return vocabulary.next_type_id(store, corpus.id) == 0


def with_language(store: Store, corpus: Corpus, language: Language) -> Corpus:
    """Give a blank corpus a language."""
    if (changed := _under(corpus, corpus.tokenizer, language)) != corpus:
        with store.writing() as connection:
            corpora.set_rules(connection, changed)
    return changed


def _under(corpus: Corpus, tokenizer: str, language: Language) -> Corpus:
    return replace(
        corpus,
        tokenizer=tokenizer_for(tokenizer, language),
        tokenizer_version=language.version,
        language=language.code,
    )


def load_bundled(
    store: Store, bundled: BundledCorpus, progress: Progress, tokenizer: str | None = None
) -> int:
    """Load what is still missing of a bundled corpus, and say how many documents that was."""
    with store.sole_writer(progress):
        progress(f"Loading {bundled.name}", 0, bundled.size)
        corpus = open_corpus(store, bundled.name, tokenizer)
        check_can_be_completed(store, corpus)
        state = SourceState(edition=bundled.edition)
        source_id, loaded = sole_source(store, corpus.id, f"bundled:{bundled.name}", state)

        def missing() -> Iterator[Sourced]:
            for document in bundled.documents():
                progress(f"Loading {bundled.name}", document.position, bundled.size)
                if document.position >= loaded:
                    yield source_id, document

        return load_documents(store, corpus, missing(), progress)


def load_documents(
    store: Store, corpus: Corpus, documents: Iterable[Sourced], progress: Progress
) -> int:
    """Append documents and count their n-grams; the caller holds `store.sole_writer()`."""
    added = append_documents(store, corpus, documents, progress)
    bring_counts_up_to_date(store, corpus.name, progress)
    return added


def append_documents(
    store: Store, corpus: Corpus, documents: Iterable[Sourced], progress: Progress
) -> int:
    """Store documents, whose n-grams are then still to be counted, and say how many.

    One batch is committed, in a thread, while the next are read and tokenised. Whatever stops a
    load, what was committed stays. Progress while reading is for `documents` to report.
    """
    added, is_all_read = 0, False

    def reading() -> Iterator[Sourced]:
        nonlocal is_all_read
        yield from documents
        is_all_read = True

    prepared = _Loader(store, corpus).prepared(reading())
    with ThreadPoolExecutor(1) as writer, closing(prepared):
        writing: Future[None] | None = None
        for batch in prepared:
            if writing:
                writing.result()
                if is_all_read:
                    progress("Storing the last documents", 0, None)
            writing = writer.submit(append_batch, store, corpus.id, batch)
            added += len(batch.documents)
        if writing:
            writing.result()
    return added


def tokenised(
    store: Store, corpus: Corpus, texts: Sequence[tuple[int, Document]]
) -> Iterator[tuple[Sequence[int], Batch]]:
    """New texts for stored documents, each after its number, as batches after their numbers."""
    for batch in _Loader(store, corpus).prepared(texts) if texts else ():
        yield batch.source_ids, batch


def cut_again(
    store: Store, corpus: Corpus, tokenizer: str, language: Language, progress: Progress
) -> None:
    """Give a corpus new tokens and forms, still to be counted. The caller is sole writer."""
    corpus = _under(corpus, tokenizer, language)
    loader = _Loader(store, corpus)
    types = loader.restate_types()

    def cut(texts: Iterable[tuple[int, Document]]) -> Iterator[Batch]:
        done, total = 0, corpus.documents - corpus.given_documents
        for batch in loader.prepared(texts):
            progress(f"Cutting {corpus.name}", done, total)
            done += len(batch.documents)
            yield batch

    replace_tokens(store, corpus, types, cut)


def batches(documents: Iterable[Sourced]) -> Iterator[list[Sourced]]:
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


def region_tokens(document: Document, token_starts: Ints) -> list[TokenSpan]:
    """A token belongs to the regions in which it begins."""
    return list(token_starts.searchsorted([(r.start, r.stop) for r in document.regions]).tolist())


def _all_region_tokens(documents: Sequence[Document], stream: TokenStream) -> list[TokenSpan]:
    places = [place for place, document in enumerate(documents) if document.regions]
    if not places:
        return []
    marked = [documents[place] for place in places]
    own = stream if len(marked) == len(documents) else stream.take_documents(np.array(places))
    texts = [document.text for document in marked]
    starts = Typesetter(own.words).token_starts(texts, own.ids, own.document_bounds)
    return list(chain.from_iterable(map(region_tokens, marked, starts)))


class _Loader:
    """Turns documents into a corpus's own token and tag ids, adding the types that are new."""

    def __init__(self, store: Store, corpus: Corpus) -> None:
        self._store = store
        self._corpus = corpus
        self._language = language_of(corpus)
        self._next_id = vocabulary.next_type_id(store, corpus.id)
        self._has_unread_types = self._next_id > 0
        self._type_ids: dict[str, int] = {}
        self._new_types: list[vocabulary.Type] = []
        self._value_ids = {
            layer: {name: place for place, name in enumerate(names)}
            for layer, names in read_value_names(store, corpus).items()
        }
        # An encoder's word 0 is its separator, which is never a token.
        self._ids_by_encoder = defaultdict[int, Ints](lambda: np.zeros(1, np.int32))

    def restate_types(self) -> list[vocabulary.Type]:
        """The stored types whose forms are other ones now, and any forms that are new.

        After this it has no more need of the store.
        """
        stored = vocabulary.read_vocabulary(self._store, self._corpus.id)
        self._type_ids = {word: type_id for type_id, word in enumerate(stored.words) if word}
        self._has_unread_types = False
        forms = list(zip(stored.folded.tolist(), stored.cased.tolist(), strict=True))
        types = [self._type(type_id, word) for word, type_id in list(self._type_ids.items())]
        new_types, self._new_types = self._new_types, []
        return [t for t in types if (t.folded_id, t.cased_id) != forms[t.id]] + new_types

    def prepared(self, documents: Iterable[Sourced]) -> Generator[Batch, None, None]:
        waiting = deque[list[Sourced]]()

        def texts_to_cut() -> Iterator[list[str]]:
            for batch in batches(documents):
                check_current(self._corpus)
                for _, document in batch:
                    document.text = storable(document.text)
                # Documents that bring their own tokens cannot share a stream with the others.
                for is_uncut, alike in groupby(batch, key=lambda pair: pair[1].tagged is None):
                    waiting.append(list(alike))
                    yield [document.text for _, document in waiting[-1]] if is_uncut else []

        for encoded in encode_batches(self._corpus.tokenizer, self._language, texts_to_cut()):
            yield self._batch(waiting.popleft(), encoded)

    def _batch(self, sourced: Sequence[Sourced], encoded: Encoded) -> Batch:
        source_ids, documents = zip(*sourced, strict=True)
        if documents[0].tagged is None:
            stream, word_counts, ids = encoded.stream, encoded.word_counts, self._own_ids(encoded)
        else:
            stream, word_counts = self._given(documents), [len(d.text.split()) for d in documents]
            ids = self._ids_of(stream.words).take(stream.ids)
        columns = {name: layer.ids for name, layer in stream.layers.items()}
        names = {name: layer.names for name, layer in stream.layers.items()}
        tokens = Tokens(ids, stream.sentence_bounds, stream.document_bounds, columns)
        new_types, self._new_types = self._new_types, []
        spans = _all_region_tokens(documents, stream)
        return Batch(source_ids, documents, word_counts, tokens, new_types, names, spans)

    def _own_ids(self, encoded: Encoded) -> Ints:
        known = self._ids_by_encoder[encoded.encoder]
        known = np.append(known, self._ids_of(encoded.stream.words[len(known) :]))
        self._ids_by_encoder[encoded.encoder] = known
        return known.take(encoded.stream.ids)

    def _given(self, documents: Sequence[Document]) -> TokenStream:
        given = [document.tagged or [] for document in documents]
        stream = TokenStream.from_documents([[w for w, _ in s] for s in d] for d in given)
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
            forms = [
                form(word)
                for word in new
                for form in (self._language.fold, self._language.spelling)
            ]
            known |= vocabulary.find_tokens(self._store, self._corpus.id, forms)
        return np.fromiter(map(self._id_of, words), np.int32, len(words))

    def _id_of(self, word: str) -> int:
        type_id = self._type_ids.get(word)
        if type_id is None:
            self._type_ids[word] = type_id = self._next_id
            self._next_id += 1
            self._new_types.append(self._type(type_id, word))
        return type_id

    def _type(self, type_id: int, word: str) -> vocabulary.Type:
        forms = self._id_of(self._language.fold(word)), self._id_of(self._language.spelling(word))
        return vocabulary.Type(type_id, word, *forms, is_punctuation(word))
