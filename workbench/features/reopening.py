"""Running commands that the user has not just typed: a page's own, or those that a store keeps.

A store may be anyone's. Its commands run unasked only if they are in view, name no file and
change nothing.
"""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from workbench.commands.call import Call
from workbench.commands.effects import only_looks, without_consent
from workbench.commands.parser import parse_command
from workbench.corpus.study import Study
from workbench.features.session import Place
from workbench.files.writing import guarded_by, real_path
from workbench.results.result import Result
from workbench.results.tables import shown
from workbench_data.errors import WorkbenchError
from workbench_data.paths import expanded_path
from workbench_storage.store import ChangeRefused


def look(study: Study, call: Call, *, first_rows: int = 0) -> Result:
    """A call's result, with its first rows, unless it would change the store or write a file."""

    def refuse(target: Path) -> None:
        raise ChangeRefused(f"That would write {target}, so it was not run again.")

    with guarded_by(refuse):
        study = replace(study, store=study.store.for_reading(), downloads="never")
        result = study.run(call, first_rows=first_rows)
        result.rows.page(0)
    return result


def look_unasked(study: Study, call: Call, *, first_rows: int = 0) -> Result | None:
    """None if the call names a file or would change anything, so that the user must be asked."""
    if only_looks(call) and not any(files_named(call)):
        with suppress(ChangeRefused):  # as it is by a bundled corpus's first use
            return look(study, call, first_rows=first_rows)
    return None


def files_named(call: Call) -> Iterator[Path]:
    """Its paths, and any word that is a file's name: options such as --stop-words take those."""
    for given in call.arguments.values():
        for value in given if isinstance(given, tuple) else [given]:
            if isinstance(value, Path | str) and "\0" not in str(value):
                path = expanded_path(value)
                if isinstance(value, Path) or os.path.isfile(path):  # noqa: PTH113 - never raises
                    yield real_path(path)


def listed(call: Call) -> str:
    """For a question: the whole command, and where its files really are."""
    return "\n".join([shown(str(call)), *(f"  file: {shown(path)}" for path in files_named(call))])


def resumed(study: Study, place: Place, *, is_shown: bool) -> list[tuple[Result, int]]:
    """The result of each page that can be opened again, with the position in it."""
    found, views = [], _views_in(place)
    if views and (not is_shown or any(any(files_named(call)) for call, _ in views)):
        commands = "\n".join(listed(call) for call, _ in views)
        if not study.ask(f"Open these again? They may read files, but write none.\n\n{commands}"):
            raise WorkbenchError("Nothing was opened.")
    for call, position in views:
        with suppress(WorkbenchError):  # its corpus has gone, or it would change something
            found.append((look(study, call), position))
    return found


def _views_in(place: Place) -> list[tuple[Call, int]]:
    """Not what writes or was given consent, nor a script's step, which runs other commands."""
    found = []
    for command, position in place:
        with suppress(WorkbenchError):  # another release wrote it
            call = parse_command(command)
            if only_looks(call) and call == without_consent(call):
                found.append((call, position))
    return found
