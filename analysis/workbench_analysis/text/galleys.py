"""Many texts set on one long line, from which concordance lines are cut by the thousand."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from workbench_analysis.arrays import Bools, Ints, bounds_of, owners
from workbench_analysis.text.offsets import IS_SPACE, token_offsets

_SPACE, _LAST_ASCII = ord(" "), ord("~")


@dataclass(frozen=True)
class Galley:
    """Offsets are those of the texts as written, end to end, with a space after each."""

    line: str
    """The same with a single space for every run of white space."""
    squeezed: Ints
    """The offsets of the white space that `line` lacks."""
    gaps: Bools
    """Whether there is white space at each offset."""
    text_bounds: Ints
    token_bounds: Ints
    starts: Ints
    ends: Ints

    def cut(self, starts: Ints, ends: Ints) -> list[str]:
        """These spans, each on one line and with no space at either end."""
        starts = starts - self.squeezed.searchsorted(starts) + self.gaps[starts]
        ends = np.maximum(ends - self.squeezed.searchsorted(ends) - self.gaps[ends - 1], 0)
        line = self.line
        return [line[a:b] for a, b in zip(starts.tolist(), ends.tolist(), strict=True)]


class _Joined:
    """Texts end to end, with a space after each."""

    def __init__(self, texts: Sequence[str]) -> None:
        self.texts, self.line = texts, " ".join([*texts, ""])
        self.bounds = bounds_of([len(text) + 1 for text in texts])
        self.characters = characters = _code_points(self.line)
        unusual = np.flatnonzero((characters < _SPACE) | (characters > _LAST_ASCII))
        self.gaps: Bools = characters == _SPACE
        self.gaps[unusual] = IS_SPACE.take(characters[unusual], mode="clip")
        self.has_other_spaces = bool(self.gaps[unusual].any())


class Typesetter:
    """It knows the length and first character of each word that it has met."""

    def __init__(self, words: Sequence[str]) -> None:
        self._words = words
        self._lengths = np.zeros(len(words), np.int32)
        self._initials = np.zeros(len(words), np.uint32)

    def galley(self, texts: Sequence[str], ids: Ints, token_bounds: Ints) -> Galley:
        """`ids` are the texts' tokens as written, end to end."""
        joined = _Joined(texts)
        line, gaps = joined.line, joined.gaps
        squeezed = np.flatnonzero(gaps[1:] & gaps[:-1]) + 1
        if len(squeezed) or joined.has_other_spaces:
            line = _text(np.delete(np.where(gaps, _SPACE, joined.characters), squeezed))
        spans = self._spans(joined, ids, token_bounds)
        return Galley(line, squeezed, gaps, joined.bounds, token_bounds, *spans)

    def token_starts(self, texts: Sequence[str], ids: Ints, token_bounds: Ints) -> list[Ints]:
        """For each text, the offsets in it at which its tokens start."""
        joined = _Joined(texts)
        starts, _ = self._spans(joined, ids, token_bounds)
        starts -= joined.bounds[:-1].repeat(np.diff(token_bounds))
        return np.split(starts, token_bounds[1:-1])

    def _spans(self, joined: _Joined, ids: Ints, token_bounds: Ints) -> tuple[Ints, Ints]:
        starts, ends, doubtful = self._laid_along(joined, ids, token_bounds)
        for at in doubtful.tolist():
            own = slice(*token_bounds[at : at + 2])
            tokens = list(map(self._words.__getitem__, ids[own].tolist()))
            offsets = token_offsets(joined.texts[at], tokens)
            starts[own], ends[own] = np.add(offsets, joined.bounds[at])
        return starts, ends

    def _laid_along(
        self, joined: _Joined, ids: Ints, token_bounds: Ints
    ) -> tuple[Ints, Ints, Ints]:
        """The tokens' starts and ends if they are all but the spaces; and the texts where not."""
        characters, gaps, text_bounds = joined.characters, joined.gaps, joined.bounds
        ids = ids.astype(np.intp)
        inked = np.flatnonzero(~gaps)
        if not len(inked):
            return np.zeros_like(ids), np.zeros_like(ids), np.arange(len(text_bounds) - 1)
        bounds = bounds_of(self._lengths_of(ids))
        shifts = inked.searchsorted(text_bounds) - bounds[token_bounds]
        firsts, lasts = bounds[:-1], bounds[1:] - 1
        if shifts.any():
            each = np.repeat(shifts[:-1], np.diff(token_bounds))
            firsts, lasts = firsts + each, lasts + each
        starts, ends = inked.take(firsts, mode="clip"), inked.take(lasts, mode="clip") + 1
        misplaced = np.flatnonzero(characters.take(starts) != self._initials.take(ids))
        doubtful = np.union1d(np.flatnonzero(np.diff(shifts)), owners(token_bounds, misplaced))
        return starts, ends, doubtful

    def _lengths_of(self, ids: Ints) -> Ints:
        """Only the words that are met are learnt, since a vocabulary may have millions."""
        is_new = np.zeros(len(self._words), bool)
        is_new[ids[self._lengths.take(ids) == 0]] = True
        new = np.flatnonzero(is_new)
        words = list(map(self._words.__getitem__, new.tolist()))
        lengths = np.fromiter(map(len, words), np.int32, len(words))
        self._initials[new] = _code_points("".join([*words, " "]))[bounds_of(lengths)[:-1]]
        self._lengths[new] = lengths  # Last, as it tells another thread that a word is known.
        return self._lengths.take(ids)


def _code_points(text: str) -> Ints:
    try:
        return np.frombuffer(text.encode("latin-1"), np.uint8)
    except UnicodeEncodeError:
        return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def _text(characters: Ints) -> str:
    encoding = "latin-1" if characters.itemsize == 1 else "utf-32-le"
    return characters.tobytes().decode(encoding, "surrogatepass")
