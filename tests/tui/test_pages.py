import asyncio
import threading

import pytest

from workbench.commands.parser import call_named
from workbench.models.stored_model import find_model
from workbench.results.plot import Plot, Series
from workbench.results.result import Result
from workbench.results.rows import Row, Rows
from workbench.tui.pages.reader import ReaderPage
from workbench.tui.pages.result import ResultPage
from workbench.tui.widgets.plots import draw
from workbench_data.documents import Document

GHOST = "The ghost walks. [Exit Ghost] [/ \x1b[2J and the cat stays."


@pytest.fixture
def play(wb, load):
    load("a-play", [GHOST, *(f"Line {n}: the cat sat on the mat." for n in range(40))])
    return wb


async def test_from_frequencies_to_the_concordance_to_the_document(play, terminal):
    async with terminal(play) as screen:
        assert "austen" in screen.text and "[Exit Ghost]" in screen.text
        await screen.press("f", "h")
        assert "punctuation hidden" in screen.text and ">the" in screen.text
        await screen.press("enter")
        assert "82 hits in 41 of 41 documents" in screen.text
        await screen.press("down", "enter")
        assert isinstance(screen.app.screen, ReaderPage) and "hit 2 of 2" in screen.text
        assert "[Exit Ghost] [/ ␛[2J and the cat" in screen.text
        await screen.press("right", "enter")
        assert "41 hits" in screen.text
        await screen.press("escape", "q", "escape", "escape")
        assert "text-workbench" in screen.text


async def test_results_follow_typing_and_a_bad_query_is_explained(play, terminal):
    async with terminal(play) as screen:
        await screen.press("w")
        await screen.type("ghos*")
        assert "2 hits" in screen.text
        await screen.type(" (")
        assert "The query needs" in screen.text


async def test_filter_sort_options_and_export(play, terminal, tmp_path):
    async with terminal(play) as screen:
        await screen.press("f", "h", "slash")
        await screen.type("at")
        await screen.press("enter", "s", "enter", "s", "enter")
        assert [row["ngram"] for row in screen.app.screen.table.rows] == ["sat", "mat", "cat"]
        path = tmp_path / "out.csv"
        path.write_text("mine")
        for answer, lines in (("n", 1), ("y", 4)):
            await screen.press("e", "ctrl+u")
            await screen.type(str(path))
            await screen.press("enter", answer)
            assert len(path.read_text().splitlines()) == lines


async def test_the_command_line_completes_and_remembers(play, terminal):
    async with terminal(play) as screen:
        await screen.press("colon")
        for typed in ("kwi", "a-p"):
            await screen.type(typed)
            await screen.press("tab")
        await screen.type("mat")
        await screen.press("enter")
        assert "40 hits" in screen.text
    async with terminal(play) as screen:
        await screen.press("colon", "up")
        assert "kwic a-play mat" in screen.text


async def test_help_gives_the_formula_and_the_menu_runs_a_key(play, terminal):
    async with terminal(play, (120, 50)) as screen:
        await screen.command("collocations a-play")
        await screen.press("question_mark")
        assert "log2(P(w1 w2)" in screen.text and "less rare" in screen.text
        await screen.press("escape", "m")
        await screen.type("less rare")
        await screen.press("enter")
        assert "count 5+" in screen.text


async def test_a_million_rows_are_fetched_only_as_they_are_seen(wb, terminal):
    made = []
    rows = Rows.each(1_000_000, lambda index: made.append(index) or Row({"n": f"row {index}"}))
    async with terminal(wb) as screen:
        screen.app.push_screen(ResultPage(None, Result({}, ("n",), rows)))
        await screen.press("pagedown", "G")
        assert ">row 999999" in screen.text and len(made) <= 300


async def test_escape_cancels_a_job_and_a_failure_leaves_the_app_running(wb, terminal):
    stopped = threading.Event()
    async with terminal(wb) as screen:

        def endless():
            try:
                while not stopped.wait(0.01):
                    screen.app.study.progress("Pondering", 1, 2)
            finally:
                stopped.set()

        screen.app.jobs.start("", endless, pytest.fail)
        async with asyncio.timeout(20):
            while "Pondering" not in screen.text:
                await asyncio.sleep(0.05)
        assert "50%" in screen.text
        await screen.press("escape")
        assert stopped.is_set() and "Cancelled" in screen.text
        screen.app.jobs.start("", lambda: 1 / 0, pytest.fail)
        await screen.settle()
        assert "ZeroDivisionError" in screen.text and screen.app.is_running


async def test_starting_again_offers_the_place_and_repeats_no_change(play, terminal):
    async with terminal(play) as screen:
        await screen.command("lm a-play --name m --replace")
        await screen.command("kwic a-play cat")
        await screen.press("j", "j")
        await asyncio.sleep(1)
    made = find_model(play.study, "lm", "m").record.id
    async with terminal(play) as screen:
        assert "Press r to go back" in screen.text
        await screen.press("r")
        assert "41 hits" in screen.text and screen.app.screen.place == 2
    assert find_model(play.study, "lm", "m").record.id == made


async def test_counts_follow_a_load_from_elsewhere(play, load, terminal):
    async with terminal(play) as screen:
        await screen.command("kwic a-play cat")
        load("a-play", ["one more cat"])
        screen.app._look_for_changes()
        await screen.settle()
        assert "42 hits" in screen.text


async def test_a_long_text_scrolls_by_the_line_at_any_size(wb, load, terminal):
    load("long", [Document(" ".join(f"w{n}日本" for n in range(9_000)) + "\n\nThe end")])
    async with terminal(wb) as screen:
        screen.app.open(call_named("read", corpus="long", document=1))
        await screen.settle()
        first = screen.text
        await screen.press("pagedown", "j", "pageup", "k")
        assert screen.text == first
        await screen.press("G")
        assert "w8999日本" in screen.text and "The end" in screen.text and "100%" in screen.text
        await screen.pilot.resize_terminal(200, 60)
        await screen.press("g")
        assert "w0日本" in screen.text


async def test_ascii_mode_draws_only_ascii(wb, load, terminal):
    load("plain", ["a b a c a b"])
    async with terminal(wb, ascii_only=True) as screen:
        await screen.command("zipf plain")
        assert "count by rank" in screen.text and screen.text.isascii()
        await screen.press("o")
        assert screen.text.isascii()


def test_a_plot_has_its_axes_labels_and_legend():
    series = [Series("up", [0, 10], [0, 100]), Series("dots", [5], [80], "points", ["[b]mid"])]
    lines = draw(Plot("year", "rate", series), 60, 14).plain.split("\n")
    assert "o up" in lines[0] and "· dots" in lines[0] and lines[1].startswith(" 100┤")
    assert "·[b]mid" in lines[3] and lines[-1].split() == ["0", "2", "4", "6", "8", "10"]
    assert "Nothing" in draw(Plot("", "", [Series("", [0], [0])], log_y=True), 60, 14).plain


async def test_a_crowded_foot_still_shows_the_way_out(wb, load, terminal):
    load("c", [Document("the cat and the hat")])
    async with terminal(wb, size=(60, 24)) as screen:
        assert "q quit  ? help" in screen.text
        await screen.command("kwic c the")
        assert "esc back  ? help" in screen.text


async def test_no_color_leaves_the_terminal_its_own_colours(wb, terminal, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with terminal(wb) as screen:
        strips = screen.app.screen._compositor.render_strips()
        styles = [segment.style for strip in strips for segment in strip if segment.text.strip()]
        assert styles and all(s.color.is_default and s.bgcolor.is_default for s in styles)
