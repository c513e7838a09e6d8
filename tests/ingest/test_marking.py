"""Regions and asides by a user's patterns."""

import random

import pytest

from workbench_data.documents import Region
from workbench_data.errors import WorkbenchError
from workbench_data.excerpts import with_spans_set_aside

INTERVIEW = """Recorded at the quay.

TAPE one
ANN: Who lit the lamp? (coughs) Tell me.
KEEPER: I did.
It was dark.

TAPE two
ANN: And then? (laughs)
KEEPER: The boats came.
"""
SPEAKERS, TAPES, NOISES = "^(?P<speaker>[A-Z]+):", r"tape=^TAPE (\w+)", r"sound=\(.*?\)"


def words(wb, corpus, where=None):
    return " ".join(row["match"] for row in wb.kwic(corpus, "/\\w+/", where=where, limit=0).rows)


@pytest.fixture
def talk(write):
    return write("talk.txt", INTERVIEW)


def test_speakers_divisions_and_asides(wb, talk):
    wb.add("talk", talk, region=[SPEAKERS, TAPES], aside=[NOISES])
    assert words(wb, "talk", "speaker=KEEPER") == "I did It was dark The boats came"
    assert words(wb, "talk", "speaker=ANN and tape=1") == "Who lit the lamp Tell me"
    assert words(wb, "talk", "tape=2") == "TAPE two And then The boats came"
    assert "ANN:\nWho lit the lamp? (coughs) Tell me." in str(wb.read("talk", 1))
    assert str(wb.read("talk", 1)).count("The boats came") == 1
    assert wb.check().summary["ok"]


def test_named_groups_are_fields_and_text_is_the_whole_region(wb, write):
    letters = write("l.txt", "To Ann, 1801\nCome <soon>.\nTo Bob, 1802\nStay <away>.")
    patterns = [r"letter=^To (\w+), (?P<year>\d+)", "stress=<(?P<text>.*?)>"]
    wb.add("l", letters, region=patterns)
    assert words(wb, "l", "letter_year>1801 and stress=true") == "away"
    assert words(wb, "l", "letter=1 and letter_title=Ann") == "To Ann 1801 Come soon"


def test_adding_again_applies_a_pattern_and_keeps_the_users_work(wb, talk):
    wb.add("talk", talk)
    wb.note(1, "check this")
    assert wb.add("talk", talk, region=[TAPES]).summary["marked_again"] == 1
    assert words(wb, "talk", "tape=2").startswith("TAPE two ANN")
    assert wb.add("talk", talk, region=[SPEAKERS]).summary["updated"] == 1
    assert words(wb, "talk", "speaker=ANN").startswith("Who lit")
    assert list(wb.study.corpus("talk").regions) == ["speech"]
    assert wb.add("talk", talk).summary["files_unchanged"] == 1
    assert wb.add("talk", talk, region=[SPEAKERS]).summary["files_unchanged"] == 1
    wb.add("talk", talk, region=["none"])
    assert wb.read("talk", 1).rows[0]["text"] == INTERVIEW.strip()
    assert not wb.study.corpus("talk").regions
    assert wb.notes("talk").rows[0]["note"] == "check this"
    assert wb.check().summary["ok"]


def test_patterns_are_remembered_for_edited_files_grown_tables_and_a_folders_new_files(wb, write):
    table = write("t.csv", "id,text\n1,Soup [sic] is good\n2,[blank]\n")
    assert wb.add("t", table, aside=[r"\[.*?\]"]).summary["without_text"] == 1
    write("t.csv", "id,text\n1,Soup [sic] is good\n2,[blank]\n3,[ed.] Bread too\n")
    wb.add("t", table)
    assert words(wb, "t") == "Soup is good Bread too"
    folder = write("talks/a.txt", "ANN: One.").parent
    wb.add("talks", folder, region=[SPEAKERS])
    write("talks/a.txt", "ANN: One more.")
    write("talks/b.txt", "ANN: Two.\nBOB: Three.")
    wb.add("talks", folder, replace=True)
    assert words(wb, "talks", "speaker=ANN") == "One more Two"


def test_a_pattern_is_applied_to_the_rows_of_a_known_table(wb, write):
    table = write("t.csv", "text,stars\nSoup [sic] is good,5\nFine bread,4\n")
    wb.add("t", table)
    summary = wb.add("t", table, aside=[r"\[.*?\]"]).summary
    assert (summary["added"], summary["updated"], summary["documents"]) == (0, 1, 2)
    assert wb.read("t", 1).rows[0]["text"] == "Soup is good"


def test_replace_gives_chapters_to_a_file_that_was_loaded_without(wb, write, monkeypatch):
    tale = write("tale.txt", "CHAPTER I\n\nOne day.\n\nCHAPTER II\n\nThe next.")
    with monkeypatch.context() as earlier:
        earlier.setattr("workbench_storage.formats.readers.text.plain.divisions", lambda _: [])
        wb.add("tale", tale)
    wb.add("tale", tale, replace=True)
    assert words(wb, "tale", "chapter=2 and heading=false") == "The next"


def test_faulty_and_idle_patterns(wb, talk):
    for pattern, fault in (("chapter=(", "is not valid"), ("chapter=", "has no pattern")):
        with pytest.raises(WorkbenchError, match=fault):
            wb.add("talk", talk, region=[pattern])
    assert not wb.corpora().rows
    assert "matches nothing" in wb.preview(talk, region=["^LETTER"]).notices[0]
    assert wb.preview(talk, region=[SPEAKERS]).summary["regions"] == {"speech": 4, "speaker": 4}
    assert "matches nothing" in wb.add("talk", talk, aside=["x{9}", "^"]).notices[0]


@pytest.mark.parametrize("seed", range(40))
def test_setting_aside_keeps_every_other_word_in_its_regions(seed):
    chance = random.Random(seed)
    text, spans = "", []
    for number in range(12):
        spans.append((len(text), len(text := f"{text}w{number}")))
        text += chance.choice([" ", "  ", "\n", "\n\n", ", "])
    gone = chance.sample(spans, 5)
    first, last = sorted(chance.sample(spans, 2))
    region = Region("part", first[0], last[1])
    left, regions = with_spans_set_aside(text, [region], [("note", span) for span in gone])
    kept = [span for span in spans if span not in gone]
    [part] = [each for each in regions if each.kind == "part"]
    inside = [text[slice(*span)] for span in kept if first <= span <= last]
    assert left.replace(",", " ").split() == [text[slice(*span)] for span in kept]
    assert left[part.start : part.stop].replace(",", " ").split() == inside
    assert [r.aside for r in regions if r.aside] == [text[slice(*span)] for span in sorted(gone)]
    assert all(0 <= r.start <= r.stop <= len(left) for r in regions)
