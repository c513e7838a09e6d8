"""Which words of a vocabulary, or values of a layer, a condition takes."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache, reduce
from typing import NamedTuple

import numpy as np
import regex

from workbench_analysis.arrays import Bools, looked_up
from workbench_analysis.query.lexicon import Lexicon
from workbench_analysis.query.literals import literals_of, required_text
from workbench_analysis.query.steps import (
    WORD,
    AllOf,
    AnyOf,
    Condition,
    Joined,
    Not,
    Step,
    Value,
    Word,
)
from workbench_analysis.stream import LEMMA, TAG, Layer
from workbench_analysis.text.forms import composed, is_punctuation, without_accents
from workbench_analysis.text.language import ENGLISH, Language
from workbench_analysis.text.patterns import UserPattern
from workbench_analysis.text.segmenting import is_spaceless
from workbench_data.errors import WorkbenchError

MOST_PARTS_IN_A_TOKEN = 20
_TRIES_FOR_A_WORD, _TRIES_BESIDES = 30, 5_000_000
"""Of an expression on a word, in one query."""


class Forms(NamedTuple):
    """An attribute that follows from how a token is written, as its word does."""

    names: Sequence[str]
    written: Callable[[Bools], Bools]
    """From some of the names to the words, as written, that may have any of them."""


def tag_value(pattern: str, layer: str = TAG) -> Value:
    """What <NN*> asks."""
    return Value(layer, pattern, any_case=True)


def values_taken(value: Value, names: Sequence[str], language: Language, *, case: bool) -> Bools:
    """The name "" is no value, so even .* leaves it, and only "" takes it."""
    case = case and not value.any_case
    bare: Callable[[str], str] = without_accents if value.any_accents else str
    if (literals := literals_of(value.pattern)) is not None:
        form = language.form(case)
        wanted = {bare(form(literal)) for literal in literals}
        return np.fromiter(map(wanted.__contains__, map(bare, map(form, names))), bool, len(names))
    pattern = UserPattern(bare(composed(value.pattern)), ignore_case=not case)
    taken = pattern.matches_whole(list(map(bare, names)) if value.any_accents else names)
    taken &= np.fromiter(map(bool, names), bool, len(names))
    return taken


class WordSets:
    """Each answer is kept, since every chunk of a corpus asks the same."""

    def __init__(self, words: Sequence[str], language: Language = ENGLISH, *, case: bool) -> None:
        self._words, self._language, self._case = words, language, case
        self._tables: dict[Condition, tuple[Bools, int | None]] = {}
        self._lexicons: dict[tuple[str, bool, bool], Lexicon] = {}
        self._known = cache(lambda text, any_accents: self._spelt(any_accents).has(text))
        self._attributes = cache(_attributes)

    def check_expressions(self, parts: Iterable[Step]) -> None:
        """Refuse, before trying any, so many that they would take long."""
        patterns = {pattern for part in parts if (pattern := _expression_of(part))}
        if len(patterns) <= _TRIES_FOR_A_WORD:
            return
        needed = (self._needed(pattern, case=self._case) for pattern in patterns)
        tries = sum(map(self._spelt(False).most_holding, needed))
        if tries > _TRIES_BESIDES + _TRIES_FOR_A_WORD * len(self._words):
            raise WorkbenchError(
                "The query has too many regular expressions.", 'Join them in one, as in "a.*|b.*".'
            )

    def fits(self, condition: Condition, column: Callable[[str], Layer]) -> Bools:
        """Which of some tokens meet a condition. `column` gives their values of an attribute."""
        if len(attributes := self._attributes(condition)) == 1:
            layer = column(*attributes)
            table, only = self._table(condition, layer.names)
            return np.asarray(looked_up(table, layer.ids) if only is None else layer.ids == only)
        match condition:
            case Word(tag=str(tag)):
                both = AllOf((replace(condition, tag=None), tag_value(tag, condition.tag_layer)))
                return self.fits(both, column)
            case Not(inner):
                return ~self.fits(inner, column)
            case AllOf((first, *others)) | AnyOf((first, *others)):
                fits = self.fits(first, column)
                join = np.logical_and if isinstance(condition, AllOf) else np.logical_or
                for other in others:
                    join(fits, self.fits(other, column), out=fits)
                return fits
        raise AssertionError(condition)

    def words_allowed(self, condition: Condition, forms: Mapping[str, Forms]) -> Bools | None:
        """All that a token which meets it may be written as; None if other attributes decide."""
        attributes = self._attributes(condition)
        if len(attributes) == 1:
            own = forms.get(*attributes)
            return own.written(self._table(condition, own.names)[0]) if own else None
        match condition:
            case Word():
                return self.words_allowed(replace(condition, tag=None), forms)
            case AllOf(parts) | AnyOf(parts):
                each = (self.words_allowed(part, forms) for part in parts)
                known = [words for words in each if words is not None]
                if isinstance(condition, AllOf):
                    return reduce(np.logical_and, known) if known else None
                return reduce(np.logical_or, known) if len(known) == len(parts) else None
        return None

    def token_of(self, joined: Joined, start: int, end: int) -> Word | None:
        """The step for some parts as one token, unless the vocabulary plainly has none such."""
        parts, any_accents = joined.parts, joined.any_accents
        text, is_last = "".join(parts[start:end]), end == len(parts)
        crosses = is_punctuation(parts[start - 1][-1]) if start else joined.crosses
        word = Word(text, None, joined.tag if is_last else None, any_accents, crosses)
        word = replace(word, tag_layer=joined.tag_layer)
        # Where no space shows the words' bounds, a dictionary may have put one in the wrong place.
        if not start and not is_last and is_spaceless(text):
            return replace(word, part="end")
        if start and is_last and is_spaceless(text[-1]):
            return replace(word, part="start")
        return word if self._known(text, any_accents) else None

    def _table(self, condition: Condition, names: Sequence[str]) -> tuple[Bools, int | None]:
        """For a condition on one attribute: the values that meet it, and the one if it is alone."""
        if condition not in self._tables:
            table = meeting(condition, lambda part: self._taken(part, names), len(names))
            is_one = np.count_nonzero(table) == 1
            self._tables[condition] = table, int(table.argmax()) if is_one else None
        return self._tables[condition]

    def _taken(self, part: Word | Value, names: Sequence[str]) -> Bools:
        if isinstance(part, Word) and part.tag is None:
            return self._of(part)
        value = part if isinstance(part, Value) else tag_value(part.tag or "")
        if value.attribute not in (WORD, LEMMA):
            return values_taken(value, names, self._language, case=self._case)
        case = self._case and not value.any_case
        bare: Callable[[str], str] = without_accents if value.any_accents else str
        lexicon = self._lexicon(value.attribute, names, case, value.any_accents)
        if (literals := literals_of(value.pattern)) is None:
            return self._matching(bare(composed(value.pattern)), lexicon, case=case)
        return lexicon.among(set(map(bare, map(self._language.form(case), literals))))

    def _matching(self, pattern: str, lexicon: Lexicon, *, case: bool) -> Bools:
        """An expression is slow, so it is tried only on words with the letters that it needs."""
        likely, words = lexicon.holding(self._needed(pattern, case=case)), lexicon.words
        taken, expression = np.zeros(len(words), bool), UserPattern(pattern, ignore_case=not case)
        taken[likely] = expression.matches_whole([words[at] for at in likely])
        return taken

    def _needed(self, pattern: str, *, case: bool) -> str:
        return required_text(pattern) if case else self._language.fold(required_text(pattern))

    def _of(self, word: Word) -> Bools:
        lexicon, text = self._spelt(word.any_accents), word.text
        words = lexicon.words
        if word.pattern is not None:
            return self._matching(word.pattern, lexicon, case=self._case)
        if text is None:
            return np.ones(len(words), bool)
        if word.part:
            fits = str.startswith if word.part == "start" else str.endswith
            return np.array([fits(each, text) for each in words], bool)
        if word.ending:
            ending = regex.compile(f"(?:{word.ending})?", regex.IGNORECASE).fullmatch
            return np.array(
                [w.startswith(text) and bool(ending(w, len(text))) for w in words], bool
            )
        return lexicon.among({text})

    def _spelt(self, any_accents: bool) -> Lexicon:
        return self._lexicon(WORD, self._words, self._case, any_accents)

    def _lexicon(
        self, attribute: str, names: Sequence[str], case: bool, any_accents: bool
    ) -> Lexicon:
        """Words and lemmas come in the form in which they are counted, and seldom need another."""
        if (key := (attribute, case, any_accents)) not in self._lexicons:
            names = names if case == self._case else list(map(self._language.form(case), names))
            names = list(map(without_accents, names)) if any_accents else names
            self._lexicons[key] = Lexicon(names)
        return self._lexicons[key]


def _expression_of(part: Step) -> str | None:
    """One that has to be tried on words or lemmas."""
    if isinstance(part, Value) and part.attribute in (WORD, LEMMA):
        return part.pattern if literals_of(part.pattern) is None else None
    return part.pattern if isinstance(part, Word) else None


def meeting(condition: Condition, taken: Callable[[Word | Value], Bools], size: int) -> Bools:
    """Which of some things meet a condition, given which each of its comparisons takes."""
    match condition:
        case Not(inner):
            return ~meeting(inner, taken, size)
        case AllOf(parts) | AnyOf(parts):
            is_all = isinstance(condition, AllOf)
            met, join = np.full(size, is_all), np.logical_and if is_all else np.logical_or
            for part in parts:
                join(met, meeting(part, taken, size), out=met)
            return met
        case _:
            return taken(condition)


def _attributes(condition: Condition) -> frozenset[str]:
    match condition:
        case Value(attribute):
            return frozenset([attribute])
        case Word(tag=None):
            return frozenset([WORD])
        case Word(text, pattern, tag_layer=layer):
            return frozenset([layer] if text is None and pattern is None else [WORD, layer])
        case Not(inner):
            return _attributes(inner)
        case _:
            return frozenset().union(*map(_attributes, condition.conditions)) or frozenset([WORD])
