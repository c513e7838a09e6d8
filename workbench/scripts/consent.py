"""Which files a script may write: new ones in the current folder, and those its user agrees to."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from workbench.corpus.study import Study
from workbench.files.writing import guarded_by, real_path
from workbench_data.errors import WorkbenchError


class FileConsent:
    """It judges real paths as files are opened, so no link, `..` or earlier step gets round it."""

    def __init__(self, study: Study, *, yes: bool) -> None:
        self._ask, self._yes = study.ask, yes
        self._current_folder = real_path(Path())
        self._agreed: dict[Path, str] = {}
        self._scripts_own: set[Path] = set()

    def risk(self, path: Path) -> str:
        """Why writing there needs consent, as in "overwrites thesis.md"; empty if it needs none."""
        target = real_path(path)
        is_inside = target.is_relative_to(self._current_folder)
        name = target.relative_to(self._current_folder) if is_inside else target
        if target.is_file():
            return f"overwrites {name}"
        if not is_inside:
            return f"writes {name}, outside the current folder"
        # Shells, git and editors run what they find in hidden files.
        if any(part.startswith(".") for part in name.parts):
            return f"writes the hidden file {name}"
        return ""

    def agree_to(self, path: Path) -> None:
        """Note that the user has been told this path's risk, and has said yes."""
        self._agreed[real_path(path)] = self.risk(path)

    @contextmanager
    def enforced(self, *, besides: Path | None = None) -> Iterator[None]:
        """Ask before any other write, `besides` those in a folder that the user chose."""
        written = []

        def guard(target: Path) -> None:
            if not (besides and target.is_relative_to(besides)):
                self._require(target)
            written.append(target)

        with guarded_by(guard):
            yield
        self._scripts_own.update(written)

    def _require(self, target: Path) -> None:
        risk = self.risk(target)
        if self._yes or target in self._scripts_own or risk in ("", self._agreed.get(target)):
            return
        if self._agreed.get(target.parent) and not target.exists():
            return
        if not self._ask(f"This script {risk}. Let it?"):
            raise WorkbenchError(f"{target} was not written.")
