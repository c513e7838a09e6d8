"""Typed words as a query for the lemmas or tags that a list counts."""

import re
from typing import NamedTuple

from workbench.corpus.query_advice import usual_lemma
from workbench.corpus.terms import Terms
from workbench.corpus.tokenisation import Tokenisation
from workbench_analysis.query.literals import escaped
from workbench_analysis.query.parser import wildcard_pattern
from workbench_analysis.sequence.parts_of_speech import part_of_speech
from workbench_analysis.stream import LEMMA, POS
from workbench_data.errors import WorkbenchError

_PLAIN_WORD = r'[^\s|()\[\]{}<>/"%]+'
_PLAIN = re.compile(rf"\s*{_PLAIN_WORD}(?:(?:\s+|\|){_PLAIN_WORD})*\s*")
"""Words, wildcards and alternatives, without the other signs of either query language."""


class Meant(NamedTuple):
    query: str
    notices: list[str]


def meant_by(typed: str, terms: Terms) -> Meant:
    """Any query but plain words says for itself what it means."""
    if not terms.layers:
        return Meant(typed, [])
    if not _PLAIN.fullmatch(typed):
        if terms.pos:
            raise WorkbenchError(
                f"--pos applies to plain words, and not to the query {typed!r}.",
                f'Leave it out, and write [pos="{terms.pos}"] in the query.',
            )
        return Meant(typed, [])
    notices: list[str] = []

    def patterns(word: str) -> list[str]:
        if terms.attribute == POS:
            return [part_of_speech(word)]
        if (pattern := wildcard_pattern(word)) != re.escape(word) or terms.are_tags:
            return [pattern]
        tokens = _tokens(word, terms)
        if terms.attribute == LEMMA:
            lemmas = [_lemma_meant(token, terms) for token in tokens]
            notices.extend(notice for _, notice in lemmas if notice)
            tokens = [lemma for lemma, _ in lemmas]
        return list(map(escaped, tokens))

    def written(pattern: str) -> str:
        conditions = (f'{name}="{value}"' for name, value in terms.values(pattern).items())
        return f"[{' & '.join(conditions)}]"

    def either(words: str) -> str:
        options = [" ".join(map(written, patterns(word))) for word in words.split("|")]
        return options[0] if len(options) == 1 else f"({' | '.join(options)})"

    query = " ".join(map(either, typed.split()))
    is_phrase = "] [" in query or len(typed.split()) > 1
    return Meant(f"{query} within s" if is_phrase else query, notices)


def _lemma_meant(word: str, terms: Terms) -> tuple[str, str]:
    """It is a lemma if it can be, and otherwise a form of one. With anything to say of that."""
    usual = usual_lemma(terms.selection, word, case=terms.case)
    if usual in (None, word):
        return word, ""
    if word in terms.names and terms.counts()[terms.names.index(word)]:
        return word, f"{word!r} is taken as a lemma, though it is more often a form of {usual!r}."
    return str(usual), f"{word!r} is taken as the lemma {usual!r}."


def _tokens(word: str, terms: Terms) -> list[str]:
    tokenisation = Tokenisation.of_corpus(terms.selection, case=terms.case)
    if (whole := tokenisation.form(word)) in terms.selection.vocabulary.words:
        return [whole]
    cut = tokenisation.typed(word)
    return cut.tokens(0, len(cut)) or [whole]
