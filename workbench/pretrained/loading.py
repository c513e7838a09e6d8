"""From a name to a network that runs, and who has to agree to a download on the way."""

import logging
import shlex
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

from workbench.pretrained.folders import revision_of
from workbench.pretrained.identity import (
    DEFAULT,
    OFFERED,
    Downloads,
    Pretrained,
    hub_name,
    require_extra,
)
from workbench_data.errors import WorkbenchError
from workbench_data.paths import expanded_path
from workbench_data.progress import Progress, silent

if TYPE_CHECKING:
    from workbench.pretrained.hub import Download
    from workbench_analysis.classify.classifier import Classifier
    from workbench_analysis.neural.network import Network

_NETWORKS_KEPT = 2
_networks: dict[Pretrained, "Network"] = {}
_loading = Lock()


class NotDownloaded(WorkbenchError):
    def __init__(self, model: Pretrained) -> None:
        super().__init__(
            f"This needs the pretrained model {model.name!r}, which is not on this machine.",
            f"`encoders --download {shlex.quote(model.address)}` fetches it.",
        )


@dataclass(frozen=True)
class Loader:
    """A model that a store or a file names is fetched only if the user agrees, in any mode."""

    progress: Progress = silent
    ask: Callable[[str], bool] = lambda _: False
    downloads: Downloads = "announced"

    def find(self, given: str, *, classifies: bool = False) -> Pretrained:
        """A folder, or NAME or NAME@REVISION on the hub. One that is here is not updated."""
        require_extra()
        if given and (folder := expanded_path(given).resolve()).is_dir():
            return Pretrained(str(folder), revision_of(folder), classifies, is_asked_for=True)
        if (named := hub_name(given)) is None:
            close = get_close_matches(given.lower(), (DEFAULT, *OFFERED), n=1)
            raise WorkbenchError(
                f"There is no folder {given!r}, and that is no name of a model on the hub.",
                f"Did you mean {close[0]!r}?"
                if close
                else "Give --encoder default, or a name such as intfloat/e5-small-v2.",
            )
        return Pretrained(named[0], self._fetched(*named).name, classifies, is_asked_for=True)

    def folder(self, model: Pretrained) -> Path:
        require_extra()
        if model.is_folder:
            return _unchanged(model)
        if model.is_asked_for:
            return self._fetched(model.name, model.revision or None)
        from workbench.pretrained import hub

        if folder := hub.cached(model.name, model.revision or None):
            return folder
        question = f"This needs the model {str(model)!r}. Download it from the hub?"
        if self.downloads == "never" or not self._agrees(question):
            raise NotDownloaded(model)
        return self._announced(hub.planned(model.name, model.revision))

    def network(self, model: Pretrained) -> "Network":
        """Loaded once, whatever store it serves."""
        folder = self.folder(model)
        self.progress(f"Loading {model.name}", 0, None)
        with _loading:
            _networks[model] = _networks.pop(model) if is_loaded(model) else _opened(folder, model)
            for oldest in list(_networks)[:-_NETWORKS_KEPT]:
                del _networks[oldest]
            return _networks[model]

    def _fetched(self, name: str, revision: str | None) -> Path:
        from workbench.pretrained import hub

        if folder := hub.cached(name, revision):
            return folder
        if self.downloads == "never":
            raise NotDownloaded(Pretrained(name, revision or ""))
        self.progress(f"Looking for {name}", 0, None)
        download = hub.planned(name, revision)
        is_asked = self.downloads == "asked" and download.size
        if is_asked and not self._agrees(f"Download {download}?"):
            raise WorkbenchError(f"The model {name!r} was not downloaded.")
        return self._announced(download)

    def _announced(self, download: "Download") -> Path:
        if download.size and self.downloads == "announced":
            logging.getLogger("workbench").warning("Downloading %s.", download)
        return download.fetch(self.progress)

    def _agrees(self, question: str) -> bool:
        with suppress(WorkbenchError):  # Nobody is there to answer.
            return self.ask(question)
        return False


def network_of(classifier: "Classifier", progress: Progress = silent) -> "Network | None":
    """It never downloads. None for a classifier of words alone."""
    if (model := Pretrained.of(classifier.recipe)) is None:
        return None
    network = Loader(progress, downloads="never").network(model)
    if network.dimensions != classifier.encoder.dimensions:
        raise WorkbenchError(f"The classifier does not fit the model {model.name!r}.")
    return network.with_weights(classifier.tuned)


def is_here(model: Pretrained) -> bool:
    """Whether it can be loaded with no download and no question."""
    try:
        Loader(downloads="never").folder(model)
    except WorkbenchError:
        return False
    return True


def is_loaded(model: Pretrained) -> bool:
    return model in _networks


def _unchanged(model: Pretrained) -> Path:
    folder = Path(model.name)
    if not folder.is_dir():
        raise WorkbenchError(
            f"The model's folder {model.name!r} is not there.",
            "Put it back. For a model file, give its new path as --encoder when importing that.",
        )
    if revision_of(folder) != model.revision:
        raise WorkbenchError(
            f"The model in {model.name!r} has changed since this was made with it.",
            "Put its old files back, or make this again.",
        )
    return folder


def _opened(folder: Path, model: Pretrained) -> "Network":
    from workbench_analysis.neural.network import Network

    return Network(folder, model.name, classifies=model.classifies)
