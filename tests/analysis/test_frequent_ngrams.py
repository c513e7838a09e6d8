from collections import Counter

import numpy as np
import pytest
from scipy import sparse

from workbench_analysis.classify import frequent_ngrams as module
from workbench_analysis.classify import shuffled_rows
from workbench_analysis.classify.frequent_ngrams import frequent_ngrams
from workbench_analysis.classify.shuffled_rows import ShuffledRows
from workbench_analysis.stream import TokenStream
from workbench_data.progress import silent


def names_found(blocks, orders, most):
    streams = [TokenStream.from_documents([block]) for block in blocks]
    index = frequent_ngrams(lambda _: streams, orders, most, silent)
    return set(index.names(np.arange(len(index)), " "))


@pytest.mark.parametrize("seed", range(3))
def test_the_most_frequent_ngrams_are_those_of_a_counter(seed):
    random = np.random.default_rng(seed)
    blocks = [[list(map(str, random.zipf(1.5, 6))) for _ in range(30)] for _ in range(8)]
    counts = Counter(
        " ".join(sentence[start : start + n])
        for block in blocks
        for sentence in block
        for n in (1, 2, 3)
        for start in range(7 - n)
    )
    found = names_found(blocks, (1, 3), 40)
    assert sorted(counts[name] for name in found) == sorted(counts.values())[-40:]


def test_a_phrase_that_comes_late_and_thinly_outlasts_a_full_summary(monkeypatch):
    monkeypatch.setattr(module, "COUNTERS", 1)
    words = [f"w{number}" for number in range(8)]
    once_each = [[[first, second] for second in words] for first in words]
    blocks = [*once_each, *[[["w7", "w0"]]] * 6, *once_each[:7]]
    assert "w7 w0" in names_found(blocks, (2, 2), 8)


@pytest.mark.parametrize("is_binary", [False, True])
def test_every_row_comes_back_once_in_another_order(tmp_path, monkeypatch, is_binary):
    monkeypatch.setattr(shuffled_rows, "MOST_BYTES_IN_MEMORY", 100)
    cells = np.random.default_rng(0).integers(4, size=(60, 5)).astype(np.float32)
    cells[7] = 0
    piles = ShuffledRows(30, 0, tmp_path, is_binary=is_binary)
    for rows in np.split(np.arange(60), [1, 25]):
        piles.deal(rows, sparse.csr_array(cells[rows]))
    rows, matrices = zip(*piles, strict=True)
    order = np.concatenate(rows)
    assert sorted(order) == list(range(60)) != order.tolist()
    assert (sparse.vstack(matrices).toarray() == (cells > 0 if is_binary else cells)[order]).all()
    assert not list(tmp_path.iterdir())
    piles.close()
