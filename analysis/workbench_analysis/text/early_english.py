"""Today's spelling of the forms in older verse and prose, for the lemmatiser and the tagger."""

import re
from collections.abc import Callable, Iterator

from workbench_analysis.text.grammar import HOSTS_OF_WOULD

Test = Callable[[str], bool]

OLD_ENDINGS = ("st", "th", "lt", "rt")
"""Only a word with one of these, or with an apostrophe, can be an old form."""

_IRREGULAR = {
    **{"hath": "has", "hast": "have", "hadst": "had", "wast": "were", "wert": "were"},
    **{"doth": "does", "dost": "do", "didst": "did", "saith": "says", "shalt": "shall"},
    **{"canst": "can", "couldst": "could", "mayst": "may", "mightst": "might"},
    **{"shouldst": "should", "wouldst": "would"},
    **{"o'er": "over", "ne'er": "never", "e'er": "ever", "e'en": "even", "ta'en": "taken"},
    "'t": "it",
}
_ELIDED = re.compile(rf"(?!(?:{HOSTS_OF_WOULD})'d$)([a-z-]{{2,}})'(d|n|r|ring|ry)")
_INFLECTED = re.compile(r"([a-z]{2,})('st|est|eth)")


def modernised(word: str, is_word: Test, is_verb: Test) -> str:
    """lov'd is loved, know'st know, and seemeth seems. A word of today stays as it is."""
    lower = word.lower()
    if lower in _IRREGULAR:
        return _IRREGULAR[lower]
    if elided := _ELIDED.fullmatch(lower):
        stem, ending = elided.groups()
        forms = (f"{stem.removesuffix('e')}e{ending}", f"{stem.removesuffix('y')}ie{ending}")
        return next(filter(is_word, forms), forms[0] if ending == "d" and word == lower else word)
    # With a capital and no apostrophe it is likelier a name, such as Forrest.
    if (inflected := _INFLECTED.fullmatch(lower if "'" in word else word)) and not is_word(lower):
        stem, ending = inflected.groups()
        ways = (base + each for base in _bases(stem) for each in _endings_for(ending))
        return next(filter(is_verb, ways), word)
    return word


def _endings_for(old: str) -> tuple[str, ...]:
    return ("s", "es") if old == "eth" else ("",)


def _bases(stem: str) -> Iterator[str]:
    """What a verb may be without its ending, the likeliest first."""
    if stem[-1] == "i":
        yield from (f"{stem}e", f"{stem[:-1]}y")
    elif stem[-1] in "aeoy" or stem.endswith("ng"):
        yield stem
    yield from (f"{stem}e", stem)
    if stem[-1] == stem[-2]:
        yield stem[:-1]
