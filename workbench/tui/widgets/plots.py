"""Plots drawn in characters: lines in braille dots, and points, ticks and labels in cells."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
from rich.cells import cell_len
from rich.text import Text
from textual.widget import Widget

from workbench.results.panels import Panel
from workbench.results.plot import Plot, Series
from workbench.results.tables import fitted, shown
from workbench.tui import styles
from workbench_analysis.arrays import Floats

_MARKERS, _SIGNS = "ox+*#@%&=~", "*+#@%&=~^$"
_LOOKS = {"guide": ("dim", "⠒"), "chosen": ("bold color(166)", "●")}
_DOTS = ((0x01, 0x02, 0x04, 0x40), (0x08, 0x10, 0x20, 0x80))
_BRAILLE = 0x2800
_CELLS_BETWEEN_MARKERS, _CELLS_BETWEEN_INTERVALS = 12, 5
_DOTS_BETWEEN_A_GUIDES = 3


class PlotView(Widget):
    VIEW = Plot
    ALLOW_SELECT = False
    natural_height = 12

    def __init__(self, panel: Panel | None = None) -> None:
        super().__init__()
        self._plot = panel.view if panel and isinstance(panel.view, Plot) else None

    def show(self, plot: Plot | None) -> None:
        self._plot = plot
        self.refresh()

    def render(self) -> Text:
        return draw(self._plot, self.size.width - 1, self.size.height) if self._plot else Text()


@dataclass(frozen=True)
class _Axis:
    low: float
    high: float
    log: bool
    names: Sequence[str]
    is_share: bool

    @classmethod
    def over(cls, values: Floats, log: bool, names: Sequence[str], is_share: bool) -> "_Axis":
        values = np.log10(values) if log else values
        low, high = (0, len(names) - 1) if names else (values.min(), values.max())
        margin = 0.5 if low == high else 0
        return cls(low - margin, high + margin, log, names, is_share)

    def share(self, values: Floats) -> Floats:
        return np.clip(
            ((np.log10(values) if self.log else values) - self.low) / (self.high - self.low), 0, 1
        )

    def ticks(self, most: int) -> list[tuple[float, str]]:
        """Round values, as shares of the axis, with their labels."""
        rough = (self.high - self.low) / max(most - 1, 1)
        steps = 10 ** np.floor(np.log10(rough)) * np.array([1, 2, 5, 10])
        step = np.ceil(rough) if self.names else steps[steps >= rough * 0.999][0]
        if self.log and self.high - self.low >= 1:
            step = max(step, 1)
        places = np.arange(np.ceil(self.low / step), self.high / step + 1e-9) * step + 0.0
        if len(places) < 2 and not self.names:  # One value alone gives no scale.
            return [(0, self._label(self.low, 3)), (1, self._label(self.high, 3))]
        return [
            ((place - self.low) / (self.high - self.low), self._label(place)) for place in places
        ]

    def _label(self, place: float, digits: int = 10) -> str:
        if self.names:
            return shown(self.names[int(place)])
        value = float(f"{10**place:.2g}") if self.log else float(f"{round(place, 10):.{digits}g}")
        if self.is_share:
            return f"{100 * value:g}%"
        return f"{value:,.0f}" if abs(value) >= 10_000 else f"{value:g}"


class _Canvas:
    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = width, height
        self._dots = np.zeros((height, width), int)
        self._cells: dict[tuple[int, int], str] = {}
        self._colours: dict[tuple[int, int], str] = {}
        self.kept: set[tuple[int, int]] = set()
        """The cells of labels and of chosen points, which nothing may hide."""

    def cell(self, x: float, y: float) -> tuple[int, int]:
        return round((1 - y) * (self.height - 1)), round(x * (self.width - 1))

    def put(self, place: tuple[int, int], character: str, colour: str) -> None:
        self._cells[place], self._colours[place] = character, colour

    def line(self, x: Floats, y: Floats, colour: str, *, gap: int = 1) -> None:
        across, down = x * (2 * self.width - 2) + 0.5, (1 - y) * (4 * self.height - 4) + 1.5
        lengths = np.cumsum(
            np.hypot(np.diff(across, prepend=across[0]), np.diff(down, prepend=down[0]))
        )
        along = np.linspace(0, lengths[-1], min(int(lengths[-1]) // gap + 2, 20_000))
        path = np.column_stack([np.interp(along, lengths, across), np.interp(along, lengths, down)])
        for dot_x, dot_y in np.unique(path.round().astype(int), axis=0).tolist():
            place = dot_y // 4, dot_x // 2
            self._dots[place] |= _DOTS[dot_x % 2][dot_y % 4]
            if place not in self._cells:
                self._colours[place] = colour

    def upright(self, x: float, ends: Floats, colour: str) -> None:
        """In the very column of a point's marker."""
        self.line(np.full(2, self.cell(x, 0)[1] / max(self.width - 1, 1)), ends, colour)

    def label(self, place: tuple[int, int], text: str, colour: str, *, covers: bool) -> None:
        """Beside its point if there is room, else above or below it, else not at all.

        One that `covers` is written across its point if it can be, and hides any markers.
        """
        (row, column), size = place, cell_len(text)
        spots = [(row, column + 1), (row, column - size)]
        spots += [(row + away, column - size // 2) for away in (-1, 1)]
        if covers:
            centred = min(max(column - size // 2, 0), self.width - size)
            spots = [*((row + away, centred) for away in (0, -1, 1)), *spots]
        taken = self.kept if covers else self._cells.keys()
        for y, start in spots:
            cells = [(y, x) for x in range(start, start + size)]
            margins = {(y, start - 1), (y, start + size)} - {place}
            is_inside = 0 <= y < self.height and 0 <= start <= self.width - size
            if is_inside and taken.isdisjoint([*cells, *margins]):
                for cell in cells:
                    self.put(cell, text if cell == cells[0] else "", colour)
                self.kept.update(cells)
                for cell in margins if covers else ():
                    self.put(cell, " ", colour)
                return

    def row(self, y: int) -> Text:
        line, glyphs = Text(), [chr(_BRAILLE + d) if d else " " for d in self._dots[y].tolist()]
        for colour, run in groupby(range(self.width), lambda x: self._colours.get((y, x))):
            line.append("".join([self._cells.get((y, x), glyphs[x]) for x in run]), colour)
        return line


def draw(plot: Plot, width: int, height: int) -> Text:
    drawable = [(series, *_points(plot, series)) for series in plot.series]
    if not any(len(x) for _, x, _ in drawable):
        return Text(" Nothing to plot.", styles.FAINT)
    if width < 20 or height < 5:
        return Text(" There is no room for the plot.", styles.FAINT)
    spans = [np.ravel(series.intervals) for series in plot.series]
    xs = np.array(plot.x_range or np.concatenate([x for _, x, _ in drawable]))
    ys = np.array(plot.y_range or np.concatenate([*(y for _, _, y in drawable), *spans]))
    x_axis = _Axis.over(xs, plot.log_x, plot.x_names, plot.x_is_share)
    y_axis = _Axis.over(ys[np.isfinite(ys)], plot.log_y, plot.y_names, plot.y_is_share)
    heading = _legend(plot, width)
    rows = max(height - 2 - len(heading), 2)
    if plot.y_names:
        gaps = max(len(plot.y_names) - 1, 1)
        rows = gaps * min((rows - 1) // gaps, 2) + 1 if gaps < rows else rows
    y_ticks = y_axis.ticks(rows if plot.y_names else max(rows // 2 + 1, 3))
    margin = min(max((cell_len(label) for _, label in y_ticks), default=1), width // 3) + 1
    canvas = _Canvas(width - margin - 1, rows)

    labels = []
    is_alone = sum(series.style not in _LOOKS for series in plot.series) == 1
    for number, (series, x, y) in enumerate(drawable):
        colour, marker = _look(plot, number)
        # The intervals of many points along a line would hide the lines themselves.
        if len(x) * _CELLS_BETWEEN_INTERVALS <= canvas.width or series.style != "line":
            for at, interval in zip(series.x, series.intervals, strict=False):
                if np.isfinite(interval).all():
                    ends = y_axis.share(np.array(interval))
                    canvas.upright(float(x_axis.share(np.array(at))), ends, f"dim {colour}")
        across, up = x_axis.share(x), y_axis.share(y)
        places = list(map(canvas.cell, across.tolist(), up.tolist()))
        labels += [
            (place, shown(text), colour)
            for place, text in zip(places, series.labels, strict=False)
            if text
        ]
        if series.style == "guide":
            canvas.line(across, up, colour, gap=_DOTS_BETWEEN_A_GUIDES)
            continue
        if series.style == "line" and places:
            canvas.line(across, up, colour)
            # Markers along a line tell it from the others without colour.
            sparse = {(place[1] + 3 * number) // _CELLS_BETWEEN_MARKERS: place for place in places}
            places = [] if is_alone else list(sparse.values())
        for place in places:
            if place not in canvas.kept:
                canvas.put(place, "|" if series.style == "ticks" else marker, colour)
        canvas.kept.update(places if series.style == "chosen" else ())
    for label in labels:
        canvas.label(*label, covers=plot.names_regions)

    names = {canvas.cell(0, share)[0]: label for share, label in y_ticks}
    lines = [
        Text.assemble(
            (fitted(names.get(y, ""), margin, right=True) + "│┤"[y in names], styles.FAINT),
            canvas.row(y),
        )
        for y in range(rows)
    ]
    return Text("\n", no_wrap=True).join([*heading, *lines, *_foot(x_axis, canvas.width, margin)])


def _points(plot: Plot, series: Series) -> tuple[Floats, Floats]:
    x, y = np.array(series.x, float), np.array(series.y, float)
    kept = (
        np.isfinite(x)
        & np.isfinite(y)
        & ((x > 0) | (not plot.log_x))
        & ((y > 0) | (not plot.log_y))
    )
    return x[kept], y[kept]


def _look(plot: Plot, number: int) -> tuple[str, str]:
    series = plot.series[number]
    if series.style in _LOOKS:
        return _LOOKS[series.style]
    number -= sum(each.style in _LOOKS for each in plot.series[:number])
    colour = styles.CATEGORIES[0 if plot.y_names else number % len(styles.CATEGORIES)]
    # Beside a word, a letter would read as part of it.
    if series.style == "marked":
        return colour, _SIGNS[number % len(_SIGNS)]
    is_named = series.style == "points" and 2 * sum(map(bool, series.labels)) > len(series.x)
    return colour, "·" if is_named else _MARKERS[number % len(_MARKERS)]


def _legend(plot: Plot, width: int) -> list[Text]:
    axes = " by ".join(filter(None, (plot.y_label, plot.x_label)))
    lines = [Text(f" {shown(axes)} ", "none")]
    lines[0].stylize(styles.FAINT)
    for number, series in enumerate(
        plot.series if len(plot.series) > 1 and not plot.y_names else ()
    ):
        if not series.name:
            continue
        colour, marker = _look(plot, number)
        entry = Text.assemble(" ", (f"{marker} {shown(series.name)[:30]}", colour), " ")
        if lines[-1].cell_len + entry.cell_len > width:
            lines.append(Text())
        lines[-1] += entry
    return lines[:3]


def _foot(axis: _Axis, width: int, margin: int) -> list[Text]:
    longest = max(map(cell_len, axis.names), default=4 if axis.is_share else 8)
    rule, labels = ["─"] * width, ""
    for share, label in axis.ticks(width // (min(longest, 16) + 2) + 1):
        column, size = round(share * (width - 1)), min(cell_len(label), 16)
        start = min(max(margin + 1 + column - size // 2, 0), margin + 1 + width - size)
        if start > cell_len(labels):
            rule[column] = "┬"
            labels += " " * (start - cell_len(labels)) + fitted(label, max(size, 1))
    return [Text(" " * margin + "└" + "".join(rule), styles.FAINT), Text(labels, styles.FAINT)]
