import pytest

from workbench_data.documents import Document
from workbench_data.errors import WorkbenchError


@pytest.fixture
def pets(wb, load):
    texts = ["b cat y", "a cat z", "", "c cat y\nlater", "cat"]
    labels = ["one", "two", "two", "one", "two"]
    load("c", [Document(*pair) for pair in zip(texts, labels, strict=True)])
    return wb


def lines(result):
    return [f"{row['left']}[{row['match']}]{row['right']}" for row in result.rows]


def test_context_stays_in_its_document(pets):
    assert lines(pets.kwic("c", "cat")) == ["b[cat]y", "a[cat]z", "c[cat]y later", "[cat]"]
    assert lines(pets.kwic("c", "cat", context=1, where="label=one")) == ["b[cat]y", "c[cat]y"]
    assert lines(pets.kwic("c", "cat y", context=0)) == ["[cat y]"] * 2


@pytest.mark.parametrize(
    ("sort", "lefts"), [("left", "-abc"), ("right", "-bca"), ("R2,L1", "-abc"), ("match", "bac-")]
)
def test_sorting_by_context(pets, sort, lefts):
    assert "".join(row["left"] or "-" for row in pets.kwic("c", "cat", sort=sort).rows) == lefts


@pytest.mark.parametrize("sort", ["up", "L0", "L1,L2,L3,R1"])
def test_a_bad_sort_is_refused(pets, sort):
    with pytest.raises(WorkbenchError, match="up to three places"):
        pets.kwic("c", "cat", sort=sort)


def test_a_sample_follows_its_seed_and_keeps_the_true_total(wb, load):
    load("c", [f"the {number}" for number in range(100)])
    first, again, other = (wb.kwic("c", "the", sample=9, seed=s) for s in (1, 1, 2))
    assert first.rows == again.rows != other.rows
    assert len(first.rows) == 9
    assert first.summary["hits"] == 100


def test_a_line_opens_its_document_at_the_hit(pets):
    reading = pets.study.run(pets.kwic("c", "later").rows[0].opens).view
    assert reading.text[reading.position :] == "later"
    assert [reading.text[start:end] for start, end, _ in reading.text.spans] == ["later"]
    with pytest.raises(WorkbenchError, match="no document 99"):
        pets.read("c", 99)


def test_hits_by_field_and_their_dispersion(pets):
    assert [tuple(row.values()) for row in pets.spread("c", "y").rows] == [
        ("one", 2, pytest.approx(2e6 / 7), 2, 7),
        ("two", 0, 0, 0, 4),
    ]
    ticks = {series.name: series.x for series in pets.dispersion("c", "cat").plot.series}
    assert ticks == {"one": [14.2, 57.1], "two": [25, 75]}


def test_documents_and_fields(pets):
    assert [row["text"] for row in pets.documents("c", where="words>3").rows] == ["c cat y later"]
    labels = next(row for row in pets.fields("c").rows if row["field"] == "label")
    assert (labels["values"], labels["commonest"]) == (2, "two, one")


def test_tokens_with_offsets_from_text_or_file(wb, tmp_path):
    (tmp_path / "t.txt").write_text("Né 👍. It's ok")
    assert wb.tokenize(file=tmp_path / "t.txt").rows == wb.tokenize("Né 👍. It's ok").rows
    assert [tuple(row.values()) for row in wb.tokenize("Né 👍. It's ok").rows] == [
        *((0, "Né", 0, 2), (0, "👍", 3, 4), (0, ".", 4, 5)),
        *((1, "It", 6, 8), (1, "'s", 8, 10), (1, "ok", 11, 13)),
    ]


def test_tokenizers_mark_where_they_disagree(wb):
    differs = {row["tokenizer"]: row["differs"] for row in wb.tokenizers("Go, #now").rows}
    assert (differs["default"], differs["nltk"], differs["whitespace"]) == ("", "# now", "Go,")


@pytest.mark.parametrize("texts", [["", " "], ["!"], ["one"]])
def test_next_to_no_text_gives_empty_results(wb, load, texts):
    load("c", texts)
    empty = [
        wb.kwic("c", "none {0,2} such", sort="left", sample=3, near="x", first=2),
        wb.freq("c", n=2, documents=True),
        wb.freq("c", n=5, sentence_marks=True, first=1),
        wb.zipf("c", n=3),
        wb.collocations("c"),
        wb.collocations("c", n=3),
        wb.collocates("c", "*"),
        wb.profile("c", "none"),
        wb.pairs(texts[0]),
        wb.tokenize(""),
    ]
    for result in empty:
        assert result.summary["total"] == 0
        assert result.empty in repr(result)
    for result in (wb.spread("c", "none"), wb.dispersion("c", "none")):
        assert {row["hits"] for row in result.rows} == {0}
    assert {row["count"] for row in wb.tokenizers("").rows} == {0}
