"""Plots as PNG or SVG files, through matplotlib where it is installed."""

import io
from importlib.util import find_spec
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from workbench.files.writing import new_file
from workbench.results.tables import shown
from workbench_data.errors import WorkbenchError

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.lines import Line2D

    from workbench.results.plot import Plot, Series

SUFFIXES = (".png", ".svg")
_MOST_NAMES = 24
_MARGIN = 0.02
_LOOKS: dict[str, dict[str, Any]] = {
    "line": {},
    "points": {"linestyle": "", "marker": "o", "markersize": 4},
    "ticks": {"linestyle": "", "marker": "|", "markersize": 8},
    "guide": {"linestyle": "--", "linewidth": 1, "color": "grey"},
    "chosen": {"linestyle": "", "marker": "o", "markersize": 8},
    "marked": {"linestyle": "", "markersize": 5},
    "branches": {"linewidth": 1, "color": "dimgrey"},
}
_SHAPES = "os^DvP*"


def can_draw() -> bool:
    return find_spec("matplotlib") is not None


def save_plot(plot: "Plot | None", path: Path, *, overwrite: bool = False) -> None:
    if plot is None:
        raise WorkbenchError("This result has no plot.")
    if path.suffix.lower() not in SUFFIXES:
        raise WorkbenchError(f"A plot cannot be saved as {path.name!r}.", "Use .png or .svg.")
    if not can_draw():
        raise WorkbenchError("Saving a plot needs matplotlib.", "Run: pip install matplotlib")
    with new_file(path, overwrite=overwrite) as draft:
        _draw(plot, draft, path.suffix[1:].lower(), dpi=150)


def as_png(plot: "Plot") -> bytes:
    """At the size of a notebook's cell."""
    image = io.BytesIO()
    _draw(plot, image, "png", dpi=100)
    return image.getvalue()


def _draw(plot: "Plot", target: Path | IO[bytes], form: str, dpi: int) -> None:
    from matplotlib import rc_context, style
    from matplotlib.figure import Figure
    from matplotlib.ticker import PercentFormatter

    with style.context("tableau-colorblind10"), rc_context({"text.parse_math": False}):
        height = max(7.5 if plot.y_ends else 4.5, 0.18 * len(plot.y_names))
        figure = Figure(figsize=(8, height), layout="constrained")
        axes = figure.subplots()
        drawn = [_draw_series(axes, series, number) for number, series in enumerate(plot.series)]
        axes.set(xlabel=_title(plot.x_label, plot.x_ends), ylabel=_title(plot.y_label, plot.y_ends))
        for axis, is_log, span, is_share in (
            (axes.xaxis, plot.log_x, plot.x_range, plot.x_is_share),
            (axes.yaxis, plot.log_y, plot.y_range, plot.y_is_share),
        ):
            if is_log:
                axes.set(**{f"{axis.axis_name}scale": "log"})
                axis.set_major_formatter("{x:g}")
            if span:
                margin = _MARGIN * (span[1] - span[0])
                axes.set(**{f"{axis.axis_name}lim": (span[0] - margin, span[1] + margin)})
            if is_share:
                axis.set_major_formatter(PercentFormatter(1))
        if plot.x_names:
            places = range(0, len(plot.x_names), len(plot.x_names) // _MOST_NAMES + 1)
            axes.set_xticks(
                places, [shown(plot.x_names[x]) for x in places], rotation=45, ha="right"
            )
        if plot.y_names:
            axes.set_yticks(range(len(plot.y_names)), list(map(shown, plot.y_names)))
            if any(series.style == "branches" for series in plot.series):
                axes.set_ylim(-1, len(plot.y_names))
        elif len(plot.series) > 1:
            axes.legend(drawn, [shown(series.name) for series in plot.series])
        figure.savefig(target, format=form, dpi=dpi)


def _title(label: str, ends: tuple[str, str] | None) -> str:
    return shown(label) + (f"\n{shown(ends[0])}  ←  →  {shown(ends[1])}" if ends else "")


def _draw_series(axes: "Axes", series: "Series", number: int) -> "Line2D":
    [line] = axes.plot(series.x, series.y, **_LOOKS[series.style])
    size = "x-small" if series.style == "marked" else None
    if series.style == "marked":
        line.set_marker(_SHAPES[number % len(_SHAPES)])
    if series.intervals:
        low, high = zip(*series.intervals, strict=True)
        if series.style == "line":
            axes.fill_between(series.x, low, high, color=line.get_color(), alpha=0.15, linewidth=0)
        else:
            axes.vlines(series.x, low, high, color=line.get_color(), linewidth=1)
    for x, y, label in zip(series.x, series.y, series.labels, strict=False):
        axes.annotate(shown(label), (x, y), xytext=(5, 3), textcoords="offset points", size=size)
    return line
