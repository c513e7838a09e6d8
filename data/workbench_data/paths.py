"""Paths as users type them."""

import os.path
from pathlib import Path


def expanded_path(given: str | Path) -> Path:
    """With `~` for a home folder. As in a shell, a `~name` that is no user's stays as it is."""
    return Path(os.path.expanduser(given))  # noqa: PTH111 - Path's own method raises on such a name
