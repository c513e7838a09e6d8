"""Running a query on a selection: the ground that features share."""

from collections import Counter
from collections.abc import Sequence
from typing import Annotated

import numpy as np

from workbench.commands.signature import About
from workbench.corpus.coverage import Coverage
from workbench.corpus.layers import layered_chunks
from workbench.corpus.queries import compiled, region_spans, relation_layers
from workbench.corpus.selection import Selection
from workbench.corpus.stop_lists import OF_THE_LANGUAGE, read_stop_list
from workbench_analysis.arrays import Bools, Ints
from workbench_analysis.counts.richness import Openings, words_in_documents
from workbench_analysis.query.explanations import check_values
from workbench_analysis.query.finding import find_hits
from workbench_analysis.query.hits import Hits
from workbench_analysis.query.steps import SENTENCE, layers_needed
from workbench_analysis.text.forms import is_punctuation
from workbench_data.progress import Progress, silent
from workbench_storage.revisions import LAYERS

First = Annotated[
    int | None, About("Only the first so many words, punctuation aside.", least=1, most=10**12)
]


def search(
    selection: Selection, query: str, *, case: bool = False, progress: Progress = silent
) -> Hits:
    """A query's hits, as positions in the selection's stream."""

    def find() -> Hits:
        parsed, language = compiled(selection, query, case=case), selection.language
        check_values(parsed, {}, language, case=case)
        regions = {
            region: region_spans(selection, region, case=case)
            for region in parsed.regions - {SENTENCE}
        }
        layers = layers_needed(parsed) | (relation_layers(selection) if parsed.relation else set())
        chunks = layered_chunks(selection, layers, case=case, progress=progress)
        if layers:
            check_values(parsed, chunks.read(0).layers, language, case=case)
        hits = find_hits(
            chunks,
            parsed,
            case=case,
            language=language,
            regions=regions,
            # A match may cross sentences, but not what is left out.
            breaks=selection.stretches.bounds if selection.cuts_documents else None,
            progress=progress,
        )
        return Coverage.of(selection, query, case=case).within(hits)

    return selection.cached(("hits", query, case), find, LAYERS)


def word_counts(selection: Selection, case: bool) -> Ints:
    """How often each word of the vocabulary occurs in the selection."""
    return selection.cached(("word counts", case), lambda: selection.chunks(case=case).counts())


def openings(selection: Selection, *, case: bool = False) -> Openings:
    chunks, is_word = selection.chunks(case=case), ~selection.vocabulary.punctuation
    words = selection.cached("document words", lambda: words_in_documents(chunks, is_word))
    return Openings(chunks, is_word, words, selection.document_bounds)


def end_of_words(selection: Selection, first: int | None, *, case: bool = False) -> int:
    """The position at which the selection's first so many words end, or else it does."""
    if first is None:
        return selection.tokens
    is_word = ~selection.vocabulary.punctuation
    for start, stream in selection.chunks(case=case).each():
        words = np.flatnonzero(is_word[stream.ids])
        if first <= len(words):
            return start + int(words[first - 1]) + 1
        first -= len(words)
    return selection.tokens


def counted_words(
    selection: Selection,
    *,
    punctuation: bool = True,
    stop_words: bool = True,
    stop_list: str | None = None,
    further: Sequence[str] = (),
) -> Bools | None:
    """Which words of the vocabulary, and any further ones, are to be counted; None if all are."""
    hides_stops = bool(stop_list) or not stop_words
    if punctuation and not hides_stops:
        return None
    vocabulary = selection.vocabulary
    counted = np.ones(len(vocabulary.words) + len(further), bool)
    if not punctuation:
        counted &= ~np.append(
            vocabulary.punctuation, np.fromiter(map(is_punctuation, further), bool)
        )
    if hides_stops:
        language = selection.language
        stops = read_stop_list(stop_list or OF_THE_LANGUAGE, language)
        is_stop = np.fromiter(map(stops.__contains__, vocabulary.words), bool)[vocabulary.folded]
        others = np.array([language.fold(word) in stops for word in further], bool)
        counted &= ~np.append(is_stop, others)
    return counted


def value_counts(
    selection: Selection, layer: str, positions: Ints, *, case: bool = False
) -> dict[str, int]:
    """How many of the tokens at some rising positions have each value, the commonest first."""
    counts: Counter[str] = Counter()
    for start, stream, some in layered_chunks(selection, [layer], case=case).holding(positions):
        values = stream.layers[layer]
        ids, each = np.unique(values.ids[positions[some] - start], return_counts=True)
        counts.update({values.names[i]: n for i, n in zip(ids, each.tolist(), strict=True) if i})
    return dict(counts.most_common())
