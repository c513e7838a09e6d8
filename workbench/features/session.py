"""What a store keeps of sittings at the TUI: the commands that were run, and the last place."""

from workbench.corpus.study import Study
from workbench_storage import history

Place = list[tuple[str, int]]
"""The command of each open page, with the position in it."""

_COMMANDS_RECALLED = 200
_PLACE = "place"


def record_command(study: Study, command: str) -> None:
    history.record_command(study.store, command)


def recalled_commands(study: Study) -> list[str]:
    """Newest first."""
    return [entry.command for entry in history.recent_commands(study.store, _COMMANDS_RECALLED)]


def save_place(study: Study, place: Place) -> None:
    history.write_setting(study.store, _PLACE, place)


def last_place(study: Study) -> Place:
    """A store may be anyone's, so whatever does not have the shape of a place is passed over."""
    stored, place = history.read_setting(study.store, _PLACE), []
    for page in stored if isinstance(stored, list) else ():
        match page:
            case [str(command), int(position)]:
                place.append((command, position))
    return place
