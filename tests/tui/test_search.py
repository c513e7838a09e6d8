"""The search for tasks, in the TUI. Its ranking is tested with the commands."""

from workbench.tui.widgets.form import OptionsForm


async def test_it_opens_on_groups_and_starts_a_task_with_the_value_found(wb, load, terminal):
    load("c", ["one fish", "two fish"])
    async with terminal(wb) as screen:
        await screen.command("freq c")
        await screen.press("ctrl+p")
        assert "Start here" in screen.text and "Explore a corpus" in screen.text
        await screen.type("knn")
        await screen.press("enter")
        assert isinstance(screen.app.screen, OptionsForm)
        assert "workbench train c --name c-1 --model knn" in screen.text
        await screen.press("escape", "ctrl+p", "p", "d", "f", "enter")
        assert "workbench add --input-format pdf" in screen.text and ">Into the" in screen.text


async def test_the_command_line_suggests_by_the_same_search(wb, terminal):
    async with terminal(wb) as screen:
        await screen.command("logistic")
        assert "Did you mean 'train --model logistic'" in screen.text
        await screen.press("tab")
        assert "train --model logistic" in screen.text and "Did you mean" not in screen.text
