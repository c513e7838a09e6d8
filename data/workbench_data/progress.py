"""How slow work in any layer reports where it is."""

from collections.abc import Callable

Progress = Callable[[str, float, float | None], None]
"""Called with (stage, done, total or None). It is also the cancel point: it may raise."""


def silent(stage: str, done: float, total: float | None) -> None:
    """The progress callback for callers that show none."""


def within(progress: Progress, stage: str, start: float, stop: float, total: float) -> Progress:
    """For a part of some work that runs from `start` to `stop`, and counts in units of its own."""

    def report(own: str, done: float, of: float | None) -> None:
        if of:
            progress(stage, start + (stop - start) * done / of, total)
        else:
            progress(own, done, None)

    return report
