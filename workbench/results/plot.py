"""What a plot shows, whether it is drawn in characters or saved as a figure."""

from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike, fspath
from typing import Literal

from workbench.commands.python_wording import PythonWording
from workbench_data.paths import expanded_path


@dataclass(frozen=True)
class Series:
    name: str
    x: Sequence[float]
    y: Sequence[float]
    style: Literal["line", "points", "ticks", "guide", "chosen", "marked", "branches"] = "line"
    """A guide is a faint line to judge the others by, and a chosen point stands out from them.
    Marked points have their series' own shape even where they are named. Branches are a tree's."""
    labels: Sequence[str] = ()
    """Text to write at each point."""
    intervals: Sequence[tuple[float, float]] = ()
    """For each point, the least and the most that y may be."""


@dataclass(frozen=True, repr=False)
class Plot:
    x_label: str
    y_label: str
    series: Sequence[Series]
    log_x: bool = False
    log_y: bool = False
    x_names: Sequence[str] = ()
    """Names for x = 0, 1, 2... where the axis lists categories; likewise `y_names`."""
    y_names: Sequence[str] = ()
    x_range: tuple[float, float] | None = None
    """What the axis spans, if not just the points; likewise `y_range`."""
    y_range: tuple[float, float] | None = None
    x_is_share: bool = False
    """Whether the axis is written in per cent; likewise `y_is_share`."""
    y_is_share: bool = False
    names_regions: bool = False
    """Whether its labels stand for groups of points, and so may hide some to be seen."""
    x_ends: tuple[str, str] | None = None
    """What a figure says of the low and the high end of the axis; likewise `y_ends`."""
    y_ends: tuple[str, str] | None = None

    def save(self, path: str | PathLike[str], *, overwrite: bool = False) -> None:
        """Write it as .png or .svg. It needs matplotlib."""
        from workbench.results.figures import save_plot

        with PythonWording(None, [path]).of_errors():
            save_plot(self, expanded_path(fspath(path)), overwrite=overwrite)

    def __repr__(self) -> str:
        from workbench.results.figures import can_draw

        lacking = "" if can_draw() else ", which needs matplotlib to be shown"
        return f"<plot of {self.y_label!r} against {self.x_label!r}{lacking}>"

    def _repr_png_(self) -> bytes | None:
        from workbench.results.figures import as_png, can_draw

        return as_png(self) if can_draw() else None
