"""Reading a corpus's blocks as chunks of its token stream."""

from collections.abc import Sequence
from pathlib import Path

from workbench_analysis.arrays import Ints, batches, bounds_of
from workbench_analysis.stream import TokenStream
from workbench_storage import blocks
from workbench_storage.blocks import BlockRun
from workbench_storage.corpora import Corpus
from workbench_storage.store import Store

TOKENS_IN_A_CHUNK = 8_000_000
"""Roughly: a chunk ends where a block does."""


def chunk_runs(store: Store, corpus: Corpus, after_block: int = 0) -> list[BlockRun]:
    """The blocks of each chunk."""
    each = blocks.list_blocks(store, corpus, after_block)
    cuts = batches(bounds_of([block.tokens for block in each]), TOKENS_IN_A_CHUNK)
    return [BlockRun.joined(each[cut]) for cut in cuts] or [BlockRun()]


def read_stream(
    store: Store, corpus: Corpus, run: BlockRun, table: Ints | None, words: Sequence[str] = ()
) -> TokenStream:
    """Each id is looked up in `table`, if there is one."""
    tokens = blocks.read_tokens(store, corpus, run, table)
    return TokenStream(tokens.ids, words, tokens.sentence_bounds, tokens.document_bounds)


def scratch_folder(store: Store) -> Path | None:
    """Large work waits beside the store if it may: the system's own folder is often in memory."""
    return store.path.parent if store.is_writable else None
