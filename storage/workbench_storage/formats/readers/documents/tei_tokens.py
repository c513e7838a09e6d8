"""Where words end in XML that has an element for each word, or for each printed line's end."""

from itertools import pairwise
from xml.etree.ElementTree import Element

from workbench_storage.formats.readers.documents.printed.hyphens import HYPHENS, Hyphens

_TOKENS = ("w", "pc", "c", "tok", "token")
_CLOSING = tuple(".,;:!?)]}”’»…%")
_CLITICS = ("n't", "n’t", "'s", "'m", "'d", "'ll", "'re", "'ve")
_OPENING = tuple("([{“‘«¿¡")


def space_tokens(root: Element) -> None:
    """Rewrite the white space between tokens as the text had it, and not the file."""
    tokens = [each for each in root.iter() if each.tag in _TOKENS and not _holds_tokens(each)]
    if sum(token.tag != "c" for token in tokens) < 2 or _stand_among_text(tokens):
        return
    words = ["".join(token.itertext()) for token in tokens]
    tails = {token.tail or "" for token in tokens[:-1]}
    has_joins = any(token.get("join") for token in tokens)
    has_own_spaces = sum(word.endswith(" ") for word in words) * 5 > len(words)
    if {"", " "} <= tails and not has_joins and not has_own_spaces and _are_glued(root):
        return  # The file's spaces are the text's.
    for element in root.iter():
        if element.tag not in _TOKENS and any(e.tag in _TOKENS for e in element.iter()):
            element.text = _unless_blank(element.text)
            for child in element:
                child.tail = _unless_blank(child.tail)
    for token in tokens:
        token.tag = "w"
    if has_own_spaces:
        return
    for (token, word), (following, next_word) in pairwise(zip(tokens, words, strict=True)):
        if has_joins:
            is_joined = token.get("join") in ("right", "both")
            is_joined |= following.get("join") in ("left", "both")
        else:
            is_joined = word in _OPENING or next_word.startswith(_CLOSING) or next_word in _CLITICS
        if not is_joined:
            token.tail = f"{token.tail or ''} "


def join_broken_words(root: Element) -> None:
    """Close up the words that the printed page broke at the end of a line."""
    if root.find(".//lb") is None and root.find(".//pb") is None:
        return
    hyphens = Hyphens(list(filter(None, map(str.strip, root.itertext()))))
    for parent in root.iter():
        for before, element in pairwise([parent, *parent]):
            if element.tag not in ("lb", "pb", "cb"):
                continue
            side = "text" if before is parent else "tail"
            line, following = (getattr(before, side) or "").rstrip(), (element.tail or "").lstrip()
            if element.get("break") == "no":
                line = line.rstrip("".join(HYPHENS))
            elif line.endswith(HYPHENS):
                line = line[:-1] + hyphens.joint(line, following)
            else:
                continue
            setattr(before, side, line)
            element.tail = following
            element.set("break", "no")


def _holds_tokens(element: Element) -> bool:
    return any(child.tag in _TOKENS for child in element)


def _stand_among_text(tokens: list[Element]) -> bool:
    """Whether only some words are marked."""
    return sum(bool(_unless_blank(token.tail)) for token in tokens) * 2 > len(tokens)


def _are_glued(root: Element) -> bool:
    """Whether any token touches the next, as a word does its full stop."""
    pairs = (pair for parent in root.iter() for pair in pairwise(parent))
    return any(a.tag in _TOKENS and b.tag in _TOKENS and not a.tail for a, b in pairs)


def _unless_blank(text: str | None) -> str | None:
    return None if text is None or text.isspace() else text
