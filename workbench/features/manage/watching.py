"""Following files and folders as they grow."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path
from stat import S_ISREG

from workbench_data.errors import WorkbenchError
from workbench_data.progress import Progress

_PAUSE = 0.25
_PATIENCE = 3.0
"""Seconds for which a file that cannot be read is taken to be half written."""

_Snapshot = dict[Path, tuple[int, int]]


def watch(
    paths: Sequence[Path], load: Callable[[], int], progress: Progress, *, store: Path
) -> None:
    """Call `load`, which says how many documents have been added in all, whenever files change."""
    loaded: _Snapshot | None = None
    added = 0
    while True:
        if (now := _snapshot(paths, store)) != loaded:
            try:
                added, loaded = load(), now
            except WorkbenchError:
                if not _changes_soon(lambda: _snapshot(paths, store), now, progress):
                    raise
        progress(f"Watching, with {added:,} documents added; ctrl+c stops", 0, None)
        time.sleep(_PAUSE + len(now) / 20_000)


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
    return path in (f"{store}", f"{store}-journal", f"{store}.lock")


def _snapshot(paths: Sequence[Path], store: Path) -> _Snapshot:
    snapshot = {}
    for top in paths:
        for path in top.resolve().rglob("*") if top.is_dir() else [top]:
            try:
                status = path.stat()
            except FileNotFoundError:
                continue
            if S_ISREG(status.st_mode) and not is_part_of(store, str(path)):
                snapshot[path] = status.st_size, status.st_mtime_ns
    return snapshot
