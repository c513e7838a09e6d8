"""A word's collocates in each grammatical relation, scored by logDice."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Literal, NamedTuple

import numpy as np

from workbench_analysis.arrays import Ints
from workbench_analysis.chunks import Chunks
from workbench_analysis.counts.association import Tables, log_dice
from workbench_analysis.stream import LEMMA
from workbench_analysis.syntax.triples import links, parsed_sentences, triples
from workbench_data.progress import Progress

Side = Literal["first", "both", "other"]
_TELLING_DIFFERENCE = 2
"""In logDice: four times as typical."""


class Entry(NamedTuple):
    """A collocate's count and logDice, and in a comparison those of the other side."""

    relation: str
    collocate: str
    together: int
    score: float | None
    other_together: int = 0
    other_score: float | None = None

    @property
    def side(self) -> Side:
        """Which it is typical of."""
        if self.score is None or self.other_score is None:
            return "first" if self.together else "other"
        if abs(self.score - self.other_score) < _TELLING_DIFFERENCE:
            return "both"
        return "first" if self.score > self.other_score else "other"

    @property
    def strength(self) -> float:
        """The score on its own side, or the mean of the two if it is shared."""
        scores = [score for score in (self.score, self.other_score) if score is not None]
        return sum(scores) / 2 if self.side == "both" else max(scores)


class Totals(NamedTuple):
    """What every sketch of a text needs to know of the whole of it."""

    lemmas: Sequence[str]
    triples: Ints
    """For each lemma, how many have it as their collocate."""
    sentences: int
    parsed: int


def totals_of(chunks: Chunks, progress: Progress, *, by_patterns: bool) -> Totals:
    names = chunks.read(0).layers[LEMMA].names
    counts, sentences, parsed = np.zeros(len(names), np.int64), 0, 0
    for start, stream in chunks.each("Finding relations", progress):
        lemmas = stream.layers[LEMMA]
        for _, arcs in links(stream, np.arange(stream.sentence_count), by_patterns=by_patterns):
            # Each end of an arc is a collocate of the other.
            counts += np.bincount(lemmas.ids[np.concatenate(arcs)], minlength=len(counts))
            progress("Finding relations", start + int(arcs.heads.max(initial=0)), chunks.tokens)
        sentences += stream.sentence_count
        parsed += int(np.count_nonzero(parsed_sentences(stream)))
    return Totals(names, counts, sentences, parsed)


def sketch_of(
    chunks: Chunks, occurrences: Ints, totals: Totals, *, by_patterns: bool
) -> dict[str, list[Entry]]:
    """For the tokens at some rising positions, each relation's entries, the best first.

    logDice = 14 + log2(2 |word, relation, collocate| / (|word, relation, *| + |*, *, collocate|))
    """
    counted: defaultdict[str, Counter[int]] = defaultdict(Counter)
    for start, stream, some in chunks.holding(occurrences):
        is_word, lemmas = np.zeros(len(stream), bool), stream.layers[LEMMA]
        is_word[occurrences[some] - start] = True
        for found in triples(stream, is_word, by_patterns=by_patterns):
            collocates = lemmas.ids[found.collocates]
            counted[found.relation].update(collocates[collocates > 0].tolist())

    def entries(relation: str, counts: Counter[int]) -> list[Entry]:
        together = np.fromiter(counts.values(), np.int64)
        word, collocate = np.full(len(counts), together.sum()), totals.triples[list(counts)]
        scores = log_dice(Tables({(0,): word, (1,): collocate, (0, 1): together}, 2, 0, 0))
        lemmas = (totals.lemmas[lemma] for lemma in counts)
        return _in_order(map(partial(Entry, relation), lemmas, together.tolist(), scores.tolist()))

    return {relation: entries(relation, counts) for relation, counts in counted.items() if counts}


def side_by_side(first: Sequence[Entry], other: Sequence[Entry]) -> list[Entry]:
    """Two sketches' entries for one relation."""
    both = {entry.collocate: entry for entry in first}
    for relation, collocate, together, score, *_ in other:
        entry = both.get(collocate) or Entry(relation, collocate, 0, None)
        both[collocate] = entry._replace(other_together=together, other_score=score)
    return _in_order(both.values())


def _in_order(entries: Iterable[Entry]) -> list[Entry]:
    return sorted(entries, key=lambda entry: (-entry.strength, -entry.together, entry.collocate))
