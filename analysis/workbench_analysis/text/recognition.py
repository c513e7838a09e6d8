"""Recognising the language of some texts, and what to take it for when that is not clear."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import regex

from workbench_analysis.text.language import ENGLISH, UNDETERMINED, Language, language_named

_PLACES = 50
_CHARACTERS = 10_000
_NOT_PROSE = re.compile(r"(?:https?://|www\.|[@#])[!-~]*|\d+")
_SURE = 0.6
_SURE_OF_THREE = 0.9
"""Near relations, such as Croatian, Bosnian and Serbian, share their probability."""
_FEW_LETTERS, _FEW_WORDS = 100, 10
_FOREIGN_SHARE = 0.02
_LETTERS_TO_VOTE, _SURE_OF_A_LINE, _MINORITY = 30, 0.9, 0.08
_ENGLISH_SHARE = 0.15
"""Stop words have about 30% of the letters of English prose."""


class Reading(NamedTuple):
    language: Language
    is_doubtful: bool = False
    """Whether the user should hear that this is a guess."""
    second: Language | None = None
    """Another language that a good part of the text is in."""


def recognise(texts: Sequence[str], usual: Language = ENGLISH) -> Reading:
    """py3langid's answer for a sample of the texts. Without good ground for it, the usual one."""
    lines = _sample(texts)
    sample = "\n".join(dict.fromkeys(lines))  # Repeats would make the library too sure.
    words = _words(sample)
    letters = "".join(words)
    if not letters:
        return Reading(usual)
    voters = [line for line in lines if sum(map(str.isalpha, line)) >= _LETTERS_TO_VOTE]
    # The library's model takes half a second to load, which evident English is spared.
    if _is_evidently_english(words, voters):
        return Reading(ENGLISH)
    if len(commonest := _commonest(voters)) > 1:
        return Reading(commonest[0], second=commonest[1])
    codes, probabilities = zip(*_identifier().rank(sample)[:3], strict=True)
    found, is_short = language_named(codes[0]), len("".join(set(words))) < _FEW_LETTERS
    is_sure = probabilities[0] >= _SURE or (
        sum(probabilities) >= _SURE_OF_THREE and "en" not in codes
    )
    foreign_share = sum(not letter.isascii() for letter in letters) / len(letters)
    # A few names or test words in plain letters always look like some language.
    has_grammar = len(found.stop_words.intersection(regex.findall(r"\w+", sample.lower()))) > 1
    if not found.stop_words:
        has_grammar = probabilities[0] >= _SURE_OF_A_LINE and len(set(words)) >= _FEW_WORDS
    if is_sure and (foreign_share or not is_short or has_grammar):
        return Reading(found, is_doubtful=probabilities[0] < _SURE)
    if foreign_share < _FOREIGN_SHARE:
        return Reading(usual)
    if foreign_share > 1 / 2 and is_short and not regex.search(r"\p{Latin}", letters):
        return Reading(found, is_doubtful=True)
    is_foreign = len(set(words)) >= _FEW_WORDS and "en" not in codes
    return Reading(Language(UNDETERMINED) if is_foreign else usual, is_doubtful=True)


def stranger_in(texts: Sequence[str], expected: Language) -> Language | None:
    """The other language that some texts are plainly in, if there is one."""
    if sum(map(str.isalpha, "".join(_sample(texts)))) < _FEW_LETTERS:
        return None
    found, is_doubtful, _ = recognise(texts, expected)
    return None if is_doubtful or found.code == expected.code else found


def _commonest(lines: Sequence[str]) -> list[Language]:
    """The languages that a good share of some lines are surely in, the commonest first."""
    answers = map(_identifier().classify, lines)
    votes = Counter(code for code, probability in answers if probability >= _SURE_OF_A_LINE)
    least = max(_MINORITY * len(lines), 2)
    codes = (language_named(code).code for code, count in votes.most_common() if count >= least)
    return list(map(Language, dict.fromkeys(codes)))


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    # Those with longer codes, such as Wu and Nigerian Pidgin, would take text from their kin.
    identifier.set_languages([code for code in identifier.nb_classes if len(code) == 2])
    return identifier


def _words(text: str) -> list[str]:
    return regex.findall(r"[\p{L}\p{M}]{2,}", text.lower())


def _english_share(words: Sequence[str]) -> float:
    stop_words = filter(ENGLISH.stop_words.__contains__, words)
    return sum(map(len, stop_words)) / max(sum(map(len, words)), 1)


def _is_evidently_english(words: Sequence[str], lines: Sequence[str]) -> bool:
    # Dutch has "in" and "is" too, and Polish "to" and "on".
    telling = {word for word in words if len(word) > 2} & ENGLISH.stop_words
    odd = sum(_english_share(_words(line)) < _ENGLISH_SHARE / 2 for line in lines)
    is_unmixed = odd <= _MINORITY * len(lines)
    return len(telling) > 1 and _english_share(words) >= _ENGLISH_SHARE and is_unmixed


def _sample(texts: Sequence[str]) -> list[str]:
    """Lines from all through the texts, so that no heading or licence decides."""
    text = "\n".join(texts[:: max(len(texts) // (4 * _PLACES), 1)])
    if len(text) > _CHARACTERS:
        starts = range(0, len(text), len(text) // _PLACES)
        stretches = (text[start : start + _CHARACTERS // _PLACES] for start in starts)
        text = "\n".join(stretch.replace("\n", " ") for stretch in stretches)
    return _NOT_PROSE.sub(" ", text.encode(errors="ignore").decode()).split("\n")
