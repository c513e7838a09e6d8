"""Settling a corpus's language as text arrives, and saying where rules of another are used."""

import shlex
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain

from workbench.corpus.loading import Sourced, batches, is_blank, with_language
from workbench.corpus.selection import Selection, language_of
from workbench.corpus.tokenisation import rules_notices
from workbench_analysis.text.language import UNDETERMINED, Language
from workbench_analysis.text.recognition import recognise, stranger_in
from workbench_storage.corpora import Corpus
from workbench_storage.documents import read_texts
from workbench_storage.store import Store

_DOCUMENTS_SAMPLED = 50


def settle_language(
    store: Store,
    corpus: Corpus,
    documents: Iterable[Sourced],
    *,
    is_chosen: bool,
    tell: Callable[[str], object],
) -> tuple[Corpus, Iterator[Sourced]]:
    """The corpus to load these documents into, and the documents, whose first batch it has read.

    A corpus's first text decides its language, unless the user has chosen one.
    """
    rest = iter(documents)
    first = next(batches(rest), [])
    texts = [document.text for _, document in first]
    if first and is_blank(store, corpus):
        notices: list[str] = []
        if not is_chosen:
            language, is_doubtful, second = recognise(texts, Language(corpus.language))
            corpus = with_language(store, corpus, language)
            notices += [_doubt(corpus)] if is_doubtful else _minority_notices(language, second)
        if any(document.tagged is None for _, document in first):
            notices += rules_notices(corpus.tokenizer, language_of(corpus))
    else:
        notices = [] if is_chosen else _stranger_notices(corpus, texts)
    for notice in notices:
        tell(notice)
    return corpus, chain(first, rest)


def todays_language(selection: Selection) -> Language:
    """That of documents which are to be cut again. The first rules took any text for English."""
    own = Language(selection.corpus.language)
    if selection.corpus.tokenizer_version > 1:
        return own
    ids = selection.document_ids
    texts = read_texts(selection.store, ids[:: len(ids) // _DOCUMENTS_SAMPLED + 1])
    return stranger_in(texts, own) or own


def _doubt(corpus: Corpus) -> str:
    return (
        f"The language of this text is not clear, so it is read as {language_of(corpus).name}. "
        f"{_retokenize(corpus, 'CODE')} changes that."
    )


def _minority_notices(own: Language, other: Language | None) -> list[str]:
    if other is None:
        return []
    return [
        f"Some of this text is in {other.name}, and all of it is read as {own.name}. "
        "Give each language a corpus of its own."
    ]


def _stranger_notices(corpus: Corpus, texts: Sequence[str]) -> list[str]:
    own = language_of(corpus)
    other = None if own.code == UNDETERMINED else stranger_in(texts, own)
    if other is None:
        return []
    return [
        f"This text is in {other.name}, and is read by the corpus's rules for {own.name}. Give it "
        f"a corpus of its own, or change this one with {_retokenize(corpus, other.code)}."
    ]


def _retokenize(corpus: Corpus, code: str) -> str:
    return f"`retokenize {shlex.quote(corpus.name)} --language {code}`"
