"""Keys that arrive together or ahead of an answer, and the bytes sent back."""

import asyncio
import threading

from textual import events

from workbench.tui.ansi import shortened
from workbench_data.documents import Document


async def test_a_burst_of_keys_acts_as_if_typed_slowly(wb, load, terminal):
    load("c", [Document("quick quick quick brown brown fox")])
    async with terminal(wb) as screen:
        for key in ["colon", *"freq", "space", "c", "enter", "j", "enter"]:
            character = {"colon": ":", "space": " ", "enter": None}.get(key, key)
            screen.app.post_message(events.Key(key, character))
        await screen.settle()
        assert "lines › brown" in screen.text


async def test_an_answer_waits_until_a_dialog_is_closed(wb, terminal):
    gate, answers = threading.Event(), []
    async with terminal(wb) as screen:
        await screen.press("colon")
        screen.app.jobs.start("Working", gate.wait, answers.append)
        gate.set()
        await screen.settle()
        assert not answers
        await screen.press("escape")
        assert answers == [True]


async def test_q_at_home_cancels_running_work_before_it_quits(wb, terminal):
    gate, answers = threading.Event(), []
    async with terminal(wb) as screen:
        screen.app.jobs.start("Working", lambda: gate.wait(20), answers.append)
        await screen.pilot.press("q")
        async with asyncio.timeout(10):
            while "Cancelled" not in screen.text:
                await screen.pilot.pause(0.05)
        gate.set()
        await screen.settle()
        assert screen.app.is_running and not answers


def test_plain_blanks_are_erased_and_coloured_ones_are_kept():
    blanks = " " * 30
    cursor_row = f"\x1b[7;39;49mthe{blanks}\x1b[0m"
    assert (
        shortened(f"\x1b[39;49mof{blanks}\x1b[0m{cursor_row}") == f"of\x1b[30X\x1b[30C{cursor_row}"
    )
