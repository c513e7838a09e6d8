"""Stored texts, cut by another tokenizer than their corpus's."""

from workbench_analysis.arrays import Ints
from workbench_analysis.stream import TokenStream
from workbench_analysis.text.tokenizers import Tokenizer
from workbench_data.progress import Progress
from workbench_storage.documents import read_texts
from workbench_storage.store import Store

_TEXTS_AT_A_TIME = 2_000


def retokenised(
    store: Store, document_ids: Ints, tokenizer: Tokenizer, progress: Progress
) -> TokenStream:
    encoder, parts = tokenizer.encoder(), []
    # Even no documents make one part, so that there is a stream to give.
    for start in range(0, max(len(document_ids), 1), _TEXTS_AT_A_TIME):
        progress("Tokenising", start, len(document_ids))
        texts = read_texts(store, document_ids[start : start + _TEXTS_AT_A_TIME])
        parts.append(encoder.encode(texts))
    return TokenStream.joined(parts)
