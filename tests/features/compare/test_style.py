import random
from collections import Counter
from statistics import mean

import numpy as np
import pytest

from workbench_analysis.counts.richness import Richness
from workbench_data.documents import Document


@pytest.mark.parametrize("seed", range(5))
def test_richness_equals_its_plain_definitions(seed):
    rng = random.Random(seed)
    words, window = rng.choices(range(40), k=rng.randint(30, 120)), rng.randint(2, 30)
    richness = Richness(np.array(words))
    assert richness.types == len(set(words))
    assert richness.hapaxes == list(Counter(words).values()).count(1)
    assert richness.growth(np.arange(30)).tolist() == [len(set(words[:n])) for n in range(30)]
    ratios = [len(set(words[i : i + window])) / window for i in range(len(words) - window + 1)]
    assert richness.moving_ttr(window) == pytest.approx(mean(ratios))
    assert richness.moving_ttr(len(words) + 1) is None


def test_groups_are_cut_to_the_length_of_the_shortest(wb, load):
    texts = [("A thing, a thing.", "x"), ("One two three four five six", "y"), ("Go on now!", "x")]
    load("c", [Document(*pair) for pair in texts])
    result = wb.style("c", window=3, phrase_length=2)
    assert result.summary["first"] == 6
    assert result.rows[0] == {
        "group": "x",
        "types": 4,
        "hapaxes": 2,
        "mattr": pytest.approx(10 / 12),
        "mean_sentence": 3,
        "repeats": 1,
        "list_rate": pytest.approx(2 / 6),
    }
    assert result.plot.series[0].y == [0, 1, 2, 2, 2, 3, 4]


def test_a_group_that_is_too_short_is_not_compared(wb, load):
    load("c", ["word " * 100, "word " * 200, "scrap", "!"])
    result = wb.style("c")
    assert [row["types"] for row in result.rows] == [1, 1, None, None]
    assert result.notices[0].startswith("2 of 4 groups have under 100 words")


@pytest.mark.parametrize(("book", "types", "rate"), [(863, 4_987, 0.238), (65238, 5_240, 0.350)])
def test_christie(wb, shared, book, types, rate):
    path = shared / f"test-data/books/{book}-0.txt"
    wb.add("book", path, token_pattern=r"\p{L}+(['’]\p{L}+)*")
    (row,) = wb.style("book", first=50_000).rows
    # How much front matter is kept moves both a little.
    assert row["types"] == pytest.approx(types, abs=5)
    assert 100 * row["list_rate"] == pytest.approx(rate, abs=0.003)


def test_a_profile_has_each_part(wb, load):
    load("c", [Document("Hot tea, hot tea now.", "a", "2001"), Document("No tea", "b", "2002")])
    result = wb.profile("c", "Tea")
    assert [(row["part"], row["item"], row["count"]) for row in result.rows[:-3]] == [
        *(("all", "Tea", 3), ("left", "hot", 2), ("left", "no", 1), ("right", "now", 1)),
        *(("label", "b", 1), ("label", "a", 2), ("year", "2001", 2), ("year", "2002", 1)),
    ]
    assert (result.summary["rank"], result.rows[-1]["item"]) == (1, "No tea")
    assert wb.profile("c", "t*|hot", where="label=a").summary["hits"] == 4
