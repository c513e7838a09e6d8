"""The lemma of an English word by its spelling, as Universal Dependencies would give it.

A packed table has Brown's words and WordNet's irregular forms, and simplemma knows the rest.
"""

import re
from collections.abc import Mapping
from functools import cache

from workbench_analysis.text.clitics import CLITIC
from workbench_analysis.text.early_english import OLD_ENDINGS, modernised
from workbench_data import lexicons

_JOINED = re.compile(rf"(.+?)(?:{CLITIC}|(?<=s)')", re.IGNORECASE)
_ENDINGS = ("s", "ed", "ing", "men", "est", "ier", "eth")


def lemma_of(word: str) -> str:
    """A name keeps its capital, and a word that only begins a sentence loses it."""
    word = in_todays_spelling(word)
    table, lower = _table(), word.lower()
    if lemma := table.get(word) or table.get(lower):
        return lemma
    if "'" in word and (joined := _JOINED.fullmatch(word)):
        return lemma_of(joined[1])
    if not lower.endswith(_ENDINGS):
        return word
    lemma = _dictionary().get(word) or _dictionary().get(lower)
    # It also has entries that are no inflections, such as nineteen-nineties for 1990s.
    if lemma and len(lemma) <= len(word) and lemma[:2].lower() == lower[:2]:
        return lemma
    head, _, last = word.rpartition("-")
    return f"{head}-{lemma_of(last)}" if head and last.endswith("s") else word


def in_todays_spelling(word: str) -> str:
    may_be_old = "'" in word or word.endswith(OLD_ENDINGS)
    return modernised(word, _is_word, _is_verb) if may_be_old else word


def _is_word(form: str) -> bool:
    return form in _table() or form in _dictionary()


def _is_verb(form: str) -> bool:
    return _table().get(form) in lexicons.wordnet_lemmas("verb")


@cache
def _table() -> dict[str, str]:
    lines = (line.partition(" ") for line in lexicons.lines("english-lemmas"))
    return {form: lemma or form for form, _, lemma in lines}


@cache
def _dictionary() -> Mapping[str, str]:
    from simplemma.strategies.dictionaries import DefaultDictionaryFactory

    return DefaultDictionaryFactory().get_dictionary("en")
