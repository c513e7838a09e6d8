"""The words at places around hits, by which lines are sorted and counted."""

import re
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from workbench_analysis.arrays import Ints
from workbench_analysis.chunks import Chunks
from workbench_analysis.query.hits import Hits
from workbench_analysis.stream import DEP, ENT, LEMMA, POS, TAG, TokenStream
from workbench_data.progress import Progress, silent

_WORD = "word"
_LAYERS = (LEMMA, POS, TAG, DEP, ENT)
_PLACE = re.compile(rf"(match|[lr][1-9])(?:\.({'|'.join((_WORD, *_LAYERS))}))?")


class Place(NamedTuple):
    """The match itself, or a token so far to its left (below 0) or right; or a layer there."""

    away: int
    layer: str | None = None

    @classmethod
    def named(cls, name: str) -> Self | None:
        """As in match, L2 or R1.pos. A layer alone, such as lemma, is the match's."""
        name = name.lower()
        if not (found := _PLACE.fullmatch(f"match.{name}" if name in _LAYERS else name)):
            return None
        side, layer = found.groups()
        away = 0 if side == "match" else int(side.replace("l", "-").replace("r", ""))
        return cls(away, None if layer == _WORD else layer)

    @property
    def in_full(self) -> str:
        side = f"{'L' if self.away < 0 else 'R'}{abs(self.away)}" if self.away else "match"
        return f"{side}.{self.layer or _WORD}"

    def __str__(self) -> str:
        return self.in_full.removesuffix(f".{_WORD}")


def values_at(
    chunks: Chunks, hits: Hits, place: Place, progress: Progress = silent
) -> tuple[list[str | None], Ints]:
    """What stands at a place, and for each hit, in reading order, which of those it has.

    None is for a place beyond the edge of the document.
    """
    values: list[str | None] = []
    which = np.zeros(len(hits), np.int32)
    for start, stream, some in chunks.holding(hits.starts):
        progress(f"Reading {place}", some.start, len(hits))
        own = hits.take(some).shifted(-start)
        layer = stream.layers[place.layer] if place.layer else None
        ids, names = (layer.ids, layer.names) if layer else (stream.ids, stream.words)
        found, which[some] = (
            _tokens(ids, names, _beside(stream, own, place.away))
            if place.away
            else _phrases(ids, names, own)
        )
        which[some] += len(values)
        values += found
    return values, which


def _beside(stream: TokenStream, hits: Hits, away: int) -> Ints:
    """The position, or -1 where the document has ended."""
    documents, bounds = stream.document_of(hits.starts), stream.document_bounds
    at = hits.ends - 1 + away if away > 0 else hits.starts + away
    return np.where((bounds[documents] <= at) & (at < bounds[documents + 1]), at, -1)


def _tokens(ids: Ints, names: Sequence[str], at: Ints) -> tuple[list[str | None], Ints]:
    found = np.where(at < 0, len(names), ids[at])
    is_used = np.zeros(len(names) + 1, bool)
    is_used[found] = True
    used = np.flatnonzero(is_used).tolist()
    values = [names[id_] or None if id_ < len(names) else None for id_ in used]
    return values, (np.cumsum(is_used) - 1)[found]


def _phrases(ids: Ints, names: Sequence[str], hits: Hits) -> tuple[list[str | None], Ints]:
    """Hits are told apart a token at a time, so that each different phrase is spelt only once."""
    lengths = hits.ends - hits.starts
    if lengths.max() == 1:
        return _tokens(ids, names, hits.starts)
    kinds, longer = ids[hits.starts].astype(np.int64), np.arange(len(hits))
    for step in range(1, int(lengths.max())):
        longer = longer[lengths[longer] > step]
        pairs = kinds[longer] * len(names) + ids[hits.starts[longer] + step]
        kinds[longer] = kinds.max() + 1 + np.unique(pairs, return_inverse=True)[1]
    _, firsts, which = np.unique(kinds, return_index=True, return_inverse=True)
    spans = zip(hits.starts[firsts].tolist(), hits.ends[firsts].tolist(), strict=True)
    spelt = (" ".join(filter(None, map(names.__getitem__, ids[a:b].tolist()))) for a, b in spans)
    return [phrase or None for phrase in spelt], which
