import pytest

SAM = ["I am Sam", "Sam I am", "I do not like [green] eggs and ham " + "at all " * 8 + "ever"]


@pytest.fixture
def sam(wb, load):
    wb.lm(load("sam", SAM), name="plain", order=3, smoothing="none")
    wb.lm("sam", name="smooth")
    return wb


async def test_the_trellis_shows_the_path_and_each_cells_arithmetic(wb, terminal, tmp_path):
    async with terminal(wb) as screen:
        await screen.command("hmm ice-cream 3 2 1 1 3")
        assert "[0.32]──" in screen.text
        await screen.press("right", "down")
        assert "forward(2, cold) = 0.32 × 0.3 × 0.4 + 0.02 × 0.6 × 0.4 = 0.0432" in screen.text
        await screen.press("M", "G", "up")
        assert "viterbi(5, hot) = max(" in screen.text
        await screen.press("e", "ctrl+u")
        await screen.type(str(tmp_path / "steps.md"))
        await screen.press("enter")
        assert "0.00064512, along hot hot cold cold hot" in (tmp_path / "steps.md").read_text()
        await screen.pilot.click("TrellisGrid", offset=(36, 4))
        await screen.settle()
        assert "viterbi(3, cold) = max(" in screen.text
        await screen.press("i", "ctrl+u", "1", "enter")
        assert "P(observations) 0.26" in screen.text


async def test_a_long_trellis_scrolls(wb, terminal):
    async with terminal(wb) as screen:
        await screen.command("hmm ice-cream " + ",".join("321" * 20))
        await screen.press("G")
        assert "forward(60, hot)" in screen.text
        assert next(line for line in screen.text.split("\n") if "step" in line).split()[-2] == "60"


async def test_the_playground_follows_the_typing(sam, terminal):
    async with terminal(sam) as screen:
        await screen.command("playground smooth")
        await screen.type("Sam I")
        assert "next: am" in screen.text
        await screen.press("ctrl+n")
        assert "Sam I am" in screen.text
        await screen.press("enter", "enter")
        assert "discount" in screen.text and "P = 0.68" in screen.text


async def test_two_models_generate_side_by_side_in_full(sam, terminal):
    async with terminal(sam) as screen:
        await screen.command("generate plain --against smooth --prompt 'I do' --count 1")
        assert "by plain, and on the right by smooth" in screen.text
        assert "[green]" in screen.text
        assert "ever" in screen.text
        await screen.press("R")
        assert "seed 1" in screen.text
        await screen.press("enter")
        assert "surprisal" in screen.text
