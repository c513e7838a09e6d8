"""Labels in a list, where a name has more room than in a matrix and should use it all."""

from collections.abc import Sequence

from rich.cells import cell_len

from workbench.results.class_names import shared_start, short_names, words_of
from workbench.results.tables import fitted, shown


def listed_names(labels: Sequence[str], cells: int) -> Sequence[str]:
    """What all begin with gives way first, and then the end or middle, if they still differ."""
    names = list(map(shown, labels))
    if len(names) > 1 and max(map(cell_len, names)) > cells:
        shared = len("".join(shared_start([words_of(name) for name in names])))
        names = [f"…{name[shared:]}" if shared else name for name in names]
    for end in (0, cells // 3, cells // 2):
        cut = [_cut(name, max(cells - end, 1), end) for name in names]
        if len(set(cut)) == len(cut):
            return cut
    return short_names(labels, cells)


def _cut(name: str, start: int, end: int) -> str:
    if cell_len(name) <= start + end:
        return name
    return fitted(name, start) + fitted(name, end + 1, right=True).lstrip().removeprefix("…")
