"""Meeting a model that learned "don't" whole, as Brown has it, with text cut as "do n't"."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from workbench_analysis.arrays import Bools, Ints
from workbench_analysis.stream import TokenStream, intern
from workbench_analysis.text.encoder import END
from workbench_analysis.text.language import Language
from workbench_analysis.text.tokenizers import Tokenizer, get_tokenizer

CLITIC = r"n['’]t|['’](?:s|m|d|ll|re|ve)"
SPLIT_WORDS = frozenset(("cannot", "gimme", "gonna", "gotta", "lemme", "wanna"))
"""Plain words that a Treebank-style tokenizer cuts in two."""
_ALONE = re.compile(CLITIC, re.IGNORECASE)
_ATTACHED = re.compile(rf".+(?:{CLITIC})", re.IGNORECASE)


def _matching(pattern: re.Pattern[str], words: Sequence[str]) -> Bools:
    return np.array([("'" in w or "’" in w) and bool(pattern.fullmatch(w)) for w in words], bool)


def keeps_clitics(text: TokenStream) -> bool:
    """Whether a text mostly has its clitics attached to their words."""
    # 'd tells nothing, since verse has lov'd however it was cut.
    places = [at for at, w in enumerate(text.words) if ("'" in w or "’" in w) and w[-1] != "d"]
    counts, words = text.counts()[places], [text.words[place] for place in places]
    return bool(counts[_matching(_ATTACHED, words)].sum() > counts[_matching(_ALONE, words)].sum())


@cache
def cutter_for(name: str, language: Language, *, keeps_clitics: bool) -> Tokenizer:
    """The tokenizer of this name, or one like it but for leaving "don't" and "cannot" whole."""
    tokenizer = get_tokenizer(name, language)
    if not keeps_clitics:
        return tokenizer

    def split(chunks: list[str]) -> Iterable[str]:
        tokens = [END]
        for token in tokenizer.rules.split(chunks):
            host = tokens[-1]
            if host != END and (_ALONE.fullmatch(token) or (host + token).lower() in SPLIT_WORDS):
                tokens[-1] += token
            else:
                tokens.append(token)
        return tokens[1:]

    return replace(tokenizer, rules=replace(tokenizer.rules, split=split))


def join_clitics(stream: TokenStream) -> tuple[TokenStream, Bools]:
    """Stored tokens with each clitic joined to the word before, and which tokens begin a word."""
    is_clitic = _matching(_ALONE, stream.words)[stream.ids]
    is_clitic[stream.sentence_bounds[:-1]] = False
    is_clitic[1:] &= ~is_clitic[:-1]
    places = np.flatnonzero(is_clitic)
    pairs = zip(stream.ids[places - 1].tolist(), stream.ids[places].tolist(), strict=True)
    numbers, joined = intern(stream.words[host] + stream.words[clitic] for host, clitic in pairs)
    ids: Ints = stream.ids.copy()
    ids[places - 1] = len(stream.words) + numbers
    whole = replace(stream, ids=ids, words=[*stream.words, *joined], layers={}).keep(~is_clitic)
    return whole.map_words(str), ~is_clitic
