import re

from tests.authors import DISPUTED, books, text_by


async def test_from_a_run_to_a_disputed_text_and_its_words(wb, terminal):
    wb.add("case", documents=[*books(), DISPUTED])
    wb.train("case", name="who", model="delta", mfw=20)
    why = wb.explain("who", document=10)
    async with terminal(wb, (100, 50)) as screen:
        await screen.command("scores who")
        await screen.press("d")
        assert re.search(r"Disputed +[\d.]+ +Birch", screen.text)
        await screen.press("enter")
        assert f"Birch {why.summary['deltas']['Birch']:.3f}" in screen.text
        await screen.press("i", "tab", "tab")
        assert re.search(r"here [\d.]+% z\S+ · Birch", screen.text)
        assert "upon ×0" in screen.text
        before = screen.text
        await screen.press("delete")
        assert "was Birch" in screen.text and screen.text != before


async def test_keys_go_round_the_views_and_a_long_tree_scrolls(wb, terminal):
    many = [{"text": text_by("Ash", n, 1000), "title": f"[b]text {n}"} for n in range(30)]
    wb.add("many", documents=many)
    first, *_, last = (row["group"] for row in wb.style("many", show="tree"))
    async with terminal(wb) as screen:
        await screen.command("style many")
        await screen.press("P")
        assert f">{first} ─" in screen.text and f"{last} ─" not in screen.text
        await screen.press("end")
        assert f">{last} ─" in screen.text
        await screen.press("enter")
        assert f"nearest to {last}" in screen.text
        await screen.press("escape", "P")
        assert "PC1" in screen.text and "[[b]text 0]" in screen.text
        await screen.press("P")
        assert "MATTR" in screen.text
