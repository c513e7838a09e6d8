"""A tree of texts, in box-drawing characters and as a plot's line. The root is on the right."""

from math import nan

from workbench.results.plot import Series
from workbench_analysis.stylometry.tree import Tree

_LEFT, _RIGHT, _UP, _DOWN = 1, 2, 4, 8
_GLYPHS = " ───│┘└┴│┐┌┬│┤├┼"
"""By the sum of the ways in which lines leave a cell."""


def tree_lines(tree: Tree, width: int) -> list[str]:
    """One for each text, from the top down."""
    lines, columns = list(map(int, tree.lines(centred=False))), _columns(tree, width)
    cells = [[0] * width for _ in tree.leaves]
    for node, (upper, lower) in enumerate(tree.joins, len(tree.leaves)):
        for branch in (upper, lower):
            for column in range(columns[branch], columns[node]):
                cells[lines[branch]][column] |= _RIGHT
                cells[lines[branch]][column + 1] |= _LEFT
        for line in range(lines[upper], lines[lower]):
            cells[line][columns[node]] |= _DOWN
            cells[line + 1][columns[node]] |= _UP
    return ["".join(_GLYPHS[cell] for cell in line).rstrip() for line in cells]


def _columns(tree: Tree, width: int) -> list[int]:
    """To scale, but for giving each join a column beyond those of its branches if there is room."""
    size, top = len(tree.leaves), tree.heights[-1] or 1
    columns = [round(height / top * (width - 1)) for height in tree.heights]
    for node, branches in enumerate(tree.joins, size):
        columns[node] = max(columns[node], *(columns[branch] + 1 for branch in branches))
    columns[-1] = min(columns[-1], width - 1)
    for node, branches in reversed(list(enumerate(tree.joins, size))):
        for branch in branches:
            columns[branch] = min(columns[branch], max(columns[node] - 1, 1))
    return columns


def tree_series(tree: Tree) -> Series:
    """The first text is at the greatest y. NaN lifts the pen."""
    places = [len(tree.leaves) - 1 - line for line in tree.lines(centred=True)]
    heights, x, y = tree.heights, list[float](), list[float]()
    for node, (upper, lower) in enumerate(tree.joins, len(tree.leaves)):
        x += [heights[upper], heights[node], heights[node], heights[lower], nan]
        y += [places[upper], places[upper], places[lower], places[lower], nan]
    return Series("", x, y, "branches")
