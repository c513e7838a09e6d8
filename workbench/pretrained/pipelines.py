"""Loading a user's spaCy pipeline, and who has to agree to that. Nothing is ever downloaded."""

import shlex
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from workbench_data.errors import WorkbenchError, listed
from workbench_data.paths import expanded_path
from workbench_data.progress import Progress

_agreed_folders: set[str] = set()


@dataclass(frozen=True)
class Pipeline:
    name: str
    """A package's, or a folder's whole path."""
    nlp: Any

    @property
    def version(self) -> str:
        return str(self.nlp.meta.get("version", ""))

    @property
    def language(self) -> str:
        return str(self.nlp.lang)


def installed_pipelines() -> list[str]:
    """spaCy would import any other package too, if it were given its name."""
    from importlib.metadata import entry_points

    return sorted(entry_points(group="spacy_models").names)


def named_pipeline(given: str, progress: Progress) -> Pipeline:
    """One that the user has just named."""
    _require_extra()
    if given in installed_pipelines():
        return _loaded(given, progress)
    folder = expanded_path(given).resolve()
    if not (folder / "config.cfg").is_file():
        raise _missing(given)
    _agreed_folders.add(str(folder))
    return _loaded(str(folder), progress)


def recorded_pipeline(name: str, ask: Callable[[str], bool], progress: Progress) -> Pipeline:
    """One that a store names, and a store may be anyone's.

    A pipeline that the user has installed is loaded, and one in a folder only if they agree.
    """
    _require_extra()
    if name in installed_pipelines():
        return _loaded(name, progress)
    folder = expanded_path(name)
    if not (folder.is_absolute() and (folder / "config.cfg").is_file()):
        raise _missing(name)
    if name not in _agreed_folders:
        with suppress(WorkbenchError):  # Nobody is there to answer.
            if ask(f"Annotate the new text with the spaCy pipeline in {name!r}? It can run code."):
                _agreed_folders.add(name)
    if name not in _agreed_folders:
        raise WorkbenchError(
            f"The pipeline in {name!r} is loaded only if you name it or agree to it.",
            "If you trust it, give it as --spacy.",
        )
    return _loaded(name, progress)


def _require_extra() -> None:
    from importlib.util import find_spec

    if find_spec("spacy") is None:
        raise WorkbenchError(
            "This needs spaCy, which is not installed.",
            "Run: pip install 'text-workbench[spacy]'",
        )


def _missing(name: str) -> WorkbenchError:
    installed = installed_pipelines()
    example = name if name.isidentifier() and name.count("_") > 1 else "en_core_web_sm"
    return WorkbenchError(
        f"No spaCy pipeline named {name!r} is installed, and no folder of that name holds one.",
        (f"You have: {listed(installed)}. " if installed else "")
        + f"To get one, run: python -m spacy download {shlex.quote(example)}",
    )


def _loaded(name: str, progress: Progress) -> Pipeline:
    progress(f"Loading {name}", 0, None)
    is_folder = name in _agreed_folders
    changed = (expanded_path(name) / "config.cfg").stat().st_mtime_ns if is_folder else 0
    return _opened(name, changed)


@lru_cache(maxsize=1)
def _opened(name: str, changed: int) -> Pipeline:
    """It is kept, for `add --watch`, until its folder is written again."""
    import spacy

    try:
        nlp = spacy.load(name)
    except (OSError, ValueError, ImportError, KeyError) as fault:
        raise WorkbenchError(
            f"spaCy could not load {name!r}: {' '.join(str(fault).split())[:300]}",
            "Check that it is made for this release of spaCy: python -m spacy validate",
        ) from None
    if not nlp.pipe_names:
        raise WorkbenchError(
            f"The pipeline {name!r} only cuts text into tokens.",
            "Give one with a tagger, a parser or an entity recogniser.",
        )
    return Pipeline(name, nlp)
