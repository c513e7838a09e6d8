"""Bundled word lists and tables, read on first use."""

import lzma
from functools import cache
from importlib.resources import files
from typing import IO, Any, Literal

import orjson

PartOfSpeech = Literal["noun", "verb"]


def opened(file_name: str) -> IO[bytes]:
    return (files(__name__) / file_name).open("rb")


def lines(name: str) -> list[str]:
    """The lines of one packed lexicon."""
    packed = (files(__name__) / f"{name}.txt.xz").read_bytes()
    return lzma.decompress(packed).decode().strip("\n").split("\n")


def table(name: str) -> Any:
    """One that is packed as JSON."""
    with opened(f"{name}.json.xz") as file:
        return orjson.loads(lzma.decompress(file.read()))


def stop_words(language: str = "en") -> frozenset[str]:
    """NLTK's list for a language, or else spaCy's, or else none."""
    if language == "en":  # With the clitics that tokenizers cut from its words.
        return frozenset([*lines("stop-words"), "n't", "'s", "'m", "'d", "'ll", "'re", "'ve"])
    return frozenset(_by_language("stop-words-by-language", language))


def abbreviations(language: str) -> tuple[str, ...]:
    """spaCy's for a language other than English, without their last stop."""
    return _by_language("abbreviations-by-language", language)


def alphabet(language: str) -> list[list[str]]:
    """Its small letters in CLDR's order. Those that differ only as accents do are together."""
    return [same.split(",") for same in _by_language("alphabets-by-language", language)]


@cache
def language_names() -> dict[str, str]:
    """The English name for each code."""
    return {code: name for code, _, name in (line.split("\t") for line in lines("languages"))}


@cache
def language_codes() -> dict[str, str]:
    """The shortest code for each code, and for each English name in lower case."""
    rows = [line.split("\t") for line in lines("languages")]
    by_name = {name.lower(): code for code, _, name in rows}
    return by_name | {each: code for code, longer, _ in rows for each in (longer, code)}


@cache
def _by_language(name: str, language: str) -> tuple[str, ...]:
    own = (line for line in lines(name) if line.startswith(f"{language} "))
    return tuple(next(own, "").split()[1:])


@cache
def word_list() -> frozenset[str]:
    """NLTK's English word list, in lower case."""
    return frozenset(lines("words"))


@cache
def wordnet_lemmas(part: PartOfSpeech) -> frozenset[str]:
    return frozenset(lines(f"wordnet-{part}"))


@cache
def wordnet_exceptions(part: PartOfSpeech) -> dict[str, list[str]]:
    """The lemmas of irregular forms."""
    return {form: lemmas for form, *lemmas in map(str.split, lines(f"wordnet-{part}-exceptions"))}


@cache
def universal_tags(tagset: Literal["brown", "ptb"]) -> dict[str, str]:
    """The universal tag for each tag. By convention a tag that is missing here is X."""
    return dict(line.split("\t") for line in lines(f"universal-tags-{tagset}"))
