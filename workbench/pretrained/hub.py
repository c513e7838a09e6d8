"""Models on the Hugging Face hub, kept in its usual cache. Weights come only as safetensors."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import httpx2
import huggingface_hub as hub
from huggingface_hub import errors
from tqdm import tqdm

from workbench.pretrained.folders import FILES, WEIGHTS, has_weights, lacks_safetensors
from workbench_data.errors import WorkbenchError
from workbench_data.progress import Progress

MOST_BYTES = 10_000_000_000
_WANTED: dict[str, Any] = {"allow_patterns": list(FILES)}


class _NoBar(tqdm):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        options.pop("name", None)
        super().__init__(*arguments, **options | {"disable": True})


@dataclass(frozen=True)
class Download:
    name: str
    wanted: str | None
    """The revision as it was asked for. None is the newest."""
    revision: str
    missing: dict[str, int]
    """The size of each file that is not here yet."""

    @property
    def size(self) -> int:
        return sum(self.missing.values())

    def __str__(self) -> str:
        return (
            f"{self.name} ({max(self.size / 1e6, 1):,.0f} MB, revision {self.revision[:7]}) from "
            f"the Hugging Face hub to {hub.constants.HF_HUB_CACHE}"
        )

    def fetch(self, progress: Progress) -> Path:
        done, total, stage = 0.0, self.size, f"Downloading {self.name}"

        class Reporting(_NoBar):
            def update(self, n: float | None = 1) -> None:
                nonlocal done
                progress(stage, done := done + (n or 0), total)

        with _explained(self.name):
            for file in self.missing:
                hub.hf_hub_download(self.name, file, revision=self.revision, tqdm_class=Reporting)
            # This notes which files the revision has, by which `cached` knows that all are here.
            folder = hub.snapshot_download(
                self.name, revision=self.wanted, tqdm_class=_NoBar, **_WANTED
            )
        return Path(folder)


def cached(name: str, revision: str | None) -> Path | None:
    """The folder of a model that is all here, which is named for its revision. It asks no one."""
    try:
        folder = hub.snapshot_download(name, revision=revision, local_files_only=True, **_WANTED)
        if not Path(folder, "modules.json").exists():
            # Another program may have fetched the weights, and not how their tokens are pooled.
            hub.get_cached_repo_tree(name, revision=revision)
    except (OSError, ValueError, errors.CachedRepoTreeNotFoundError):
        return None
    return Path(folder) if has_weights(Path(folder)) else None


def planned(name: str, revision: str | None) -> Download:
    """It asks the hub what there is, and fetches none of it."""
    with _explained(name):
        files = hub.snapshot_download(
            name, revision=revision, dry_run=True, tqdm_class=_NoBar, **_WANTED
        )
    if not any(file.filename in WEIGHTS for file in files):
        raise lacks_safetensors(name)
    missing = {file.filename: file.file_size for file in files if file.will_download}
    download = Download(name, revision, files[0].commit_hash, missing)
    if download.size > MOST_BYTES:
        raise WorkbenchError(
            f"{name!r} is {download.size / 1e9:,.0f} GB; the limit is {MOST_BYTES / 1e9:.0f} GB.",
            "Choose a smaller model.",
        )
    return download


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, httpx2.HTTPError, errors.DryRunError) as fault:
        cause = fault.__cause__ or fault
        if isinstance(cause, errors.RevisionNotFoundError):
            raise WorkbenchError(f"The hub has no such revision of {name!r}.") from None
        is_refused = isinstance(cause, errors.HfHubHTTPError) and cause.response.status_code < 429
        if is_refused or isinstance(cause, errors.HFValidationError):
            raise WorkbenchError(
                f"There is no folder {name!r}, and the hub gives out no model of that name.",
                "Check the name, which is as in intfloat/e5-small-v2. A private or gated model "
                "needs HF_TOKEN. `encoders` lists some.",
            ) from None
        reason = getattr(fault, "strerror", None) or "the hub cannot be reached"
        raise WorkbenchError(
            f"Cannot download {name!r}: {reason}.",
            "Try again, or copy the model's folder from another machine and give its path.",
        ) from None
