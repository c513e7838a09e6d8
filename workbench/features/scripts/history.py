"""The commands that were run in the TUI."""

from itertools import groupby
from pathlib import Path
from typing import Annotated

from workbench.commands.call import Call
from workbench.commands.effects import (
    HISTORY,
    Destroys,
    NeverEnds,
    ReadsAll,
    RunsScript,
    Writes,
    can_be_a_step,
    effects,
    effects_of,
    model_made_by,
    runs_script_at_once,
    without_consent,
)
from workbench.commands.options import Overwrite, Yes
from workbench.commands.parser import parse_command
from workbench.commands.signature import About
from workbench.corpus.study import Study
from workbench.files.writing import new_file
from workbench.models.calls import is_made_by, overview_of
from workbench.results.keys import Key
from workbench.results.result import Action, Result
from workbench.results.rows import Row, Rows
from workbench.results.tables import quantity, to_the_minute
from workbench_data.errors import WorkbenchError
from workbench_storage.history import Entry, clear_history, recent_commands
from workbench_storage.models import ModelRecord, all_models


class History:
    """Marks a result whose rows open commands from the store, which may be anyone's."""


@effects(
    ReadsAll([HISTORY]), Writes("save"), Destroys(HISTORY, when="clear", loss="clears the history")
)
def history(
    study: Study,
    *,
    last: Annotated[int | None, About(least=1)] = None,
    save: Path | None = None,
    clear: bool = False,
    overwrite: Overwrite = False,
    yes: Yes = False,
) -> Result:
    """List the commands that were run in the TUI, newest first, or save them as a script.

    Args:
        last: Only so many of the newest.
        save: Write them, oldest first, to this file, for `run`.
        clear: Forget them all, and the place where you left off.

    Example:
        workbench history
    """
    entries = [entry for entry in recent_commands(study.store) if not _is_history(entry)][:last]
    notices = []
    if save:
        notices.append(_save(entries[::-1], save, overwrite=overwrite))
    if clear:
        study.confirm("Forget every command in the history?", yes=yes)
        clear_history(study.store)
        entries = []
    records = all_models(study.store)

    def row(index: int) -> Row:
        entry = entries[index]
        values = {"at": to_the_minute(entry.at), "command": entry.command}
        return Row(values, opens=_reopening(entry, records), detail=lambda: [entry.command])

    return Result(
        {},
        ("at", "command"),
        Rows.each(len(entries), row),
        "Times are in UTC. A command is reopened without its --yes, --overwrite and --replace.",
        notices=notices,
        headline=quantity(len(entries), "command"),
        empty="Nothing is in the history. Each view that you open in the TUI is listed here.",
        actions=[
            Action(None, "save as a script", Call(history, last=last, save="history.sh"), "form"),
            Action(Key.REMOVE, "remove all", Call(history, clear=True), "apply"),
        ],
        view=History(),
        call=Call(history, last=last),
    )


def _is_history(entry: Entry) -> bool:
    return entry.command.split()[1:2] == [Call(history).feature.name]


def _call_of(entry: Entry) -> Call | None:
    try:
        return parse_command(entry.command)
    except WorkbenchError:  # another release wrote it
        return None


def _reopening(entry: Entry, records: list[ModelRecord]) -> Call | None:
    """Consent that was given once, perhaps by someone else, is not given again."""
    if (call := _call_of(entry)) is None:
        return None
    made = model_made_by(call)
    for record in records:
        if (record.kind, record.name) == made and is_made_by(record, call):
            return overview_of(record)
    return without_consent(call)


def _is_a_step(call: Call) -> bool:
    """A lab that the TUI only listed is none: in a script it would be run whole."""
    was_only_listed = bool(effects_of(call, RunsScript)) and not runs_script_at_once(call)
    return can_be_a_step(call) and not was_only_listed and not call.missing


def _with_an_end(call: Call) -> Call:
    return call.changed(**{each.when: False for each in effects_of(call, NeverEnds) if each.when})


def _save(entries: list[Entry], path: Path, *, overwrite: bool) -> str:
    # Each is written afresh from its call, so that the file is safe to hand to a shell too.
    calls = [_with_an_end(call) for call in map(_call_of, entries) if call and _is_a_step(call)]
    if not calls:
        raise WorkbenchError("The history has no command to save.", "Open some views in the TUI.")
    with new_file(path, overwrite=overwrite) as draft:
        draft.write_text("".join(f"{call}\n" for call, _ in groupby(calls)), encoding="utf-8")
    return f"Wrote {path}; `run` runs it. Lines that begin with # are notes."
