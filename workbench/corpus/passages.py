"""From positions in a token stream back to the text as it was written."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial

from workbench.corpus.selection import Selection
from workbench.corpus.texts import written_tokens
from workbench.corpus.tokenisation import has_same_tokenizer
from workbench.results.marks import Marked, Span
from workbench_analysis.arrays import Ints
from workbench_analysis.text.offsets import token_offsets
from workbench_analysis.text.tokenizers import Tokenizer
from workbench_data.errors import WorkbenchError
from workbench_storage.corpora import find_corpus
from workbench_storage.documents import StoredDocument, read_documents, removed_since
from workbench_storage.revisions import FIELDS

_LONG_TEXT = 20_000


@dataclass(frozen=True)
class Placed:
    """A text with the span of each of its tokens, from which concordance lines are made."""

    text: str
    starts: Ints
    ends: Ints

    @staticmethod
    def spaced(tokens: Sequence[str]) -> "Placed":
        """For tokens that are kept without their text."""
        text = " ".join(tokens)
        return Placed(text, *token_offsets(text, tokens))

    def span(self, first: int, end: int) -> tuple[int, int]:
        """Where the tokens from `first` up to `end` stand, as far as the text reaches."""
        return int(self.starts[max(first, 0)]), int(self.ends[min(end, len(self.ends)) - 1])

    def line(self, first: int, end: int, context: int) -> tuple[str, str, str]:
        """The text to the left of some tokens, their own, and that to their right."""
        start, stop = self.span(first, end)
        opening, close = self.span(first - context, end + context)
        text = self.text
        return (
            _one_line(text[opening:start]),
            _one_line(text[start:stop]),
            _one_line(text[stop:close]),
        )

    def passage(self, first: int, end: int, context: int) -> Marked:
        """Some tokens, marked, amid the text around them."""
        start, stop = self.span(first, end)
        opening, close = self.span(first - context, end + context)
        text = self.text[opening:close].replace("\n", " ")
        return Marked(text, [Span(start - opening, stop - opening, "hit")])


@dataclass(frozen=True)
class PlacedDocument(Placed):
    document: StoredDocument


def _one_line(text: str) -> str:
    return " ".join(text.split())


def check_same_tokenizer(selection: Selection) -> None:
    now = find_corpus(selection.store, selection.corpus.name)
    if now and not has_same_tokenizer(now, selection.corpus):
        raise WorkbenchError("These documents have been cut again.", "Run the command again.")


def place_documents(
    selection: Selection, document_ids: Iterable[int], tokenizer: Tokenizer | None = None
) -> dict[int, PlacedDocument]:
    """These documents of the selection's corpus, by id, with their stored tokens or another's."""
    whole, wanted = selection.whole, sorted(set(document_ids))
    documents = read_documents(selection.store, wanted)
    if len(documents) < len(wanted):
        raise removed_since()
    check_same_tokenizer(whole)
    written = written_tokens(whole, len(wanted))

    def place(document: StoredDocument) -> PlacedDocument:
        tokens = tokenizer.words(document.text) if tokenizer else written(document.id)
        return PlacedDocument(document.text, *token_offsets(document.text, tokens), document)

    return {
        document.id: whole.cached(
            ("placed", document.id, tokenizer), partial(place, document), FIELDS
        )
        if len(document.text) > _LONG_TEXT
        else place(document)
        for document in map(documents.__getitem__, wanted)
    }
