"""Why a query cannot find anything: it names an attribute, region or tag that does not exist."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches

from workbench_analysis.query.literals import escaped, literals_of
from workbench_analysis.query.steps import Joined, Query, Value, Word
from workbench_analysis.query.word_sets import tag_value, values_taken
from workbench_analysis.sequence.parts_of_speech import tag_called
from workbench_analysis.sequence.tagsets import UD_TAGS
from workbench_analysis.stream import DEP, ENT, POS, TAG, Layer
from workbench_analysis.syntax.relations import RELATIONS
from workbench_analysis.text.language import Language
from workbench_data.errors import WorkbenchError, listed

_CLOSED_LAYERS = (POS, TAG, DEP, ENT, "xpos", "feats")
"""Each has a small set of values, so that a value outside it is a mistake."""
_MOST_LISTED = 50
_TREETAGGER_TAG = re.compile(r"(?i)\W*(?:V[VH]|NP|PP|SENT)")
_PENN_TAG = re.compile(
    r"(?i)\W*(?:NN|NP|JJ|RB|V[BVH]|PRP|PP|IN|DT|CC|CD|MD|TO|RP|UH|W[DPR]|POS|EX)(?![a-z]{2})"
)


def unknown_name(what: str, name: str, known: Sequence[str]) -> WorkbenchError:
    return WorkbenchError(f"There is no {what} named {name!r}.", _choices(name, known))


def unknown_value(value: Value, names: Sequence[str]) -> WorkbenchError:
    [typed, *_] = literals_of(value.pattern) or [value.pattern]
    return WorkbenchError(
        f"No {value.attribute} matches {value.pattern!r}.", _choices(typed, sorted(names))
    )


def check_values(
    query: Query, layers: Mapping[str, Layer], language: Language, *, case: bool
) -> None:
    """Refuse a query with a tag or relation that the text does not have.

    Without `layers` it checks only the universal tags, which need no text to be tagged first.
    """

    has_universal_tags = TAG in layers and set(layers[TAG].names) <= {"", *UD_TAGS}

    def names_of(attribute: str) -> Sequence[str]:
        if attribute == TAG and has_universal_tags:  # A small corpus may well lack some.
            return [*layers[TAG].names, *UD_TAGS]
        if attribute in layers:
            return layers[attribute].names
        return UD_TAGS if attribute == POS else ()

    def is_known(value: Value) -> bool:
        return bool(values_taken(value, names_of(value.attribute), language, case=case).any())

    relations = [*RELATIONS, *names_of(DEP)]
    if layers and query.relation and query.relation.lower() not in map(str.lower, relations):
        raise unknown_name("relation", query.relation, relations)
    for value in _closed_values(query):
        if not names_of(value.attribute) or is_known(value):
            continue
        fault = unknown_value(value, names_of(value.attribute))
        if value.attribute == TAG and is_known(replace(value, attribute=POS)):
            fault.hint = f'That is a universal tag: write [pos="{value.pattern}"]. {fault.hint}'
        elif value.attribute == TAG and has_universal_tags and _PENN_TAG.match(value.pattern):
            fault.hint = f"A CoNLL-U file's finer tags are the attribute xpos. {fault.hint}"
        elif value.attribute == TAG and _is_treetaggers(value, names_of(TAG)):
            fault.hint = (
                "TreeTagger's VV and VH are VB here, NP is NNP, PP is PRP, and SENT is \\. "
                f"{fault.hint}"
            )
        elif value.attribute == POS and _PENN_TAG.match(value.pattern):
            fault.hint = (
                f'For a tag such as the Penn Treebank\'s, write [tag="{value.pattern}"]. '
                f"pos has the universal ones: {listed(UD_TAGS)}."
            )
        raise fault


def _is_treetaggers(value: Value, names: Sequence[str]) -> bool:
    """Sketch Engine's English corpora and CWB's examples have that form of the Penn tags."""
    return bool(_TREETAGGER_TAG.match(value.pattern)) and "NNP" in names


def listed_tags(query: Query) -> Iterator[tuple[str, str]]:
    """The layer and name of each tag in a list such as "NN|NP"."""
    for value in _closed_values(query):
        if len(literals := literals_of(value.pattern) or []) > 1:
            yield from ((value.attribute, literal) for literal in literals)


def _closed_values(query: Query) -> list[Value]:
    """Every universal tag is known in any corpus, so each in a list of them can be checked."""
    values = []
    for part in query.parts():
        if isinstance(part, Word | Joined) and part.tag is not None:
            values.append(tag_value(part.tag, part.tag_layer))
        elif isinstance(part, Value) and part.attribute in _CLOSED_LAYERS:
            values.append(part)
            each = literals_of(part.pattern) if part.attribute == POS else None
            values += [replace(part, pattern=escaped(literal)) for literal in each or ()]
    return values


def _choices(typed: str, known: Sequence[str]) -> str:
    names = [name for name in dict.fromkeys(known) if name]
    by_folded = {name.casefold(): name for name in names}
    typed = called if (called := tag_called(typed) or "") in names else typed
    close = get_close_matches(typed.casefold()[:100], by_folded, n=1)
    guess = f"Did you mean {by_folded[close[0]]!r}? " if close else ""
    if not names or (close and len(names) > _MOST_LISTED):
        return guess.strip() or "It has none."
    return f"{guess}Choose from: {listed(names, _MOST_LISTED)}."
