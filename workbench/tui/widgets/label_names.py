"""Labels in a list, where a name has more room than in a matrix and should use it all."""

from collections.abc import Sequence

from rich.cells import cell_len

from workbench.results.class_names import short_names
from workbench.results.tables import fitted, shown


def listed_names(labels: Sequence[str], cells: int) -> Sequence[str]:
    """Cut at the end, or else in the middle, if that leaves them all different."""
    names = list(map(shown, labels))
    for end in (0, cells // 3, cells // 2):
        cut = [_cut(name, max(cells - end, 1), end) for name in names]
        if len(set(cut)) == len(cut):
            return cut
    return short_names(labels, cells)


def _cut(name: str, start: int, end: int) -> str:
    if cell_len(name) <= start + end:
        return name
    return fitted(name, start) + fitted(name, end + 1, right=True).lstrip().removeprefix("…")
