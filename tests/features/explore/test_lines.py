"""Lines for a paper: their citations, offsets and fields, and sorting and counting them."""

import csv
import json
import random
from collections import Counter

import pytest

from tests.corpus.test_regions import play
from tests.features.explore.test_drill_down import EVERY_TOKENIZER, PIECES
from workbench.corpus import chunking, contexts, loading, texts
from workbench.corpus.passages import place_documents
from workbench.features.explore import line_rows
from workbench.results import exports
from workbench.results.citations import Citation
from workbench_data.documents import Document, Region
from workbench_data.errors import WorkbenchError


@pytest.fixture
def plays(load):
    first = [[("Cy", "go home"), ("Ann", "we go away")], [("Cy", "Go"), ("Ann", "back, go on")]]
    return load("plays", [play("Two", first), play("One", [[("Ann", "they went back")]])])


def column(result, name):
    return [row[name] for row in result.rows]


@pytest.mark.parametrize("tokenizer", EVERY_TOKENIZER)
def test_lines_cut_together_are_those_cut_one_by_one(wb, load, monkeypatch, tokenizer):
    monkeypatch.setattr(contexts, "_TOKENS_IN_A_GALLEY", 60)
    for module in contexts, texts:
        monkeypatch.setattr(module, "FEW_DOCUMENTS", 20)
    monkeypatch.setattr(contexts, "_LONG_DOCUMENT", 30)
    rng = random.Random(tokenizer)
    pieces = [*PIECES, " ", "\t", "\xa0", "\x01"]
    load(
        "c",
        [" ".join(rng.choices(pieces, k=rng.choice([0, 1, 9, 25]))) for _ in range(60)],
        tokenizer,
    )
    selection = wb.study.select("c")
    placed = place_documents(selection, selection.document_ids.tolist())
    plain = [
        (document, *each.line(token, token + 1, 3), *each.span(token, token + 1))
        for document, each in placed.items()
        for token in range(len(each.starts))
    ]
    rows = wb.kwic("c", "*", context=3).rows
    assert [tuple(row.values())[:6] for row in rows] == plain
    assert [tuple(row.values())[:6] for row in rows[40:120]] == plain[40:120]


@pytest.mark.parametrize("sort", [None, "label,R1"])
def test_a_long_export_has_the_same_rows(wb, load, monkeypatch, tmp_path, sort):
    monkeypatch.setattr(exports, "_ROWS_BETWEEN_REPORTS", 10)
    monkeypatch.setattr(exports, "_ROWS_IN_A_BATCH", 25)
    monkeypatch.setattr(line_rows, "_MANY_ROWS", 20)
    monkeypatch.setattr(line_rows, "PAGE", 5)
    monkeypatch.setattr(line_rows, "_SORTED_ROWS_AT_A_TIME", 60)
    load("c", [Document(f'"w{n % 7}", x =w{n}', "ab"[n % 2], fields={"n": n}) for n in range(130)])
    lines = wb.kwic("c", "x", sort=sort)
    one_by_one = [lines.rows[place] for place in range(len(lines))]
    lines.save(tmp_path / "lines.json")
    assert json.loads((tmp_path / "lines.json").read_text())["rows"] == one_by_one
    lines.save(tmp_path / "lines.csv")
    with (tmp_path / "lines.csv").open(encoding="utf-8-sig", newline="") as file:
        cells = list(csv.DictReader(file))
    assert cells == [
        {n: ("'" * (str(v)[0] == "=") + str(v)) for n, v in r.items()} for r in one_by_one
    ]


def test_a_line_has_its_offsets_citation_and_fields(wb, plays):
    [line] = wb.kwic(plays, "away", context=1).rows
    place = {"start": 14, "end": 18, "citation": "Two, act 1, Ann"}
    fields = {"title": "Two", "act": 1, "speaker": "Ann", "speech": "true", "act_title": "A1"}
    assert line == {"document": 1, "left": "go", "match": "away", "right": "Go", **place, **fields}


def test_a_play_is_cited_by_act_and_scene_and_a_novel_by_its_volume_only_if_need_be(wb, load):
    def region(kind, start, stop, number):
        return Region(kind, start, stop, {"number": number})

    volumes = [region("volume", 0, 1, 1), region("chapter", 0, 1, 1), region("volume", 2, 3, 2)]
    texts = {
        "Play": [region("act", 0, 3, 3), region("scene", 2, 3, 1)],
        "Through": [*volumes, region("chapter", 2, 3, 2)],
        "Anew": [*volumes, region("chapter", 2, 3, 1)],
    }
    load("c", [Document("a b", fields={"title": t}, regions=r) for t, r in texts.items()])
    cited = column(wb.kwic("c", "b"), "citation")
    assert cited == ["Play 3.1", "Through, ch. 2", "Anew, vol. 2, ch. 1"]


def test_without_a_title_a_line_is_cited_by_what_is_known(wb, load, write):
    load("c", [Document("a", "pos", "2014-03-09T10:00:00"), "a"])
    wb.add("c", write("essay.txt", "a"), unit="file")
    cited = column(wb.kwic("c", "a"), "citation")
    assert cited[:2] == ["no. 1, pos, 2014-03-09", "no. 2"] and cited[2].startswith("essay")


def test_a_short_citation_keeps_its_numbers():
    cited = Citation("Twelfth Night 3.1, Sir Toby", "Twelfth Night", "3.1", "Sir Toby")
    assert [cited.within(n) for n in (30, 20, 15, 13)] == [
        cited,
        "Twelfth… 3.1 Sir To…",
        "Twel… 3.1 Sir…",
        "Twelfth… 3.1",
    ]


def test_a_field_with_the_name_of_a_column_overwrites_nothing(wb, load):
    fields = [{"match": game, "start": 9, "R1": "r", "tag": game} for game in ("b", "a")]
    load("c", [Document("x y", fields=own) for own in fields])
    line = wb.kwic("c", "x", sort="column_match,R1").rows[0]
    assert (line["match"], line["start"], line["R1"]) == ("x", 0, "y")
    assert (line["column_match"], line["column_start"], line["column_R1"]) == ("a", 9, "r")
    assert column(wb.spread("c", "x", by="match"), "group") == ["a", "b"]
    assert column(wb.kwic("c", "x", sort="tag"), "document") == [2, 1]
    [form] = wb.spread("c", "x", by="match.word").rows
    assert len(wb.study.run(form.opens)) == form["hits"] == 2


def test_lines_sort_by_fields_and_places_and_show_their_sort_words(wb, plays):
    lines = wb.kwic(plays, "go", sort="speaker,R1,L1")
    keys = [(row["speaker"], row["R1"], row["L1"]) for row in lines.rows]
    assert keys == [
        ("Ann", "away", "we"),
        ("Ann", "on", ","),
        ("Cy", "back", "away"),
        ("Cy", "home", None),
    ]
    for row in lines.rows:
        sides = (row["right"], row["left"])
        marked = [(s[a:b], mark) for s in sides for a, b, mark in getattr(s, "spans", ())]
        assert marked == [(w, m) for w, m in ((row["R1"], "first"), (row["L1"], "second")) if w]
    assert column(wb.kwic(plays, "go", where="speaker=Cy", sort="R1"), "R1") == ["back", "home"]


def test_numbers_sort_by_size_and_words_as_in_a_dictionary(wb, load):
    load("c", [Document("x", fields={"n": n}) for n in ("Zed", 10, None, "école", 9, 0)])
    assert column(wb.kwic("c", "x", sort="n"), "n") == [0, 9, 10, "école", "Zed", None]


def test_hits_are_counted_by_their_forms_and_lemmas(wb, plays):
    forms = wb.spread(plays, "go|went", by="match").rows
    assert [(row["group"], row["hits"], row["share"]) for row in forms] == [
        ("go", 4, 0.8),
        ("went", 1, 0.2),
    ]
    assert column(wb.spread(plays, "go", by="match", case=True), "hits") == [3]
    assert column(wb.spread(plays, "go|went", by="lemma"), "group") == ["go"]
    assert not wb.spread(plays, "absent", by="match,title").rows


@pytest.mark.parametrize("by", ["match", "R1", "L2,label", "year,match"])
def test_each_count_of_words_opens_its_lines(wb, load, monkeypatch, by):
    monkeypatch.setattr(chunking, "TOKENS_IN_A_CHUNK", 50)
    monkeypatch.setattr(loading, "CHARACTERS_IN_A_BATCH", 100)
    rng = random.Random(by)
    words = [*rng.sample(PIECES, 6), "5", "5.0", "2014", "2014-03", "or"]
    texts = (" ".join(rng.choices(words, k=6)) for _ in range(20))
    load("c", [Document(text, rng.choice("ab"), rng.choice(["2001-02", None])) for text in texts])
    query = "(5 *|or|2014* * *)"
    counted = wb.spread("c", query, by=by)
    assert sum(column(counted, "hits")) == len(wb.kwic("c", query))
    for row in counted.rows:
        opened = wb.study.run(row.opens).summary
        assert (opened["hits"], opened["documents"]) == (row["hits"], row["documents"]), row.opens
    if by == "R1":
        plain = Counter(column(wb.kwic("c", query, sort="R1"), "R1"))
        assert {row["group"]: row["hits"] for row in counted.rows} == plain


def test_each_cell_of_a_table_opens_its_lines(wb, plays):
    table = wb.spread(plays, "go|went|back", by="speaker", across="match")
    assert table.rows == [
        {"group": "Ann", "go": 2, "back": 2, "went": 1, "total": 5},
        {"group": "Cy", "go": 2, "back": 0, "went": 0, "total": 2},
        {"group": "total", "go": 4, "back": 2, "went": 1, "total": 7},
    ]
    for row in table.rows:
        for name in table.columns[1:]:
            assert len(wb.study.run(table.view.opens(row, name))) == row[name]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"where": "R1=home"}, "condition to `only`"),
        ({"only": "speeker=Ann"}, "Did you mean 'speaker'"),
        ({"sort": "speeker"}, "Did you mean 'speaker'"),
        ({"scheme": "speaker"}, "cannot name a scheme"),
    ],
)
def test_a_slip_gets_its_remedy(wb, plays, options, message):
    with pytest.raises(WorkbenchError, match=message):
        wb.kwic(plays, "go", **options)


@pytest.mark.parametrize("by", ["label", "R1"])
def test_the_lines_near_a_word_are_counted_as_they_are_shown(wb, load, by):
    texts = ["old men go home", "we go on", "old dogs go on", "old as they are they go"]
    load("c", [Document(text, label="ab"[n % 2]) for n, text in enumerate(texts)])
    lines = wb.kwic("c", "go", near="old", right=2)
    counting = {action.label: action.call for action in lines.actions}
    for call in (counting["count by"].changed(by=by), counting["dispersion"]):
        rows = wb.study.run(call).rows
        assert sum(row["hits"] for row in rows) == len(lines) == 2
        assert all(len(wb.study.run(row.opens)) == row["hits"] for row in rows)
    assert "count all hits by" in [action.label for action in wb.kwic("c", "go", sample=1).actions]
