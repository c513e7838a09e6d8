"""An association score worked out with its own numbers."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from workbench.results.rows import Block
from workbench_analysis.counts.association import Measure, Tables

DEFINITION = """\
O is a cell's observed count, and E the count expected if the words were independent.

pmi             log2(P(w1 w2) / (P(w1) P(w2)))
chi-square      Σ (O - E)² / E
log-likelihood  2 Σ O ln(O / E)
t-score         (O - E) / √O, for the cell with both words
log-dice        14 + log2(2 f(w1 w2) / (f(w1) + f(w2)))

`score` is the measure that ranks the list. Hiding punctuation or stop words hides rows, and \
changes no count. With one part of speech, a word's count is of its tokens that have it, and \
the table is still of all the tokens."""


def workings(tokens: Sequence[str], tables: Tables, index: int, measure: Measure) -> list[Block]:
    table = tables.take(np.array([index]))
    return [_grid(tokens, _cells(table)), filled_in(table, measure)]


def filled_in(table: Tables, measure: Measure) -> str:
    """A measure's formula with the numbers of one table."""
    return f"{measure} = {_formula(table, measure)} = {table.score(measure)[0]:,.3f}"


def _cells(table: Tables) -> list[tuple[int, float]]:
    return [(round(seen[0]), float(expected[0])) for seen, expected in table.cells()]


def _figure(expected: float) -> str:
    """Enough digits that the sum can be checked on a calculator."""
    return f"{expected:,.2f}" if expected >= 100 else f"{expected:.5g}"


def _grid(tokens: Sequence[str], cells: list[tuple[int, float]]) -> Block:
    *earlier, last = tokens
    sides = [(token, f"not {token}") for token in earlier] or [("in a window", "elsewhere")]
    shown = [f"{seen:,} ({expected:,.2f})" for seen, expected in cells]
    return [
        {"observed (expected)": ", ".join(names), last: there, f"not {last}": absent}
        for names, there, absent in zip(product(*sides), shown[::2], shown[1::2], strict=True)
    ]


def _formula(table: Tables, measure: Measure) -> str:
    cells = _cells(table)
    together, expected = cells[0]
    match measure:
        case "pmi":
            chance = " × ".join(f"{single[0]:,.0f}/{table.tokens:,}" for single in table.singles)
            return f"log2(({together:,}/{table.slots:,}) / ({chance}))"
        case "chi-square":
            return " + ".join(f"({o:,} - {_figure(e)})²/{_figure(e)}" for o, e in cells if e)
        case "log-likelihood":
            return "2 × ({})".format(
                " + ".join(f"{o:,} ln({o:,}/{_figure(e)})" for o, e in cells if o and e)
            )
        case "t-score":
            return f"({together:,} - {_figure(expected)}) / √{together:,}"
        case "log-dice":
            sizes = " + ".join(f"{size[0]:,.0f}" for size in table.frequencies)
            return f"14 + log2({table.n} × {together:,} / ({sizes}))"
