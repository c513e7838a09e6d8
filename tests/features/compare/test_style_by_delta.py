from itertools import combinations, groupby
from statistics import fmean

import numpy as np
import pytest

from tests.authors import DISPUTED, books, plain_delta, plain_z, text_by
from workbench import WorkbenchError
from workbench.features.compare import styled_texts
from workbench.results.dendrograms import tree_lines
from workbench_analysis.chunks import Chunks
from workbench_analysis.stream import TokenStream
from workbench_analysis.stylometry import table
from workbench_analysis.stylometry.tree import Tree
from workbench_data.documents import Document, Region

TEXTS = {book["title"]: book["text"] for book in [*books(), DISPUTED]}


@pytest.fixture
def case(wb):
    wb.add("case", documents=[*books(), DISPUTED, {"text": "A scrap.", "title": "Scrap"}])
    return wb


@pytest.mark.parametrize(
    "options", [{"mfw": 21}, {"distance": "cosine"}, {"culling": 50}, {"stop_list": "words:the of"}]
)
def test_the_distances_are_the_textbooks(case, options):
    stop = ("the", "of") if "stop_list" in options else ()
    _, z = plain_z(TEXTS.values(), options.get("mfw", 150), options.get("culling", 0), stop)
    scores = {title: z(text) for title, text in TEXTS.items()}
    result = case.style("case", show="distances", **options)
    for row in result:
        own, distance = scores[row["group"]], options.get("distance", "burrows")
        wanted = {title: plain_delta(own, other, distance) for title, other in scores.items()}
        assert {title: row[title] for title in TEXTS} == pytest.approx(wanted, abs=1e-12)
    assert len(result) == 10 and "1 of 11, such as 'Scrap'" in result.notices[0]


def test_the_classifier_measures_as_style_does(wb):
    wb.add("case", documents=books())
    wb.train("case", name="who", model="delta", mfw=21)
    by_run = wb.nearest("who", TEXTS["Ash 0"]).rows[1:]
    by_style = wb.style("case", near="Ash 0", mfw=21)
    assert [row["title"] for row in by_run] == [row["group"] for row in by_style]
    assert [row["delta"] for row in by_run] == pytest.approx([row["delta"] for row in by_style])


@pytest.mark.parametrize("first", [None, 900])
def test_a_text_opens_its_neighbours_then_their_words_then_the_lines(case, first):
    tree = case.style("case", show="tree", mfw=20, first=first)
    authors = [row["colour"].replace("(no label)", "Birch") for row in tree]
    assert sorted(author for author, _ in groupby(authors)) == ["Ash", "Birch", "Cedar"]
    nearest = case.study.run(tree.rows[0].opens)
    assert (nearest.rows[0]["group"], len(nearest)) == (tree.rows[0]["nearest"], 9)
    words = case.study.run(nearest.rows[-1].opens)
    assert sum(row["contribution"] for row in words) == pytest.approx(nearest.rows[-1]["delta"])
    for row in words.rows[:4]:
        side = "a" if row["more_in"] == words.summary["a"] else "b"
        assert len(case.study.run(row.opens)) == row[f"count_{side}"]


def test_the_map_is_the_principal_plane_of_the_z_scores(case):
    words, z = plain_z(TEXTS.values(), 20)
    scores = np.array([z(text) for text in TEXTS.values()])
    variances, axes = np.linalg.eigh(np.cov(scores.T))
    result = case.style("case", show="map", mfw=20)
    x = np.array([row["x"] for row in result])
    assert np.abs(x) == pytest.approx(np.abs(scores @ axes[:, -1]))
    assert result.summary["variance_shown"] == pytest.approx(variances[-2:].sum() / 20)
    pulls = [np.corrcoef(column, x)[0, 1] for column in scores.T]
    assert result.summary["right"][0] == words[np.argmax(pulls)]
    assert [series.name for series in result.plot.series] == ["(no label)", "Ash", "Birch", "Cedar"]


def test_regions_are_texts_and_take_their_documents_colour(wb, load):
    def novel(author):
        first, second = text_by(author, 1), text_by(author, 2)
        chapters = [
            Region("chapter", 0, len(first), {"number": 1}),
            Region("chapter", len(first) + 1, len(first) + 1 + len(second), {"number": 2}),
        ]
        return Document(f"{first}\n{second}", fields={"title": author}, regions=chapters)

    load("novels", [novel("Ash"), novel("Birch")])
    nearest = wb.style("novels", by="title,chapter", near="Ash · 1", mfw=20).rows[0]
    assert (nearest["group"], nearest["colour"], nearest["words"]) == ("Ash · 2", "Ash", 2100)
    row = wb.study.run(nearest.opens).rows[0]
    assert len(wb.study.run(row.opens)) == max(row["count_a"], row["count_b"])


def test_too_many_texts_are_cut_to_the_longest_and_too_few_refused(case, monkeypatch):
    monkeypatch.setattr(styled_texts, "MOST_TEXTS", 4)
    result = case.style("case", show="tree")
    assert len(result) == 4 and "4 longest of 10" in result.notices[1]
    with pytest.raises(WorkbenchError, match="needs two texts"):
        case.style("case", show="map", min_words=5000)
    with pytest.raises(WorkbenchError, match="too short"):
        case.style("case", near="Scrap")


@pytest.mark.parametrize("show", ["tree", "map"])
def test_it_is_saved_as_a_figure(case, tmp_path, show):
    pytest.importorskip("matplotlib")
    case.style("case", show=show).plot.save(path := tmp_path / "figure.svg")
    assert all(title in path.read_text() for title in TEXTS)


def test_a_tree_is_drawn_to_scale():
    places = np.array([0, 2, 10, 14])
    tree = Tree.of(np.abs(places[:, None] - places), "complete")
    assert tree_lines(tree, 8) == ["─┬─────┐", "─┘     │", "──┬────┘", "──┘"]


def test_wards_method_updates_the_distances_themselves():
    points = np.random.default_rng(0).random((8, 3))
    distances = np.abs(points[:, None] - points).mean(axis=2)

    def between(first, second):
        def mean(a, b):
            return fmean(distances[i, j] for i in a for j in b)

        gap = 2 * mean(first, second) - mean(first, first) - mean(second, second)
        return gap * len(first) * len(second) / len(first + second)

    clusters, heights = [(text,) for text in range(8)], []
    while len(clusters) > 1:
        pair = min(combinations(clusters, 2), key=lambda pair: between(*pair))
        heights.append(between(*pair))
        clusters = [*(each for each in clusters if each not in pair), pair[0] + pair[1]]
    assert Tree.of(distances, "ward").heights[8:] == pytest.approx(heights)


def test_words_are_counted_across_chunks(monkeypatch):
    monkeypatch.setattr(table, "_CELLS_AT_A_TIME", 1)
    whole = TokenStream.from_documents([[list(text)] for text in ("aab", "cc", "b", "ab", "ca")])
    parts = [whole.take_documents(np.array(rows)) for rows in ([0, 1], [2], [3, 4])]
    chunks = Chunks(whole.words, np.array([0, 5, 6, 10]), parts.__getitem__)
    counted = table.WordCounts.of(chunks, np.array([0, -1, 1, 0, 1]))
    found = {(text, whole.words[word]): count for text, word, count in zip(*counted, strict=True)}
    assert found == {(0, "a"): 3, (0, "b"): 2, (1, "a"): 1, (1, "b"): 1, (1, "c"): 1}


def test_a_field_that_every_text_has_gives_the_colours(wb):
    first, *rest = books()
    wb.add("case", documents=[first | {"author": "Ann Ash"}, *rest])
    assert {row["colour"] for row in wb.style("case", show="tree")} == {"Ash", "Birch", "Cedar"}
