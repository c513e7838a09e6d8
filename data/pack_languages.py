"""Pack the names, alphabets, stop lists and abbreviations of languages.

    python data/pack_languages.py FOLDER

FOLDER is as for `pack.py`, and spaCy and PyICU must be installed.
"""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from importlib.metadata import distribution
from itertools import groupby
from pathlib import Path
from string import ascii_lowercase

import icu
import regex
import spacy
from simplemma.strategies.dictionaries.dictionary_factory import (
    SUPPORTED_LANGUAGES,
    DefaultDictionaryFactory,
)
from spacy.lang.tokenizer_exceptions import BASE_EXCEPTIONS

from pack import PACKAGE, members, write
from workbench_analysis.text.language import language_named

ABBREVIATION = regex.compile(r"[^\W\d_][^\s\d']*[^\W\d_]\.")
FORMS_OF_A_WORD = 3
"""An abbreviation has a plural at most. With more forms than that, it is also an ordinary word."""


def languages() -> Iterator[str]:
    """Each code, its three-letter form and its English name."""
    english = icu.Locale.getEnglish()
    for code in sorted({*icu.Locale.getISOLanguages(), "tl"}):
        locale = icu.Locale(code)
        if (name := locale.getDisplayLanguage(english)) != code:
            yield f"{code}\t{locale.getISO3Language() or code}\t{name}"
    yield "und\tund\tan undetermined language"


def alphabet(code: str) -> list[str]:
    """The letters that it uses or reorders, with those of one place joined by commas."""
    collator = icu.Collator.createInstance(icu.Locale(code))
    collator.setStrength(icu.Collator.PRIMARY)
    used = icu.LocaleData(code).getExemplarSet(0, icu.ULocaleDataExemplarSetType.ES_STANDARD)
    reordered = collator.getTailoredSet(icu.UnicodeSet())
    letters = {
        letter
        for letter in (*ascii_lowercase, *used, *reordered)
        if letter == letter.lower() and not collator.equals(letter, "")
        if (letter.isalpha() and letter.islower()) or regex.fullmatch(r"[\p{L}\p{M}]", letter)
    }
    ordered = sorted(sorted(letters), key=collator.getSortKey)
    return [",".join(same) for _, same in groupby(ordered, key=collator.getSortKey)]


def spacy_defaults() -> dict[str, type]:
    folders = Path(spacy.__file__).parent.glob("lang/*/__init__.py")
    codes = sorted({path.parent.name for path in folders} - {"en", "xx"})
    return {code: spacy.util.get_lang_class(code).Defaults for code in codes}


def stop_lists(folder: Path) -> dict[str, set[str]]:
    """NLTK's come first: they keep to function words, where spaCy's have "good" and "year" too."""
    lists = {code: set(defaults.stop_words) for code, defaults in spacy_defaults().items()}
    for name, content in members(folder, "stopwords", "(?!english)[a-z]+"):
        code = language_named({"bengali": "bn", "slovene": "sl"}.get(name, name)).code
        lists[code] = {line.strip() for line in content.decode("utf-8-sig").splitlines()}
    return lists | {"nn": lists["nb"], "bs": lists["hr"]}


def abbreviations(code: str, defaults: type, stop_words: set[str]) -> set[str]:
    """Those that are not also words, which would lose their count at the end of a sentence."""
    listed = {
        written.removesuffix(".")
        for written, tokens in defaults.tokenizer_exceptions.items()
        if len(tokens) == 1 and written not in BASE_EXCEPTIONS and ABBREVIATION.fullmatch(written)
    }
    lemmas = DefaultDictionaryFactory().get_dictionary(code) if code in SUPPORTED_LANGUAGES else {}
    forms = Counter(lemmas.values())
    return {
        word
        for word in listed
        if word.lower() not in stop_words
        and not any(forms[lemmas.get(each)] > FORMS_OF_A_WORD for each in (word, word.lower()))
    }


def write_lists(name: str, lists: Mapping[str, Iterable[str]]) -> None:
    """Each line is a code and then its entries."""
    single = {code: [each for each in lists[code] if each.split() == [each]] for code in lists}
    lines = sorted(" ".join([code, *entries]) for code, entries in single.items() if entries)
    write(PACKAGE / "lexicons" / f"{name}-by-language.txt.xz", "\n".join(lines))


def main(folder: Path) -> None:
    write(PACKAGE / "lexicons" / "languages.txt.xz", "\n".join(languages()))
    # Korean is in order as it is encoded.
    written = {name for name in icu.Locale.getAvailableLocales() if len(name) == 2} - {"ko"}
    write_lists("alphabets", {code: alphabet(code) for code in written})
    stops, each = stop_lists(folder), spacy_defaults().items()
    write_lists("stop-words", {code: sorted(words) for code, words in stops.items()})
    write_lists("abbreviations", {c: sorted(abbreviations(c, of, stops[c])) for c, of in each})
    licence = distribution("spacy").read_text("licenses/LICENSE") or ""
    (PACKAGE / "terms" / "spacy.txt").write_text(licence, "utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
