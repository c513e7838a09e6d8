"""Normal forms of a word. Callers apply each once for a type, never once for a token."""

import unicodedata
from collections.abc import Callable
from functools import cache

from workbench_data import lexicons

# WordNet's rules for undoing regular inflection: (ending, replacement).
_INFLECTIONS = {
    "noun": (
        *(("s", ""), ("ses", "s"), ("ves", "f"), ("xes", "x"), ("zes", "z")),
        *(("ches", "ch"), ("shes", "sh"), ("men", "man"), ("ies", "y")),
    ),
    "verb": (
        *(("s", ""), ("ies", "y"), ("es", "e"), ("es", "")),
        *(("ed", "e"), ("ed", ""), ("ing", "e"), ("ing", "")),
    ),
}


def spelling(token: str) -> str:
    """The token with its case kept, but one apostrophe and one way to write each accent."""
    return token if token.isascii() else unicodedata.normalize("NFC", token.replace("’", "'"))


def fold(token: str) -> str:
    """The form under which a token is counted by default."""
    return spelling(token.lower())


def counted_form(case: bool) -> Callable[[str], str]:
    """`spelling` where capitals are told apart, and otherwise `fold`."""
    return spelling if case else fold


def is_punctuation(token: str) -> bool:
    """Whether a token is only marks and signs. Emoji carry meaning, so they are not."""
    return not token.isalnum() and all(map(_is_mark, token))


@cache
def _is_mark(character: str) -> bool:
    category = unicodedata.category(character)
    return category[0] in "PSC" and category not in ("So", "Cn")


def stem(word: str) -> str:
    """The Porter stem, as NLTK gives it."""
    return _porter()(word)


@cache
def _porter() -> Callable[[str], str]:
    from nltk.stem.porter import PorterStemmer

    stemmer: Callable[[str], str] = PorterStemmer().stem
    return stemmer


def lemma(word: str) -> str:
    """The WordNet lemma as a verb or, where that changes nothing, as a noun."""
    as_verb = lemma_as(word, "verb")
    return as_verb if as_verb != word else lemma_as(word, "noun")


def lemma_as(word: str, part: lexicons.PartOfSpeech) -> str:
    """The shortest base form that WordNet lists, or else the word itself."""
    bases = lexicons.wordnet_exceptions(part).get(word) or [
        word.removesuffix(ending) + base
        for ending, base in _INFLECTIONS[part]
        if word.endswith(ending)
    ]
    listed = lexicons.wordnet_lemmas(part)
    return min((form for form in (word, *bases) if form in listed), key=len, default=word)
