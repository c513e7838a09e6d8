"""Running a spaCy pipeline on our tokens. It cuts text its own way, so its answers are aligned."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from workbench_analysis.arrays import Bools, Ints, batches, bounds_of, owners
from workbench_analysis.sequence.tagger import cut_long
from workbench_analysis.stream import DEP, ENT, HEAD, LEMMA, POS, TAG
from workbench_analysis.text.offsets import token_offsets

PIPELINE_LAYERS = (LEMMA, POS, TAG, DEP, HEAD, ENT)

_TOKENS_IN_A_PIECE = 500
_LONGEST_TOKEN = 200
"""In characters. The rest of a longer one tells a pipeline nothing."""
_PIECES_AT_A_TIME = 64
_UNSPECIFIED = "dep"


@dataclass(frozen=True)
class Piece:
    """Some whole sentences of one document."""

    start: int
    """The place of its first token in the document."""
    words: Sequence[str]
    has_space_after: Bools
    sentence_starts: Ints

    def spelt(self, spaces: Bools) -> tuple[str, Ints]:
        """Its text, and where each word starts in that."""
        parts = [
            word + " " * space for word, space in zip(self.words, spaces.tolist(), strict=True)
        ]
        return "".join(parts), bounds_of(list(map(len, parts)))[:-1]


def pieces_of(text: str, tokens: Sequence[str], sentence_bounds: Ints) -> Iterator[Piece]:
    """A line break becomes a space, since a pipeline would take it for a token."""
    starts, ends = token_offsets(text, tokens)
    has_space_after = np.append(starts[1:] > ends[:-1], False)
    words = ["_".join(token.split())[:_LONGEST_TOKEN] or "_" for token in tokens]
    bounds = cut_long(sentence_bounds)
    for some in batches(bounds, _TOKENS_IN_A_PIECE):
        start, stop = int(bounds[some.start]), int(bounds[some.stop])
        yield Piece(start, words[start:stop], has_space_after[start:stop], bounds[some] - start)


def annotations(pipeline: Any, pieces: Sequence[Piece]) -> dict[str, list[str]]:
    """For each layer, a value for each word of the pieces. "" is none."""
    prepared = [_prepared(pipeline, piece) for piece in pieces]
    read = pipeline.pipe((doc for doc, _ in prepared), batch_size=_PIECES_AT_A_TIME)
    rows = [
        row
        for doc, (_, starts) in zip(read, prepared, strict=True)
        for row in _aligned(doc, starts)
    ]
    return dict(zip(PIPELINE_LAYERS, map(list, zip(*rows, strict=True)), strict=True))


def _prepared(pipeline: Any, piece: Piece) -> tuple[Any, Ints]:
    """A document that is cut wherever ours is, and whose trees keep within our sentences."""
    text, starts = piece.spelt(piece.has_space_after)
    doc = pipeline.make_doc(text)
    is_uncut = ~np.isin(starts[1:], [token.idx for token in doc])
    if is_uncut.any():
        text, starts = piece.spelt(piece.has_space_after | np.append(is_uncut, False))
        doc = pipeline.make_doc(text)
    openings = set(starts[piece.sentence_starts].tolist())
    for token in doc:
        if token.idx in openings:
            token.is_sent_start = True
    return doc, starts


def _aligned(doc: Iterable[Any], starts: Ints) -> Iterator[tuple[str, ...]]:
    """A word that the pipeline cut up goes by its highest part, and has no lemma from it.

    Of words that it merged, the first takes their place in the tree, and the others hang from that.
    """
    tokens = list(doc)
    their_starts = np.array([token.idx for token in tokens])
    ours = owners(starts, their_starts).tolist()
    firsts = owners(their_starts, starts).tolist()
    for word, (first, after) in enumerate(pairwise([*firsts, len(tokens)])):
        parts = tokens[first:after] or [tokens[first]]
        outward = (t for t in reversed(parts) if t.head.i == t.i or ours[t.head.i] != word)
        chief = min(outward, key=lambda token: token.is_punct, default=parts[-1])
        lemma = chief.lemma_ if after - first == 1 and ours[first] == word else ""
        dep, head = chief.dep_, ours[chief.head.i]
        if dep and ours[chief.i] != word:
            dep, head = _UNSPECIFIED, ours[chief.i]
        yield lemma, chief.pos_, chief.tag_, dep, str(head - word) if dep else "", chief.ent_type_
