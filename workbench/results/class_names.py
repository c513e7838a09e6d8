"""Classes' names in little room, cut so that they can still be told apart."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate, count, takewhile

from rich.cells import cell_len

from workbench.results.columns import Align, ResultColumn
from workbench.results.tables import fitted, shown

_WORD = re.compile(r"[^\W_]+[\W_]*|[\W_]+")
_SHORTEST_STUB, _FEWEST_CELLS, _CELLS_IN_A_LIST = 3, 4, 16


def short_names(classes: Sequence[str], cells: int) -> tuple[str, ...]:
    """What names share gives way first: "Mortgage / late payment" becomes "Mort…late payment"."""
    return _shortened(tuple(classes), max(cells, _FEWEST_CELLS))


def class_column(name: str, classes: Sequence[str] = (), caption: str = "") -> ResultColumn:
    """A column of whole names, which keeps their ends when cut if their starts are alike."""
    starts = {each[:_CELLS_IN_A_LIST] for each in classes}
    align: Align | None = "right" if len(starts) < len(classes) else None
    return ResultColumn(name, align=align, caption=caption, holds_labels=True)


def words_of(name: str) -> list[str]:
    """Each with the signs and spaces after it."""
    return _WORD.findall(name)


def shared_start(names: Iterable[list[str]]) -> list[str]:
    """The words that all begin with, short of any name's last."""
    columns = zip(*(words[:-1] for words in names), strict=False)
    return [words[0] for words in takewhile(lambda same: len(set(same)) == 1, columns)]


@lru_cache(maxsize=64)
def _shortened(classes: tuple[str, ...], cells: int) -> tuple[str, ...]:
    names = _with_stubs([words_of(shown(name)) for name in classes], cells)
    for keeps_end in (False, True):
        short = tuple(fitted(name, cells, right=keeps_end).strip() for name in names)
        if len(set(short)) == len(short):
            return short
    room = max(cells - len(str(len(names))), 1)
    return tuple(f"{fitted(name, room).rstrip()}{at}" for at, name in enumerate(names, 1))


def _with_stubs(names: list[list[str]], cells: int) -> list[str]:
    """Names, given as words, that start alike keep only a stub of that if any is too long."""
    short = ["".join(words) for words in names]
    groups = defaultdict(list)
    for index, words in enumerate(names):
        if len(words) > 1:
            groups[words[0]].append(index)
    for first, group in groups.items():
        if len(group) > 1 and any(cell_len(short[index]) > cells for index in group):
            shared = shared_start([names[index] for index in group])
            stub = "" if len(group) == len(names) else _stub(first, groups)
            start = min("".join(shared), f"{stub}…", key=cell_len)
            rests = [names[index][len(shared) :] for index in group]
            ends = _with_stubs(rests, cells - cell_len(start))
            room = cells - max(map(cell_len, ends))
            start = max(start, _start_in(room, shared), key=cell_len)
            for index, end in zip(group, ends, strict=True):
                short[index] = start + end
    return short


def _start_in(room: int, words: list[str]) -> str:
    """As many whole words as fit, or else as much of the first."""
    starts = list(accumulate(words))
    if cell_len(starts[-1]) <= room:
        return starts[-1]
    fitting = [start.rstrip() for start in starts if cell_len(start.rstrip()) < room]
    return (
        f"{fitting[-1]}…" if fitting else fitted(starts[-1], room) if room > _SHORTEST_STUB else ""
    )


def _stub(word: str, words: Iterable[str]) -> str:
    """As much of a word as no other begins with."""
    others = [other for other in words if other != word]
    size = next(
        size
        for size in count(_SHORTEST_STUB)
        if size >= len(word) or not any(other.startswith(word[:size]) for other in others)
    )
    return word[:size].rstrip()
