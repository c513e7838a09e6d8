"""What the columns hold in a file with a token on each line, which never names them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, zip_longest
from typing import Self

from workbench_storage.formats.given_tokens import TAG, Annotations

SENTENCE_ENDS = frozenset(".!?。！？")
"""The tokens that end a sentence where a file does not mark them."""

_IOB = re.compile(r"O|[BIESLU](?:-\S+)?")
_PHRASE = re.compile(r"O|[BIES]-(?:[NVP][PC]|AD[JV]P|SBAR|PRT|CONJP|INTJ|LST|UCP)|[BI]")
_TAG = re.compile(r"[A-Z][A-Z\d]\S*|[A-Z][a-z]{0,3}|[^\w\s]\S*")
_NO_VALUE = ("_", "<unknown>", "-X-")
_PLACES_FOR_A_NUMBER = 3

Cells = Sequence[str]


@dataclass(frozen=True)
class TokenColumns:
    word: int
    layers: dict[str, int]
    is_plain: bool
    """Whether a column holds tags, as nothing in a table of texts or a word list does."""

    @classmethod
    def of(cls, sample: Sequence[Cells], names: Sequence[str] = ()) -> Self:
        """Recognised from some lines, unless the file gives `names`."""
        if "form" in names:
            known = {"upos": TAG, "deprel": "dep", "ne": "ent"}
            kept = (pair for pair in enumerate(names) if pair[1] not in ("id", "form", "head"))
            return cls(names.index("form"), {known.get(n, n): at for at, n in kept}, True)
        columns = list(zip(*sample, strict=False))
        numbering = (n for n, c in enumerate(columns[:-1][:_PLACES_FOR_A_NUMBER]) if _counts(c))
        word = next(numbering, -1) + 1
        layers: dict[str, int] = {}
        for at in range(word + 1, len(columns)):
            role = _role(columns[at], columns[word])
            layers[f"column_{at + 1}" if role is None or role in layers else role] = at
        is_plain = not layers.keys().isdisjoint((TAG, "ent", "chunk"))
        if layers and TAG not in layers:
            first = next((name for name in layers if name != "lemma"), None)
            if first:
                layers[TAG] = layers.pop(first) if first.startswith("column") else layers[first]
        return cls(word, layers, is_plain)

    def sentence(self, lines: Sequence[Cells]) -> tuple[Cells, Annotations]:
        columns = list(zip_longest(*lines, fillvalue=""))
        annotations = {
            name: ["" if value in _NO_VALUE else value for value in columns[at]]
            for name, at in self.layers.items()
            if at < len(columns)
        }
        return columns[self.word] if columns else (), annotations


def _counts(column: Cells) -> bool:
    """Whether it numbers the words of each sentence."""
    if len(column) < 2 or not all(cell.isdecimal() and len(cell) < 9 for cell in column):
        return False
    steps = [int(after) - int(before) for before, after in pairwise(column)]
    return 2 * steps.count(1) >= len(steps)


def _role(column: Cells, words: Cells) -> str | None:
    if all(map(_IOB.fullmatch, column)):
        is_chunked = all(map(_PHRASE.fullmatch, column)) and set(column) != {"O"}
        return "chunk" if is_chunked else "ent"
    pairs = [(w.casefold(), cell.casefold()) for w, cell in zip(words, column, strict=True)]
    alike = [word[:2] == cell[:2] or cell == "<unknown>" for word, cell in pairs if word.isalpha()]
    if alike and sum(alike) >= len(alike) / 2:
        return "lemma"
    return TAG if sum(map(bool, map(_TAG.fullmatch, column))) >= 0.9 * len(column) else None
