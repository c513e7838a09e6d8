"""Telling the user what a join did."""

from collections.abc import Iterator

from workbench.ingest.joining.plan import JoinPlan
from workbench.results.tables import quantity
from workbench_data.errors import listed

_NAMED = 3


def clash_message(plan: JoinPlan, sheet: str) -> str:
    document, name, has, offered = plan.clashes[0]
    names = list(dict.fromkeys(clash.field for clash in plan.clashes))
    return (
        f"{sheet} differs from the corpus in {quantity(len(plan.clashes), 'value')} of "
        f"{listed(names)}: document {document} has the {name} {str(has)[:60]!r}, "
        f"and its row has {str(offered)[:60]!r}."
    )


def join_notices(plan: JoinPlan, sheet: str, without_row: int) -> Iterator[str]:
    if plan.unmatched:
        values = listed(
            (str(each.value or "")[:60] for each in plan.unmatched), _NAMED, quoted=True
        )
        yield f"Rows of {sheet} that match no document: {len(plan.unmatched):,}: {values}."
    if without_row:
        yield f"Documents that have no row in {sheet}: {without_row:,}."
    if plan.displaced:
        counts = ", ".join(f"{name} {count:,}" for name, count in plan.displaced.items())
        yield f"{sheet} takes the place of what the files say of themselves: {counts}."
    if plan.covered:
        yield (
            f"Kept what a person gave, though {sheet} differs: {quantity(plan.covered, 'value')}. "
            "`relabel --restore` takes such a correction off."
        )
    if plan.renamed:
        names = ", ".join(f"{old!r} is {new!r}" for old, new in plan.renamed.items())
        yield f"The documents have fields of the same names, so {names}."
