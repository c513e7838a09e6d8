"""Hits as they are written, with their offsets and the text on each side, many at a time."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from workbench.corpus.passages import check_same_tokenizer
from workbench.corpus.selection import Selection
from workbench.corpus.texts import FEW_DOCUMENTS, ids_from_blocks, written_ids
from workbench.corpus.word_index import FEW_CHUNKS
from workbench_analysis.arrays import Ints, bounds_of, owners, run_starts
from workbench_analysis.query.hits import Hits
from workbench_analysis.text.galleys import Galley, Typesetter
from workbench_data.errors import WorkbenchError
from workbench_data.progress import Progress, silent
from workbench_storage.documents import read_texts, removed_since

_TOKENS_IN_A_GALLEY = 100_000
_LONG_DOCUMENT = 4_000


class Contexts(NamedTuple):
    """A column for each thing that is known of some hits."""

    start: Ints
    end: Ints
    left: list[str]
    match: list[str]
    right: list[str]

    def take(self, which: Ints) -> "Contexts":
        places = which.tolist()
        left, match, right = (list(map(texts.__getitem__, places)) for texts in self[2:])
        return Contexts(self.start[which], self.end[which], left, match, right)


class _SetHits(NamedTuple):
    """Some hits in a galley: their tokens there, and which of its texts each is in."""

    galley: Galley
    firsts: Ints
    lasts: Ints
    texts: Ints

    def offsets(self) -> tuple[Ints, Ints]:
        """In the characters of their own documents."""
        bases = self.galley.text_bounds[self.texts]
        return self.galley.starts[self.firsts] - bases, self.galley.ends[self.lasts] - bases

    def span(self, left: int, right: int) -> tuple[Ints, Ints]:
        """In the galley, with so many tokens on each side, as far as each document reaches."""
        galley, bounds = self.galley, self.galley.token_bounds
        firsts = np.maximum(self.firsts - left, bounds[self.texts])
        lasts = np.minimum(self.lasts + right, bounds[self.texts + 1] - 1)
        return galley.starts[firsts], galley.ends[lasts]


def contexts_of(whole: Selection, hits: Hits, size: int, progress: Progress = silent) -> Contexts:
    """For hits in any order, by their positions in the whole corpus; with `size` tokens a side."""
    if np.any(np.diff(hits.starts) < 0):
        order = np.argsort(hits.starts)
        return contexts_of(whole, hits.take(order), size, progress).take(np.argsort(order))
    found = Contexts(np.empty_like(hits.starts), np.empty_like(hits.ends), [], [], [])
    for some, own in _in_galleys(whole, hits, progress):
        found.start[some], found.end[some] = own.offsets()
        (start, end), (opening, close) = own.span(0, 0), own.span(size, size)
        found.left.extend(own.galley.cut(opening, start))
        found.match.extend(own.galley.cut(start, end))
        found.right.extend(own.galley.cut(end, close))
    return found


def offsets_of(whole: Selection, hits: Hits, progress: Progress = silent) -> tuple[Ints, Ints]:
    """Where hits in reading order start and end in their documents' characters."""
    starts, ends = np.empty_like(hits.starts), np.empty_like(hits.ends)
    for some, own in _in_galleys(whole, hits, progress):
        starts[some], ends[some] = own.offsets()
    return starts, ends


def words_beside(
    whole: Selection, hits: Hits, away: int, size: int
) -> Iterator[tuple[int, tuple[int, int]]]:
    """Each hit that has a token so far to one side, with that token's span in the side's text."""
    order = np.argsort(hits.starts)
    for some, own in _in_galleys(whole, hits.take(order)):
        galley, tokens = own.galley, (own.firsts if away < 0 else own.lasts) + away
        is_there = owners(galley.token_bounds, tokens) == own.texts
        openings = own.span(size, 0)[0] if away < 0 else own.span(0, 0)[1]
        starts, ends = galley.starts[tokens[is_there]], galley.ends[tokens[is_there]]
        cuts = zip(galley.cut(openings[is_there], ends), galley.cut(starts, ends), strict=True)
        spans = ((len(reach) - len(word), len(reach)) for reach, word in cuts)
        yield from zip(order[some][is_there].tolist(), spans, strict=True)


def _in_galleys(
    whole: Selection, hits: Hits, progress: Progress = silent
) -> Iterator[tuple[slice, _SetHits]]:
    """Hits in reading order, some documents' at a time."""
    if not len(hits):
        return
    check_same_tokenizer(whole)
    bounds = whole.document_bounds
    holders = owners(bounds, hits.starts)
    cuts = np.append(run_starts(holders), len(hits))
    rows = holders[cuts[:-1]]
    lengths = bounds[rows + 1] - bounds[rows]
    # A screen comes back to a long document page after page, so it has a galley that is kept.
    is_kept = (lengths > _LONG_DOCUMENT) & (len(rows) <= FEW_DOCUMENTS)
    alone = np.flatnonzero(is_kept)
    full = run_starts(bounds_of(lengths)[:-1] // _TOKENS_IN_A_GALLEY)
    typesetter = whole.cached("typesetter", partial(Typesetter, whole.vocabulary.words))
    # A batch of a large corpus's lines is in a small part of any chunk.
    is_large = len(whole.runs) > FEW_CHUNKS
    read = partial(ids_from_blocks, whole) if is_large else written_ids(whole, len(rows))
    typeset = partial(_galley, whole, typesetter, read)
    for first, end in pairwise(sorted({*full, *alone, *(alone + 1), len(rows)})):
        progress("Reading lines", int(cuts[first]), len(hits))
        make = partial(typeset, rows[first:end])
        galley = whole.cached(("galley", int(rows[first])), make) if is_kept[first] else make()
        some = slice(cuts[first], cuts[end])
        texts = np.repeat(np.arange(end - first), np.diff(cuts[first : end + 1]))
        own = hits.take(some)
        shifts = galley.token_bounds[texts] - bounds[holders[some]]
        yield some, _SetHits(galley, own.starts + shifts, own.ends - 1 + shifts, texts)


def _galley(
    whole: Selection, typesetter: Typesetter, read: Callable[[Ints], list[Ints]], rows: Ints
) -> Galley:
    texts = read_texts(whole.store, whole.document_ids[rows])
    if not all(texts):
        raise removed_since()
    bounds = bounds_of(whole.document_bounds[rows + 1] - whole.document_bounds[rows])
    if len(ids := np.concatenate(read(rows))) != bounds[-1]:
        raise WorkbenchError("Some of these documents have been edited.", "Run the command again.")
    return typesetter.galley(texts, ids, bounds)
