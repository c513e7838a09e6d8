"""Picking a file in the TUI, changing its columns and adding it."""

import pytest

SURVEY = """\
liked,disliked,town,date
the [/hot] soup,the long wait,York,01/02/2024
the view from here,the large bill,Hull,03/02/2024
"""


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


async def test_ambiguities_are_asked_and_columns_can_be_changed(wb, write, terminal):
    write("spring/survey.csv", SURVEY)
    async with terminal(wb) as screen:
        await screen.press("a")
        await screen.type("spr")
        await screen.press("enter", "enter")
        assert "Which is the text?" in screen.text
        await screen.press("enter")
        assert "01/02/2024 is 2024-02-01" in screen.text
        await screen.press("enter")
        assert "the [/hot] soup" in screen.text
        await screen.press("2")
        await screen.type("town")
        await screen.press("enter")
        assert "label ← town" in screen.text
        await screen.press("enter", "enter")
        assert "survey › overview" in screen.text and "Added 2 documents." in screen.text
        await screen.press("escape")
        assert ">survey" in screen.text
    first = wb.export("survey").rows[0]
    assert (first["text"], first["label"], first["date"]) == (
        "the [/hot] soup",
        "York",
        "2024-02-01",
    )


async def test_a_whole_folder_with_another_unit(wb, write, terminal):
    write("topics/sport.txt", "a goal\na save\n")
    write("topics/news.txt", "a vote\n")
    async with terminal(wb) as screen:
        await screen.press("a")
        await screen.type("topics/")
        await screen.press("up", "up", "enter", "5", "enter", "a", "enter")
    assert [row["label"] for row in wb.export("topics").rows] == ["news", "sport", "sport"]


@pytest.mark.parametrize("dropped", ["'my notes.txt' ", '"my notes.txt"', "my\\ notes.txt "])
async def test_a_file_dropped_on_the_picker_is_found(wb, write, terminal, dropped):
    write("my notes.txt", "a vote\n")
    async with terminal(wb) as screen:
        await screen.press("a")
        await screen.type(dropped)
        assert ">my notes.txt" in screen.text


async def test_a_file_that_cannot_be_read_says_why(wb, write, terminal):
    write("a.csv", "text,label\none, two,x\n")
    async with terminal(wb) as screen:
        await screen.press("a", "enter")
        assert "line 2: 3 cells" in screen.text
        await screen.press("a", "escape")
        assert "yours to bring" in screen.text


async def test_an_edited_file_is_replaced_or_merged_with_one_key(wb, write, terminal):
    wb.add("c", write("a.csv", "review_id,text\nr1,Hot soup\nr2,Cold chips\n"))
    write("a.csv", "review_id,text\nr1,Hot soup\nr2,Warm chips\n")
    async with terminal(wb) as screen:
        await screen.command("add c a.csv")
        assert "Merge would add 1 document and delete none." in screen.text
        await screen.press("r")
    assert [row["text"] for row in wb.export("c").rows] == ["Hot soup", "Warm chips"]
