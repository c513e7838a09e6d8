import random
import re
from itertools import pairwise

import numpy as np

from workbench_analysis.neural.passages import Passages
from workbench_analysis.neural.windows import window_cuts


def cuts_of(text, most, piece=r"\w{1,3}|\S"):
    ends = np.array([match.end() for match in re.finditer(piece, text)])
    return window_cuts(text, ends, most), ends


def test_a_text_that_fits_is_one_window():
    assert cuts_of("One two.", 3)[0] == [0, 3]
    assert cuts_of("", 3)[0] == [0, 0]


def test_a_window_stops_at_a_sentence_or_else_at_a_word():
    text = "A b c d. E f g h i j k."
    cuts, ends = cuts_of(text, 8)
    assert [text[: ends[cut - 1]] for cut in cuts[1:-1]] == ["A b c d."]
    text = "abcdef ghijkl mnopqr stuvwx yzabcd"
    cuts, ends = cuts_of(text, 7)
    assert [text[ends[cut - 1]] for cut in cuts[1:-1]] == [" "]


def test_windows_cover_any_text_and_none_is_too_long():
    chance = random.Random(0)
    for _ in range(200):
        text = "".join(chance.choices("abcdefg 。.\n", k=chance.randrange(1, 400)))
        cuts, ends = cuts_of(text + "z", most := chance.randrange(1, 40))
        assert (cuts[0], cuts[-1]) == (0, len(ends))
        assert all(0 < stop - start <= most for start, stop in pairwise(cuts))


def test_a_documents_vector_is_the_mean_of_its_passages():
    vectors = np.array([[1, 0], [0, 1], [1, 0], [0, -1]], np.float16)
    passages = Passages(vectors, np.array([5, 4, 9, 2]), np.array([0, 1, 3, 4]))
    assert passages.starts.tolist() == [0, 0, 4, 0]
    assert passages.by_document().tolist() == [[1, 0], [0.5, 0.5], [0, -1]]
    assert passages.take(np.array([2, 1])).by_document().tolist() == [[0, -1], [0.5, 0.5]]
