"""Stems and lemmas: Porter's and WordNet's for English, Snowball's and simplemma's for others."""

from collections.abc import Callable
from functools import cache, partial

from workbench_data import lexicons

WordMap = Callable[[str], str]

_SNOWBALL_NAMES = {
    "nb": "norwegian",
    "nn": "norwegian",
    "hr": "serbian",
    "bs": "serbian",
    "st": "sesotho",
}
_SIMPLEMMA_CODES = {"hr": "hbs", "bs": "hbs", "sr": "hbs"}

# WordNet's rules for undoing regular inflection: (ending, replacement).
INFLECTIONS = {
    "noun": (
        *(("s", ""), ("ses", "s"), ("ves", "f"), ("xes", "x"), ("zes", "z")),
        *(("ches", "ch"), ("shes", "sh"), ("men", "man"), ("ies", "y")),
    ),
    "verb": (
        *(("s", ""), ("ies", "y"), ("es", "e"), ("es", "")),
        *(("ed", "e"), ("ed", ""), ("ing", "e"), ("ing", "")),
    ),
}


@cache
def stemmer(code: str) -> WordMap | None:
    """What stems a language's words, if anything does."""
    stem: WordMap
    if code == "en":
        from nltk.stem.porter import PorterStemmer

        stem = PorterStemmer().stem
        return stem
    import snowballstemmer

    name = _SNOWBALL_NAMES.get(code) or lexicons.language_names().get(code, "").lower()
    if name not in snowballstemmer.algorithms():
        return None
    # One holds the word that it is working on, so threads cannot share it.
    return lambda word: str(snowballstemmer.stemmer(name).stemWord(word))


@cache
def lemmatiser(code: str) -> WordMap | None:
    """What looks up the lemmas of a language's words, if anything does."""
    if code == "en":
        return english_lemma
    from simplemma import lemmatize
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    code = _SIMPLEMMA_CODES.get(code, code)
    return partial(lemmatize, lang=code) if code in SUPPORTED_LANGUAGES else None


def english_lemma(word: str) -> str:
    """The WordNet lemma as a verb or, where that changes nothing, as a noun."""
    as_verb = lemma_as(word, "verb")
    return as_verb if as_verb != word else lemma_as(word, "noun")


def lemma_as(word: str, part: lexicons.PartOfSpeech) -> str:
    """The shortest base form that WordNet lists, or else the word itself."""
    bases = lexicons.wordnet_exceptions(part).get(word) or [
        word.removesuffix(ending) + base
        for ending, base in INFLECTIONS[part]
        if word.endswith(ending)
    ]
    listed = lexicons.wordnet_lemmas(part)
    return min((form for form in (word, *bases) if form in listed), key=len, default=word)
