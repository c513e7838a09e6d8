"""The likeliest split of a hashtag, out of all its splits."""

from math import log

import regex

from workbench_analysis.hashtags.word_model import WordModel
from workbench_analysis.text.language import ENGLISH

_LONGEST = 30
_STRETCH = regex.compile(r"[\p{L}\p{M}\p{N}]+")
_NEW_CAPITAL = regex.compile(r"(?<=\p{Ll})(?=\p{Lu})")
_AFTER_CAPITALS = regex.compile(r"(?<=\p{Lu})(?=\p{Lu}\p{Ll})|(?<=\p{Lu}{2})(?=\p{Ll}{2})")
_DIGIT_EDGE = regex.compile(r"(?<=\d)(?=\D)|(?<=\D)(?=\d)")
_NO_EDGE = regex.compile(r"(?<=\d)(?=\d)|(?=\p{M})")
# Log odds of a cut, beyond what the words say.
_AT_CAPITAL = 7.0
_AT_DIGIT = 3.0
_AT_LAST_CAPITAL = 2.0
_UNMARKED = -5.0
"""Where a writer who marks words with capitals has marked none."""
_ELSEWHERE = -0.5
_NEVER = -50.0

_Split = tuple[float, str, "_Split | None"]
"""A score, the last word, and the split before that word."""


def best_split(tag: str, model: WordModel) -> list[str]:
    """Underscores and other marks always divide words; the model divides the rest."""
    stretches = _STRETCH.findall(tag.replace("'", "").replace("’", ""))
    return [ENGLISH.fold(word) for stretch in stretches for word in _search(stretch, model)]


def _search(written: str, model: WordModel) -> list[str]:
    """Maximise Σ ln P(word | word before) + the odds of each cut, by dynamic programming."""
    text = "".join(character.lower()[0] for character in written)
    cuts = _cut_odds(written)
    unpaired, counted, pairs = log(model.after_any()), model.counts, model.pairs
    # For each place, the best split up to it, and the best that ends in each counted word. Only
    # one of those can overtake the best, by making a pair with the next word.
    leaders: list[_Split | None] = [None] * (len(text) + 1)
    rivals: list[list[_Split]] = [[] for _ in leaders]
    for start in range(len(text)):
        leader = leaders[start]
        base = leader[0] + unpaired + cuts[start] if leader else 0.0
        for stop, alone in enumerate(model.beginnings(text[start : start + _LONGEST]), start + 1):
            word, score, before = text[start:stop], base + log(alone), leader
            if word in counted or stop == len(text):
                for rival in rivals[start]:
                    if f"{rival[1]} {word}" not in pairs:
                        continue
                    paired = rival[0] + cuts[start] + log(model.after(rival[1], word, alone))
                    if paired > score:
                        score, before = paired, rival
                rivals[stop].append((score, word, before))
            if (best := leaders[stop]) is None or score > best[0]:
                leaders[stop] = score, word, before
    words, stop = [], len(text)
    last: _Split | None = max(rivals[-1], key=lambda end: end[0] + log(model.ending(end[1])))
    while last:
        words.append(written[stop - len(last[1]) : stop])
        stop, last = stop - len(last[1]), last[2]
    return words[::-1]


def _cut_odds(written: str) -> list[float]:
    marks_words = bool(_NEW_CAPITAL.search(written))
    odds = [_UNMARKED if marks_words and c.islower() else _ELSEWHERE for c in written]
    for pattern, value in (
        (_NEW_CAPITAL, _AT_CAPITAL),
        (_AFTER_CAPITALS, _AT_LAST_CAPITAL),
        (_DIGIT_EDGE, _AT_DIGIT),
        (_NO_EDGE, _NEVER),
    ):
        for edge in pattern.finditer(written):
            odds[edge.start()] = value
    return odds
