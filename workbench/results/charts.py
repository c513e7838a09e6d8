"""Bars and sparklines, as text."""

from collections.abc import Sequence

_EIGHTHS = " ▏▎▍▌▋▊▉"
_HEIGHTS = " ▁▂▃▄▅▆▇█"


def bar(share: float, cells: int) -> str:
    """That share of so many cells, padded. Anything above nothing shows."""
    eighths = max(round(min(share, 1) * cells * 8), 1) if share > 0 else 0
    whole, part = divmod(eighths, 8)
    return ("█" * whole + _EIGHTHS[part].strip()).ljust(cells)


def sparkline(values: Sequence[float]) -> str:
    top = max(values, default=0) or 1
    return "".join(_HEIGHTS[max(round(8 * value / top), value > 0)] for value in values)
