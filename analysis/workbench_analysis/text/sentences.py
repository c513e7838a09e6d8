"""Sentence boundaries, found for a whole batch at once from the kind of each token."""

from collections.abc import Sequence
from enum import IntEnum
from functools import cache

import numpy as np
import regex

from workbench_analysis.arrays import Bools, Ints
from workbench_analysis.text.grammar import EMOJI, EMOTICON, ORDINAL, TITLES, abbreviations
from workbench_analysis.text.language import Language


class Kind(IntEnum):
    OTHER = 0
    LOWER = 1
    CAPITAL = 2
    OPENER = 3  # a capitalised word that nearly always opens a sentence
    INTERJECTION = 4
    PAUSE = 5
    QUOTE = 6  # may open or close
    CLOSER = 7
    FACE = 8
    ABBREVIATION = 9
    ELLIPSIS = 10
    STOP = 11
    EXCLAMATION = 12
    WIDE_STOP = 13


_OPENERS = (
    "The|This|That|These|Those|There|They|He|She|It|We|You|A|An|But|And|So|If|In|On|At|For|As|"
    "When|What|Why|How|However|My|Our|His|Her|Their|Please|Thanks"
)
_INTERJECTIONS = "o|oh|ah|alas|ha|lo|ay|aye|nay|fie|hark"
_ENGLISH_WORDS = rf"""
    (?P<INTERJECTION> (?i:{_INTERJECTIONS})$ )
    | (?P<OPENER> (?:{_OPENERS})$ )
    | (?P<ABBREVIATION> (?!(?:{TITLES}|\p{{Lu}})\.$) \p{{L}}[\p{{L}}.]*\.$ )
"""
# Elsewhere a short word with a capital, such as Dr. or Sra., is taken for a title.
_OTHER_WORDS = rf"""
    (?P<ABBREVIATION> (?!\p{{Lu}}\p{{Ll}}*\.$) \p{{L}}[\p{{L}}.-]*\.$ | (?:{ORDINAL})\.$ )
    | (?P<STOP> [։።။។॥]$ ) | (?P<QUOTE> [“‘]$ )
"""
_GREEK_QUESTION_MARK = r"(?P<EXCLAMATION> [;\u037e]$ )"
_KINDS = rf"""
    (?P<LOWER> \p{{Ll}} ) | (?P<CAPITAL> \p{{Lu}} )
    | (?P<STOP> [.।۔]$ ) | (?P<EXCLAMATION> [?!؟]+$ ) | (?P<WIDE_STOP> [。？！]+$ )
    | (?P<ELLIPSIS> [.…]+$ ) | (?P<PAUSE> [,;:]$ ) | (?P<QUOTE> ["'_*»«]$ )
    | (?P<CLOSER> (?:[)\]}}”’」』）]|'')$ ) | (?P<FACE> {EMOTICON}$ | {EMOJI} )
"""
_KIND_NAMED = {kind.name: kind.value for kind in Kind} | {None: Kind.OTHER.value}
_MOST_TRAILING_MARKS = 8
_FIRST_MARK = Kind.ABBREVIATION.value
_NO_TOKEN, _SPACE = np.array([Kind.OTHER], np.uint8), np.array([True])
_SPECIAL_WORDS = frozenset(f"{_OPENERS}|{_INTERJECTIONS}".lower().split("|"))


@cache
def _kind_pattern(language: Language) -> regex.Pattern[str]:
    code = language.code
    own = _ENGLISH_WORDS if code == "en" else _OTHER_WORDS
    if language.version > 1:  # Like a closing quote, a dash goes with a stop that it touches.
        own += "| (?P<QUOTE> (?:-{2,}|—+)$ )"
    if code == "el":
        own += f"| {_GREEK_QUESTION_MARK}"
    elif code == "fr":  # « Non ! » has spaces, so only its shape tells a closing quote.
        own += "| (?P<CLOSER> »$ )"
    return regex.compile(f"{own} | {_KINDS}", regex.VERBOSE | regex.VERSION1)


def _kind(word: str, pattern: regex.Pattern[str]) -> int:
    match = pattern.match(word, concurrent=False)
    return _KIND_NAMED[match.lastgroup if match else None]


def opens_sentences(word: str, language: Language) -> bool:
    """Whether it is a stop word with a capital, as few words in the middle of a sentence are."""
    return word[:1].isupper() and language.fold(word) in language.stop_words


def kinds_of(words: Sequence[str], language: Language) -> list[int]:
    pattern = _kind_pattern(language)
    if not language.is_english:
        return [Kind.OPENER if opens_sentences(w, language) else _kind(w, pattern) for w in words]
    # Any other word of letters alone can only be one of two kinds, and most words are such.
    lower, capital = Kind.LOWER.value, Kind.CAPITAL.value
    return [
        (lower if word[0] >= "a" else capital)
        if word.isascii() and word.isalpha() and word.lower() not in _SPECIAL_WORDS
        else _kind(word, pattern)
        for word in words
    ]


def kinds_of_stop_after(words: Sequence[str], language: Language) -> list[int]:
    """What a stop is when it follows each word as a token of its own. Not for English."""
    listed, own = abbreviations(language), language.conventions

    def kind(word: str) -> int:
        is_initial = len(word) == 1 and word.lower() != word.upper() and own.marks_stand_alone
        if word in listed or is_initial:
            return _kind(f"{word}.", _kind_pattern(language)) if word.islower() else Kind.OTHER
        if own.has_dotted_ordinals and word.isdecimal():
            return Kind.ELLIPSIS  # Like that, it ends a sentence only before a capital.
        return Kind.STOP

    return list(map(kind, words))


def sentence_starts(kinds: Ints, spaced: Bools, breaks: Ints) -> Ints:
    """The positions that follow a sentence's last mark.

    `spaced` tokens have space before them. `breaks` are known starts, such as a paragraph's:
    no rule looks across one, so a text is split the same way in whatever batch it comes.
    """
    is_break = np.zeros(len(kinds) + 1, bool)
    is_break[breaks] = True
    [marks] = ((kinds >= _FIRST_MARK) & ~is_break[1:]).nonzero()
    if not len(marks):
        return marks
    kinds, spaced = np.concatenate([kinds, _NO_TOKEN]), np.concatenate([spaced, _SPACE])
    starts = marks + 1
    for _ in range(_MOST_TRAILING_MARKS):
        trails = _TRAILS[kinds.take(starts), spaced.take(starts).view(np.uint8)]
        trails &= ~is_break.take(starts)
        if not np.count_nonzero(trails):
            break
        starts += trails

    before = kinds.take(marks - 1) * ~is_break.take(marks)
    around = kinds.take(marks), before, kinds.take(starts - 1), kinds.take(starts)
    return starts[_ENDS[*around, spaced.take(starts).view(np.uint8)]]


def _trailing() -> Bools:
    """By a token's kind, and whether it is spaced: whether it goes with the mark before it."""
    kind, spaced = np.ogrid[: len(Kind), :2]
    return np.asarray(
        np.isin(kind, (Kind.CLOSER, Kind.FACE)) | (kind == Kind.QUOTE) & (spaced == 0)
    )


def _endings() -> Bools:
    """Whether a sentence ends, for every combination, so that a text needs only look it up.

    That goes by the kinds of a mark, of the token before it, of the last that trails it and of the
    one after that, and by whether that one is spaced.
    """
    mark, before, last, after, spaces = np.indices((*[len(Kind)] * 4, 2), sparse=True)
    spaced = spaces == 1
    capital = np.isin(after, (Kind.CAPITAL, Kind.OPENER))
    quoted = np.isin(last, (Kind.QUOTE, Kind.CLOSER))
    interjected = (mark == Kind.EXCLAMATION) & (before == Kind.INTERJECTION)
    # "Go!" she said, and: Oh! my dear.
    runs_on = (after == Kind.LOWER) & (quoted | interjected)
    ends = np.select(
        [mark == Kind.WIDE_STOP, mark == Kind.ABBREVIATION, mark == Kind.ELLIPSIS],
        [True, after == Kind.OPENER, capital & spaced],
        (spaced | capital) & ~runs_on,
    )
    return np.asarray(ends & (after != Kind.PAUSE) & (after < Kind.ELLIPSIS))


_TRAILS, _ENDS = _trailing(), _endings()
