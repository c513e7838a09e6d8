"""What a concordance offers to be sorted and counted by, so that neither needs any syntax."""

from collections.abc import Sequence
from typing import NamedTuple

from workbench.commands.about import Choice
from workbench.commands.call import Call
from workbench.corpus.conditions import all_of, equals
from workbench.features.explore.concordance import SIDES, Concordance
from workbench.features.explore.picking import PLACES
from workbench_analysis.query.ordering import Place


class Offered(NamedTuple):
    name: str
    meaning: str
    call: Call


def _fields(concordance: Concordance) -> list[Choice]:
    lines, rows = concordance.picked.lines, concordance.rows
    fields = [Choice(lines.column_name(name)) for name in rows.fields]
    return [*(Choice(name, meaning="your codes") for name in rows.schemes), *fields]


def _places(concordance: Concordance) -> list[Choice]:
    """In full where a user's field has taken the short name."""
    lines = concordance.picked.lines
    return [
        each if lines.place_named(each.value) else Choice(place.in_full, meaning=each.meaning)
        for each in PLACES
        if (place := Place.named(each.value))
    ]


def sorts(concordance: Concordance, call: Call) -> list[Offered]:
    """After a field, the likeliest wish is a further key, so those come first."""
    now, keys = call.value("sort"), concordance.rows.keys
    sides = [Choice(side.value, meaning=side.name) for side in SIDES]
    match, *places = _places(concordance)
    choices = [*sides, match, *_fields(concordance), *places]
    anew = [Offered(c.value, c.meaning, call.changed(sort=c.value)) for c in choices]
    if not now:
        return anew
    used = sum(isinstance(key, Place) for key in keys)
    further = [
        Offered(f"then {c.value}", c.meaning, call.changed(sort=f"{now},{c.value}"))
        for c in choices
        if c.value not in map(str, keys)
        and used + (3 if c in sides else c in (match, *places)) <= 3
    ]
    first = further[: len(sides)] if not used else []
    reading = Offered("none", "reading order", call.changed(sort=None))
    return [*first, *(each for each in anew if each.name != now), reading, *further[len(first) :]]


def counts(concordance: Concordance, spread: Call, *, is_sample: bool) -> list[Offered]:
    schemes, fields = concordance.rows.schemes, _fields(concordance)
    match, *places = _places(concordance)
    lists = [
        Offered(c.value, c.meaning, spread.changed(by=c.value))
        for c in (*fields[: len(schemes)], match, *fields[len(schemes) :], *places)
    ]
    tables = [
        Offered(
            f"{across} by {by.value}",
            "a table with totals",
            spread.changed(by=by.value, across=across),
        )
        for across in (*schemes[:1], match.value)
        for by in (*fields, match)
        if by.value != across
    ]
    of_codes = len(fields) if schemes else 0
    offered = [*lists[:1], *tables[:of_codes], *lists[1:], *tables[of_codes:]]
    return [_of_coded_lines(each, schemes) for each in offered] if is_sample else offered


def _of_coded_lines(offered: Offered, schemes: Sequence[str]) -> Offered:
    """Whoever codes a sample wants the codes' shares of it, and not of all the hits."""
    call = offered.call
    for scheme in {call.value("by"), call.value("across")}.intersection(schemes):
        call = call.changed(only=all_of(call.value("only"), f"not {equals(scheme, None)}"))
    return offered if call is offered.call else Offered(offered.name, "only the coded lines", call)
