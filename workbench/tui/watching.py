"""Noticing the changes that another process makes to the store, such as `add --watch`."""

from contextlib import suppress
from pathlib import Path

from workbench.tui.glance import Glance

SECONDS_BETWEEN_LOOKS = 2


class StoreWatch:
    def __init__(self, path: Path, glance: Glance) -> None:
        self._path, self._glance = path, glance
        self.catch_up()

    def catch_up(self) -> None:
        """Take the store as it is now for known."""
        self._stamp = self._modified()
        items = self._glance.contents()
        self._revisions = {item.name: item.revision for item in items if item.revision is not None}

    def changed_corpora(self) -> set[str] | None:
        """Their names, since the last look; None if nothing at all was written."""
        if self._modified() == self._stamp and not self._glance.is_behind:
            return None
        before, self._glance.is_behind = self._revisions, False
        self.catch_up()
        return {name for name, _ in before.items() ^ self._revisions.items()}

    def _modified(self) -> int:
        with suppress(OSError):
            return self._path.stat().st_mtime_ns
        return 0
