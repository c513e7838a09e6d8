"""Bundled word lists and tables, read on first use."""

import lzma
from functools import cache
from importlib.resources import files
from typing import Literal

PartOfSpeech = Literal["noun", "verb"]


def lines(name: str) -> list[str]:
    """The lines of one packed lexicon."""
    packed = (files(__name__) / f"{name}.txt.xz").read_bytes()
    return lzma.decompress(packed).decode().strip("\n").split("\n")


@cache
def stop_words() -> frozenset[str]:
    """NLTK's English stop list, with the clitics that tokenizers cut from its words."""
    return frozenset([*lines("stop-words"), "n't", "'s", "'m", "'d", "'ll", "'re", "'ve"])


@cache
def word_list() -> frozenset[str]:
    """NLTK's English word list, in lower case."""
    return frozenset(lines("words"))


@cache
def wordnet_lemmas(part: PartOfSpeech) -> frozenset[str]:
    return frozenset(lines(f"wordnet-{part}"))


@cache
def wordnet_exceptions(part: PartOfSpeech) -> dict[str, list[str]]:
    """The lemmas of irregular forms."""
    return {form: lemmas for form, *lemmas in map(str.split, lines(f"wordnet-{part}-exceptions"))}


@cache
def universal_tags(tagset: Literal["brown", "ptb"]) -> dict[str, str]:
    """The universal tag for each tag. By convention a tag that is missing here is X."""
    return dict(line.split("\t") for line in lines(f"universal-tags-{tagset}"))
