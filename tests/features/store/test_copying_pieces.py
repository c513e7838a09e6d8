"""`copy` with --each, --words, --asides and conditions on regions."""

import pytest

from workbench_data.errors import WorkbenchError

PLAY = """<TEI><text><body><div type="prologue"><sp who="Chorus"><l>Hear us.</l></sp></div>
<div type="act"><head>ACT I</head>
 <div type="scene"><head>A quay</head><stage>Enter Ann.</stage>
  <sp who="Ann"><speaker>ANN</speaker><l>Who lit <stage>pointing</stage> the lamp?</l></sp>
  <sp who="Bob"><speaker>BOB</speaker><l>"I did," I say.</l></sp>
  <sp who="Ann"><speaker>ANN</speaker><l>Put it out.</l></sp><stage>Exeunt.</stage></div>
 <div type="scene"><sp who="Bob"><speaker>BOB</speaker><l>Dark now.</l></sp></div></div>
<div type="act"><div type="scene"><sp who="Ann"><l>Morning.</l></sp></div></div>
</body></text></TEI>"""


@pytest.fixture
def play(wb, write):
    wb.add("play", write("play.xml", PLAY), label_as="comedy")
    return wb


def pieces(wb, name, *fields):
    numbers = [row["document"] for row in wb.documents(name, limit=0).rows]
    read = [wb.read(name, number) for number in numbers]
    return [(r.rows[0]["text"], *map(r.summary.get, fields)) for r in read]


def test_each_region_has_the_fields_of_those_around_it_and_keeps_those_within(play):
    result = play.copy("play", "scenes", each="scene")
    assert result.notices == ["Left out, as in no scene: 3 tokens."]
    assert [
        p[1:] for p in pieces(play, "scenes", "act", "scene", "label", "piece_of", "piece")
    ] == [
        (1, 1, "comedy", 1, 1),
        (1, 2, "comedy", 1, 2),
        (2, 1, "comedy", 1, 3),
    ]
    assert list(play.study.corpus("scenes").regions) == ["speech"]
    where = "speaker=Ann and act=1 and scene=1"
    assert play.freq("scenes", where=where).rows == play.freq("play", where=where).rows
    assert "Who lit [pointing] the lamp?" in str(play.read("scenes", 2))
    assert play.copy("play", "scenes", each="scene").summary["added"] == 0
    with pytest.raises(WorkbenchError, match="already a corpus"):
        play.copy("play", "scenes", each="act")


def test_each_speaker_gathers_their_speeches(play):
    play.copy("play", "parts", each="speaker", where="act=1")
    assert pieces(play, "parts", "speaker") == [
        ("Who lit the lamp?\n\nPut it out.", "Ann"),
        ('"I did," I say.\n\nDark now.', "Bob"),
    ]


def test_a_condition_on_regions_copies_only_that_text(play):
    play.copy("play", "ann", where="speaker=Ann")
    assert pieces(play, "ann", "piece") == [("Who lit the lamp?\n\nPut it out.\n\nMorning.", None)]
    assert (
        play.freq("ann", where="act=1").rows
        == play.freq("play", where="act=1 and speaker=Ann").rows
    )


def test_words_are_dealt_into_pieces_with_the_marks_that_touch_them(wb, load):
    load("texts", ['One, two. "Three four," five (six) seven.', "Alone", "..."])
    wb.copy("texts", "cut", words=2)
    assert pieces(wb, "cut", "piece_of", "piece", "piece_words") == [
        ("One, two.", 1, 1, 2),
        ('"Three four,"', 1, 2, 2),
        ("five (six)", 1, 3, 2),
        ("seven.", 1, 4, 1),
        ("Alone", 2, 1, 1),
        ("...", 3, 1, 0),
    ]
    wb.copy("cut", "finer", words=1, where="piece_of=1")
    assert [p[1:] for p in pieces(wb, "finer", "piece_of", "piece")] == [
        (1, n) for n in range(1, 8)
    ]
    assert wb.copy("texts", "some", words=2, sample=2).summary["documents"] == 2


@pytest.mark.parametrize("size", [1, 3, 5, 100])
def test_no_piece_crosses_a_region_and_no_token_is_lost(play, size):
    play.copy("play", "cut", each="scene", words=size)
    for where in ("act=1 and scene=1", "act=1 and scene=2", "act=2", "act=1 and speaker=Bob"):
        counts = [play.freq(name, where=where, limit=0).rows for name in ("play", "cut")]
        assert {r["ngram"]: r["count"] for r in counts[0]} == {
            r["ngram"]: r["count"] for r in counts[1]
        }


def test_asides_are_counted_on_request(play):
    def matches(name, where):
        return " ".join(row["match"] for row in play.kwic(name, "/\\w+/", where=where).rows)

    play.copy("play", "staged", asides="stage")
    assert matches("staged", "stage=true and act=1 and scene=1") == "Enter Ann pointing Exeunt"
    assert matches("staged", "speaker=Bob") == "I did I say Dark now"
    assert "BOB\n" in str(play.read("staged", 2))
    play.copy("play", "full", asides="all")
    assert matches("full", "speaker_label=true and speaker=Ann") == "ANN ANN"
    assert matches("full", "heading=true and act=1") == "ACT I A quay"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"each": "scen"}, "Did you mean 'scene'"),
        ({"each": "scene", "where": "prologue=1"}, "None of this text has a scene"),
        ({"asides": "stages"}, "Did you mean 'stage'"),
        ({"asides": "all", "where": "stage=true"}, "first, and then pick from that copy"),
    ],
)
def test_refusals_leave_nothing_behind(play, options, message):
    with pytest.raises(WorkbenchError, match=message):
        play.copy("play", "other", **options)
    assert [row["name"] for row in play.corpora().rows] == ["play"]
