"""Files that are still being written. Nobody else can read them, and killed work leaves none.

On Linux a draft has no name, so it goes with its process. Otherwise it lies in a private folder
beside its target, which is removed on SIGTERM or SIGHUP, and after SIGKILL by the next write there.
"""

import os
import platform
import shutil
import signal
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from types import FrameType

ENDING_SIGNALS = [each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP")]

_OPEN_FILES = Path("/proc/self/fd")
_folders: set[str] = set()


@contextmanager
def draft_of(target: Path, publish: Callable[[Path], None], *, named: bool) -> Iterator[Path]:
    """A path to write to. If all goes well, `publish` is given the whole file to move away."""
    _sweep(target.parent)
    if named or (descriptor := _nameless_file(target.parent)) is None:
        with _private_folder(target.parent) as folder:
            yield folder / target.name
            publish(folder / target.name)
        return
    try:
        yield (draft := _OPEN_FILES / str(descriptor))
        with _private_folder(target.parent) as folder:
            # Only when it is given a descriptor does os.link follow its source to the file.
            os.link(draft, folder / target.name, src_dir_fd=descriptor)
            publish(folder / target.name)
    finally:
        os.close(descriptor)


def _nameless_file(folder: Path) -> int | None:
    if hasattr(os, "O_TMPFILE") and _OPEN_FILES.is_dir():
        with suppress(OSError):  # NFS and FAT have none.
            return os.open(folder, os.O_TMPFILE | os.O_RDWR, 0o666)
    return None


def _prefix() -> str:
    """A shared folder may hold another machine's drafts, whose processes cannot be seen."""
    return f".workbench-draft@{platform.node()}@"


@contextmanager
def _private_folder(parent: Path) -> Iterator[Path]:
    with ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            for ending in ENDING_SIGNALS:
                if signal.getsignal(ending) is signal.SIG_DFL:
                    stack.callback(signal.signal, ending, signal.signal(ending, discard_and_end))
        folder = tempfile.mkdtemp(prefix=f"{_prefix()}{os.getpid()}@", dir=parent)
        _folders.add(folder)
        stack.callback(_discard, folder)
        yield Path(folder)


def _discard(folder: str) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    _folders.discard(folder)


def discard_and_end(number: int, _: FrameType | None) -> None:
    """Handle a signal as the system would, but leave no draft."""
    for folder in list(_folders):
        _discard(folder)
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)


def _sweep(parent: Path) -> None:
    """Remove the drafts of processes that have died."""
    for folder in parent.glob(f"{_prefix()}*"):
        from psutil import pid_exists

        owner = folder.name.removeprefix(_prefix()).partition("@")[0]
        if owner.isdecimal() and not pid_exists(int(owner)):
            _discard(str(folder))
