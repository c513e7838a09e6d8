"""Plots as PNG or SVG files, through matplotlib where it is installed."""

import io
from importlib.util import find_spec
from pathlib import Path
from typing import IO, TYPE_CHECKING

from workbench.files.writing import new_file
from workbench.results.tables import shown
from workbench_data.errors import WorkbenchError

if TYPE_CHECKING:
    from workbench.results.result import Plot

SUFFIXES = (".png", ".svg")
_MOST_NAMES = 24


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

    with style.context("tableau-colorblind10"), rc_context({"text.parse_math": False}):
        figure = Figure(figsize=(8, max(4.5, 0.18 * len(plot.y_names))), layout="constrained")
        axes = figure.subplots()
        drawn = []
        for series in plot.series:
            marker = {"line": "-", "points": "o", "ticks": "|"}[series.style]
            drawn += axes.plot(series.x, series.y, marker, markersize=8 if marker == "|" else 4)
            for x, y, label in zip(series.x, series.y, series.labels, strict=False):
                axes.annotate(shown(label), (x, y), xytext=(3, 3), textcoords="offset points")
        axes.set(xlabel=shown(plot.x_label), ylabel=shown(plot.y_label))
        for axis, is_log in ((axes.xaxis, plot.log_x), (axes.yaxis, plot.log_y)):
            if is_log:
                axes.set(**{f"{axis.axis_name}scale": "log"})
                axis.set_major_formatter("{x:g}")
        if plot.x_names:
            places = range(0, len(plot.x_names), len(plot.x_names) // _MOST_NAMES + 1)
            axes.set_xticks(
                places, [shown(plot.x_names[x]) for x in places], rotation=45, ha="right"
            )
        if plot.y_names:
            axes.set_yticks(range(len(plot.y_names)), list(map(shown, plot.y_names)))
        elif len(plot.series) > 1:
            axes.legend(drawn, [shown(series.name) for series in plot.series])
        figure.savefig(target, format=form, dpi=dpi)
