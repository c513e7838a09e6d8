"""Dictionary lemmas for any language, as a map over a vocabulary."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Self

import numpy as np

from workbench_analysis.arrays import Bools, Ints, looked_up, places_of
from workbench_analysis.stream import TokenStream
from workbench_analysis.text import english_lemmas, morphology
from workbench_analysis.text.homographs import class_table, english_homographs
from workbench_analysis.text.language import Language
from workbench_analysis.text.morphology import WordMap
from workbench_data.progress import Progress, silent

_WORDS_BETWEEN_REPORTS = 10_000
_LONGEST_ACRONYM = 4
_CORRECTIONS = {
    "fr": {"je": "je", "j'": "je", "tu": "tu", "il": "il", "ils": "il", "elles": "elle"}
    | {"sommes": "être"}
}
"""simplemma files these under moi, toi, lui and somme, where nobody would look for them."""


def has_dictionary(language: Language) -> bool:
    return morphology.lemmatiser(language.code) is not None


def edition(language: Language) -> str:
    """Maps of one edition give a word the same lemma."""
    packed = english_homographs().edition if language.is_english else ""
    return f"{language.code} {language.version} {packed}".rstrip()


@dataclass(frozen=True)
class LemmaMap:
    language: Language
    case: bool
    names: list[str]
    """The lemmas, after "". In English those of the homographs come first."""
    ids: Ints
    """Each word's place among the names, or for homograph number h, -1 - h."""
    classes: Ints
    """In English, each word's class as a homograph's neighbour."""

    @classmethod
    def empty(cls, language: Language, *, case: bool) -> Self:
        first = english_homographs().lemmas if language.is_english else ()
        return cls(language, case, ["", *first], np.zeros(0, np.int32), np.zeros(0, np.int16))

    def extended(self, words: Sequence[str], progress: Progress = silent) -> Self:
        """For a vocabulary that begins with the words that it has."""
        if len(words) == len(self.ids):
            return self
        look_up, spelling, places = self._look_up(), self.language.spelling, places_of(self.names)
        homographs = _homograph_numbers() if self.language.is_english else {}

        def place(word: str) -> int:
            if (number := homographs.get(word)) is not None:
                return -1 - number
            return places.setdefault(word and look_up(word), len(places))

        ids = [self.ids]
        for start in range(len(self.ids), len(words), _WORDS_BETWEEN_REPORTS):
            progress("Looking up lemmas", start, len(words))
            some = map(spelling, words[start : start + _WORDS_BETWEEN_REPORTS])
            ids.append(np.fromiter(map(place, some), np.int32))
        classes = self.classes
        if self.language.is_english:
            later = class_table(words[len(self.ids) :], english_homographs().classes)
            classes = np.append(classes, later)
        return replace(self, names=list(places), ids=np.concatenate(ids), classes=classes)

    def _look_up(self) -> WordMap:
        form = self.language.form(self.case)
        if self.language.is_english:
            return lambda word: form(english_lemmas.lemma_of(word))
        if (dictionary := morphology.lemmatiser(self.language.code)) is None:
            return form
        return lambda word: form(_foreign_lemma(self.language, dictionary, word))

    def words_with(self, is_wanted: Bools) -> Bools:
        """Which words, as they are written, may have any of some of its names."""
        may_have = is_wanted.take(np.maximum(self.ids, 0))
        if len(unsure := np.flatnonzero(self.ids < 0)):
            readings = english_homographs().readings[-1 - self.ids[unsure]]
            may_have[unsure] = is_wanted[1 + readings].any(axis=1)
        return may_have

    def lemmas(self, stream: TokenStream, out: Ints | None = None) -> Ints:
        """Each token's place among the names. The stream has its words as they were written.

        `out` may be the stream's own ids, since fresh memory takes longer than the work does.
        """
        unsure: Ints = np.flatnonzero(looked_up(self.ids < 0, stream.ids))
        resolved = unsure
        if len(unsure):
            forms = -1 - self.ids[stream.ids[unsure]]
            resolved = 1 + english_homographs().resolve(stream, unsure, forms, self.classes)
        lemmas = looked_up(self.ids, stream.ids, out)
        lemmas[unsure] = resolved
        return lemmas


def _foreign_lemma(language: Language, dictionary: WordMap, word: str) -> str:
    """simplemma goes by capitals, which mark names and German nouns but also open a sentence."""
    lower = language.lower(word)
    if lemma := _CORRECTIONS.get(language.code, {}).get(lower):
        return lemma
    if word.isupper() and len(word) > 1:
        is_acronym = (
            len(word) <= _LONGEST_ACRONYM and language.fold(word) not in language.stop_words
        )
        return word if is_acronym else dictionary(lower)
    lemma = dictionary(word)
    return dictionary(lower) if word != lower and lemma.islower() else lemma


@cache
def _homograph_numbers() -> dict[str, int]:
    """With a capital too, unless that makes a name, such as Rose."""
    return {
        written: number
        for number, form in enumerate(english_homographs().forms)
        for written in (form, form.capitalize(), form.upper())
        if written == form or english_lemmas.lemma_of(written) != written
    }
