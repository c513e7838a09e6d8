"""From tokens to the words that features are made of. Each step runs once for each type."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain
from typing import NamedTuple

import numpy as np
import regex

from workbench_analysis.arrays import Ints, bounds_of, looked_up, run_starts
from workbench_analysis.classify.recipe import Droppable, Recipe
from workbench_analysis.growing import Expansions, Numbering
from workbench_analysis.stream import TokenStream, intern
from workbench_analysis.text import forms
from workbench_analysis.text.grammar import EMOTICON
from workbench_analysis.text.language import Language
from workbench_analysis.text.morphology import WordMap
from workbench_data.progress import Progress, silent

_URL = re.compile(r"(?i)(?:https?|ftp)://|www\.\w")
_TYPES_IN_A_BATCH = 20_000


class Preprocessor(NamedTuple):
    name: str
    apply: Callable[[str], Sequence[str]]
    """What a word becomes: itself, another word, several or none."""


def steps_of(recipe: Recipe, language: Language) -> list[Preprocessor]:
    return list(_steps(recipe, language))


def base_form(recipe: Recipe, language: Language) -> WordMap | None:
    """What gives the stems or lemmas that a recipe asks for."""
    if recipe.form == "lemma":
        return language.lemmatiser(case=recipe.case == "keep")
    return language.stemmer() if recipe.form == "stem" else None


def needs_capitals(recipe: Recipe, language: Language) -> bool:
    """Whether a step must see the tokens as they were written."""
    return recipe.hashtags == "split" or _lemmas_fold(recipe, language)


def _lemmas_fold(recipe: Recipe, language: Language) -> bool:
    """Outside English, words are looked up as they are written, and their lemmas are folded."""
    return recipe.form == "lemma" and not language.is_english


def trail(
    recipe: Recipe, language: Language, tokens: list[str]
) -> Iterator[tuple[str, list[str], list[str]]]:
    """For each step: its name, the words after it, and those that it dropped."""
    yield "tokens", tokens, []
    for name, apply in steps_of(recipe, language):
        dropped = [word for word in tokens if not apply(word)]
        tokens = [*chain.from_iterable(map(apply, tokens))]
        yield name, tokens, dropped


def apply_steps(
    steps: Sequence[Preprocessor], tokens: TokenStream, progress: Progress = silent
) -> tuple[TokenStream, Ints]:
    """The words that the tokens become, and how many each token became."""
    used = np.flatnonzero(tokens.counts())
    if not steps:
        places = np.zeros(len(tokens.words), np.int32)
        places[used] = np.arange(len(used))
        ids, words = looked_up(places, tokens.ids), [tokens.words[word] for word in used.tolist()]
        return replace(tokens, ids=ids, words=words, layers={}), np.ones(len(ids), np.int32)
    becomes: list[Sequence[str]] = []
    for start in range(0, len(used), _TYPES_IN_A_BATCH):
        progress("Preparing words", start, len(used))
        batch = used[start : start + _TYPES_IN_A_BATCH].tolist()
        becomes += _through(steps, [tokens.words[word] for word in batch])
    word_ids, words = intern(chain.from_iterable(becomes))
    sizes = np.zeros(len(tokens.words), np.int32)
    sizes[used] = list(map(len, becomes))
    if sizes.max(initial=0) <= 1:  # This way takes a third of the memory.
        only_words, lengths = np.append(word_ids, np.int32(0))[bounds_of(sizes)], sizes[tokens.ids]
        kept = tokens if lengths.all() else tokens.keep(lengths > 0)
        return replace(kept, ids=only_words[kept.ids], words=words, layers={}), lengths
    table = Expansions()
    table.extend(word_ids, bounds_of(sizes))
    return _expanded(tokens, table, words)


class WordMaker:
    """`apply_steps` for one encoder's streams in turn. A word keeps its id from one to the next."""

    def __init__(self, steps: Sequence[Preprocessor]) -> None:
        self._steps, self._table = steps, Expansions()
        self._ids, self._words = Numbering(), list[str]()

    def words_of(self, tokens: TokenStream) -> TokenStream:
        if new := tokens.words[len(self._table) :]:
            becomes = _through(self._steps, new)
            word_ids = self._ids.of(chain.from_iterable(becomes))
            self._table.extend(word_ids, bounds_of(list(map(len, becomes))))
            self._words += self._ids.since(len(self._words))
        if not self._table.is_one_to_one:
            return _expanded(tokens, self._table, self._words)[0]
        ids = self._table.items.values.take(tokens.ids)
        return TokenStream(ids, self._words, tokens.sentence_bounds, tokens.document_bounds)


def _through(steps: Sequence[Preprocessor], tokens: Sequence[str]) -> list[Sequence[str]]:
    """The words that each token becomes."""
    becomes: list[Sequence[str]] = list(zip(tokens))
    for _, apply in steps:
        becomes = [
            apply(parts[0]) if len(parts) == 1 else [*chain.from_iterable(map(apply, parts))]
            for parts in becomes
        ]
    return becomes


def _expanded(
    tokens: TokenStream, table: Expansions, words: Sequence[str]
) -> tuple[TokenStream, Ints]:
    ids, lengths, places = table.of(tokens.ids)
    sentences, documents = places.take(tokens.sentence_bounds), places.take(tokens.document_bounds)
    return TokenStream(ids, words, sentences.take(run_starts(sentences)), documents), lengths


def _steps(recipe: Recipe, language: Language) -> Iterator[Preprocessor]:
    if recipe.hashtags == "split":
        from workbench_analysis.hashtags import split_hashtag

        # This comes first because a hashtag's capitals show where its words begin.
        yield Preprocessor("split hashtags", lambda w: split_hashtag(w) if _is_hashtag(w) else (w,))
    if recipe.case != "keep" and not _lemmas_fold(recipe, language):
        lower = language.fold if recipe.case == "fold" else language.lower
        yield Preprocessor("lower case", lambda word: (lower(word),))
    for kind, test in _DROPPABLE.items():
        if kind in recipe.drop:
            yield _dropping(kind, test)
    if recipe.hashtags == "strip":
        yield Preprocessor(
            "strip hashtags", lambda word: (word[1:] if _is_hashtag(word) else word,)
        )
    # Delta passes over them in choosing its words, so that they still count in a text's length.
    if recipe.stop_words and not recipe.learner.is_delta:
        stop_words = frozenset(recipe.stop_words)
        listed = str.lower if language.is_english else language.fold
        yield _dropping("stop words", lambda word: listed(word) in stop_words)
    if form := base_form(recipe, language):
        yield Preprocessor(f"{recipe.form}s", lambda word: (form(word),))
    if recipe.ignore_accents:
        yield Preprocessor("drop accents", lambda word: (forms.without_accents(word),))


def _dropping(name: str, test: Callable[[str], object]) -> Preprocessor:
    return Preprocessor(f"drop {name}", lambda word: () if test(word) else (word,))


def _is_hashtag(word: str) -> bool:
    return len(word) > 1 and word[0] == "#" and not forms.is_punctuation(word)


def _is_emoticon(word: str) -> bool:
    return not word.isalnum() and _emoticon().fullmatch(word) is not None


@cache
def _emoticon() -> regex.Pattern[str]:
    """Faces either way round, such as :-) and ): and :D, in any case."""
    faces = r"| [<>]?[:;=8][-o*']?[][)(dp/}{@|\\] | [][)(dp/}{@|\\][-o*']?[:;=8][<>]?"
    return regex.compile(EMOTICON + faces, regex.VERBOSE | regex.IGNORECASE)


_DROPPABLE: dict[Droppable, Callable[[str], object]] = {
    "handles": lambda word: word[0] == "@" and not forms.is_punctuation(word),
    "urls": _URL.match,
    "retweets": lambda word: word in ("RT", "rt"),
    "emoticons": _is_emoticon,
    "punctuation": lambda word: forms.is_punctuation(word) and not _is_emoticon(word),
    "letterless": lambda word: not forms.has_letter(word),
    "non-latin": lambda word: not re.search("[A-Za-z]", word),
}
