"""Where tokens stand in their text. The store keeps no offsets: they are found again here."""

import html
import re
from collections.abc import Sequence

import numpy as np

from workbench_analysis.arrays import Ints, bounds_of
from workbench_analysis.text.forms import INVISIBLE

IS_SPACE = np.array([chr(code).isspace() for code in range(0x3002)])
_STRAIGHT_QUOTE = re.compile(r""""|``|\'\'""")
_ENTITY = re.compile(r"\s*(\S*?&#?\w+;)")
_STRAY_INVISIBLE = re.compile(rf"(?<![^\s!-/:-@“”«»。，])[{INVISIBLE}]+")
"""Most of those that the default tokenizer passes over."""
# A token that is not found must not cost a search of all the rest of a book.
_REACH = 20_000


def token_offsets(text: str, tokens: Sequence[str]) -> tuple[Ints, Ints]:
    """The half-open code-point span of each token."""
    return (
        _laid_along(text, tokens)
        or _laid_along(_STRAY_INVISIBLE.sub(lambda run: " " * len(run[0]), text), tokens)
        or _searched(text, tokens)
    )


def _laid_along(text: str, tokens: Sequence[str]) -> tuple[Ints, Ints] | None:
    """The quick way, if the tokens are all of the text but its spaces."""
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
    inked = np.flatnonzero(~IS_SPACE.take(codes, mode="clip"))
    if codes[inked].tobytes() != "".join(tokens).encode("utf-32-le", "surrogatepass"):
        return None
    bounds = bounds_of(np.fromiter(map(len, tokens), np.int64, len(tokens)))
    return inked[bounds[:-1]], inked[bounds[1:] - 1] + 1


def _searched(text: str, tokens: Sequence[str]) -> tuple[Ints, Ints]:
    """For tokenizers that skip some of the text, or respell quotes and HTML entities."""
    spans = []
    end = 0
    for index, token in enumerate(tokens):
        entity = _ENTITY.match(text, end, end + len(token) + 40)
        if token in ("``", "''") and (quote := _STRAIGHT_QUOTE.search(text, end, end + _REACH)):
            start, end = quote.span()
        elif entity and _is_decoded(entity[1], "".join(tokens[index : index + 3]), token):
            start, end = entity.span(1)
        elif (start := text.find(token, end, end + len(token) + _REACH)) >= 0:
            end = start + len(token)
        else:
            start = end
        spans.append((start, end))
    starts, ends = np.array(spans, np.int64).reshape(-1, 2).T
    return starts, ends


def _is_decoded(written: str, upcoming: str, token: str) -> bool:
    """Whether a token stands for text that ends in an entity, and not for the entity's start."""
    return token.startswith(html.unescape(written)) and not upcoming.startswith(written[:-1])
