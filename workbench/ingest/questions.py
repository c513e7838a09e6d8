"""What a load says before it changes or deletes documents."""

from collections.abc import Sequence

from workbench.ingest.incoming import IncomingFile
from workbench.ingest.plan import LoadPlan
from workbench.results.tables import quantity
from workbench_data.errors import ChoiceError
from workbench_storage.holdings import count_rows
from workbench_storage.notes import count_notes
from workbench_storage.sources import Source
from workbench_storage.store import Store


def changed_rows_error(store: Store, replacing: LoadPlan, merging: LoadPlan) -> ChoiceError:
    (survey, changes), *others = merging.changes.items()
    more = f" (and {quantity(len(others), 'other file')})" if others else ""
    return ChoiceError(
        f"{survey.incoming.file.relative}{more} is not as it was when it was added: {changes}. "
        "Nothing was added.",
        {"replace": _effect(store, replacing), "merge": _effect(store, merging)},
    )


def question_before(
    store: Store, plan: LoadPlan, incoming_files: Sequence[IncomingFile], gone: Sequence[Source]
) -> str | None:
    """What to ask if a plan would delete someone's notes, rows kept from earlier, or much."""
    if not (plan.deleted or any(plan.lost.values())):
        return None
    is_precious = plan.former & plan.deleted or count_notes(store, list(plan.deleted))
    if is_precious or _takes_much(store, plan, incoming_files, gone):
        return f"This would {_effect(store, plan)}. Go ahead?"
    return None


def _takes_much(
    store: Store, plan: LoadPlan, incoming_files: Sequence[IncomingFile], gone: Sequence[Source]
) -> bool:
    """Over a third of a file's rows, or of all that is being replaced. One row is never much."""
    held = count_rows(
        store, [*(a.source.id for a in incoming_files), *(source.id for source in gone)]
    )
    taken = plan.deleted.union(*(rows.values() for rows in plan.edits.values()))
    shares = [
        (len(taken.intersection(lost)), held.get(survey.source.id, 0))
        for survey, lost in plan.lost.items()
    ]
    shares.append((len(plan.deleted), sum(held.values())))
    shares += [(min(held[s.id], len(plan.deleted)), held[s.id]) for s in gone if s.id in held]
    return any(lost > 1 and 3 * lost > whole for lost, whole in shares)


def _effect(store: Store, plan: LoadPlan) -> str:
    updated = f", update {plan.updated:,}" if plan.updated else ""
    deleted = f"{len(plan.deleted):,}" if plan.deleted else "none"
    noted = count_notes(store, list(plan.deleted))
    notes = f", {noted:,} of them with marks, notes, codes or corrections" if noted else ""
    rewritten = {d for lost in plan.lost.values() for d in lost} - plan.deleted
    if moved := count_notes(
        store, [d for rows in plan.edits.values() for d in rewritten.intersection(rows.values())]
    ):
        updated += f" ({moved:,} with marks, notes, codes or corrections)"
    return f"add {quantity(plan.added, 'document')}{updated} and delete {deleted}{notes}"
