import re

from tests.tui.tours.runs import complaints
from workbench.tui.widgets.confusion_grid import ConfusionGrid


async def test_a_run_shows_its_scores_and_each_figure_opens_its_documents(reviews, terminal):
    async with terminal(reviews) as screen:
        await screen.command("scores nb")
        for shown in (
            r"accuracy +90.0%",
            r"baseline +50.0%",
            r"neg +4 +>1",
            r"pos .* warm",
            "suspect labels",
        ):
            assert re.search(shown, screen.text)
        await screen.press("tab", "tab", "enter")
        assert "true neg, said pos" in screen.text
        assert "[Exit Ghost]" in screen.text
        await screen.press("escape", "z")
        assert "baseline" not in screen.text
        await screen.press("escape", "x")
        assert "1 of 10 wrong" in screen.text


async def test_resizing_and_zooming_keep_each_panes_cursor(reviews, terminal):
    async with terminal(reviews) as screen:
        await screen.command("scores nb")
        await screen.press("down", "tab", "tab", "left")
        await screen.pilot.resize_terminal(100, 24)
        await screen.press("z", "z")
        assert re.search(r"neg +>4 +1", screen.text)
        await screen.press("shift+tab", "shift+tab")
        assert ">baseline" in screen.text


async def test_the_next_steps_are_in_view_and_enter_takes_one(reviews, terminal):
    async with terminal(reviews) as screen:
        await screen.command("scores nb")
        assert re.search(r"look .*mistakes.*\n.*improve .*\n.*use .*type a text", screen.text)
        await screen.press("tab", "tab", "tab", "tab", "right", "enter")
        assert "slices examined" in screen.text


async def test_tuning_starts_on_the_best_value_and_leads_to_a_comparison(wb, terminal):
    wb.add("desks", documents=list(complaints()))
    wb.train("desks", name="nb", model="multinomial-nb", alpha=0.01)
    best = wb.tune("nb").summary["best"]
    async with terminal(wb) as screen:
        await screen.command("scores nb")
        await screen.press("B")
        assert f"t train with α = {best:g} " in screen.text
        await screen.press("t", "enter")
        assert re.search(rf"nb-tuned +multinomial-nb \(alpha={best:g}\)", screen.text)
        assert "the second fixed" in screen.text
        await screen.press("escape")
        assert "c compare with nb " in screen.text


async def test_a_run_with_no_rival_offers_to_train_one_on_its_split(reviews, terminal):
    async with terminal(reviews) as screen:
        await screen.command("scores nb")
        await screen.press("c")
        assert "reviews-logistic" in screen.text
        assert re.search(r"How many +5", screen.text)


async def test_the_mouse_opens_a_cell_and_a_wide_page_previews_it(reviews, terminal):
    async with terminal(reviews, (160, 48)) as screen:
        await screen.command("scores nb")
        await screen.rest()
        assert "[Exit Ghost]" in screen.text
        await screen.pilot.click(ConfusionGrid, offset=(13, 2))
        await screen.settle()
        await screen.rest()
        assert "4 documents, the surest first" in screen.text
        await screen.pilot.click(ConfusionGrid, offset=(13, 2))
        await screen.settle()
        assert "true neg, said neg" in screen.text


async def test_a_matrix_that_scrolls_starts_on_its_diagonal(wb, terminal):
    texts = [(f"word{n} again{copy}", f"class {n:02}") for n in range(30) for copy in range(10)]
    confusing = [(f"word29 again{copy} too", "class 28") for copy in range(10)]
    wb.add("many", documents=[{"text": text, "label": label} for text, label in texts + confusing])
    wb.train("many", name="nb", model="multinomial-nb")
    async with terminal(wb) as screen:
        await screen.command("scores nb")
        assert re.search(r"true\\said +1 +2 +3", screen.text)


async def test_tuning_says_when_the_best_is_the_last_value_tried(wb, terminal):
    wb.add("desks", documents=list(complaints()))
    wb.train("desks", name="nb", model="multinomial-nb")
    right = {row["alpha"]: row["correct"] for row in wb.tune("nb").rows}
    worst, best = min(right, key=right.get), max(right, key=right.get)
    async with terminal(wb) as screen:
        await screen.command(f"tune nb --values {worst},{worst + 1e-6},{best}")
        assert "the end of the values tried" in screen.text
        await screen.command(f"tune nb --values {worst},{best},{best + 1e-6}")
        assert "the end of the values tried" not in screen.text
