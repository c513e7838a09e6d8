"""Where tokens stand in their text. The store keeps no offsets: they are found again here."""

import re
from collections.abc import Sequence

import numpy as np

from workbench_analysis.arrays import Ints, bounds_of

_IS_SPACE = np.array([chr(code).isspace() for code in range(0x3002)])
_STRAIGHT_QUOTE = re.compile(r""""|``|\'\'""")
_ENTITY = re.compile(r"\s*(\S*?&#?\w+;)")


def token_offsets(text: str, tokens: Sequence[str]) -> tuple[Ints, Ints]:
    """The half-open code-point span of each token."""
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
    inked = np.flatnonzero(~_IS_SPACE.take(codes, mode="clip"))
    if codes[inked].tobytes() != "".join(tokens).encode("utf-32-le", "surrogatepass"):
        return _searched(text, tokens)
    bounds = bounds_of(np.fromiter(map(len, tokens), np.int64, len(tokens)))
    return inked[bounds[:-1]], inked[bounds[1:] - 1] + 1


def _searched(text: str, tokens: Sequence[str]) -> tuple[Ints, Ints]:
    """For tokenizers that skip some of the text, or respell quotes and HTML entities."""
    spans = []
    end = 0
    for token in tokens:
        if token in ("``", "''") and (quote := _STRAIGHT_QUOTE.search(text, end)):
            start, end = quote.span()
        else:
            start = text.find(token, end)
            entity = _ENTITY.match(text, end, end + len(token) + 40)
            if entity and (start < 0 or "&" in text[end : start + 1]) and token != entity[1]:
                start, end = entity.span(1)
            elif start < 0:
                start = end
            else:
                end = start + len(token)
        spans.append((start, end))
    starts, ends = np.array(spans, np.int64).reshape(-1, 2).T
    return starts, ends
