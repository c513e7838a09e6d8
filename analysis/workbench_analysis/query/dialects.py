"""Telling CQL from the simple syntax, in which brackets and quoted signs are text to be found."""

import re
from collections.abc import Callable, Container, Sequence
from itertools import accumulate

from workbench_analysis.query.cql import NAME, STRATEGY, STRING
from workbench_analysis.text.patterns import UserPattern
from workbench_data.errors import WorkbenchError

_QUOTED_TOKEN = re.compile(r'(?<![^\s(|])"(?:[^"\s]|"")+"(?![^\s)|<])')
_ONLY_IN_CQL = re.compile(
    rf"""\[[\s!(]* (?: {NAME} \s* (?:!?==?|contains|matches) \s* ["'“”„‘’‚\0] | ws\s*\(
        | (?:word|lemma|pos|tag|dep|ent|lc|lemma_lc) \s* (?:!?=|[<>~"]) )
    | (?<![\w\[\]]) \[\] (?![\w\]]) | ^\s* {STRATEGY} | (?<=[\]\0\s]) -[\w:]+-> \s* [\["\0]
    | <{NAME} \s*/> | <{NAME} \s+ {NAME} \s* !?= | <[^\W\d_]+_{NAME} \s* !?= \s* "
    | \bwithin \s* <{NAME} \s* !?=
    | \( \s* (?:meet|union) \s+ (?:[\[(]|\0\s+\0)""",
    re.VERBOSE,
)
_PIECE = re.compile(
    rf"""\s* (?: (?P<string>{STRING}) (?P<repeat>[?*+]|\{{[\d, ]+\}})? | (?P<flag>%[cdl]+\b)
    | <(?P<tag>/?{NAME})> | \) (?P<group>[?*+]|\{{[\d, ]+\}})? | [(|]
    | (?P<other>@|\w+:(?=["'“])|\[\s+\])
    | (?P<bracket>\[\s*{STRING}\s*\]) | (?P<end>;\s*$|::.*)
    | !?within \s+ (?P<scope><?{NAME}>?) (?=\s*(?:;|$|!?within)) )""",
    re.VERBOSE | re.DOTALL,
)
_PATTERN_SIGN = re.compile(r"\.[*+?{]|[\w\])][*+?|]|\w\{\d|\[.+\]|\(\?|\\[.?*+()\[\]$wdp]")


def looks_like_pattern(text: str) -> bool:
    """Whether quoted text is likelier to be an expression, as marr.* is, than a token like mr."""
    if not _PATTERN_SIGN.search(text):
        return False
    try:
        UserPattern(text)
    except WorkbenchError:
        return False
    return True


def is_cql(query: str, is_token: Callable[[str], bool], kinds: Container[str]) -> bool:
    """`kinds` are those of a corpus's regions, and `is_token` tells what it has as a token."""
    if _ONLY_IN_CQL.search(_QUOTED_TOKEN.sub("\0", query)):
        return True
    pieces, place = [], 0
    while piece := _PIECE.match(query, place):
        pieces.append(piece)
        place = piece.end()
    if query[place:].strip():
        return False

    # It can be read both ways, so it is CQL only if the other reading is of no use.
    def each(*groups: str) -> list[str]:
        return [piece[group] for piece in pieces for group in groups if piece[group]]

    texts = [string[1:-1] for string in each("string")]
    has_words = any(text.isalpha() for text in texts)
    is_question = len(pieces) == 1 and each("repeat") == ["?"]
    return (
        any(tag.lstrip("/") in kinds or (tag[0] == "/" and tag != "/s") for tag in each("tag"))
        or any(looks_like_pattern(text) and not is_token(text) for text in texts)
        or (has_words and not is_question and bool(each("repeat", "group", "other", "end")))
        or (has_words and bool(each("scope")))
        or (bool(texts) and (bool(each("flag")) or "s" in each("scope")))
        or bool(each("bracket"))
        or (has_words and _has_open_bar(pieces))
    )


def _has_open_bar(pieces: Sequence[re.Match[str]]) -> bool:
    """One outside brackets with a space before it, as in "a" "man" | "the" "woman"."""
    signs = [piece[0].strip()[0] for piece in pieces]
    depths = accumulate((sign == "(") - (sign == ")") for sign in signs)
    each = zip(pieces, signs, depths, strict=True)
    return any(sign == "|" and piece[0] != "|" and not depth for piece, sign, depth in each)
