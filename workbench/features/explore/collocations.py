"""Words that go together: in a whole corpus, around a query, or in a typed sentence."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Annotated, Any

import numpy as np

from workbench.commands.about import MORE, About, Choice, given
from workbench.commands.call import Call
from workbench.commands.options import (
    TOKENIZERS,
    Case,
    CorpusName,
    LanguageCode,
    Positive,
    Query,
    TypedText,
)
from workbench.corpus.counting import count_selection
from workbench.corpus.coverage import Coverage
from workbench.corpus.search import search, word_counts
from workbench.corpus.study import Study
from workbench.corpus.tokenisation import tokenizer_of_typed
from workbench.features.explore.concordance import Window, kwic
from workbench.features.explore.previews import lines_preview
from workbench.features.explore.worked_example import DEFINITION, workings
from workbench.features.scope import Scope, left_out, word_switches
from workbench.results.columns import ResultColumn
from workbench.results.keys import Key
from workbench.results.result import Action, ColumnParts, Places, Result, Row, Rows
from workbench.results.tables import quantity
from workbench_analysis.arrays import Ints
from workbench_analysis.chunks import Chunks
from workbench_analysis.counts.association import MEASURES, Measure, Tables, ngram_tables
from workbench_analysis.counts.ngrams import NgramCounts, count_ngrams, spelled
from workbench_analysis.counts.ranking import Ranking
from workbench_analysis.query.hits import in_windows
from workbench_analysis.query.parser import exact_query
from workbench_analysis.text.collation import dictionary_ranks
from workbench_analysis.text.language import Language
from workbench_analysis.text.tokenizers import TokenizerName

_MEASURES = (
    Choice("pmi", "PMI", "pointwise mutual information; favours rare pairs"),
    Choice("chi-square", "chi-square (χ²)", "how far from independent the words are"),
    Choice("log-likelihood", "log-likelihood", "the weight of the evidence; favours common pairs"),
    Choice("t-score", "t-score", "favours very common pairs"),
    Choice("log-dice", "logDice", "at most 14, whatever the corpus's size"),
)
RankBy = Annotated[Measure, About("The measure to rank by.", label="Rank by", offers=_MEASURES)]

_STEPS = (5, 10, 25, 50)
_SMALL_CORPUS = 1_000
_LARGEST_MATRIX = 30
_NAMES = {measure: measure.replace("-", "_") for measure in MEASURES}
_FORMATS = {
    "pmi": ".3f",
    "chi_square": ",.1f",
    "log_likelihood": ",.1f",
    "t_score": ".2f",
    "log_dice": ".2f",
}


def _least_count(call: Call) -> int | str:
    return 1 if call.value("min_token_count") else f"{_STEPS[0]}, or 1 in a tiny corpus"


def collocations(
    study: Study,
    corpus: CorpusName,
    *,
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
    """
    selection = study.select(corpus, scope.where)
    chunks = selection.chunks(case=scope.case)
    least = min_count or (1 if min_token_count or chunks.tokens < _SMALL_CORPUS else _STEPS[0])
    floor = min(least, _STEPS[0])

    def count() -> tuple[NgramCounts, Tables]:
        selection.check_room("Finding collocations", (60 if n == 3 else 11) / floor**2)
        # No pair of an n-gram's words is rarer than the n-gram, so one floor serves for all.
        counted = partial(
            count_selection, selection, chunks, min_count=floor, progress=study.progress
        )
        ngrams, pairs = counted(n), [counted(2), counted(2, skip=1)] if n == 3 else []
        return ngrams, ngram_tables(chunks, ngrams, pairs)

    ngrams, tables = selection.cached(("tables", n, scope.case, floor), count)
    allowed = scope.counted_words(selection)
    kept = ngrams.counts >= least
    for place in range(n):
        kept &= tables.counts[place,] >= (min_token_count or 1)
        if allowed is not None:
            kept &= allowed[ngrams.grams[:, place]]
    if not kept.all():
        ngrams, tables = ngrams.take(kept), tables.take(kept)
    if over_tokens:
        tables = replace(tables, slots=tables.tokens)

    def lines(words: Sequence[str]) -> Call:
        return Call(
            kwic,
            corpus=corpus,
            query=exact_query(words, selection.language),
            where=scope.where,
            case=scope.case,
        )

    result = _ranked(study, ngrams.grams, chunks.words, selection.language, tables, measure, lines)
    call = study.current
    result.summary |= {"min_count": least, "min_token_count": min_token_count or 1}
    each = f", each word {min_token_count}+" if min_token_count else ""
    result.headline = (
        f"{len(ngrams):,} by {_caption(measure)}, count {least}+{each}{left_out(call)}"
    )
    result.actions = (
        *_ranking_keys(call, least, "min_token_count" if min_token_count else "min_count"),
        Action(Key.NGRAM, "n-gram size", call.cycled("n", (2, 3)), "replace"),
        *word_switches(call),
    )
    return result


def collocates(
    study: Study,
    corpus: CorpusName,
    query: Query,
    *,
    left: Annotated[Window, About(label="Words to the left")] = 4,
    right: Annotated[Window, About(label="Words to the right")] = 4,
    measure: RankBy = "log-dice",
    min_count: Annotated[Positive, About(label="Seen at least")] = 3,
    scope: Scope,
) -> Result:
    """Rank the words that stand near a query's hits.

    Args:
        left: Tokens to the left of each hit, within its sentence.
        right: Tokens to the right.
        min_count: The least count of a word in those windows.

    Example:
        workbench collocates austen 'happ*' --left 2 --right 0
    """
    selection = study.select(corpus, scope.where)
    chunks = selection.chunks(case=scope.case)
    hits = search(selection, query, case=scope.case, progress=study.progress)
    coverage = Coverage.of(selection, query, case=scope.case)
    near = in_windows(chunks, hits, left, right)
    near = near[coverage.holds(near)]
    together = np.bincount(chunks.ids_at(near), minlength=len(chunks.words))
    allowed = scope.counted_words(selection)
    words = np.flatnonzero((together >= min_count) & (True if allowed is None else allowed))
    counts = {
        (0,): np.full(len(words), len(near)),
        (1,): coverage.word_counts(word_counts(selection, scope.case))[words],
        (0, 1): together[words],
    }
    searched = chunks.tokens - len(coverage.untagged)
    tables = Tables(counts, 2, searched, searched, first_occurs=len(hits))

    def lines(tokens: Sequence[str]) -> Call:
        window = {"near": query, "left": left, "right": right}
        return Call(
            kwic,
            corpus=corpus,
            query=exact_query(tokens, selection.language),
            **window,
            where=scope.where,
            case=scope.case,
        )

    result = _ranked(
        study, words[:, None], chunks.words, selection.language, tables, measure, lines
    )
    call = study.current
    result.summary |= {"hits": len(hits), "window_tokens": len(near), "min_count": min_count}
    result.notices = coverage.notices()
    settings = f"{left} left, {right} right, by {_caption(measure)}, count {min_count}+"
    result.headline = f"{quantity(len(hits), 'hit')}, {settings}{left_out(call)}"
    result.definition += (
        "\n\nAround a query, the table's first row is the tokens in any hit's window, each counted "
        "once. logDice takes the number of hits for f(w1)."
    )
    result.actions = (*_ranking_keys(call, min_count, "min_count"), *word_switches(call))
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
    result = _ranked(
        study, ngrams.grams, stream.words, cutter.language, tables, measure, lambda _: None
    )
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


def _caption(measure: Measure) -> str:
    return ResultColumn(_NAMES[measure]).caption


def _ranking_keys(call: Call, least: int, stepped: str) -> tuple[Action, ...]:
    now = call.value(stepped) or least
    higher = next((step for step in _STEPS if step > now), now)
    lower = max((step for step in (1, 2, *_STEPS) if step < now), default=now)
    return (
        Action(Key.METHOD, "other method", call.cycled("measure", MEASURES), "replace"),
        Action(Key.LESS, "less rare", call.changed(**{stepped: higher}), "replace"),
        Action(Key.MORE, "more rare", call.changed(**{stepped: lower}), "replace"),
    )


def _ranked(
    study: Study,
    grams: Ints,
    words: Sequence[str],
    language: Language,
    tables: Tables,
    measure: Measure,
    lines: Callable[[Sequence[str]], Call | None],
) -> Result:
    """The n-grams by one measure, with the others worked out only for the rows that are read."""
    ranking = Ranking(tables.score(measure), grams, words, language)
    others = [other for other in MEASURES if other != measure]

    def fetch(places: Sequence[int]) -> list[Row]:
        indices = ranking.at(places)
        some = tables.take(indices)
        scores = {"score": some.score(measure)} | {_NAMES[m]: some.score(m) for m in others}
        rows = []
        for place, gram in enumerate(grams[indices].tolist()):
            tokens = [words[word] for word in gram]
            values = {"ngram": " ".join(tokens), "count": int(some.counts[some.all_places][place])}
            rows.append(
                Row(
                    values | {name: float(column[place]) for name, column in scores.items()},
                    opens=(opens := lines(tokens)),
                    preview=lines_preview(study, opens, " ".join(tokens)) if opens else None,
                    word=" ".join(tokens),
                    detail=partial(workings, tokens, some, place, measure),
                )
            )
        return rows

    word_array = cache(lambda: np.array(words, object))

    def scored(of: Measure) -> Callable[[Places], Any]:
        return lambda at: tables.take(ranking.order()[at]).score(of)

    names = {measure: "score"} | {other: _NAMES[other] for other in others}
    columns: ColumnParts = {
        ResultColumn("ngram", str): lambda at: spelled(grams[ranking.order()[at]], word_array()),
        ResultColumn("count", int): lambda at: tables.counts[tables.all_places][
            ranking.order()[at]
        ],
        **{
            ResultColumn(name, float, _FORMATS[_NAMES[of]], caption=_caption(of)): scored(of)
            for of, name in names.items()
        },
    }
    return Result(
        {"measure": measure},
        tuple(columns),
        Rows.by_column(len(ranking), fetch, columns),
        DEFINITION,
        empty="Nothing occurs this often. Lower --min-count.",
        bar="score",
        formats={**_FORMATS, "expected": ",.2f"},
    )
