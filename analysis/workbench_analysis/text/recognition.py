"""Recognising the language of some texts, and what to take it for when that is not clear."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import regex

from workbench_analysis.text.language import ENGLISH, UNDETERMINED, Language, language_named

_PLACES = 50
_CHARACTERS = 10_000
_STRETCH = 500
_NOT_PROSE = re.compile(r"(?:https?://|www\.|[@#])[!-~]*|\d+")
_SURE = 0.6
_SURE_OF_THREE = 0.9
"""Near relations, such as Croatian, Bosnian and Serbian, share their probability."""
_FEW_LETTERS, _FEW_WORDS = 100, 10
_FOREIGN_SHARE = 0.02
_MINORITY = 0.2
_ENGLISH_SHARE = 0.15
"""Stop words have about 30% of the letters of English prose."""


class Reading(NamedTuple):
    language: Language
    is_doubtful: bool = False
    """Whether the user should hear that this is a guess."""


def recognise(texts: Sequence[str], usual: Language = ENGLISH) -> Reading:
    """py3langid's answer for a sample of the texts. Without good ground for it, the usual one."""
    sample = _sample(texts)
    words = _words(sample)
    letters = "".join(words)
    if not letters:
        return Reading(usual)
    # The library's model takes half a second to load, which evident English is spared.
    if _is_evidently_english(words):
        return Reading(ENGLISH)
    codes, probabilities = zip(*_identifier().rank(sample)[:3], strict=True)
    found, is_short = language_named(codes[0]), len("".join(set(words))) < _FEW_LETTERS
    is_sure = probabilities[0] >= _SURE or (
        sum(probabilities) >= _SURE_OF_THREE and "en" not in codes
    )
    foreign_share = sum(not letter.isascii() for letter in letters) / len(letters)
    # A few names or test words in plain letters always look like some language.
    if is_sure and (foreign_share or not is_short or not found.stop_words.isdisjoint(words)):
        return Reading(found, is_doubtful=probabilities[0] < _SURE)
    if foreign_share < _FOREIGN_SHARE:
        return Reading(usual)
    if foreign_share > 1 / 2 and is_short and not regex.search(r"\p{Latin}", letters):
        return Reading(found, is_doubtful=True)
    is_foreign = len(set(words)) >= _FEW_WORDS and "en" not in codes
    return Reading(Language(UNDETERMINED) if is_foreign else usual, is_doubtful=True)


def stranger_in(texts: Sequence[str], expected: Language) -> Language | None:
    """The other language that some texts are plainly in, if there is one."""
    if sum(map(str.isalpha, _sample(texts))) < _FEW_LETTERS:
        return None
    found, is_doubtful = recognise(texts, expected)
    return None if is_doubtful or found.code == expected.code else found


def minority_in(texts: Sequence[str], language: Language) -> Language | None:
    """Another language that a good part of some texts are in."""
    middles = (text[max(len(text) - _STRETCH, 0) // 2 :][:_STRETCH] for text in _some(texts))
    long = [text for text in middles if sum(map(str.isalpha, text)) >= _FEW_LETTERS]
    odd = [text for text in long if _stop_share(_words(text), language) < _ENGLISH_SHARE / 2]
    return stranger_in(odd, language) if len(odd) >= _MINORITY * len(long) else None


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    # Those with longer codes, such as Wu and Nigerian Pidgin, would take text from their kin.
    identifier.set_languages([code for code in identifier.nb_classes if len(code) == 2])
    return identifier


def _words(text: str) -> list[str]:
    return regex.findall(r"[\p{L}\p{M}]{2,}", text.lower())


def _stop_share(words: Sequence[str], language: Language) -> float:
    stop_words = filter(language.stop_words.__contains__, words)
    return sum(map(len, stop_words)) / max(sum(map(len, words)), 1)


def _is_evidently_english(words: Sequence[str]) -> bool:
    # Dutch has "in" and "is" too, and Polish "to" and "on".
    telling = {word for word in words if len(word) > 2} & ENGLISH.stop_words
    return len(telling) > 1 and _stop_share(words, ENGLISH) >= _ENGLISH_SHARE


def _some(texts: Sequence[str]) -> Sequence[str]:
    return texts[:: max(len(texts) // (4 * _PLACES), 1)]


def _sample(texts: Sequence[str]) -> str:
    """Stretches from all through the texts, so that no heading or licence decides."""
    text = "\n".join(_some(texts))
    if len(text) > _CHARACTERS:
        starts = range(0, len(text), len(text) // _PLACES)
        stretches = [text[start : start + _CHARACTERS // _PLACES] for start in starts]
    else:  # Repeats would make the library sure of what a few words cannot show.
        stretches = list(dict.fromkeys(text.split("\n")))
    return _NOT_PROSE.sub(" ", "\n".join(stretches).encode(errors="ignore").decode())
