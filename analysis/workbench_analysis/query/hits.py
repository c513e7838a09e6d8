"""Finding a query's hits in a stream."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from workbench_analysis.arrays import Bools, Ints, ranges, run_starts
from workbench_analysis.chunks import Chunks
from workbench_analysis.query.parser import Edge, Either, Gap, Joined, Steps, Word
from workbench_analysis.query.word_sets import WordSets
from workbench_analysis.stream import TAG, TokenStream
from workbench_analysis.text.forms import is_punctuation
from workbench_analysis.text.patterns import UserPattern
from workbench_analysis.text.segmenting import is_spaceless
from workbench_data.errors import WorkbenchError
from workbench_data.progress import Progress, silent

_STARTS_AT_A_TIME = 1_000_000
_MOST_LENGTHS = 300
_MOST_PARTS_IN_A_TOKEN = 20
_LENGTH_BITS = 20
"""A span is sorted as one integer: its start, and then so many bits for its length."""


@dataclass(frozen=True)
class Hits:
    """Half-open token spans."""

    starts: Ints
    ends: Ints

    def __len__(self) -> int:
        return len(self.starts)

    def take(self, which: Ints | Bools | slice) -> Self:
        return type(self)(self.starts[which], self.ends[which])

    def shifted(self, by: int) -> Self:
        return type(self)(self.starts + by, self.ends + by) if by else self

    @staticmethod
    def joined(parts: Sequence["Hits"]) -> "Hits":
        if len(parts) == 1:
            return parts[0]
        return Hits(
            np.concatenate([part.starts for part in parts]),
            np.concatenate([part.ends for part in parts]),
        )

    def counts_within(self, bounds: Ints) -> Ints:
        """How many begin in each range, such as each document. They must be in reading order."""
        return np.diff(np.searchsorted(self.starts, bounds))


def find_hits(
    text: TokenStream | Chunks, steps: Steps, *, case: bool, progress: Progress = silent
) -> Hits:
    """The shortest match from each position that has one, in reading order."""
    chunks, found = Chunks.of(text), []
    word_sets = WordSets(chunks.words, case=case)
    for start, stream in chunks.each("Searching", progress):
        for reached, hits in _Matcher(stream, word_sets).shortest(steps):
            progress("Searching", start + reached, chunks.tokens)
            found.append(hits.shifted(start))
    return Hits.joined(found)


def _may_cross(steps: Steps) -> bool:
    """Whether a match may run into another sentence."""
    return any(
        any(map(_may_cross, step.options))
        if isinstance(step, Either)
        else isinstance(step, Joined) or (isinstance(step, Word) and step.crosses)
        for step in steps
    )


def _most_lengths(steps: Steps) -> int:
    """Roughly how many spans can grow from one start."""
    lengths = 1
    for step in steps:
        if isinstance(step, Gap):
            lengths *= step.most + 1
        elif isinstance(step, Either):
            lengths *= max(map(_most_lengths, step.options))
    return min(lengths, _MOST_LENGTHS)


def _union(parts: Sequence[Hits]) -> Hits:
    """All the spans, in order and without repeats."""
    if len(parts) == 1:
        return parts[0]
    spans = Hits.joined(parts)
    keys = (spans.starts << _LENGTH_BITS) | (spans.ends - spans.starts)
    keys.sort(kind="stable")
    keys = keys[run_starts(keys)]
    starts, lengths = keys >> _LENGTH_BITS, keys & (2**_LENGTH_BITS - 1)
    return Hits(starts, starts + lengths)


class _Matcher:
    def __init__(self, stream: TokenStream, word_sets: WordSets) -> None:
        self._stream, self._word_sets = stream, word_sets

    def shortest(self, steps: Steps) -> Iterator[tuple[int, Hits]]:
        """The hits, some at a time, each time after the position that the search has reached."""
        starts: Ints = np.flatnonzero(self.may_begin(steps))
        if len(steps) == 1 and isinstance(steps[0], Word):
            yield len(self._stream), Hits(starts, starts + 1)
            return
        if _most_lengths(steps) > 1 and not _may_cross(steps):
            starts = self.in_likely_sentences(starts, steps[1:])
        # A start may grow into a span of any length, and each of those is held at once.
        pieces = len(starts) * _most_lengths(steps) // _STARTS_AT_A_TIME + 1
        for piece in np.array_split(starts, pieces):
            found = self.follow(steps, Hits(piece, piece))
            found = found.take(found.ends > found.starts)
            yield int(piece.max(initial=0)), found.take(run_starts(found.starts))

    @cached_property
    def _is_edge(self) -> Bools:
        return self._marked(self._stream.sentence_bounds)

    @cached_property
    def _is_documents_edge(self) -> Bools:
        return self._marked(self._stream.document_bounds)

    def _marked(self, bounds: Ints) -> Bools:
        is_bound = np.zeros(len(self._stream) + 1, bool)
        is_bound[bounds] = True
        return is_bound

    def may_begin(self, steps: Steps) -> Bools:
        match steps[0]:
            case Word() as word:
                return self._fits(word, slice(None))
            case Joined() as joined:
                ends = range(1, min(len(joined.parts), _MOST_PARTS_IN_A_TOKEN) + 1)
                return self._fits_any([w for end in ends if (w := self._token(joined, 0, end))])
            case Either(options) if words := _plain_words(options):
                return self._fits_any(words)
            case Either(options):
                return np.asarray(np.logical_or.reduce([self.may_begin(o) for o in options]))
            case _:
                return self._is_edge[:-1]

    def in_likely_sentences(self, starts: Ints, steps: Steps) -> Ints:
        """Gaps are costly to follow, so first drop the sentences that lack a later word."""
        bounds = self._stream.sentence_bounds
        is_likely = np.ones(len(bounds) - 1, bool)
        for step in steps:
            if isinstance(step, Word) and step != Word() and len(starts):
                is_likely &= np.logical_or.reduceat(self._fits(step, slice(None)), bounds[:-1])
        return np.compress(np.repeat(is_likely, np.diff(bounds))[starts], starts)

    def follow(self, steps: Steps, spans: Hits) -> Hits:
        """Every way to lengthen these spans by the steps."""
        for step in steps:
            match step:
                case Word():
                    spans = self._grown(spans, crosses=step.crosses)
                    spans = spans.take(self._fits(step, spans.ends - 1))
                case Joined():
                    spans = self._follow_joined(step, spans)
                case Gap(least, most):
                    reached = [spans]
                    for _ in range(most):
                        reached.append(self._grown(reached[-1]))
                    spans = _union(reached[least:])
                case Edge(is_start):
                    is_empty = spans.starts == spans.ends
                    spans = spans.take(self._is_edge[spans.ends] & (is_empty == is_start))
                case Either(options):
                    spans = _union([self.follow(option, spans) for option in options])
        return spans

    def _follow_joined(self, joined: Joined, spans: Hits) -> Hits:
        reached = [spans]  # After each number of its parts.
        for end in range(1, len(joined.parts) + 1):
            ways = [
                self.follow((word,), reached[start])
                for start in range(max(end - _MOST_PARTS_IN_A_TOKEN, 0), end)
                if len(reached[start]) and (word := self._token(joined, start, end))
            ]
            reached.append(_union(ways or [spans.take(slice(0))]))
        return reached[-1]

    def _token(self, joined: Joined, start: int, end: int) -> Word | None:
        """The step for some parts as one token, unless the vocabulary plainly has none such."""
        parts, any_accents = joined.parts, joined.any_accents
        text, is_last = "".join(parts[start:end]), end == len(parts)
        crosses = is_punctuation(parts[start - 1][-1]) if start else joined.crosses
        word = Word(text, None, joined.tag if is_last else None, any_accents, crosses)
        # Where no space shows the words' bounds, a dictionary may have put one in the wrong place.
        if not start and not is_last and is_spaceless(text):
            return replace(word, part="end")
        if start and is_last and is_spaceless(text[-1]):
            return replace(word, part="start")
        return word if self._word_sets.has(text, any_accents=any_accents) else None

    def _grown(self, spans: Hits, *, crosses: bool = False) -> Hits:
        is_end = self._is_documents_edge if crosses else self._is_edge
        spans = spans.take(~is_end[spans.ends] | (spans.starts == spans.ends))
        return Hits(spans.starts, spans.ends + 1)

    def _fits_any(self, words: Sequence[Word]) -> Bools:
        """Whatever their tags."""
        chosen = np.zeros(len(self._stream.words), bool)
        for word in words:
            chosen |= self._word_sets.of(word)
        return chosen[self._stream.ids]

    def _fits(self, word: Word, positions: Ints | slice) -> Bools:
        stream, wanted = self._stream, self._word_sets.of(word)
        ids, only = stream.ids[positions], np.flatnonzero(wanted)
        fits: Bools = ids == int(only[0]) if len(only) == 1 else wanted[ids]
        if word.tag is not None:
            if TAG not in stream.layers:
                raise WorkbenchError(
                    "The query asks for a tag, and this corpus has none.",
                    "Tag it with `tag-corpus`, or put double quotes around the token.",
                )
            tags = UserPattern(word.tag, ignore_case=True).matches_whole(stream.layers[TAG].names)
            tags[0] = False  # Even <*> needs a tag.
            fits &= tags[stream.layers[TAG].ids[positions]]
        return fits


def _plain_words(options: Sequence[Steps]) -> list[Word]:
    """The first step of each option, if all of them are words without a tag."""
    words = [steps[0] for steps in options if isinstance(steps[0], Word) and not steps[0].tag]
    return words if len(words) == len(options) else []


def in_windows(chunks: Chunks, hits: Hits, left: int, right: int) -> Ints:
    """The positions near any hit and in its sentence, each once, less the hits' own."""
    near = (
        start + _in_windows(stream, hits.take(some).shifted(-start), left, right)
        for start, stream, some in chunks.holding(hits.starts)
    )
    return np.concatenate([np.zeros(0, np.int64), *near])


def _in_windows(stream: TokenStream, hits: Hits, left: int, right: int) -> Ints:
    bounds = stream.sentence_bounds
    firsts = np.maximum(hits.starts - left, bounds[stream.sentence_of(hits.starts)])
    lasts = np.minimum(hits.ends + right, bounds[stream.sentence_of(hits.ends - 1) + 1])
    is_near = np.zeros(len(stream), bool)
    for start in range(0, len(hits), _STARTS_AT_A_TIME):
        some = slice(start, start + _STARTS_AT_A_TIME)
        is_near[ranges(firsts[some], lasts[some] - firsts[some])] = True
    is_near[ranges(hits.starts, hits.ends - hits.starts)] = False
    return np.flatnonzero(is_near)
