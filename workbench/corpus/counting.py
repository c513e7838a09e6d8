"""Counting a selection's n-grams."""

from workbench.corpus.chunking import scratch_folder
from workbench.corpus.selection import Selection
from workbench_analysis.arrays import Bools
from workbench_analysis.chunks import Chunks
from workbench_analysis.counts.ngrams import NgramCounts, count_ngrams, working_bytes
from workbench_data.progress import Progress


def count_selection(
    selection: Selection,
    chunks: Chunks,
    n: int,
    allowed: Bools | None = None,
    *,
    min_count: int = 1,
    skip: int = 0,
    progress: Progress,
) -> NgramCounts:
    """The n-grams in some of a selection's chunks, unless they would not fit in memory."""
    # Distinct n-grams grow with the text, and about one in k squared of them occurs k times.
    kept = 0 if n == 1 else int(chunks.tokens * 1.5 * n**2 / min_count**2)
    selection.check_room(f"Counting {n}-grams", 0, besides=kept + working_bytes(chunks.tokens, n))
    scratch = scratch_folder(selection.store)
    return count_ngrams(
        chunks, n, allowed, min_count=min_count, skip=skip, scratch=scratch, progress=progress
    )
