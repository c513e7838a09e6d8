"""Explore corpora, and train and inspect models of them.

>>> import workbench
>>> workbench.open("study.sqlite").freq("austen", n=2).rows[0]
"""

import os
from typing import TYPE_CHECKING

from workbench_data.errors import WorkbenchError
from workbench_data.progress import Progress, silent

if TYPE_CHECKING:
    from workbench.api import Workbench

__all__ = ["WorkbenchError", "open"]


def open(path: str | os.PathLike[str] | None = None, *, progress: Progress = silent) -> "Workbench":
    """Open a store, making it if need be. Without a path it is the one the command uses."""
    from workbench.api import Workbench

    return Workbench(path, progress=progress)
