"""What a query's author may not expect: why it found nothing, or which matches it took."""

import math
import re
import shlex
from collections.abc import Iterator
from itertools import chain, islice, pairwise

import numpy as np

from workbench.corpus.layers import layer_source
from workbench.corpus.queries import compiled
from workbench.corpus.search import has_hits, search, value_counts
from workbench.corpus.selection import Selection
from workbench.corpus.tokenisation import Tokenisation
from workbench.results.tables import quantity
from workbench_analysis.query.explanations import listed_tags
from workbench_analysis.query.literals import escaped, literals_of
from workbench_analysis.query.parser import attribute_query
from workbench_analysis.query.steps import ANY, WORD, Query, Repeat, Value, Word
from workbench_analysis.query.word_sets import tag_value, values_taken
from workbench_analysis.sequence.tagsets import UD_TAGS
from workbench_analysis.stream import LEMMA, POS, TAG
from workbench_data.errors import listed
from workbench_data.progress import Progress, silent
from workbench_storage.regions import asides_holding

_MOST_WORDS_CHECKED, _MOST_TAGS_CHECKED = 5, 100
_SIMPLE_SLIPS = {
    r"\[": 'A token in CQL looks like [lemma="go"]. Until it does, [ is sought in the text.',
    r"\w\s*!?=\s*[\"']": 'In CQL a condition stands in brackets, as in [lemma="go"].',
    r'"\?$': 'Alone, that seeks a question mark. In CQL, "very"? "good" makes "very" optional.',
    r"\?$": "After a word, ? is a question mark: /cat./ has one more letter.",
    r"^\s*[“„‘«'].*[”“’»']\s*$": 'Its quotes were sought too. A token has straight ones: "a".',
    r"\w\.[*+]": 'A regular expression stands in slashes, /marr.*/, or in CQL in quotes, "marr.*".',
    r'"\*\w|\w\*\w*"': 'In quotes, * is no wildcard. Write *ing without them, or ".*ing".',
    r"(?<!\S)\w*_[A-Z]{2}|\{[^\W\d]+\S*\}": 'A tag is run<VB*>, and a lemma [lemma="run"].',
    r'"\w+\.\w+"': 'There the dot is a dot. For any one letter, write [word="wom.n"] or wom?n.',
    r"\bwithin\b": 'within belongs to CQL, where each word is in quotes: "a" []* "b" within s.',
}


def no_hits(
    selection: Selection, query: str, *, case: bool = False, progress: Progress = silent
) -> str:
    """With the likeliest reason."""
    is_cql = compiled(selection, query, case=case).is_cql
    usual = "" if is_cql else "Try a wildcard, as in happ*."
    hint = _reason(selection, query, case, progress) or usual
    return f"No hits. {hint}".strip()


def counting_notices(selection: Selection, query: str, *, case: bool = False) -> list[str]:
    """For a result that has rows even without hits, and so no place for `no_hits`."""
    reason = "" if len(search(selection, query, case=case)) else _reason(selection, query, case)
    notices = query_notices(selection, query, case=case)
    return [*notices, f"No hits. {reason}"] if reason else notices


def query_notices(selection: Selection, query: str, *, case: bool = False) -> list[str]:
    """For a query that runs, but may well mean something other than was meant."""
    parsed = compiled(selection, query, case=case)
    surprises = _surprises(selection, parsed, case) if parsed.is_cql else ()
    return list(dict.fromkeys(chain(_unknown_tags(selection, parsed, case), surprises)))


def _unknown_tags(selection: Selection, query: Query, case: bool) -> Iterator[str]:
    """Those in a list that has a known one too, and so is not refused."""
    for layer, tag in islice(listed_tags(query), _MOST_TAGS_CHECKED):
        names = layer_source(selection, layer).names
        if not values_taken(tag_value(escaped(tag)), names, selection.language, case=case).any():
            hint = ""
            if tag.upper() in UD_TAGS and layer == TAG and not set(names) <= {"", *UD_TAGS}:
                hint = f' It is a universal tag: write [pos="{tag.upper()}"].'
            yield f"No {layer} is {tag!r}, so that adds no hits.{hint}"


def usual_lemma(selection: Selection, word: str, *, case: bool = False) -> str | None:
    """The one that a word most often has, if the text has the word."""
    starts = search(selection, attribute_query([{WORD: word}]), case=case).starts
    return next(iter(value_counts(selection, LEMMA, starts, case=case)), None)


def _reason(selection: Selection, query: str, case: bool, progress: Progress = silent) -> str:
    parsed = compiled(selection, query, case=case)
    slips = (hint for slip, hint in _SIMPLE_SLIPS.items() if re.search(slip, query))
    hints = _word_hints(selection, parsed, case, progress)
    return next(chain(() if parsed.is_cql else slips, hints), "")


def _word_hints(
    selection: Selection, query: Query, case: bool, progress: Progress
) -> Iterator[str]:
    tokenisation = Tokenisation.of_corpus(selection, case=case)

    def occurs(attribute: str, text: str, flag: str = "", case: bool = case) -> bool:
        alone = f'[{attribute}="{escaped(text)}"{flag}]'
        return has_hits(selection, alone, case=case, progress=progress)

    sought = [
        (attribute, literals[0])
        for attribute, pattern in islice(_sought(query), _MOST_WORDS_CHECKED)
        if len(literals := literals_of(pattern) or []) == 1
    ]
    for attribute, pattern in islice(_sought(query), _MOST_WORDS_CHECKED):
        if query.is_cql and literals_of(pattern) is None and occurs(attribute, pattern):
            yield f'That is a regular expression. [{attribute}=="{pattern}"] takes it literally.'
    before = {later: text for (_, text), later in pairwise(sought)}
    for attribute, text in sought:
        if occurs(attribute, text):
            continue
        if asides := _asides_with(selection, text, progress):
            copy = f"`copy {shlex.quote(selection.corpus.name)} NAME --asides`"
            yield f"{text} is in {quantity(asides, 'aside')}, which only {copy} makes searchable."
        elif len(tokens := tokenisation.typed(text).document(0)) > 1:
            form = '"{}"' if attribute == WORD else '[lemma="{}"]'
            quoted = " ".join(form.format(escaped(token)) for token in tokens)
            yield f"{text} is {len(tokens)} tokens here: write {quoted}."
        elif attribute == LEMMA and (lemma := usual_lemma(selection, text, case=case)):
            yield f'{text} is a form of {lemma}: write [lemma="{lemma}"] or [word="{text}"].'
        elif "'" in text and occurs(WORD, whole := before.get((attribute, text), "") + text):
            yield f'{whole} is one token here: write "{escaped(whole)}".'
        elif case and occurs(attribute, text, case=False):
            yield f"With --case, no token has the {attribute} {text!r}. Leave that out."
        elif query.is_cql and not selection.language.is_english and occurs(attribute, text, "%d"):
            yield f'It occurs with other accents, which [{attribute}="{escaped(text)}"%d] ignores.'
        elif query.is_cql:
            yield f"No token has the {attribute} {text!r}."


def _asides_with(selection: Selection, word: str, progress: Progress) -> int:
    """How many stage directions, labels and notes have a word that the corpus's text lacks."""
    if not word.isalpha():
        return 0
    whole_word = re.compile(rf"\b{word}\b", re.IGNORECASE)
    found = asides_holding(selection.store, selection.corpus.id, word)
    asides = sum(map(bool, map(whole_word.search, found)))
    alone = attribute_query([{WORD: word}])
    return (
        0 if asides and has_hits(selection.whole, alone, case=False, progress=progress) else asides
    )


def _sought(query: Query) -> Iterator[tuple[str, str]]:
    """The attribute and expression of each word and lemma in it."""
    for part in query.parts():
        if isinstance(part, Word) and part.text and not part.any_accents:
            yield WORD, escaped(part.text)
        elif isinstance(part, Value) and part.attribute in (WORD, LEMMA) and not part.any_accents:
            yield part.attribute, part.pattern


def _surprises(selection: Selection, query: Query, case: bool) -> Iterator[str]:
    match query.steps[-1]:
        case Repeat(_, least, most) if least < most and query.strategy != "longest":
            yield "A repeat at the end takes as few tokens as it can. (?longest) first takes all."
    if not query.within and Repeat((ANY,), 0, math.inf) in query.steps:
        yield "[]* runs on through sentences. Add within s to keep a match in one."
    for part in query.parts():
        if not isinstance(part, Value):
            continue
        if part.attribute == POS and literals_of(part.pattern) is None:
            is_taken = values_taken(part, UD_TAGS, selection.language, case=case)
            if {"NOUN", "NUM"} == set(taken := np.array(UD_TAGS)[is_taken].tolist()):
                yield f'pos="{part.pattern}" takes {listed(taken)}. Nouns are "NOUN|PROPN".'
        elif part.attribute in (WORD, LEMMA):
            if re.fullmatch(r"\w+\*", part.pattern):
                yield f'In CQL, * repeats a letter. For any ending, write "{part.pattern[:-1]}.*".'
            elif part.pattern == ".":
                yield 'In CQL "." is any one character, and "\\." a full stop.'
            elif not case and not part.any_case and re.search(r"A-Z|\\p\{Lu|:upper:", part.pattern):
                yield "Capitals are told apart only with --case."
