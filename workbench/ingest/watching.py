"""Following files and folders as they grow."""

import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from stat import S_ISREG

from workbench_data.errors import WorkbenchError
from workbench_data.progress import Progress
from workbench_storage.reading.reader import CutShortError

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
    added, fault = 0, ""
    while True:
        present = rotation.present()
        if (now := _snapshot(present, store)) != loaded and present:
            try:
                added, loaded, fault = load(present), now, ""
            except CutShortError as error:
                loaded, fault = now, f" Waiting for the end of a row: {error.message}"
            except WorkbenchError:
                if not _changes_soon(partial(_snapshot, present, store), now, progress):
                    raise
        progress(f"Watching, with {added:,} documents added; ctrl+c stops.{fault}", 0, None)
        time.sleep(_PAUSE + len(now) / 20_000)


class _Rotation:
    """Follows a file that is renamed away, so that its last rows are not lost."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self._paths = paths
        self._current = {path: _inode(path) for path in paths if path.is_file()}
        self._previous: dict[Path, Path] = {}

    def present(self) -> list[Path]:
        """The paths that exist now, after the file that each was last renamed to."""
        for path, before in self._current.items():
            if (now := _inode(path)) != before:
                self._current[path] = now
                beside = (p for p in path.parent.iterdir() if before and _inode(p) == before)
                if renamed := next(beside, None):
                    self._previous[path] = renamed
        return [path for path in (*self._previous.values(), *self._paths) if path.exists()]


def _inode(path: Path) -> int | None:
    try:
        return path.stat().st_ino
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


def is_part_of(store: Path, path: str) -> bool:
    """A store may lie in the folder being added, with its journal and lock beside it."""
    return path in (store.as_posix() + ending for ending in ("", "-journal", ".lock"))


def _snapshot(paths: Sequence[Path], store: Path) -> _Snapshot:
    snapshot = {}
    for top in paths:
        for path in top.resolve().rglob("*") if top.is_dir() else [top]:
            try:
                status = path.stat()
            except FileNotFoundError:
                continue
            if S_ISREG(status.st_mode) and not is_part_of(store, path.as_posix()):
                snapshot[path] = status.st_size, status.st_mtime_ns
    return snapshot
