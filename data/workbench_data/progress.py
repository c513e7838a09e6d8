"""How slow work in any layer reports where it is."""

from collections.abc import Callable

Progress = Callable[[str, float, float | None], None]
"""Called with (stage, done, total or None). It is also the cancel point: it may raise."""


def silent(stage: str, done: float, total: float | None) -> None:
    """The progress callback for callers that show none."""
