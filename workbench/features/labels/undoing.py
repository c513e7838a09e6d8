"""The changes that have been made to a corpus's values, and taking them back."""

import shlex
from typing import Annotated

import numpy as np

from workbench.commands.about import About
from workbench.commands.call import Call
from workbench.commands.effects import CORPUS, NOTES, Changes, Destroys, ReadsAll, effects
from workbench.commands.options import CorpusName
from workbench.corpus.study import Study
from workbench.features.explore.documents import document_rows
from workbench.results.columns import DOCUMENT, UNGROUPED, ResultColumn
from workbench.results.keys import Key
from workbench.results.result import Action, Result
from workbench.results.rows import Row, Rows
from workbench.results.tables import quantity, to_the_minute
from workbench_data.errors import WorkbenchError
from workbench_data.origins import is_origin_field
from workbench_storage.changes import Change, documents_of, find_change, read_changes, undo_change

_FIELDS_SHOWN = 4

ChangeNumber = Annotated[int | None, About(least=1, most=2**62, label="Change number")]


@effects(
    ReadsAll([NOTES]),
    Destroys(CORPUS, "corpus", loss="undoes a change to the corpus {corpus!r}"),
    Changes(NOTES),
)
def undo(
    study: Study,
    corpus: CorpusName,
    *,
    change: Annotated[ChangeNumber, About(unset="the newest")] = None,
) -> Result:
    """Take back the newest change to labels, fields or codes.

    It undoes `set-field`, `apply`, `join`, `relabel`, `code` and each key press of `label`, each
    whole. Run it again for the change before, or to finish one that was cancelled.

    Args:
        change: Take back this one instead, by its number in `changes`.

    Example:
        workbench copy tweets tried-tweets --sample 50
        workbench set-field tried-tweets label unsure
        workbench undo tried-tweets
    """
    found = _change(study, corpus, change)
    undo_change(study.store, study.corpus(corpus).id, found, study.progress)
    summary = {"corpus": corpus, "change": found.id, "undone": found.command}
    return Result(
        summary | {"changed": found.documents, "fields": found.fields},
        headline=f"Undone for {quantity(found.documents, 'document')}: {found.command}",
        formats={"change": UNGROUPED},
        actions=[Action(Key.HISTORY, "history of changes", Call(changes, corpus=corpus))],
    )


@effects(ReadsAll([NOTES]))
def changes(
    study: Study, corpus: CorpusName, change: Annotated[ChangeNumber, About(unset="all")] = None
) -> Result:
    """List the changes to labels, fields and codes that `undo` can take back, the newest first.

    Args:
        change: List the documents of this change, with the values that they have now.

    Example:
        workbench changes tweets
    """
    if change:
        return _documents(study, corpus, _change(study, corpus, change))
    found = read_changes(study.store, study.corpus(corpus).id)

    def row(place: int) -> Row:
        each = found[place]
        values = {"change": each.id, "documents": each.documents, "command": each.command}
        opens = Call(changes, corpus=corpus, change=each.id)
        return Row(
            values | {"fields": _value_fields(each), "at": to_the_minute(each.at)}, opens=opens
        )

    details = ("at",) if study.interactive else ("fields", "at")

    def undoing(row: Row) -> Call:
        return Call(undo, corpus=corpus, change=row["change"])

    return Result(
        {},
        (ResultColumn("change", int, UNGROUPED), "documents", "command", *details),
        Rows.each(len(found), row),
        "Times are in UTC. Documents that have been removed since are not counted.",
        headline=f"{quantity(len(found), 'change')}, the newest first",
        empty="No label, field or code has been changed.",
        actions=[Action(Key.UNDO, "undo it", undoing, "apply")],
    )


def _documents(study: Study, corpus: str, change: Change) -> Result:
    ids = np.array(documents_of(study.store, change.id))
    names = _value_fields(change)[:_FIELDS_SHOWN]
    return Result(
        {"change": change.id, "command": change.command},
        (DOCUMENT, *names, "text"),
        document_rows(study, corpus, ids, lambda _, facts: {n: facts.get(n) for n in names}),
        headline=f"{quantity(len(ids), 'document')}: {change.command}",
        formats={"change": UNGROUPED},
    )


def _value_fields(change: Change) -> list[str]:
    return [name for name in change.fields if not is_origin_field(name)]


def _change(study: Study, corpus: str, number: int | None) -> Change:
    if found := find_change(study.store, study.corpus(corpus).id, number):
        return found
    if number:
        raise WorkbenchError(
            f"The corpus {corpus!r} has no change {number}.",
            f"`changes {shlex.quote(corpus)}` lists those that it has.",
        )
    raise WorkbenchError(
        f"The corpus {corpus!r} has no change to undo.",
        "Only changes to labels, fields and codes can be undone; `remove` takes out a file.",
    )
