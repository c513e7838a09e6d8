"""A word's collocates in each grammatical relation, scored by logDice."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from workbench_analysis.arrays import Ints
from workbench_analysis.chunks import Chunks
from workbench_analysis.counts.association import Tables, log_dice
from workbench_analysis.stream import LEMMA
from workbench_analysis.syntax.triples import links, parsed_sentences, triples
from workbench_data.progress import Progress


class Entry(NamedTuple):
    collocate: str
    together: int
    score: float


class Totals(NamedTuple):
    """What every sketch of a text needs to know of the whole of it."""

    triples: Ints
    """For each lemma, how many have it as their collocate."""
    sentences: int
    parsed: int


def totals_of(chunks: Chunks, progress: Progress, *, by_patterns: bool) -> Totals:
    counts, sentences, parsed = np.zeros(0, np.int64), 0, 0
    for start, stream in chunks.each("Finding relations", progress):
        lemmas = stream.layers[LEMMA]
        counts = np.pad(counts, (0, len(lemmas.names) - len(counts)))
        for _, arcs in links(stream, np.arange(stream.sentence_count), by_patterns=by_patterns):
            # Each end of an arc is a collocate of the other.
            counts += np.bincount(lemmas.ids[np.concatenate(arcs)], minlength=len(counts))
            progress("Finding relations", start + int(arcs.heads.max(initial=0)), chunks.tokens)
        sentences += stream.sentence_count
        parsed += int(np.count_nonzero(parsed_sentences(stream)))
    return Totals(counts, sentences, parsed)


def sketch_of(
    chunks: Chunks, occurrences: Ints, totals: Totals, *, by_patterns: bool
) -> dict[str, list[Entry]]:
    """For the tokens at some rising positions, each relation's entries, the best first.

    logDice = 14 + log2(2 |word, relation, collocate| / (|word, relation, *| + |*, *, collocate|))
    """
    counted: defaultdict[str, Counter[int]] = defaultdict(Counter)
    names: Sequence[str] = ()
    for start, stream, some in chunks.holding(occurrences):
        is_word, lemmas = np.zeros(len(stream), bool), stream.layers[LEMMA]
        is_word[occurrences[some] - start], names = True, lemmas.names
        for found in triples(stream, is_word, by_patterns=by_patterns):
            collocates = lemmas.ids[found.collocates]
            counted[found.relation].update(collocates[collocates > 0].tolist())

    def entries(counts: Counter[int]) -> list[Entry]:
        together = np.fromiter(counts.values(), np.int64)
        word, collocate = np.full(len(counts), together.sum()), totals.triples[list(counts)]
        scores = log_dice(Tables({(0,): word, (1,): collocate, (0, 1): together}, 2, 0, 0))
        each = map(Entry, (names[lemma] for lemma in counts), together.tolist(), scores.tolist())
        return sorted(each, key=lambda entry: (-entry.score, -entry.together, entry.collocate))

    return {relation: entries(counts) for relation, counts in counted.items() if counts}
