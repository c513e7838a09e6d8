"""How a corpus was cut into tokens, and cutting new text the same way."""

import shlex
from collections.abc import Container
from dataclasses import dataclass
from typing import Self

from workbench.corpus.selection import Selection
from workbench_analysis.arrays import Ints
from workbench_analysis.stream import TokenStream
from workbench_analysis.text import tokenizers
from workbench_analysis.text.clitics import join_clitics, keeps_clitics, with_clitics_attached
from workbench_analysis.text.forms import counted_form, spelling
from workbench_analysis.text.tokenizers import PATTERN_PREFIX, Tokenizer, get_tokenizer
from workbench_data.errors import WorkbenchError
from workbench_data.progress import Progress
from workbench_storage.corpora import Corpus
from workbench_storage.documents import read_texts

DEFAULT_LANGUAGE = "en"
_TEXTS_AT_A_TIME = 2_000


@dataclass(frozen=True)
class Tokenisation:
    """A corpus has one, and a model keeps that of the text that it learnt from."""

    tokenizer: str = "default"
    version: int = 1
    """Of the tokenizers. Only today's are kept, so new text is always cut by those."""
    language: str = DEFAULT_LANGUAGE
    given_tokens: bool = False
    """Whether any document came with tokens of its own."""
    keeps_clitics: bool = False
    """Whether those leave "don't" whole, as Brown's do."""
    case: bool = False
    """Whether capitals are told apart. A corpus stores them, so this is its reader's choice."""

    @classmethod
    def of_corpus(cls, selection: Selection, *, case: bool = False) -> Self:
        corpus, whole = selection.corpus, selection.whole
        is_given = corpus.given_documents > 0
        # The first chunk is sample enough, so that no query costs a further pass over the corpus.
        keeps = is_given and whole.cached(
            "clitics", lambda: keeps_clitics(whole.chunks(case=case).read(0))
        )
        version = corpus.tokenizer_version if is_outdated(corpus) else tokenizers.VERSION
        return cls(corpus.tokenizer, version, corpus.language, is_given, keeps, case)

    def by(self, tokenizer: str | None) -> Self:
        """That of the same text when another tokenizer, if one is named, cuts it afresh."""
        if tokenizer in (None, self.tokenizer):
            return self
        return type(self)(tokenizer, tokenizers.VERSION, self.language, case=self.case)

    @property
    def cutter(self) -> Tokenizer:
        """What cuts new text this way, leaving each token as it is written."""
        tokenizer = get_tokenizer(self.tokenizer)
        return with_clitics_attached(tokenizer) if self.keeps_clitics else tokenizer

    @property
    def is_repeatable(self) -> bool:
        """Whether `cutter` would give every document just the tokens that it was stored with."""
        return not self.given_tokens and self.version == tokenizers.VERSION

    def form(self, word: str) -> str:
        return counted_form(self.case)(word)

    def typed(self, text: str) -> TokenStream:
        """A text's tokens, in the form in which they are counted."""
        return self.cutter.encode([text]).map_words(self.form)

    def typed_word(self, word: str, vocabulary: Container[str]) -> list[str]:
        """The tokens that one word of a query stands for."""
        # These cut by their context, or not by our rules, so a word alone may be cut otherwise.
        is_unruly = not self.is_repeatable or self.tokenizer.startswith(PATTERN_PREFIX)
        tokens, whole = self.typed(spelling(word)).document(0), self.form(word)
        # Some rules go by capitals: "Gen." is one token, and "gen." is two.
        if tokens != [whole] and (is_unruly or word.endswith(".")) and whole in vocabulary:
            return [whole]
        return tokens or [whole]

    def is_stored_in(self, selection: Selection) -> bool:
        """Whether a corpus's stored tokens are as near to this as cutting it afresh would come."""
        theirs = self.of_corpus(selection, case=self.case)
        return self._has_rules_of(theirs) and self.keeps_clitics == theirs.keeps_clitics

    def corpus(self, selection: Selection, progress: Progress) -> TokenStream:
        """Any corpus's documents cut this way, in the form in which they are counted."""
        theirs = self.of_corpus(selection, case=self.case)
        if self._has_rules_of(theirs) and (self.keeps_clitics or not theirs.keeps_clitics):
            stream = selection.stream(case=self.case)
            return join_clitics(stream)[0] if self.must_join(stream) else stream
        return self._cut_afresh(selection, selection.document_ids, progress).map_words(self.form)

    def written(self, selection: Selection, rows: Ints, progress: Progress) -> TokenStream:
        """The documents at some rising places in a selection, cut this way and as written."""
        if self.is_stored_in(selection):
            stream = selection.written()
            return stream if len(rows) == len(selection) else stream.take_documents(rows)
        return self._cut_afresh(selection, selection.document_ids[rows], progress)

    def _cut_afresh(self, selection: Selection, documents: Ints, progress: Progress) -> TokenStream:
        encoder, parts = self.cutter.encoder(), []
        # Even no documents make one part, so that there is a stream to give.
        for start in range(0, max(len(documents), 1), _TEXTS_AT_A_TIME):
            progress("Tokenising", start, len(documents))
            texts = read_texts(selection.store, documents[start : start + _TEXTS_AT_A_TIME])
            parts.append(encoder.encode(texts))
        return TokenStream.joined(parts)

    def must_join(self, stream: TokenStream) -> bool:
        return self.keeps_clitics and not keeps_clitics(stream)

    def _has_rules_of(self, other: Self) -> bool:
        is_as_near = other.version in (self.version, tokenizers.VERSION)
        return other.tokenizer == self.tokenizer and is_as_near


def has_same_tokenizer(first: Corpus, second: Corpus) -> bool:
    is_same_version = first.tokenizer_version == second.tokenizer_version
    return is_same_version and first.tokenizer == second.tokenizer


def are_cut_alike(first: Corpus, second: Corpus) -> bool:
    """Whether the same text would be the same tokens in both."""
    has_given = first.given_documents or second.given_documents
    return first.id == second.id or (has_same_tokenizer(first, second) and not has_given)


def is_outdated(corpus: Corpus) -> bool:
    """Whether it holds tokens that another version of its tokenizer cut."""
    has_cut_text = corpus.documents > corpus.given_documents
    return has_cut_text and corpus.tokenizer_version != tokenizers.VERSION


def outdated_notices(corpus: Corpus) -> list[str]:
    if not is_outdated(corpus):
        return []
    return [f"{_age(corpus)}, so typed text may be cut otherwise. {_remedy(corpus)}"]


def check_current(corpus: Corpus) -> None:
    """Refuse to put today's tokens beside those of another version."""
    if is_outdated(corpus):
        raise WorkbenchError(
            f"{_age(corpus)}, and new text would not match it.",
            f"{_remedy(corpus)} Then run this again.",
        )


def _age(corpus: Corpus) -> str:
    age = "an older" if corpus.tokenizer_version < tokenizers.VERSION else "a newer"
    return f"The corpus {corpus.name!r} was cut by {age} version of its tokenizer"


def _remedy(corpus: Corpus) -> str:
    return f"`retokenize {shlex.quote(corpus.name)}` cuts it again, and keeps your notes."


def chosen_tokenizer(tokenizer: str | None, token_pattern: str | None) -> str | None:
    """The one name that a command's two options come to."""
    if tokenizer and token_pattern is not None:
        raise WorkbenchError("--tokenizer and --token-pattern exclude each other.", "Give one.")
    return tokenizer if token_pattern is None else PATTERN_PREFIX + token_pattern
