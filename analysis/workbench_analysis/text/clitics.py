"""Meeting a model that learned "don't" whole, as Brown has it, with text cut as "do n't"."""

import re
from dataclasses import replace

import numpy as np

from workbench_analysis.arrays import Bools, Ints
from workbench_analysis.stream import TokenStream, intern

CLITIC = r"n['’]t|['’](?:s|m|d|ll|re|ve)"
_ALONE = re.compile(CLITIC, re.IGNORECASE)
_ATTACHED = re.compile(rf".+(?:{CLITIC})", re.IGNORECASE)


def _matching(pattern: re.Pattern[str], stream: TokenStream) -> Bools:
    return np.array(
        [("'" in w or "’" in w) and bool(pattern.fullmatch(w)) for w in stream.words], bool
    )


def keeps_clitics(stream: TokenStream) -> bool:
    """Whether a text mostly has its clitics attached to their words."""
    counts = stream.counts()
    return bool(
        counts[_matching(_ATTACHED, stream)].sum() > counts[_matching(_ALONE, stream)].sum()
    )


def join_clitics(stream: TokenStream) -> tuple[TokenStream, Bools]:
    """The text with each clitic joined to the word before, and which tokens begin a word."""
    is_clitic = _matching(_ALONE, stream)[stream.ids]
    is_clitic[stream.sentence_bounds[:-1]] = False
    is_clitic[1:] &= ~is_clitic[:-1]
    places = np.flatnonzero(is_clitic)
    pairs = zip(stream.ids[places - 1].tolist(), stream.ids[places].tolist(), strict=True)
    numbers, joined = intern(stream.words[host] + stream.words[clitic] for host, clitic in pairs)
    ids: Ints = stream.ids.copy()
    ids[places - 1] = len(stream.words) + numbers
    whole = replace(stream, ids=ids, words=[*stream.words, *joined], layers={}).keep(~is_clitic)
    return whole.map_words(str), ~is_clitic
