"""From positions in a token stream back to the text as it was written."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial

import numpy as np

from workbench.corpus.selection import Selection
from workbench.results.result import Marked, Span
from workbench_analysis.arrays import Ints
from workbench_analysis.text.offsets import token_offsets
from workbench_data.errors import WorkbenchError
from workbench_storage.blocks import read_document_tokens
from workbench_storage.documents import StoredDocument, read_documents
from workbench_storage.revisions import FIELDS

_FEW_DOCUMENTS = 200
_LONG_TEXT = 20_000


@dataclass(frozen=True)
class Placed:
    """A document with the span of each of its tokens."""

    document: StoredDocument
    starts: Ints
    ends: Ints

    def span(self, first: int, end: int) -> tuple[int, int]:
        """Where the tokens from `first` up to `end` stand, as far as the document reaches."""
        return int(self.starts[max(first, 0)]), int(self.ends[min(end, len(self.ends)) - 1])

    def line(self, first: int, end: int, context: int) -> tuple[str, str, str]:
        """The text to the left of some tokens, their own, and that to their right."""
        start, stop = self.span(first, end)
        opening, close = self.span(first - context, end + context)
        text = self.document.text
        return (
            _one_line(text[opening:start]),
            _one_line(text[start:stop]),
            _one_line(text[stop:close]),
        )

    def passage(self, first: int, end: int, context: int) -> Marked:
        """Some tokens, marked, amid the text around them."""
        start, stop = self.span(first, end)
        opening, close = self.span(first - context, end + context)
        text = self.document.text[opening:close].replace("\n", " ")
        return Marked(text, [Span(start - opening, stop - opening, "hit")])


def _one_line(text: str) -> str:
    return " ".join(text.split())


def place_documents(selection: Selection, document_ids: Iterable[int]) -> dict[int, Placed]:
    """These documents of the selection's corpus, by id."""
    whole, wanted = selection.whole, sorted(set(document_ids))
    documents = read_documents(selection.store, wanted)
    if len(documents) < len(wanted):
        raise WorkbenchError("Some of these documents have been removed.", "Run the command again.")

    def place(document: StoredDocument) -> Placed:
        if len(wanted) > _FEW_DOCUMENTS:
            tokens = whole.written().document(int(np.searchsorted(whole.document_ids, document.id)))
        else:
            ids = read_document_tokens(whole.store, whole.corpus.id, document.id)
            tokens = list(map(whole.vocabulary.words.__getitem__, ids.tolist()))
        return Placed(document, *token_offsets(document.text, tokens))

    return {
        document.id: whole.cached(("placed", document.id), partial(place, document), FIELDS)
        if len(document.text) > _LONG_TEXT
        else place(document)
        for document in documents.values()
    }
