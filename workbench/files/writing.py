"""The one way in which the workbench writes a file."""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

from workbench.files.drafts import draft_of
from workbench_data.errors import WorkbenchError

Guard = Callable[[Path], None]
"""Given the real path of what is about to be written, it may raise to prevent that."""

_guards: ContextVar[tuple[Guard, ...]] = ContextVar("guards", default=())
_GROUP_BITS = 0o070


@contextmanager
def guarded_by(guard: Guard) -> Iterator[None]:
    """For commands that the user did not type: whatever they write is first put to `guard`."""
    token = _guards.set((*_guards.get(), guard))
    try:
        yield
    finally:
        _guards.reset(token)


@contextmanager
def unguarded() -> Iterator[None]:
    """For the user's own call, though it be made from the progress callback of another."""
    token = _guards.set(())
    try:
        yield
    finally:
        _guards.reset(token)


def real_path(path: Path) -> Path:
    """Where a write would land, past every link and `..`."""
    return Path(os.path.realpath(path))  # Path.resolve raises on a loop of links.


@contextmanager
def new_file(path: Path, *, overwrite: bool, named: bool = False) -> Iterator[Path]:
    """A path to write to, which becomes `path` only once it is whole.

    A link is followed, and a file that is replaced keeps its permissions. The draft may have no
    name of its own, unless it is to be `named`, as SQLite requires.
    """

    def publish(whole: Path) -> None:
        _check(target, overwrite=overwrite)
        if target.exists():
            if is_new:  # It has appeared meanwhile, so no guard has agreed to its loss.
                _permitted(target)
            _copy_permissions(target, whole)
        whole.replace(target)

    try:
        _check(path, overwrite=overwrite)
        target = _permitted(path)
        is_new = not target.exists()
        with draft_of(target, publish, named=named) as draft:
            yield draft
    except OSError as fault:
        raise WorkbenchError(f"{path} could not be written: {fault.strerror}.") from None


def new_folder(path: Path) -> None:
    """Make a folder, unless it is there."""
    if not path.is_dir():
        _permitted(path).mkdir()


def _permitted(path: Path) -> Path:
    target = real_path(path)
    for guard in _guards.get():
        guard(target)
    return target


def _check(path: Path, *, overwrite: bool) -> None:
    if os.path.lexists(path) and not overwrite:
        raise WorkbenchError(f"{path} exists already.", "Choose another name, or add --overwrite.")
    if path.is_dir() or not path.parent.is_dir():
        raise WorkbenchError(f"{path} is not a file in a folder that exists.", "Check the path.")
    if path.exists() and not _may_be_replaced(path):
        raise WorkbenchError(
            f"{path} is a database or a device, so it is never overwritten.", "Choose another name."
        )


def _may_be_replaced(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(16) != b"SQLite format 3\0"


def _copy_permissions(old: Path, new: Path) -> None:
    """The owner, group, mode and access list, so that nobody can read it who could not before."""
    before = old.stat()
    if hasattr(os, "chown"):
        with suppress(OSError):
            os.chown(new, -1, before.st_gid)
            os.chown(new, before.st_uid, -1)
    with suppress(PermissionError):  # A FAT disk has no permissions to set.
        shutil.copystat(old, new)
        if new.stat().st_gid != before.st_gid:
            new.chmod(before.st_mode & ~_GROUP_BITS)
    os.utime(new)
