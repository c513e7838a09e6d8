"""A language, and all that it decides about a single word."""

import re
from dataclasses import dataclass
from functools import cached_property

from workbench_analysis.text import forms, morphology
from workbench_analysis.text.conventions import CONVENTIONS, Conventions
from workbench_analysis.text.morphology import WordMap
from workbench_data import lexicons
from workbench_data.errors import WorkbenchError

VERSION = 2
"""Of the rules that cut and fold text. It is raised whenever they change for some text.

A corpus or model goes on by the version that it was made with, so the earlier rules stay here.
The first knew only English. It cut scripts without spaces into characters, and folded only case,
apostrophes and the ways to write an accent.
"""

UNDETERMINED = "und"
_CLITIC_HYPHEN = re.compile(r"^-(?:[tT]-)?(?=[^\W\d])")
"""Without it, the -t-il of a-t-il is the word il."""
_PREFERRED_CODES = {"no": "nb", "iw": "he", "in": "id", "ji": "yi", "fil": "tl", "jw": "jv"}


@dataclass(frozen=True)
class Language:
    code: str
    """From ISO 639."""
    version: int = VERSION

    @property
    def is_english(self) -> bool:
        return self.code == "en"

    @property
    def name(self) -> str:
        """As it is called in English."""
        return lexicons.language_names().get(self.code, self.code)

    @cached_property
    def conventions(self) -> Conventions:
        return CONVENTIONS.get(self.code, Conventions())

    def spelling(self, token: str) -> str:
        """The form under which a token is counted where capitals are told apart."""
        if token[:1] == "-" and self.conventions.enclitic:
            token = _CLITIC_HYPHEN.sub("", token)
        if token.isascii() or self.version == 1:
            return forms.composed(token)
        return forms.without_typography(token).translate(self.conventions.letter_table)

    def lower(self, token: str) -> str:
        if self.conventions.has_dotless_i:
            token = token.replace("İ", "i").replace("I", "ı")
        return token.lower()

    def fold(self, token: str) -> str:
        """The form under which a token is counted by default."""
        if token.isascii() and token[:1] != "-":
            return self.lower(token)
        if self.version == 1:
            return forms.composed(token.lower())
        folded = forms.without_case(self.lower(self.spelling(token))).replace("i\u0307", "i")
        # Where I is the capital of i, it can stand for a Turkish name's ı only if the two are one.
        return folded if self.conventions.has_dotless_i else folded.replace("ı", "i")

    def form(self, case: bool) -> WordMap:
        """`spelling` where capitals are told apart, and otherwise `fold`."""
        return self.spelling if case else self.fold

    @cached_property
    def stop_words(self) -> frozenset[str]:
        """Folded. There are none for a language that has no list."""
        words = frozenset(map(self.fold, lexicons.stop_words(self.code)))
        return words | {f"{word}'" for word in self.conventions.elided.split()}

    def stemmer(self) -> WordMap:
        return morphology.stemmer(self.code) or self._lacks("stemmer", "--no-stem")

    def lemmatiser(self, *, case: bool = False) -> WordMap:
        """From a token as it is written to its lemma as it is counted: a map for a vocabulary."""
        look_up = morphology.lemmatiser(self.code) or self._lacks("list of lemmas", "--no-lemma")
        form = self.form(case)
        # WordNet is in lower case. The other dictionaries go by capitals, and by ß.
        if self.is_english:
            return lambda token: look_up(form(token))
        return lambda token: form(
            look_up(self.spelling(self.lower(token) if token.isupper() else token))
        )

    def _lacks(self, what: str, option: str) -> WordMap:
        raise WorkbenchError(
            f"There is no {what} for {self.name}.",
            f"Give {option}. If the corpus is in another language, "
            "`retokenize` it with --language.",
        )


ENGLISH = Language("en")


def language_named(typed: str) -> Language:
    """From a code such as fr, fra or fr-CA, or from an English name."""
    spelt, codes = typed.strip().lower(), lexicons.language_codes()
    code = codes.get(spelt) or codes.get(re.split("[-_]", spelt)[0])
    if code is None:
        raise WorkbenchError(
            f"There is no language {typed!r}.",
            "Give its ISO 639 code, such as fr, de or zh, or und for no language's rules.",
        )
    return Language(_PREFERRED_CODES.get(code, code))
