"""The one way in which the workbench writes a file."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from workbench_data.errors import WorkbenchError


@contextmanager
def new_file(path: Path, *, overwrite: bool) -> Iterator[Path]:
    """A path to write to, which becomes `path` only once it is whole."""
    if path.exists() and not overwrite:
        raise WorkbenchError(f"{path} exists already.", "Choose another name, or add --overwrite.")
    if path.is_dir() or not path.parent.is_dir():
        raise WorkbenchError(f"{path} is not a file in a folder that exists.", "Check the path.")
    if path.exists() and not _may_be_replaced(path):
        raise WorkbenchError(
            f"{path} is a database or a device, so it is never overwritten.", "Choose another name."
        )
    draft = path.with_name(f".{os.getpid()}.{path.name}")
    try:
        yield draft
        draft.replace(path)
    except OSError as fault:
        raise WorkbenchError(f"{path} could not be written: {fault.strerror}.") from None
    finally:
        draft.unlink(missing_ok=True)


def _may_be_replaced(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(16) != b"SQLite format 3\0"
