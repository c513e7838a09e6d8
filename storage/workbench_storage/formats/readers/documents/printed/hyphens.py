"""Whether a hyphen at the end of a line belongs to its word, as in well-known, or only broke it."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache, cached_property
from itertools import pairwise

from workbench_data import lexicons

HYPHENS = ("-", "‐", "\xad", "¬")
_HEAD = re.compile(r"(?:[^\W\d_]{1,40}-)?[^\W\d_]{1,40}(?=.\Z)")
_TAIL = re.compile(r"[^\W\d_]+(-(?=\w))?")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_CONJUNCTIONS = {"and", "or", "und", "oder", "bzw", "sowie", "och", "og", "eller"}
_FRENCH_PRONOUNS = {"il", "ils", "vous", "nous", "moi", "toi", "lui", "même", "mêmes", "là"}
_LINES_TO_A_BREAK = 30
_ENDINGS = ("", "s", "es", "d", "ed", "ing", "ly", "er", "ers", "ness")


class Hyphens:
    """The document's own spellings decide, and where it has none, an English word list may."""

    def __init__(self, lines: Sequence[str]) -> None:
        self._lines = lines

    def joint(self, line: str, following: str) -> str:
        """What stands for a line's last hyphen and its end: nothing, "-" or "- "."""
        head, tail = _HEAD.search(line[-83:]), _TAIL.match(following)
        if line[-1] in "\xad¬":
            return ""
        if not head or not tail:
            return "- " if line[-2:-1] in ("", " ") else "-"
        first, second = head[0].rpartition("-")[2], tail[0].rstrip("-")
        is_capitalised = second[0].isupper() and not (first + second).isupper()
        first, second = first.lower(), second.lower()
        solid, hyphenated = self._words[first + second], self._pairs[first, second]
        if solid or hyphenated:
            return "" if solid > hyphenated else "-"
        if is_capitalised or len(first) == 1 or (self._is_english and _is_compound(first, second)):
            return "-"
        if self._may_break_words and self._is_english and _is_english_word(first + second):
            return ""
        if second in _CONJUNCTIONS:
            return "- "
        if not self._may_break_words:
            return "-"
        is_in_chain = "-" in head[0] or bool(tail[1])
        are_words = self._is_word(first, is_in_chain) and self._is_word(second, is_in_chain)
        return "-" if are_words or second in _FRENCH_PRONOUNS else ""

    def _is_word(self, word: str, is_in_chain: bool) -> bool:
        if self._is_english:
            return word in self._words or (len(word) > 2 and _is_english_word(word))
        # Many languages write their compounds solid, so two words are no evidence there.
        return word in self._parts and (is_in_chain or len(word) > 3)

    @cached_property
    def _words(self) -> Counter[str]:
        """Those that no line's end has broken."""
        text = "\n".join(self._lines).lower()
        pieces = Counter(re.sub(r"[-‐\xad¬]\n", "\0", text).split())
        words: Counter[str] = Counter()
        for piece, count in pieces.items():
            for word in () if "\0" in piece else _WORD.findall(piece):
                words[word] += count
        return words

    @cached_property
    def _pairs(self) -> Counter[tuple[str, ...]]:
        pairs: Counter[tuple[str, ...]] = Counter()
        for word, count in self._words.items():
            parts = word.split("-")
            for at in range(len(parts) - 1):
                pairs[tuple(parts[at : at + 2])] += count
        return pairs

    @cached_property
    def _parts(self) -> set[str]:
        return {part for pair in self._pairs for part in pair}

    @cached_property
    def _may_break_words(self) -> bool:
        """Word processors mostly do not, and then only a rare line ends in a hyphen."""
        ends = [(a, b) for a, b in pairwise(self._lines) if a.endswith(HYPHENS)]
        if len(ends) * _LINES_TO_A_BREAK > len(self._lines):
            return True
        halves = ((_HEAD.search(a[-83:]), _TAIL.match(b)) for a, b in ends)
        words = [(head[0] + tail[0]).lower() for head, tail in halves if head and tail]
        known = (w in self._words or (self._is_english and _is_english_word(w)) for w in words)
        return sum(known) * 3 > len(words)

    @cached_property
    def _is_english(self) -> bool:
        commonest = ("the", "and", "of", "to", "that", "with")
        return sum(self._words[word] for word in commonest) * 25 > self._words.total()


def _is_compound(first: str, second: str) -> bool:
    counts = _counts("brown-counts")
    return counts.get(f"{first}-{second}", 0) > counts.get(first + second, 0)


def _is_english_word(word: str) -> bool:
    stems = (word.removesuffix(ending) for ending in _ENDINGS if word.endswith(ending))
    known = _counts("word-counts")
    return any(stem in known or (stem != word and f"{stem}e" in known) for stem in stems)


@cache
def _counts(lexicon: str) -> dict[str, int]:
    counted = (line.split("\t") for line in lexicons.lines(lexicon))
    return {word: int(count) for count, *words in counted for word in words}
