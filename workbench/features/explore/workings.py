"""An association score worked out with its own numbers."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from workbench.results import Block
from workbench_analysis.counts.association import Measure, Tables

DEFINITION = """\
O is a cell's observed count, and E the count expected if the words were independent.

pmi             log2(P(w1 w2) / (P(w1) P(w2)))
chi-square      Σ (O - E)² / E
log-likelihood  2 Σ O ln(O / E)
t-score         (O - E) / √O, for the cell with both words
log-dice        14 + log2(2 f(w1 w2) / (f(w1) + f(w2)))

`score` is the measure that ranks the list. Hiding punctuation or stop words hides rows, and \
changes no count."""


def workings(tokens: Sequence[str], tables: Tables, index: int, measure: Measure) -> list[Block]:
    table = tables.take(np.array([index]))
    cells = [(round(seen[0]), float(expected[0])) for seen, expected in table.cells()]
    score = f"{table.score(measure)[0]:,.3f}"
    return [_grid(tokens, cells), f"{measure} = {_filled_in(table, cells, measure)} = {score}"]


def _grid(tokens: Sequence[str], cells: list[tuple[int, float]]) -> Block:
    *earlier, last = tokens
    sides = [(token, f"not {token}") for token in earlier] or [("in a window", "elsewhere")]
    shown = [f"{seen:,} ({expected:,.2f})" for seen, expected in cells]
    return [
        {"observed (expected)": ", ".join(names), last: there, f"not {last}": absent}
        for names, there, absent in zip(product(*sides), shown[::2], shown[1::2], strict=True)
    ]


def _filled_in(table: Tables, cells: list[tuple[int, float]], measure: Measure) -> str:
    together, expected = cells[0]
    match measure:
        case "pmi":
            chance = " × ".join(f"{single[0]:,.0f}/{table.tokens:,}" for single in table.singles)
            return f"log2(({together:,}/{table.slots:,}) / ({chance}))"
        case "chi-square":
            return " + ".join(f"({o:,} - {e:,.4g})²/{e:,.4g}" for o, e in cells if e)
        case "log-likelihood":
            return "2 × ({})".format(
                " + ".join(f"{o:,} ln({o:,}/{e:,.4g})" for o, e in cells if o and e)
            )
        case "t-score":
            return f"({together:,} - {expected:,.4g}) / √{together:,}"
        case "log-dice":
            sizes = " + ".join(f"{size[0]:,.0f}" for size in table.frequencies)
            return f"14 + log2({table.n} × {together:,} / ({sizes}))"
