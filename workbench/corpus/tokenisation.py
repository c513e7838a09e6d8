"""How a corpus was cut into tokens, and cutting new text the same way."""

import re
import shlex
from collections.abc import Container
from dataclasses import dataclass
from typing import Self

import numpy as np

from workbench.corpus.document_blocks import tokens_in
from workbench.corpus.selection import Selection, language_of
from workbench.corpus.texts import texts_of
from workbench_analysis.arrays import Ints
from workbench_analysis.stream import TokenStream
from workbench_analysis.text.clitics import cutter_for, join_clitics, keeps_clitics
from workbench_analysis.text.language import (
    ENGLISH,
    UNDETERMINED,
    VERSION,
    Language,
    language_named,
)
from workbench_analysis.text.recognition import recognise
from workbench_analysis.text.segmenting import INSTALL_SUDACHI, is_spaceless
from workbench_analysis.text.tokenizers import (
    PATTERN_PREFIX,
    Tokenizer,
    get_tokenizer,
    tokenizer_for,
)
from workbench_data.errors import WorkbenchError
from workbench_data.progress import Progress
from workbench_storage.corpora import Corpus

_TEXTS_AT_A_TIME = 2_000
_BESIDE_A_MARK = re.compile(r"([-'.,:;!?/])")


@dataclass(frozen=True)
class Tokenisation:
    """A corpus has one, and a model keeps that of the text that it learnt from."""

    tokenizer: str = "default"
    version: int = 1
    """Of the rules that cut and fold it."""
    language: str = ENGLISH.code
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
        keeps = (
            is_given
            and selection.language.is_english
            and whole.cached("clitics", lambda: keeps_clitics(whole.chunks(case=case).read(0)))
        )
        return cls(
            corpus.tokenizer, corpus.tokenizer_version, corpus.language, is_given, keeps, case
        )

    def by(self, tokenizer: str | None) -> Self:
        """That of the same text when another tokenizer, if one is named, cuts it afresh."""
        if tokenizer is None or self.tokenizer in (tokenizer, tokenizer_for(tokenizer, self.rules)):
            return self
        return type(self)(
            tokenizer_for(tokenizer, self.rules), VERSION, self.language, case=self.case
        )

    @property
    def rules(self) -> Language:
        return Language(self.language, self.version)

    @property
    def cutter(self) -> Tokenizer:
        """What cuts new text this way, leaving each token as it is written."""
        return cutter_for(self.tokenizer, self.rules, keeps_clitics=self.keeps_clitics)

    @property
    def is_repeatable(self) -> bool:
        """Whether `cutter` would give every document just the tokens that it was stored with."""
        return not self.given_tokens and self.version <= VERSION

    def form(self, word: str) -> str:
        return self.rules.form(self.case)(word)

    def typed(self, text: str) -> TokenStream:
        """A text's tokens, in the form in which they are counted."""
        return self.cutter.encode([text]).map_words(self.rules.form(self.case))

    def typed_word(self, word: str, vocabulary: Container[str]) -> list[str]:
        """One word of a query, as it is counted, cut wherever a token may end."""
        whole = self.form(word)
        tokens = self.typed(self.rules.spelling(word)).document(0)
        if "".join(tokens) != whole and self.tokenizer.startswith(PATTERN_PREFIX):
            return [whole] if whole in vocabulary or not tokens else tokens
        return [part for token in tokens for part in self._parts(token)] or [whole]

    def _parts(self, token: str) -> list[str]:
        """Where the same letters may have been cut in another context, or by other rules."""
        if is_spaceless(token):
            return list(token)
        if self.given_tokens:
            return list(filter(None, _BESIDE_A_MARK.split(token)))
        return [token[:-1], "."] if token.endswith(".") and token.strip(".") else [token]

    def is_stored_in(self, selection: Selection) -> bool:
        """Whether a corpus's stored tokens are as near to this as cutting it afresh would come."""
        theirs = self.of_corpus(selection, case=self.case)
        return self._has_rules_of(theirs) and self.keeps_clitics == theirs.keeps_clitics

    def corpus(self, selection: Selection, progress: Progress) -> TokenStream:
        """Any corpus's documents cut this way, in the form in which they are counted."""
        theirs = self.of_corpus(selection, case=self.case)
        if self._has_rules_of(theirs) and (self.keeps_clitics or not theirs.keeps_clitics):
            if self.rules == theirs.rules:
                stream = selection.stream(case=self.case)
            else:
                stream = selection.written().map_words(self.form)
            return join_clitics(stream)[0] if self.must_join(stream) else stream
        return self.cut_afresh(selection, np.arange(len(selection)), progress).map_words(self.form)

    def written(self, selection: Selection, rows: Ints, progress: Progress) -> TokenStream:
        """The documents at some rising places in a selection, cut this way and as written."""
        if self.is_stored_in(selection):
            return tokens_in(selection, rows, progress, as_written=True)
        return self.cut_afresh(selection, rows, progress)

    def cut_afresh(self, selection: Selection, rows: Ints, progress: Progress) -> TokenStream:
        encoder, parts = self.cutter.encoder(), []
        # Even no documents make one part, so that there is a stream to give.
        for start in range(0, max(len(rows), 1), _TEXTS_AT_A_TIME):
            progress("Tokenising", start, len(rows))
            texts = list(texts_of(selection, rows[start : start + _TEXTS_AT_A_TIME]))
            parts.append(encoder.encode(texts))
        return TokenStream.joined(parts)

    def must_join(self, stream: TokenStream) -> bool:
        return self.keeps_clitics and not keeps_clitics(stream)

    def _has_rules_of(self, other: Self) -> bool:
        is_as_near = other.rules == self.rules or other.given_tokens
        return other.tokenizer == self.tokenizer and is_as_near


def has_same_tokenizer(first: Corpus, second: Corpus) -> bool:
    return first.tokenizer == second.tokenizer and language_of(first) == language_of(second)


def are_cut_alike(first: Corpus, second: Corpus) -> bool:
    """Whether their clitics and punctuation were cut off in the same way."""
    has_given = first.given_documents or second.given_documents
    is_same = first.tokenizer == second.tokenizer and first.language == second.language
    return first.id == second.id or (is_same and not has_given)


def later_rules_notices(corpus: Corpus) -> list[str]:
    if corpus.tokenizer_version <= VERSION:
        return []
    return [f"{_age(corpus)}, so typed text may be cut otherwise. {_remedy(corpus)}"]


def check_current(corpus: Corpus) -> None:
    """Refuse to put tokens beside those of rules that this release does not have."""
    if corpus.tokenizer_version > VERSION:
        raise WorkbenchError(
            f"{_age(corpus)}, and new text would not match it.",
            f"{_remedy(corpus)} Then run this again.",
        )


def _age(corpus: Corpus) -> str:
    return f"The corpus {corpus.name!r} was cut by a newer version of its tokenizer"


def _remedy(corpus: Corpus) -> str:
    return f"`retokenize {shlex.quote(corpus.name)}` cuts it again, and keeps your notes."


def rules_notices(tokenizer: str, language: Language) -> list[str]:
    """What a user should know of how a tokenizer treats a language."""
    if tokenizer == "nltk":
        return english_notices("The nltk tokenizer", language, "The default one suits it better.")
    if tokenizer != "default" or language.is_english:
        return []
    if language.code == "ja":
        return [
            "Japanese is cut by a small dictionary, which often errs in verbs. For a better one, "
            f"run {INSTALL_SUDACHI}, and then `retokenize` any corpus that is loaded."
        ]
    if language.stop_words or language.code == UNDETERMINED:
        return []
    return [f"There is no stop list, nor list of abbreviations, for {language.name}."]


def english_notices(what: str, language: Language, remedy: str = "") -> list[str]:
    """For something that exists only for English, and is used on a language's text."""
    if language.is_english:
        return []
    return [f"{what} is English, and this text is in {language.name}. {remedy}".strip()]


def model_notices(model: str, learnt: Language, text: Language | None) -> list[str]:
    """For a model that is given text in another language than its own."""
    if text is None or text.code == learnt.code:
        return []
    return [f"{model!r} has learnt {learnt.name}, and this text is in {text.name}."]


def tokenizer_of_typed(name: str, text: str, language: str | None) -> Tokenizer:
    """For text of no corpus: by the language that is named, or else by the one that it shows."""
    rules = language_named(language) if language else recognise([text]).language
    return get_tokenizer(tokenizer_for(name, rules), rules)


def chosen_tokenizer(tokenizer: str | None, token_pattern: str | None) -> str | None:
    """The one name that a command's two options come to."""
    if tokenizer and token_pattern is not None:
        raise WorkbenchError("--tokenizer and --token-pattern exclude each other.", "Give one.")
    return tokenizer if token_pattern is None else PATTERN_PREFIX + token_pattern
