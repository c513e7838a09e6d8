"""Choosing a file or folder by typing its path or walking to it."""

import os
import shlex
from contextlib import suppress
from pathlib import Path

from workbench.results.rows import Row, Rows
from workbench.tui.widgets.pickers import Picker
from workbench.tui.widgets.table import RowTable

_ROWS = 14
_UNITS = ("B", "kB", "MB", "GB", "TB")


class FilePicker(Picker[Path]):
    """The list shows what the typed path may go on to."""

    def __init__(self, title: str) -> None:
        hint = "type a path   ↑↓ move   tab complete   enter choose   esc cancel"
        super().__init__(title, hint, f"in {Path.cwd()}", RowTable(headings=False), _ROWS)

    def offer(self, typed: str) -> None:
        typed = _unquoted(typed)
        folder, slash, start = typed.replace(os.sep, "/").rpartition("/")
        folder += slash
        try:
            names, empty = _names_in(_expanded(folder), start), "No name here has that in it."
        except OSError as fault:
            names, empty = [], f"{fault.strerror}."
        else:
            if not start:
                names = ["./", "../", *names]

        def row(index: int) -> Row:
            name = names[index]
            about = {"./": "add this whole folder", "../": "the folder above"}.get(name)
            path = folder + name
            return Row({"name": name, "about": about or _about(_expanded(path)), "path": path})

        rows = Rows.each(len(names), row)
        rows.page(0)
        # Enter on arriving in a folder must not add all of it by accident.
        cursor = 0 if start else min(2, len(names) - 1)
        self._table.show(("name", "about"), rows, empty=empty, cursor=cursor)

    def action_complete(self) -> None:
        if (row := self._table.row) is not None and row["name"] != "./":
            path = os.path.normpath(row["path"]).replace(os.sep, "/")
            if row["name"].endswith("/"):
                path = path.removesuffix("/") + "/"
            self._write("" if path == "./" else path)

    def on_row_table_chosen(self, event: RowTable.Chosen) -> None:
        if event.row["name"].endswith("/") and event.row["name"] != "./":
            self.action_complete()
        else:
            self.action_answer(_expanded(event.row["path"]))


def _unquoted(typed: str) -> str:
    """A file that is dropped on a terminal arrives in quotes, or with its spaces escaped."""
    if typed[:1] in ("'", '"') or (os.sep == "/" and "\\" in typed):
        with suppress(ValueError):
            (typed,) = shlex.split(typed, posix=os.sep == "/")
            return typed.strip('"')
    return "~/" if typed == "~" else typed


def _expanded(path: str) -> Path:
    return Path.home() / path[2:] if path.startswith("~/") else Path(path)


def _names_in(folder: Path, typed: str) -> list[str]:
    """Those that begin with what was typed come first; a folder's ends in a slash."""
    wanted = typed.casefold()
    with os.scandir(folder) as entries:
        names = [
            f"{entry.name}/" if entry.is_dir() else entry.name
            for entry in entries
            if wanted in entry.name.casefold()
            and (typed.startswith(".") or not entry.name.startswith("."))
        ]
    return sorted(
        names,
        key=lambda name: (name != typed, not name.casefold().startswith(wanted), name.casefold()),
    )


def _about(path: Path) -> str:
    if not os.access(path, os.R_OK):
        return "cannot be read"
    if path.is_dir():
        return "folder"
    size = int(float(f"{path.stat().st_size:.3g}"))
    power = min((len(str(size)) - 1) // 3, len(_UNITS) - 1)
    return f"{size / 1000**power:.3g} {_UNITS[power]}"
