"""The order of a language's dictionaries."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import cache

from workbench_analysis.arrays import Ints, ranks_of
from workbench_analysis.text.forms import without_accents
from workbench_analysis.text.language import Language
from workbench_data import lexicons

_FIRST_PLACE = 0xF0000
"""An alphabet's letters stand for themselves as private characters, after all marks and digits."""
_VOWEL_WRITTEN_FIRST = re.compile("([เ-ไເ-ໄ])(.)")


def dictionary_ranks(words: Sequence[str], language: Language) -> Ints:
    """Each word's place: by its letters, then by its accents, and last by its capitals."""
    letters_of, folded = _letters_key(language.code), map(language.fold, words)
    keys = [
        (letters_of(low), low, word.swapcase()) for low, word in zip(folded, words, strict=True)
    ]
    return ranks_of(keys)


@cache
def _letters_key(code: str) -> Callable[[str], str]:
    alphabet = lexicons.alphabet(code)
    places = {
        letter: chr(_FIRST_PLACE + place) for place, same in enumerate(alphabet) for letter in same
    }
    # Czech ch is one letter.
    digraphs = sorted((letter for letter in places if len(letter) > 1), key=len, reverse=True)
    letters_in = re.compile("|".join([*map(re.escape, digraphs), "."]), re.DOTALL).findall

    @cache
    def place_of(letter: str) -> str:
        if letter in places:
            return places[letter]
        if alphabet and unicodedata.category(letter).startswith("M"):  # such as a tone mark
            return ""
        return "".join(places.get(bare, bare) for bare in without_accents(letter))

    def key(word: str) -> str:
        if not word.isascii():  # Thai and Lao words are listed under their first consonant.
            word = _VOWEL_WRITTEN_FIRST.sub(r"\2\1", word)
        return "".join(map(place_of, letters_in(word) if digraphs else word))

    return key
