"""Forms, by keys and by mouse."""

import pytest

from workbench.tui.widgets.form import OptionsForm
from workbench_data.documents import Document


@pytest.fixture
def cafes(wb, load):
    texts = (f"soup {n} was {'hot' if n % 2 else 'cold'}" for n in range(40))
    documents = (
        Document(text, text.split()[-1], fields={"town": f"T{n % 3}"})
        for n, text in enumerate(texts)
    )
    load("cafes", list(documents))
    return wb


def command_of(screen):
    return str(screen.app.screen.form.call).removeprefix("workbench ")


async def click(screen, text, shift=0):
    y, line = next(each for each in enumerate(screen.text.split("\n")) if text in each[1])
    await screen.pilot.click(offset=(line.index(text) + shift, y))
    await screen.settle()


async def test_training_by_keys(cafes, terminal):
    async with terminal(cafes) as screen:
        await screen.command("train cafes")
        assert ">Name" in screen.text and "cafes-1" in screen.text
        assert "2 classes: cold, hot" in screen.text and "default" not in screen.text
        await screen.type("nb")
        while ">Model" not in screen.text:
            await screen.press("up")
        await screen.press("right", "down", "x", "enter")
        assert "“Smoothing α” takes a number, not 'x'." in screen.text
        await screen.press("backspace", "2")
        assert "workbench train cafes --name nb --model bernoulli-nb --alpha 2" in screen.text
        await screen.press("enter")
    assert [row["name"] for row in cafes.models().rows] == ["nb"]


async def test_the_mouse_chooses_ticks_unfolds_and_runs(cafes, terminal):
    async with terminal(cafes) as screen:
        await screen.command("freq cafes")
        await screen.press("o")
        await click(screen, "Only where")
        await click(screen, "label=hot")
        await click(screen, "▶ Words")
        await click(screen, "Hide stop words")
        await click(screen, "Hide stop words")
        assert command_of(screen) == "freq cafes --where label=hot --no-stop-words"
        await click(screen, "enter run")
        assert screen.app.screen.call.value("stop_words") is False


async def test_an_error_brings_the_form_back_at_its_cause(cafes, terminal):
    async with terminal(cafes) as screen:
        await screen.command("train cafes --model knn --where twon=T1")
        await screen.press("enter")
        assert "Did you mean 'town'?" in screen.text and ">  Only where" in screen.text
        await screen.press("ctrl+u", "t", "right")
        assert command_of(screen) == "train cafes --name cafes-1 --model knn --where town=T0"


@pytest.mark.parametrize("line", ["tag absent", "playground absent", "kwic absent"])
async def test_a_command_that_waits_for_typing_says_if_it_names_nothing(cafes, terminal, line):
    async with terminal(cafes) as screen:
        await screen.command(line)
        assert isinstance(screen.app.screen, OptionsForm) and "There is no" in screen.text


async def test_enter_keeps_an_error_in_what_was_typed_in_view(cafes, terminal):
    async with terminal(cafes) as screen:
        await screen.command("kwic cafes")
        await screen.press(*"/(/")
        error = screen.app.screen._message.plain.strip()[:30]
        await screen.press("enter")
        assert error in screen.text and "enter to the results" in screen.text


async def test_a_path_is_completed_and_its_columns_are_offered(wb, terminal, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my notes.csv").write_text(
        "title,body\nOne,Red fish swim.\nTwo,Blue fish do not.\n"
    )
    async with terminal(wb) as screen:
        await screen.command("add")
        await screen.press("c", "down", "m", "right", "down", "right", "right")
        assert command_of(screen) == "add c 'my notes.csv' --text body"


async def test_a_typed_command_without_its_corpus_starts_on_the_one_in_view(cafes, terminal):
    async with terminal(cafes) as screen:
        await screen.command("freq --n 2")
        assert command_of(screen) == "freq cafes --n 2"


async def test_a_lesson_that_fails_on_few_words_leads_to_its_settings(cafes, terminal):
    async with terminal(cafes) as screen:
        await screen.command("lab yelp-vectors --corpus cafes --step 9")
        assert "Step 9 failed" in screen.text and "press o" in screen.text
        await screen.press("o", "down", "down")
        assert "min_count=500" in screen.text
