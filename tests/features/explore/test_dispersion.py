"""Range and Gries's DP, against his own examples and a plain version."""

import random
from collections import Counter, defaultdict

import pytest

from tests.corpus.test_regions import play
from workbench.corpus import chunking, loading
from workbench.features.explore import frequencies, frequency_table
from workbench.results.keys import Key
from workbench_analysis.counts import dispersion
from workbench_data.documents import Document, Region
from workbench_data.errors import WorkbenchError

# From Gries, "Analyzing Dispersion" (2020).
GRIES = [
    "b a m n i b e u p",
    "b a s a t b e w q n",
    "b c a g a b e s t a",
    "b a g h a b e a a t",
    "b a h a a b e a x a t",
]


def measured(result):
    return {row["ngram"]: (row["range"], pytest.approx(row["dp"])) for row in result.rows}


def behind(wb, result, row):
    action = next(action for action in result.actions if action.key is Key.DISPERSION)
    return wb.study.run(action.call(row))


def test_griess_five_parts(wb, load):
    result = wb.freq(load("c", GRIES))
    assert (result.summary["parts"], result.summary["parts_by"]) == (5, "document")
    found = measured(result)
    assert (found["a"], found["b"], found["i"], found["x"]) == (
        (5, 0.18),
        (5, 0.02),
        (1, 0.82),
        (1, 0.78),
    )
    formula, table = result.rows[0].detail()
    assert "range = 5 of 5 documents" in formula and "= 0.180" in formula
    assert sorted(part["count"] for part in table) == [1, 2, 3, 4, 5]
    parts = behind(wb, result, result.rows[0]).rows
    assert [(p["hits"], p["tokens"]) for p in parts] == [(1, 9), (2, 10), (3, 10), (4, 10), (5, 11)]


@pytest.mark.parametrize(
    ("sizes", "counts", "dp"),
    [
        ((200, 200, 200), (3, 3, 3), 0),
        ((200, 200, 200), (9, 0, 0), 2 / 3),
        ((200, 200, 200), (6, 3, 0), 1 / 3),
        ((100, 100, 9_800), (98, 1, 1), 0.97),
        ((100, 100, 9_800), (0, 0, 100), 0.02),
    ],
)
def test_three_parts_of_equal_and_unequal_size(wb, load, sizes, counts, dp):
    load(
        "c",
        ["a " * count + "b " * (size - count) for size, count in zip(sizes, counts, strict=True)],
    )
    assert measured(wb.freq("c", by="document"))["a"][1] == dp


def plain_dispersion(parts, n, marks):
    """Each part is a list of sentences."""
    sizes = {name: sum(map(len, sentences)) for name, sentences in parts.items()}
    seen = defaultdict(Counter)
    for name, sentences in parts.items():
        for sentence in sentences:
            words = ["<s>", *sentence, "</s>"] if marks else sentence
            for start in range(len(words) - n + 1):
                seen[" ".join(words[start : start + n])][name] += 1
    total = sum(sizes.values())
    return {
        gram: (len(own), sum(abs(own[p] / own.total() - sizes[p] / total) for p in parts) / 2)
        for gram, own in seen.items()
    }


@pytest.mark.parametrize("by", [None, "label"])
@pytest.mark.parametrize("chunk", [30, 10**6])
def test_equal_to_a_plain_version(wb, load, monkeypatch, by, chunk):
    monkeypatch.setattr(loading, "_DOCUMENTS_IN_A_BATCH", 3)
    monkeypatch.setattr(chunking, "TOKENS_IN_A_CHUNK", chunk)
    monkeypatch.setattr(dispersion, "_IN_A_PIECE", 25)
    rng, documents, parts = random.Random(0), [], defaultdict(list)
    for number in range(40):
        sentences = [rng.choices("aaabbcdef", k=rng.randint(1, 9)) for _ in range(rng.randrange(4))]
        label = rng.choice(["x", "y", "z", None])
        documents.append(Document("\n".join(map(" ".join, sentences)), label))
        parts[label if by else number] += sentences
    load("c", documents, "whitespace")
    for n, marks in (1, False), (1, True), (2, True), (3, False), (5, False):
        expected = plain_dispersion(parts, n, marks)
        result = wb.freq("c", n=n, sentence_marks=marks, by=by)
        assert measured(result) == expected
        by_column = zip(*result.rows.columns_at(["ngram", "range", "dp"], slice(None)), strict=True)
        assert {gram: (spread, pytest.approx(dp)) for gram, spread, dp in by_column} == expected
        assert f"= {result.rows[-1]['dp']:.3f}" in result.rows[-1].detail()[0]


def test_lists_are_filtered_and_sorted_by_dispersion(wb, load):
    load("c", GRIES)

    def listed(**options):
        return "".join(row["ngram"] for row in wb.freq("c", **options).rows)

    assert listed(min_range=4) == listed(max_dp=0.18) == "abet"
    assert listed(max_dp=0.17) == "be"
    assert listed(sort="dp", min_range=4) == "beat"
    assert listed(sort="range", min_count=3) == "abet"
    assert wb.freq("c", min_range=4).summary["distinct"] == 4
    assert "min_range" in wb.freq("c", min_range=6).empty
    with pytest.raises(WorkbenchError, match="dispersion"):
        wb.freq("c", dispersion=False, sort="dp")
    with pytest.raises(WorkbenchError, match="no field named 'genre'"):
        wb.freq("c", by="genre")


def book(title, chapters):
    text, regions = "", []
    for number, words in enumerate(chapters, 1):
        regions.append(Region("chapter", len(text), len(text + words), {"number": number}))
        text += words
    return Document(text, fields={"title": title}, regions=regions)


def test_a_few_long_documents_are_measured_by_their_chapters(wb, load):
    chapters = ["ann " * 200] + ["so " * 200] * 4
    load("c", [book("One", chapters), book("Two", chapters[::-1])])
    both, one = wb.freq("c"), wb.freq("c", where="title=One")
    assert (both.summary["parts_by"], measured(both)["ann"]) == ("title,chapter", (2, 0.8))
    assert (one.summary["parts_by"], measured(one)["so"]) == ("chapter", (4, 0.2))
    assert "4 of 5 chapters" in one.rows[0].detail()[0]
    assert [part["hits"] for part in behind(wb, one, one.rows[1]).rows] == [200, 0, 0, 0, 0]
    assert measured(wb.freq("c", by="title"))["ann"] == (2, 0)


def test_a_book_without_chapters_is_measured_by_equal_stretches(wb, load):
    result = wb.freq(load("c", ["ann " * 400 + "so " * 1_600]))
    assert "8 of 10 equal stretches" in result.rows[0].detail()[0]
    assert measured(result) == {"so": (8, 0.2), "ann": (2, 0.8)}
    assert behind(wb, result, result.rows[1]).summary["hits"] == 400
    assert measured(wb.freq("c", first=1_000))["ann"] == (4, 0.6)


def test_parts_by_regions_change_no_count(wb, load):
    load("c", [play("One", [[("Ann", "so good"), ("Bo", "so so"), ("Ann", "good night")]])])
    result = wb.freq("c", by="speaker")
    assert measured(result) == {"so": (2, 1 / 3), "good": (1, 1 / 3), "night": (1, 1 / 3)}
    counts = [[row["count"] for row in wb.freq("c", n=2, by=by).rows] for by in (None, "speaker")]
    assert counts[0] == counts[1]


def test_the_head_of_a_large_corpus_reads_no_tokens_unless_asked(wb, load, monkeypatch):
    load("c", GRIES * 30)
    monkeypatch.setattr(frequencies, "QUICKLY_DISPERSED", 10)
    with monkeypatch.context() as patch:
        patch.setattr(chunking.blocks, "read_tokens", None)
        result = wb.freq("c")
        assert list(result.rows[0]) == ["ngram", "count", "per_million"]
    assert "dispersion" in result.notices[0]
    assert "= 0.180" in result.rows[0].preview()[0].text[0]
    monkeypatch.setattr(frequency_table, "Tallier", None)
    key = next(action for action in result.actions if action.key is Key.DISPERSION)
    assert wb.study.run(key.call).rows[0]["dp"] == 0.18
