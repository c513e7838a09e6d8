"""The numbers of headings, as books write them: 14, XIV, Fourteen or Fourteenth."""

import re

_ROMAN = re.compile(r"(?=.)C{0,3}(?:XC|XL|L?X{0,3})(?:IX|IV|V?I{0,3})")
_LETTERS = {"I": 1, "V": 5, "X": 10, "L": 50, "C": 100}
_FROM_ONE = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen",
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth "
    "fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth",
    "premier deuxième troisième quatrième cinquième sixième septième huitième neuvième dixième",
    "première seconde",
    "erstes zweites drittes viertes fünftes sechstes siebentes achtes neuntes zehntes elftes "
    "zwölftes dreizehntes vierzehntes fünfzehntes sechzehntes siebzehntes achtzehntes neunzehntes "
    "zwanzigstes",
    "erster zweiter dritter vierter fünfter sechster siebenter achter neunter zehnter",
    "erste zweite dritte vierte fünfte sechste siebente achte neunte zehnte",
    "primero segundo tercero cuarto quinto",
    "primera segunda tercera cuarta quinta",
    "primo secondo terzo quarto",
    "первая вторая третья четвертая пятая шестая седьмая восьмая девятая десятая",
)
_TENS = ("twent", "thirt", "fort", "fift", "sixt", "sevent", "eight", "ninet")
_WORDS = {word: n for words in _FROM_ONE for n, word in enumerate(words.split(), 1)}
_WORDS |= {stem + end: 10 * n for n, stem in enumerate(_TENS, 2) for end in ("y", "ieth")}
_WORDS |= {"siebtes": 7, "siebter": 7, "siebte": 7}
_CHINESE = re.compile(
    "(?:([一二三四五六七八九])百零?)?(?:([一二三四五六七八九])?(十))?([一二三四五六七八九])?"
)


def number_of(written: str) -> int | None:
    if written.isdecimal():
        return int(written) if len(written) < 5 else None
    if _ROMAN.fullmatch(written.upper()):
        values = [_LETTERS[letter] for letter in written.upper()]
        after = [*values[1:], 0]
        return sum(-v if v < next_ else v for v, next_ in zip(values, after, strict=True))
    if written and (chinese := _CHINESE.fullmatch(written)):
        hundreds, tens, units = (
            "一二三四五六七八九".find(chinese[n] or "?") + 1 for n in (1, 2, 4)
        )
        return 100 * hundreds + 10 * (tens or bool(chinese[3])) + units
    match [_WORDS.get(word) for word in re.split("[- ]", written.lower())]:
        case [number]:
            return number
        case [int(tens), int(units)] if tens >= 20 and tens % 10 == 0 and units < 10:
            return tens + units
    return None
