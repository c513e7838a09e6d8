import gzip
import random
from collections import Counter

import numpy as np
import pytest

from workbench_analysis.chunks import Chunks
from workbench_analysis.counts import ngrams, ranking
from workbench_analysis.counts.dispersion import Parts, disperse
from workbench_analysis.stream import TokenStream

LETTERS = "[a-z]+('[a-z]+)*"


def random_documents(seed):
    rng = random.Random(seed)
    return [
        [rng.choices("abcde,", k=rng.randint(1, 8)) for _ in range(rng.randrange(4))]
        for _ in range(60)
    ]


def plain_ngrams(sentences, n):
    return [" ".join(s[i : i + n]) for s in sentences for i in range(len(s) - n + 1)]


@pytest.mark.parametrize("n", [1, 2, 3, 4, 5])
@pytest.mark.parametrize("marks", [False, True])
@pytest.mark.parametrize("punctuation", [False, True])
def test_frequencies_equal_a_plain_count(wb, load, n, marks, punctuation):
    documents = random_documents(n)
    load("c", ["\n".join(map(" ".join, document)) for document in documents], "whitespace")
    counts, ranges = Counter(), Counter()
    for document in documents:
        sentences = [["<s>", *s, "</s>"] if marks else s for s in document]
        found = [gram for gram in plain_ngrams(sentences, n) if punctuation or "," not in gram]
        counts.update(found)
        ranges.update(set(found))
    result = wb.freq("c", n=n, sentence_marks=marks, punctuation=punctuation, documents=True)
    assert [tuple(row.values())[:4] for row in result.rows] == [
        (gram, count, pytest.approx(1e6 * count / counts.total()), ranges[gram])
        for gram, count in sorted(counts.items(), key=lambda item: (-item[1], item[0]))
    ]


@pytest.mark.parametrize("n", [2, 5])
def test_counting_in_parts_and_with_overflowing_keys(n, monkeypatch):
    monkeypatch.setattr(ngrams, "_TOKENS_AT_A_TIME", 50)
    monkeypatch.setattr(ngrams, "_TOKENS_IN_A_PILE", 20)
    monkeypatch.setattr(ngrams, "_KEY_BITS", 8)
    documents = random_documents(0)
    stream = TokenStream.from_documents(documents)
    once = ngrams.count_ngrams(stream, n)
    twice = ngrams.merge_counts([once, once])
    sentences = [sentence for document in documents for sentence in document]
    counted = dict(zip(ngrams.spelled(twice.grams, stream.words), twice.counts, strict=True))
    assert counted == Counter(plain_ngrams(sentences * 2, n))
    spread = disperse(Chunks.of(stream), once, Parts.between(stream.document_bounds))
    ranges = dict(zip(counted, spread.range, strict=True))
    assert ranges == Counter(gram for d in documents for gram in set(plain_ngrams(d, n)))


def test_the_head_of_a_ranking_is_that_of_a_full_sort(monkeypatch):
    monkeypatch.setattr(ranking, "_HEAD", 10)
    rng = np.random.default_rng(0)
    words, scores = [str(n) for n in rng.permutation(200)], rng.integers(8, size=200)
    expected = sorted(range(200), key=lambda word: (-scores[word], words[word]))
    ranked = ranking.Ranking(scores, np.arange(200), words)
    assert ranked.at(range(10)).tolist() == expected[:10]
    assert ranked.order().tolist() == expected


def test_stop_words_and_count_limits(wb, load):
    load("c", ["The cat and the dog. The cat won't sit."])

    def listed(**options):
        return [row["ngram"] for row in wb.freq("c", punctuation=False, **options).rows]

    assert listed(stop_words=False, case=True, min_count=2) == ["cat"]
    assert listed(max_count=1, first=6) == ["and", "cat", "dog"]


def test_zipf_slope_of_a_text_that_obeys_the_law(wb, load):
    load("c", [f"w{rank} " * (2520 // rank) for rank in range(1, 11)])
    result = wb.zipf("c")
    assert result.summary["slope"] == pytest.approx(-1)
    assert result.plot.series[0].y == result.plot.series[1].y


def test_the_published_files_of_austen_in_nltk_tokens(wb, shared):
    wb.add("novels", sorted((shared / "open-data/austen").glob("*.txt")), tokenizer="nltk")
    words = wb.freq("novels", case=True).summary
    assert (words["occurrences"], words["distinct"]) == (853_361, 16_807)
    assert wb.freq("novels", n=2).summary["occurrences"] == 820_073
    rows = wb.collocations("novels", min_token_count=10, case=True).rows[:6]
    assert [(row["ngram"], round(row["score"], 3)) for row in rows] == [
        ("Dr Shirley", 16.011),
        ("& c.", 15.853),
        ("South End", 15.853),
        ("Brunswick Square", 15.815),
        ("Combe Magna", 15.760),
        ("West Indies", 15.493),
    ]


def test_shakespeare_without_its_licence_notices(wb, shared):
    packed = shared / "test-data/books/t8.shakespeare.txt.gz"
    wb.add("plays", packed, token_pattern=f"(?i){LETTERS}")
    assert b"ELECTRONIC" in gzip.decompress(packed.read_bytes())
    assert not wb.kwic("plays", "electronic").rows
    words = [(row["ngram"], row["count"]) for row in wb.freq("plays").rows[:3]]
    assert words == [("the", 27_378), ("and", 26_082), ("i", 20_717)]
    bigrams = {row["ngram"]: row["count"] for row in wb.freq("plays", n=2).rows[:5]}
    assert (bigrams["i am"], bigrams["my lord"]) == (1_855, 1_652)
