"""Filling a field for many documents, as a rule or a model does, and saying what came of it."""

import shlex
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Any

from workbench.commands.about import About
from workbench.commands.call import Call
from workbench.commands.parser import call_named
from workbench.corpus.conditions import equals
from workbench.corpus.field_values import value_counts
from workbench.corpus.origins import count_givers
from workbench.corpus.selection import Selection
from workbench.corpus.study import Study
from workbench.features.explore.documents import documents
from workbench.features.labels.undoing import changes, undo
from workbench.results.columns import UNGROUPED, ResultColumn
from workbench.results.keys import Key
from workbench.results.result import Action, Result
from workbench.results.rows import Row, Rows
from workbench.results.tables import quantity
from workbench_data.origins import Giver
from workbench_storage.assigning import Offers, Outcome, offer

Overrule = Annotated[
    bool, About(consent="replacing", label="Replace people's values", words="overwrite")
]


def fill(
    study: Study,
    selection: Selection,
    field: str,
    offers: Offers,
    *,
    replace: bool,
    summary: Mapping[str, Any] | None = None,
    definition: str = "",
    notices: Sequence[str] = (),
) -> Result:
    """Make the change. The rows are the field's values in the whole corpus, as they are then."""
    corpus = selection.corpus
    outcome = offer(
        study.store,
        corpus.id,
        field,
        offers,
        study.command,
        replace=replace,
        progress=study.progress,
    )
    after = study.select(corpus.name)
    is_there = field in after.field_names
    counts = value_counts(after, field).most_common() if is_there else []
    is_a_rule = Giver.RULE in offers.givers
    offered, total = set(offers.labels), len(offers.documents)

    def row(place: int) -> Row:
        value, count = counts[place]
        opens = Call(documents, corpus=corpus.name, where=equals(field, value))
        return Row({"value": value, "documents": count}, opens=opens)

    return Result(
        {"corpus": corpus.name, "field": field, **(summary or {})}
        | {"documents": total, "changed": outcome.changed, "kept": outcome.kept.total()}
        | {"replaced": outcome.replaced.total(), "change": outcome.change}
        | {"given_by": count_givers(after, field) if is_there else {}},
        (ResultColumn("value", str, caption=field), "documents"),
        Rows.each(len(counts), row),
        definition,
        [*_notices(outcome, corpus.name, field, is_a_rule=is_a_rule), *notices],
        headline=f"{field}: changed {outcome.changed:,} of {quantity(total, 'document')}",
        empty=f"No document has a {field} now.",
        formats={"change": UNGROUPED},
        start=next((at for at, (value, _) in enumerate(counts) if value in offered), 0),
        actions=list(_ways_on(after, field, outcome.change, has_values=bool(counts))),
    )


def _notices(outcome: Outcome, corpus: str, field: str, *, is_a_rule: bool) -> Iterator[str]:
    if outcome.kept:
        # A model's --replace would take the agreeing labels too, so it is not suggested.
        hint = " --replace replaces those too." if is_a_rule else ""
        yield f"Kept, though it differs, the {field} that {_gave(outcome.kept)}.{hint}"
    if outcome.replaced:
        way_back = f"`undo {shlex.quote(corpus)}` puts it back."
        yield f"Replaced the {field} that {_gave(outcome.replaced)}. {way_back}"


def _gave(givers: Counter[Giver]) -> str:
    each = givers.most_common()
    return " and ".join(f"a {giver} gave {quantity(count, 'document')}" for giver, count in each)


def _ways_on(
    selection: Selection, field: str, change: int | None, *, has_values: bool
) -> Iterator[Action]:
    corpus = selection.corpus.name

    def keywords(row: Row) -> Call:
        return call_named("keywords", corpus=corpus, where=equals(field, row["value"]))

    if change:
        yield Action(Key.UNDO, "undo", Call(undo, corpus=corpus, change=change), "replace")
        yield Action(
            Key.DOCUMENTS, "documents changed", Call(changes, corpus=corpus, change=change)
        )
    if has_values:
        if selection.days().present:
            yield Action(Key.TREND, "trends", call_named("trends", corpus=corpus, field=field))
        yield Action(None, "this value's keywords", keywords)
        comparing = call_named("agreement", corpus=corpus, first=field)
        yield Action(Key.COMPARE, "compare with a field", comparing, "form")
