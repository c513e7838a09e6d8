"""Normal forms of a word. Callers apply each once for a type, never once for a token."""

import re
import unicodedata
from functools import cache

INVISIBLE = "\u00ad\u034f\u061c\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff"
"""Soft hyphens, joiners and marks of direction, as the inside of a character class."""

_TATWEEL = "\u0640"
_UNSPOKEN = re.compile(f"[{INVISIBLE}{_TATWEEL}]")
_SAME_MARKS = str.maketrans("’ʼ‐‑", "''--")
_THAI_AND_LAO_AM = "\u0e33\u0eb3"
_LETTER = re.compile(r"[^\W\d_]")
_FINAL_SIGMA = re.compile(r"(?<=\w)σ(?![\w*?])")
# Those of Latin, Greek and Cyrillic, and the vowel points of Hebrew and Arabic. In other scripts
# marks are vowels or voicing, and й is a letter of its own.
_ACCENT = re.compile(
    "(?!(?<=[иИ])\u0306)[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u064b-\u065f\u0670]"
)
_UNSTROKED = str.maketrans("øłđħıØŁĐĦ", "oldhiOLDH")


def composed(token: str) -> str:
    """The token with one apostrophe, and one way to write each accent."""
    return token if token.isascii() else unicodedata.normalize("NFC", token.replace("’", "'"))


def without_typography(token: str) -> str:
    """`composed`, and also without ligatures, widths, tatweel and invisible characters."""
    if token.isascii():
        return token
    plain = "".join(map(_plain_character, token)).translate(_SAME_MARKS)
    spoken = _UNSPOKEN.sub("", plain)
    # A joiner is part of an emoji's meaning, and no token may vanish.
    return unicodedata.normalize("NFC", spoken if any(map(str.isalnum, spoken)) else plain)


@cache
def _plain_character(character: str) -> str:
    """Its compatibility form, for letters and digits. So ², ½, ™ and … stay what they are."""
    is_raised = unicodedata.decomposition(character).startswith(("<super>", "<sub>"))
    if is_raised or character in _THAI_AND_LAO_AM:
        return character
    plain = unicodedata.normalize("NFKC", character)
    return (
        plain if (character.isalpha() or character.isdecimal()) and " " not in plain else character
    )


def without_case(token: str) -> str:
    """Unicode's case folding, but with Greek's final sigma where a reader expects it."""
    folded = unicodedata.normalize("NFC", token.casefold())
    return _FINAL_SIGMA.sub("ς", folded) if "σ" in folded else folded


def without_accents(token: str) -> str:
    if token.isascii():
        return token
    bare = _ACCENT.sub("", unicodedata.normalize("NFD", token)).translate(_UNSTROKED)
    # Decomposed, ≠ is = with a mark.
    return unicodedata.normalize("NFC", bare) if any(map(str.isalnum, bare)) else token


def is_punctuation(token: str) -> bool:
    """Whether a token is only marks and signs. Emoji carry meaning, so they are not."""
    return not token.isalnum() and all(map(_is_mark, token))


def has_letter(token: str) -> bool:
    return _LETTER.search(token) is not None


@cache
def _is_mark(character: str) -> bool:
    category = unicodedata.category(character)
    return category[0] in "PSC" and category not in ("So", "Cn")
