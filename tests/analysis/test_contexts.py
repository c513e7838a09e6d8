"""Context counts and PPMI against versions that read as their definitions."""

import math
import random

import numpy as np
import pytest
from scipy import sparse

from workbench_analysis.stream import TokenStream
from workbench_analysis.vectors import contexts, embedding
from workbench_analysis.vectors.contexts import Window, count_contexts, ppmi
from workbench_analysis.vectors.embedding import reduce_rows, typical_contexts
from workbench_analysis.vectors.vocabulary import choose_vocabulary, suggested_min_count
from workbench_data.errors import WorkbenchError


def plain_counts(documents, words, window):
    columns = [*words, "<s>", "</s>"] if window.boundaries else words
    counts = np.zeros((len(words), len(columns)))
    for document in documents:
        whole = [token for sentence in document for token in sentence]
        for span in document if window.within == "sentence" else [whole]:
            tokens = ["<s>", *span, "</s>"]
            for i, word in enumerate(tokens):
                for j, context in enumerate(tokens):
                    if word in words and context in columns and 0 < abs(i - j) <= window.size:
                        weight = 1 / abs(i - j) if window.weighting == "harmonic" else 1
                        counts[words.index(word), columns.index(context)] += weight
    return counts


@pytest.mark.parametrize("seed", range(40))
def test_counts_equal_the_plain_loop_whatever_the_batch(monkeypatch, seed):
    dice = random.Random(seed)
    monkeypatch.setattr(contexts, "BATCH_PAIRS", dice.choice([7, 40, 10_000]))
    documents = [
        [dice.choices("aaaabbbccdefghij", k=dice.randint(1, 9)) for _ in range(dice.randint(0, 3))]
        for _ in range(8)
    ]
    window = Window(
        dice.randint(1, 6),
        dice.choice(["sentence", "document"]),
        dice.choice(["flat", "harmonic"]),
        dice.choice([False, True]),
    )
    stream = TokenStream.from_documents(documents)
    vocabulary = choose_vocabulary(stream.words, stream.counts(), 3)
    expected = plain_counts(documents, vocabulary.words, window)
    assert count_contexts(stream, vocabulary, window).toarray() == pytest.approx(expected, rel=1e-5)


def test_keys_do_not_overflow_on_a_large_vocabulary():
    words = [f"{number:05}" for number in range(70_000)]
    stream = TokenStream.from_documents([[words]])
    counts = count_contexts(stream, choose_vocabulary(words, stream.counts(), 1), Window(2))
    assert counts[[69_998]].indices.tolist() == [69_996, 69_997, 69_999]
    assert counts.sum() == 2 * (69_999 + 69_998)


@pytest.mark.parametrize("smoothing", [1, 0.75])
def test_ppmi_follows_its_formula(monkeypatch, smoothing):
    monkeypatch.setattr(contexts, "BATCH_ROWS", 2)
    table = np.array([[0, 4, 1], [0, 0, 0], [4, 2, 0], [1, 0, 9], [3, 3, 3]], np.float32)
    shares = table.sum(axis=0) ** smoothing / (table.sum(axis=0) ** smoothing).sum()
    expected = [
        [max(math.log2(n / row.sum() / shares[c]), 0) if n else 0 for c, n in enumerate(row)]
        for row in table
    ]
    found = ppmi(sparse.csr_array(table), smoothing).toarray()
    assert found == pytest.approx(np.array(expected), abs=1e-6)


def test_vocabulary_runs_by_falling_count_then_alphabet():
    vocabulary = choose_vocabulary(["z", "rare", "a", "top"], np.array([2, 1, 2, 5]), 2)
    assert vocabulary.words == ["top", "a", "z"]
    assert vocabulary.rows.tolist() == [2, -1, 1, 0]
    with pytest.raises(WorkbenchError, match="commonest occurs 5"):
        choose_vocabulary(["top"], np.array([5]), 6)


def test_suggested_threshold_grows_with_the_corpus():
    assert [suggested_min_count(np.full(10, n)) for n in (3, 500, 10**4, 10**7)] == [1, 2, 5, 100]
    assert suggested_min_count(np.repeat([200, 300], [30_000, 30_000])) == 201


def test_a_row_outside_the_kept_dimensions_stays_zero():
    weights = sparse.csr_array(np.array([[5.0, 4, 0], [4, 5, 0], [0, 0, 0.1], [0, 0, 0]]))
    vectors, values = reduce_rows(weights, 2, 0.5, unit_length=True)
    assert values == pytest.approx([9, 1])
    assert np.linalg.norm(vectors, axis=1) == pytest.approx([1, 1, 0, 0])


def test_shared_contexts_are_typical_of_both_words(monkeypatch):
    monkeypatch.setattr(embedding, "TYPICAL_CONTEXTS", 3)
    counts = sparse.csr_array(np.array([[9.0, 9, 1, 9], [9, 9, 9, 1]]))
    weights = sparse.csr_array(np.array([[1.0, 2, 5, 1], [1, 3, 1, 5]]))
    shared, first, second = typical_contexts(counts, weights).shared(0, 1)
    assert (shared.tolist(), first.tolist(), second.tolist()) == ([1, 0], [2, 1], [3, 1])
