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
    from workbench.portable.served import ServedModel

__all__ = ["WorkbenchError", "load_model", "open"]


def open(path: str | os.PathLike[str] | None = None, *, progress: Progress = silent) -> "Workbench":
    """Open a store, making it if need be. Without a path it is the one the command uses."""
    from workbench.api import Workbench

    return Workbench(path, progress=progress)


def load_model(
    path: str | os.PathLike[str], *, encoder: str | os.PathLike[str] | None = None
) -> "ServedModel":
    """The classifier in a file that `export-model` wrote. It needs no store.

    `encoder` is where the folder of its pretrained network now lies, if it was made with one.
    """
    from workbench.portable.model_file import read_model
    from workbench.portable.served import ServedModel
    from workbench_data.paths import expanded_path

    model = read_model(expanded_path(os.fspath(path)))
    return ServedModel(model.with_folder(os.fspath(encoder)) if encoder else model)
