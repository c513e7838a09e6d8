"""Cutting new text as a model's training text was cut."""

from dataclasses import dataclass
from typing import Self

from workbench.corpus.retokenising import retokenised
from workbench.corpus.selection import Selection
from workbench_analysis.stream import TokenStream
from workbench_analysis.text.clitics import join_clitics, keeps_clitics
from workbench_analysis.text.forms import counted_form
from workbench_analysis.text.tokenizers import get_tokenizer
from workbench_data.progress import Progress


@dataclass(frozen=True)
class Tokenisation:
    tokenizer: str = "default"
    case: bool = False
    keeps_clitics: bool = False
    """True of a corpus that came with tokens of its own, such as Brown's "don't"."""

    @classmethod
    def of_corpus(cls, selection: Selection, *, case: bool) -> Self:
        own_tokens = bool(selection.corpus.layers)
        whole = own_tokens and keeps_clitics(selection.stream(case=case))
        return cls(selection.corpus.tokenizer, case, whole)

    def typed(self, text: str) -> TokenStream:
        return self._adapted(get_tokenizer(self.tokenizer).encode([text]))

    def corpus(self, selection: Selection, progress: Progress) -> TokenStream:
        if selection.corpus.tokenizer != self.tokenizer:
            tokenizer, ids = get_tokenizer(self.tokenizer), selection.document_ids
            return self._adapted(retokenised(selection.store, ids, tokenizer, progress))
        stream = selection.stream(case=self.case)
        return join_clitics(stream)[0] if self.must_join(stream) else stream

    def must_join(self, stream: TokenStream) -> bool:
        return self.keeps_clitics and not keeps_clitics(stream)

    def form(self, word: str) -> str:
        return counted_form(self.case)(word)

    def _adapted(self, stream: TokenStream) -> TokenStream:
        stream = stream.map_words(self.form)
        return join_clitics(stream)[0] if self.keeps_clitics else stream
