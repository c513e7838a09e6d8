"""Following files and folders as they grow."""

import os
import re
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from stat import S_ISREG

from workbench_data.errors import WorkbenchError
from workbench_data.progress import Progress
from workbench_storage.formats.files import COMPRESSED

_PAUSE = 0.25
_PATIENCE = 3.0
"""Seconds for which a file that cannot be read is taken to be half written."""


_Snapshot = dict[Path, tuple[int, int]]


def watch(
    paths: Sequence[Path],
    load: Callable[[Sequence[Path]], int],
    progress: Progress,
    *,
    store: Path,
) -> None:
    """Call `load`, which says how many documents have been added in all, whenever files change."""
    loaded: _Snapshot | None = None
    rotation = _Rotation(paths)
    added = 0
    while True:
        present = rotation.present()
        if (now := _snapshot(present, store)) != loaded and present:
            try:
                added, loaded = load(present), now
            except WorkbenchError:
                if not _changes_soon(partial(_snapshot, present, store), now, progress):
                    raise
        progress(f"Watching, with {added:,} documents added; ctrl+c stops", 0, None)
        time.sleep(_PAUSE + len(now) / 20_000)


class _Rotation:
    """Follows a file that is renamed or copied away, so that its last rows are not lost."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self._paths = paths
        self._current = {path: _status(path) for path in paths if path.is_file()}
        self._previous: dict[Path, Path] = {}

    def present(self) -> list[Path]:
        """The paths that exist now, after the file that each was last rotated to."""
        for path, before in self._current.items():
            self._current[path] = now = _status(path)
            is_same = (
                before and now and now.st_ino == before.st_ino and now.st_size >= before.st_size
            )
            if before and not is_same and (successor := _successor(path, before)):
                self._previous[path] = successor
        rotated = (
            next((form for e in ("", *COMPRESSED) if (form := Path(f"{path}{e}")).exists()), path)
            for path in self._previous.values()
        )
        return [path for path in (*rotated, *self._paths) if path.exists()]


def _successor(path: Path, before: os.stat_result) -> Path | None:
    """The file that it was renamed to, or else a numbered copy that is no older than it was."""
    numbered = re.compile(rf"{re.escape(path.stem)}({re.escape(path.suffix)})?[-._]\d")
    found = {}
    for other in path.parent.iterdir():
        if other != path and (status := _status(other)):
            is_copy = numbered.match(other.name) and status.st_mtime >= int(before.st_mtime)
            # A deleted file's inode may be given to any other.
            is_renamed = status.st_ino == before.st_ino and status.st_size >= before.st_size
            if is_renamed or is_copy:
                found[other] = is_renamed, status.st_mtime
    return max(found, key=found.__getitem__, default=None)


def _status(path: Path) -> os.stat_result | None:
    try:
        return path.stat()
    except OSError:
        return None


def _changes_soon(look: Callable[[], _Snapshot], before: _Snapshot, progress: Progress) -> bool:
    deadline = time.monotonic() + _PATIENCE
    while look() == before:
        if time.monotonic() > deadline:
            return False
        progress("Waiting for a file to be written in full", 0, None)
        time.sleep(_PAUSE)
    return True


def files_of(store: Path) -> set[str]:
    """A store may lie in the folder being added, with its journal and lock beside it."""
    return {f"{store.as_posix()}{ending}" for ending in ("", "-journal", ".lock")}


def _snapshot(paths: Sequence[Path], store: Path) -> _Snapshot:
    snapshot, own = {}, files_of(store)
    for top in paths:
        for path in top.resolve().rglob("*") if top.is_dir() else [top]:
            try:
                status = path.stat()
            except FileNotFoundError:
                continue
            if S_ISREG(status.st_mode) and path.as_posix() not in own:
                snapshot[path] = status.st_size, status.st_mtime_ns
    return snapshot
