"""The tokens of a few documents that are scattered through a corpus, without those between."""

from dataclasses import replace
from functools import lru_cache

from workbench.corpus.selection import Selection
from workbench_analysis.arrays import Ints, batches, owners, run_starts
from workbench_analysis.chunks import Chunks
from workbench_analysis.query.hits import Hits
from workbench_analysis.stream import LEMMA, TokenStream
from workbench_analysis.stretches import Stretches
from workbench_analysis.text.lemmas import LemmaMap
from workbench_storage.document_tokens import read_document_tokens

_DOCUMENTS_AT_A_TIME, _TOKENS_AT_A_TIME = 250, 500_000
"""Each document may be in another block."""
_CHUNKS_KEPT = 200
"""Lines are often sorted by several places."""


def rows_holding(whole: Selection, positions: Ints) -> Ints:
    """For rising positions; each row once."""
    rows = owners(whole.document_bounds, positions)
    return rows[run_starts(rows)]


def stream_of(
    whole: Selection, rows: Ints, *, case: bool, lemmas: LemmaMap | None = None
) -> TokenStream:
    """The documents in some rising rows, with a layer of any `lemmas`."""
    tokens = read_document_tokens(whole.store, whole.corpus.id, whole.document_ids[rows])
    vocabulary, bounds = whole.vocabulary, (tokens.sentence_bounds, tokens.document_bounds)
    stream = TokenStream(tokens.ids, vocabulary.words, *bounds)
    if lemmas:
        stream = stream.with_layer(LEMMA, lemmas.lemmas(stream), lemmas.names)
    return replace(stream, ids=(vocabulary.cased if case else vocabulary.folded).take(stream.ids))


def around(whole: Selection, hits: Hits, *, case: bool) -> tuple[Chunks, Hits]:
    """Only the documents that hold some hits, and where the hits stand in those."""
    rows, bounds = rows_holding(whole, hits.starts), whole.document_bounds
    places = Stretches.each_a_row(bounds[rows], bounds[rows + 1])
    by_length = (some.start for some in batches(places.bounds, _TOKENS_AT_A_TIME))
    cuts = sorted({*by_length, *range(0, len(rows), _DOCUMENTS_AT_A_TIME), len(rows)})

    @lru_cache(maxsize=_CHUNKS_KEPT)
    def read(index: int) -> TokenStream:
        return stream_of(whole, rows[cuts[index] : cuts[index + 1]], case=case)

    chunks = Chunks(whole.vocabulary.words, places.bounds[cuts], read)
    return chunks, hits.moved_to(places.kept_before(hits.starts))
