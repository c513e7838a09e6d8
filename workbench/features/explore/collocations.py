"""Words that go together: in a whole corpus, or in a typed sentence."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Annotated

import numpy as np

from workbench.commands.about import MORE, About, given
from workbench.commands.call import Call
from workbench.commands.options import (
    TOKENIZERS,
    Case,
    CorpusName,
    LanguageCode,
    Positive,
    TypedText,
)
from workbench.corpus.study import Study
from workbench.corpus.tallies import Tallier, at_length, ranking_in
from workbench.corpus.tokenisation import tokenizer_of_typed
from workbench.features.counted import Counted, counted_keys, noun_for, subject_of
from workbench.features.explore.association_lists import (
    LEAST_COUNTS,
    RankBy,
    caption_of,
    ranked,
    ranking_keys,
)
from workbench.features.explore.concordance import kwic
from workbench.features.scope import Scope, left_out, word_switches
from workbench.results.keys import Key
from workbench.results.result import Action, Result
from workbench.results.tables import quantity
from workbench_analysis.arrays import looked_up
from workbench_analysis.chunks import Chunks
from workbench_analysis.counts.association import MEASURES, Tables, ngram_tables
from workbench_analysis.counts.ngrams import NgramCounts, count_ngrams
from workbench_analysis.counts.ranking import Ranking
from workbench_analysis.text.collation import dictionary_ranks
from workbench_analysis.text.tokenizers import TokenizerName

_SMALL_CORPUS = 1_000
_LARGEST_MATRIX = 30
_BYTES_FOR_A_TABLE = {2: 40, 3: 70}
"""Its other counts, its score, and a copy of it among those that are listed."""


def _least_count(call: Call) -> int | str:
    return 1 if call.value("min_token_count") else f"{LEAST_COUNTS[0]}, or 1 in a tiny corpus"


def collocations(
    study: Study,
    corpus: CorpusName,
    *,
    counted: Counted,
    n: Annotated[int, About(least=2, most=3, label="Words in a row")] = 2,
    measure: RankBy = "pmi",
    min_count: Annotated[Positive | None, About(label="Seen at least", unset=_least_count)] = None,
    min_token_count: Annotated[Positive | None, About(label="Each word at least", unset=1)] = None,
    over_tokens: Annotated[
        bool, About(label="PMI as NLTK has it", fold=MORE, applies=given("measure", "pmi"))
    ] = False,
    scope: Scope,
) -> Result:
    """Rank the bigrams or trigrams whose words go together most strongly.

    Args:
        n: Words in each n-gram.
        min_count: The least count of the n-gram. Default: 5, but 1 with --min-token-count or
            in a corpus of under 1,000 tokens.
        min_token_count: The least count of each of its words.
        over_tokens: For PMI, divide an n-gram's count by the number of tokens, as NLTK does,
            and not by the number of n-grams.

    Example:
        workbench collocations austen --min-token-count 10 --case
        workbench collocations brown --attribute lemma --pos NOUN
    """
    selection = study.select(corpus, scope.where)
    terms = counted.terms(selection, scope.case, study.progress)
    chunks = terms.kept
    least = min_count or (
        1 if min_token_count or chunks.tokens < _SMALL_CORPUS else LEAST_COUNTS[0]
    )
    floor = min(least, LEAST_COUNTS[0])

    def count() -> tuple[NgramCounts, Tables]:
        ngrams = Tallier(selection, chunks, n).whole(floor, bytes_for_each=_BYTES_FOR_A_TABLE[n])
        # No pair of an n-gram's words is rarer than the n-gram, so one floor serves for all.
        skips = (0, 1) if n == 3 else ()
        pairs = [Tallier(selection, chunks, 2, skip=skip).whole(floor) for skip in skips]
        tables = ngram_tables(chunks, ngrams, pairs)
        if terms.layers:
            tables = replace(tables, tokens=terms.total(1), slots=terms.total(n))
        return ngrams, tables

    counts, every = terms.cached(("tables", n, floor), count)
    allowed = terms.shown(**scope.hiding)

    def listed() -> tuple[NgramCounts, Tables]:
        kept = counts.counts >= least
        for place in range(n):
            kept &= every.counts[place,] >= (min_token_count or 1)
            if allowed is not None:
                kept &= looked_up(allowed, counts.grams[:, place])
        return (counts, every) if kept.all() else (counts.take(kept), every.take(kept))

    ngrams, tables = at_length(selection, "Sifting", len(counts), listed)
    if over_tokens:
        tables = replace(tables, slots=tables.tokens)

    def lines(words: Sequence[str]) -> Call:
        query = terms.query(words)
        return Call(kwic, corpus=corpus, query=query, where=scope.where, case=scope.case)

    call, rank, subject = study.current, partial(ranking_in, selection), partial(subject_of, terms)
    result = ranked(study, ngrams.grams, chunks.words, rank, tables, measure, lines, subject)
    result.summary |= {"min_count": least, "min_token_count": min_token_count or 1, **terms.summary}
    result.notices = terms.coverage.notices()
    each = f", each word {min_token_count}+" if min_token_count else ""
    kind = f" {noun_for(terms, n)}" if terms.layers else ""
    result.headline = (
        f"{len(ngrams):,}{kind} by {caption_of(measure)}, count {least}+{each}{left_out(call)}"
    )
    result.actions = (
        *ranking_keys(call, least, "min_token_count" if min_token_count else "min_count"),
        Action(Key.NGRAM, "n-gram size", call.cycled("n", (2, 3)), "replace"),
        *word_switches(call),
        *counted_keys(call, terms),
    )
    return result


def pairs(
    study: Study,
    text: TypedText,
    *,
    measure: RankBy = "pmi",
    tokenizer: Annotated[TokenizerName, About("The tokenizer.", offers=TOKENIZERS)] = "default",
    over_tokens: Annotated[
        bool,
        About(
            "For PMI, divide by tokens and not by bigrams.",
            label="PMI as NLTK has it",
            applies=given("measure", "pmi"),
        ),
    ] = False,
    case: Case = False,
    language: LanguageCode = None,
) -> Result:
    """Score the bigrams of a typed text, and show its matrix of counts.

    Example:
        workbench pairs 'the cat saw the cat and the dog' --tokenizer basic
    """
    cutter = tokenizer_of_typed(tokenizer, text, language)
    stream = cutter.encode([text]).map_words(cutter.language.form(case))
    ngrams = count_ngrams(stream, 2)
    tables = ngram_tables(Chunks.of(stream), ngrams)
    if over_tokens:
        tables = replace(tables, slots=tables.tokens)
    rank = partial(Ranking, language=cutter.language)
    result = ranked(study, ngrams.grams, stream.words, rank, tables, measure, lambda _: None)
    result.summary |= {"tokens": len(stream), "bigrams": int(ngrams.counts.sum())}
    result.headline = (
        f"{quantity(len(stream), 'token')}, {quantity(result.summary['bigrams'], 'bigram')}"
    )
    result.actions = [
        Action(Key.METHOD, "other method", study.current.cycled("measure", MEASURES), "replace")
    ]
    result.empty = "Type two words or more."
    if 0 < len(stream.words) <= _LARGEST_MATRIX:
        matrix = np.zeros((len(stream.words),) * 2, int)
        matrix[tuple(ngrams.grams.T)] = ngrams.counts
        order = np.argsort(dictionary_ranks(stream.words, cutter.language)).tolist()
        result.lead = [
            [
                {"first word": f"{number} {stream.words[first]}"}
                | {str(place): int(count) for place, count in enumerate(matrix[first, order], 1)}
                for number, first in enumerate(order, 1)
            ]
        ]
    return result
