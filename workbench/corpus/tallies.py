"""Counting a selection's n-grams for a list, and working on lists that may be very long.

No list is refused on a guess at its length. One that is to be whole is refused as soon as it is
known to outgrow the memory that is free.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

from workbench.corpus.chunking import scratch_folder
from workbench.corpus.selection import Selection
from workbench_analysis.arrays import Bools, Floats, Ints
from workbench_analysis.chunks import Chunks
from workbench_analysis.counts.ngrams import NgramCounts, count_in_parts, working_bytes
from workbench_analysis.counts.ranking import Ranking
from workbench_analysis.counts.tallies import end_to_end, within
from workbench_analysis.threads import interruptibly

T = TypeVar("T")
_ROWS_DONE_AT_ONCE = 1_000_000
_BYTES_TO_SORT_A_ROW = 70


@dataclass(frozen=True)
class Tallier:
    """Of the n-grams of allowed words in some of a selection's chunks."""

    selection: Selection
    chunks: Chunks
    n: int
    allowed: Bools | None = None
    skip: int = 0

    def parts(self) -> Iterator[NgramCounts]:
        selection, chunks, n = self.selection, self.chunks, self.n
        stage, progress, done = f"Counting {n}-grams", selection.progress, 0
        selection.check_room(stage, 0, besides=working_bytes(chunks.tokens, n))
        scratch = scratch_folder(selection.store)
        for part in count_in_parts(
            chunks, n, self.allowed, skip=self.skip, scratch=scratch, progress=progress
        ):
            done += int(part.counts.sum())
            progress(stage, min(done, chunks.tokens), chunks.tokens)
            yield part

    def whole(
        self, min_count: int = 1, max_count: int | None = None, *, bytes_for_each: int = 0
    ) -> NgramCounts:
        """All those with such counts, if there is room to work on them with so many bytes more."""
        kept: list[NgramCounts] = []
        for part in self.parts():
            kept.append(within(part, min_count, max_count))
            self.check_room(sum(map(len, kept)), bytes_for_each, least=True)
        size = sum(map(len, kept))
        return at_length(self.selection, "Gathering", size, lambda: end_to_end(kept, self.n))

    def check_room(self, rows: int, bytes_for_each: int, *, least: bool = False) -> None:
        listed = f"{'at least ' if least else ''}{rows:,} different {self.n}-grams"
        self.selection.check_room(
            f"A list of {listed}",
            0,
            besides=rows * (bytes_for_each + 4 * (self.n + 1)),
            instead="Raise --min-count.",
        )


def at_length(
    selection: Selection, stage: str, rows: int, work: Callable[[], T], bytes_for_each: int = 0
) -> T:
    """Array work on so many rows, which is refused if it would not fit, and can be cancelled."""
    stage = f"{stage} {rows:,} rows"
    selection.check_room(stage, 0, besides=rows * bytes_for_each)
    if rows <= _ROWS_DONE_AT_ONCE:
        return work()
    return interruptibly(work, lambda: selection.progress(stage, 0, None))


def ranking_in(
    selection: Selection, scores: Floats | Ints, grams: Ints, words: Sequence[str]
) -> Ranking:
    def sorting(rows: int, work: Callable[[], Ints]) -> Ints:
        return at_length(selection, "Sorting", rows, work, _BYTES_TO_SORT_A_ROW)

    return Ranking(scores, grams, words, selection.language, sorting)
