"""The words that mark a corpus, or one of its parts."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from workbench.corpus.coverage import Coverage
from workbench.corpus.heads import ranked_head
from workbench.corpus.parts import ENOUGH_FOR_KEYWORDS, QUICKLY_DISPERSED, partition
from workbench.corpus.search import counted_words, word_counts
from workbench.corpus.selection import Selection
from workbench_analysis.arrays import Bools, Floats, Ints, codes
from workbench_analysis.counts.dispersion import disperse
from workbench_analysis.counts.keyness import Contrast
from workbench_analysis.counts.ngrams import NgramCounts
from workbench_analysis.counts.ranking import Ranking
from workbench_analysis.counts.zipf import grammar_ranks
from workbench_data.progress import silent

_CANDIDATES = 2_000
_SPARE = 10
"""So many are ranked for each that is wanted, since some will be numbers or signs."""
_TOKENS_READ_AT_ONCE = 300_000
_LEAST_LOG_RATIO = 1
_ENOUGH_WORDS = 5


class TypicalWords(NamedTuple):
    counts: Sequence[tuple[str, int]]
    against: str | None
    """What they are commoner than in; None if they are simply the commonest."""


def content_options(selection: Selection) -> dict[str, bool]:
    """The options with which a list of words leaves out what it can of grammar."""
    return {"punctuation": False, "stop_words": not selection.language.stop_words}


def is_wordlike(token: str) -> bool:
    """Not a number, a sign or a lone Latin letter."""
    return any(map(str.isalpha, token)) and not (len(token) == 1 and token.isascii())


def typical_words(selection: Selection, most: int) -> TypicalWords:
    """Against the rest of the corpus, or else general English, or else by count alone."""
    if selection.tokens < selection.corpus.tokens:
        own, whole = word_counts(selection, False), word_counts(selection.whole, False)
        if found := _keywords(selection, own, whole - own, most):
            return TypicalWords(found, "the rest")
    commonest = _commonest_content_words(selection)
    if selection.language.is_english:
        found = _against_english(selection, commonest)
        if len(found) >= _ENOUGH_WORDS:
            return TypicalWords(found[:most], "general English")
    return TypicalWords(commonest[:most], None)


def part_words(selection: Selection, condition: str | None, most: int) -> list[str]:
    """The head of the keywords of what meets a condition, against the rest of the selection."""
    part = replace(selection, where=condition)
    own = word_counts(part, False)
    return [word for word, _ in _keywords(part, own, word_counts(selection, False) - own, most)]


def _keywords(selection: Selection, own: Ints, others: Ints, most: int) -> list[tuple[str, int]]:
    if not (own.any() and others.any()):
        return []
    words, ids = selection.vocabulary.words, np.flatnonzero(own * _is_content(selection))
    both = Contrast(ids[:, None], words, own[ids], others[ids], int(own.sum()), int(others.sum()))
    both = both.take(both.excess() > 0)
    scores = both.adjusted(_bunching(selection, NgramCounts(both.grams, both.target)))
    ranking = Ranking(scores, both.grams, words, selection.language)
    first = both.grams[ranking.at(range(min(_SPARE * most, len(ranking)))), 0].tolist()
    return [(words[word], int(own[word])) for word in first if is_wordlike(words[word])][:most]


def _bunching(selection: Selection, counted: NgramCounts) -> Floats:
    """As `keywords` measures it."""
    parts = partition(Coverage.of(selection), enough=ENOUGH_FOR_KEYWORDS).parts
    return disperse(selection.chunks(), counted, parts).bunching


def _is_content(selection: Selection) -> Bools:
    def mark() -> Bools:
        options = content_options(selection)
        counted = counted_words(selection, punctuation=False, stop_words=options["stop_words"])
        assert counted is not None
        return counted

    return selection.whole.cached("content words", mark)


def _commonest_content_words(selection: Selection) -> list[tuple[str, int]]:
    head, stops = _commonest_words(selection), selection.language.stop_words
    if not stops:
        head = head[grammar_ranks(np.array([count for _, count in head]), selection.tokens) :]
    return [each for each in head if each[0] not in stops and is_wordlike(each[0])]


def _commonest_words(selection: Selection) -> list[tuple[str, int]]:
    """A large corpus's come from its stored counts, without reading its tokens."""
    is_large = not selection.where and selection.tokens > _TOKENS_READ_AT_ONCE
    if is_large and (head := ranked_head(selection, 1, punctuation=False, progress=silent)):
        rows = map(head.row, range(min(_CANDIDATES, len(head.commonest))))
        return [(word, count) for [word], count in rows]
    vocabulary = selection.vocabulary
    seen = word_counts(selection, False) * ~vocabulary.punctuation
    first = np.argsort(-seen, kind="stable")[: min(_CANDIDATES, np.count_nonzero(seen))]
    return [(vocabulary.words[word], int(seen[word])) for word in first.tolist()]


def _against_english(
    selection: Selection, commonest: list[tuple[str, int]]
) -> list[tuple[str, int]]:
    """Only plain words are compared, since the reference was cut into tokens by other rules."""
    english, size = _general_english()
    plain = [each for each in commonest if each[0].isalpha() and len(each[0]) > 2]
    if not plain:
        return []
    words, own = zip(*plain, strict=True)
    theirs = np.array([english.get(word, 0) + english.get(f"{word}.", 0) for word in words])
    grams = np.arange(len(words))[:, None]
    both = Contrast(grams, words, np.array(own), theirs, selection.tokens, size)
    bunching = np.ones(len(words))
    if selection.tokens <= QUICKLY_DISPERSED:
        ids = codes(words, selection.vocabulary.words)
        rising = np.argsort(ids)
        bunching[rising] = _bunching(selection, NgramCounts(ids[rising, None], both.target[rising]))
    order = np.argsort(-both.adjusted(bunching), kind="stable")
    return [plain[at] for at in order[both.log_ratio()[order] >= _LEAST_LOG_RATIO].tolist()]


@cache
def _general_english() -> tuple[dict[str, int], int]:
    from workbench_analysis.hashtags.counts import read_counts

    brown = read_counts("brown-counts")
    return brown, sum(brown.values())
