import random
import sys

import pytest

from workbench_analysis.growing import Numbering
from workbench_analysis.text import pieces
from workbench_analysis.text.pieces import PieceTable

SPACES = [chr(code) for code in range(sys.maxunicode) if chr(code).isspace()]
LETTERS = ["a", "b", "abcdefg", "\0", "\x01", "\x7f", "ÿ", "\u200b", "語", "😀", "\ud800"]


@pytest.mark.parametrize("slot_bits", [1, 4, 12])
def test_pieces_are_numbered_as_if_each_were_looked_up(slot_bits, monkeypatch):
    monkeypatch.setattr(pieces, "_SLOT_BITS", slot_bits)
    chance, ours, plain = random.Random(slot_bits), Numbering("\0"), Numbering("\0")
    table = PieceTable(ours)

    def text():
        words = ("".join(chance.choices(LETTERS, k=chance.randrange(6))) for _ in range(8))
        return chance.choice(SPACES).join(words)[: chance.randrange(80)]

    for size in (0, 1, 200, 200, 200):
        texts = [text() for _ in range(size)]
        numbers, bounds = table.numbers(texts)
        found = [numbers[bounds[place] : bounds[place + 1]].tolist() for place in range(size)]
        assert found == [plain.of(text.split()).tolist() for text in texts]
    assert ours == plain
