"""Finding exact words, or a run of characters, as the queries that they amount to."""

import re
from collections.abc import Callable, Sequence

from workbench_analysis.query.finding import find_hits
from workbench_analysis.query.hits import Hits
from workbench_analysis.query.steps import Query, Word
from workbench_analysis.stream import TokenStream


def find_phrase(stream: TokenStream, words: Sequence[str]) -> Hits:
    """Where these words stand in a row, within a sentence. There is at least one word."""
    return find_hits(stream, Query(tuple(map(Word, words))), case=True)


def words_meant(stream: TokenStream, typed: str, cut: Callable[[str], list[str]]) -> list[str]:
    """A typed phrase as it stands if the stream has those words, as it has any that it showed."""
    words = typed.split()
    return words if all(word in stream.words for word in words) else cut(typed)


def find_characters(stream: TokenStream, ngram: str) -> Hits:
    """The runs of words that hold a character n-gram, in which a space is the edge of a word.

    It may reach across sentences, but not across documents.
    """
    patterns = [re.escape(piece) for piece in ngram.strip(" ").split(" ")]
    if not ngram.startswith(" "):
        patterns[0] = f".*{patterns[0]}"
    if not ngram.endswith(" "):
        patterns[-1] = f"{patterns[-1]}.*"
    return find_hits(
        stream, Query(tuple(Word(pattern=pattern) for pattern in patterns), within=()), case=True
    )
