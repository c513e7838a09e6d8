"""Triples of a word, a relation and a collocate: all that a text has, or those of some words."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from workbench_analysis.arrays import Bools, Ints, batches, bounds_of, is_among, ranges, run_starts
from workbench_analysis.stream import DEP, HEAD, POS, TokenStream
from workbench_analysis.syntax.dependencies import heads_of, parsed_links
from workbench_analysis.syntax.patterns import patterned_links
from workbench_analysis.syntax.relations import RELATIONS, Arcs, Found, is_named

_TOKENS_AT_A_TIME = 500_000


class Triples(NamedTuple):
    """Some of one relation, by their positions. It says what the collocate is to the word."""

    relation: str
    words: Ints
    collocates: Ints


def parsed_sentences(stream: TokenStream) -> Bools:
    if DEP not in stream.layers or HEAD not in stream.layers or not len(stream):
        return np.zeros(stream.sentence_count, bool)
    return np.logical_or.reduceat(stream.layers[DEP].ids > 0, stream.sentence_bounds[:-1])


def links(stream: TokenStream, sentences: Ints, *, by_patterns: bool) -> Found:
    """In some sentences: by the parse of those that have one, and `by_patterns` in the others."""
    is_parsed, pos = parsed_sentences(stream)[sentences], stream.layers[POS]
    ways = [(parsed_links, sentences[is_parsed])]
    if by_patterns:
        ways.append((patterned_links, sentences[~is_parsed]))
    for find, chosen in ways:
        for positions, part in _parts(stream, chosen):
            for link, found in find(part):
                arcs = Arcs(positions[found.heads], positions[found.dependents])
                fits = is_named(pos, link.heads, arcs.heads)
                yield link, arcs.take(fits & is_named(pos, link.dependents, arcs.dependents))


def triples(stream: TokenStream, is_word: Bools, *, by_patterns: bool) -> Iterator[Triples]:
    """Those of the tokens that are marked, by every relation."""
    for link, arcs in links(stream, sentences_with(stream, is_word), by_patterns=by_patterns):
        is_head, is_dependent = is_word[arcs.heads], is_word[arcs.dependents]
        if link.forward == link.backward:  # "Again and again" is one line, and so counts once.
            is_dependent &= ~is_head
        yield Triples(link.forward, *arcs.take(is_head))
        yield Triples(link.backward, *reversed(arcs.take(is_dependent)))


def related(
    stream: TokenStream, relation: str, is_word: Bools, is_collocate: Bools, *, by_patterns: bool
) -> Iterator[Triples]:
    """`relation` is one of a sketch's, or else a label of the parse."""
    if relation not in RELATIONS:
        heads, labels = heads_of(stream), stream.layers[DEP]
        names = [name for name in labels.names if name.lower() == relation]
        found = np.flatnonzero(is_named(labels, names, slice(None)) & is_collocate & is_word[heads])
        yield Triples(relation, heads[found], found)
        return
    sentences = sentences_with(stream, is_word)
    sentences = sentences[is_among(sentences, sentences_with(stream, is_collocate))]
    for link, arcs in links(stream, sentences, by_patterns=by_patterns):
        for name, (words, collocates) in ((link.forward, arcs), (link.backward, arcs[::-1])):
            if name == relation:
                fits = is_word[words] & is_collocate[collocates]
                yield Triples(relation, words[fits], collocates[fits])


def sentences_with(stream: TokenStream, is_marked: Bools) -> Ints:
    sentences = stream.sentence_of(np.flatnonzero(is_marked))
    return sentences[run_starts(sentences)]


def _parts(stream: TokenStream, sentences: Ints) -> Iterator[tuple[Ints, TokenStream]]:
    """Some sentences, few enough at a time for the CPU's cache, after their tokens' positions."""
    starts = stream.sentence_bounds[sentences]
    sizes = stream.sentence_bounds[sentences + 1] - starts
    for some in batches(bounds_of(sizes), _TOKENS_AT_A_TIME):
        positions, bounds = ranges(starts[some], sizes[some]), bounds_of(sizes[some])
        layers = {name: layer.take(positions) for name, layer in stream.layers.items()}
        yield positions, TokenStream(stream.ids[positions], stream.words, bounds, bounds, layers)
