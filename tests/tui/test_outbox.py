"""Marks, notes and labels that are typed while another program holds the store."""

import asyncio
import os
import select
import signal
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing

import pytest

from workbench.commands.parser import parse_command
from workbench.tui import glance
from workbench_data.documents import Document
from workbench_data.progress import silent
from workbench_storage.store import Store

HOLDS = ["BEGIN; SELECT count(*) FROM documents", "BEGIN IMMEDIATE", "BEGIN EXCLUSIVE"]


@pytest.fixture
def other(wb, load):
    """Another program's connection to a store with a run."""
    load("c", [Document(f"{'good' if n % 2 else 'bad'} {n}", "xy"[n % 2]) for n in range(300)])
    wb.train("c", name="r", model="bernoulli-nb", test_last=120)
    with closing(sqlite3.connect(wb.study.store.path, isolation_level=None)) as connection:
        yield connection


async def hurry(screen, *keys):
    """Press keys without waiting for the work that they start."""
    await screen.pilot.press(*keys)
    while screen.app._keyboard._waiting:
        await screen.pilot.pause()


async def until(screen, text):
    async with asyncio.timeout(10):
        while text not in screen.text:
            await screen.pilot.pause(0.02)


def stored(wb):
    return [(r["mark"], r["note"], r["corrected_label"]) for r in wb.notes("c").rows]


@pytest.mark.parametrize("hold", HOLDS)
async def test_they_wait_in_sight_and_in_order_whatever_is_pressed(wb, other, terminal, hold):
    async with terminal(wb, (100, 30)) as screen:
        await screen.command("errors r --show all --order document")
        other.executescript(hold)
        await hurry(screen, "N", "a", "enter", "N", "b", "enter", "*", "j", "*", "*")
        await hurry(screen, "l", "down", "enter", "k")
        await until(screen, "6 changes waiting for the store: relabel")
        assert "*check  ab" in screen.text
        await hurry(screen, "G", "N", "z", "enter", "escape", "escape", "colon")
        await hurry(screen, *"note 1 c", "enter")
        await until(screen, "8 changes waiting for the store: note 1 c")
        assert "300 documents" in screen.text
        other.rollback()
        await until(screen, "Stored: note 1 c")
        assert "waiting" not in screen.text
    assert stored(wb) == [
        (None, "c", None),
        ("check", "ab", None),
        (None, None, "x"),
        (None, "z", None),
    ]


async def test_retraining_waits_for_a_correction(wb, other, terminal):
    async with terminal(wb) as screen:
        await screen.command("errors r --show all --order document")
        other.execute("BEGIN IMMEDIATE")
        await hurry(screen, "l", "down", "enter", "R", "enter")
        await until(screen, "Waiting to store 1 change")
        other.rollback()
        await until(screen, "r and r-corrected › comparison")
    assert wb.errors("r-corrected").summary["wrong"] == 1


async def test_one_that_fails_is_kept_until_it_is_stored_or_discarded(wb, other, terminal):
    other.execute("CREATE TRIGGER t BEFORE INSERT ON notes BEGIN SELECT raise(FAIL, 'no'); END")
    async with terminal(wb) as screen:
        await screen.command("note 1 precious")
        await screen.press("j", "k")
        assert "Not stored: note 1 precious" in screen.text
        other.execute("DROP TRIGGER t")
        await screen.press("ctrl+r")
        await screen.command("note 999 astray")
        assert "Not stored: note 999 astray " in screen.text
        await screen.press("ctrl+x")
        assert "Not stored" not in screen.text
    assert stored(wb) == [(None, "precious", None)]


@pytest.mark.parametrize("is_patient", [True, False])
async def test_after_quitting_they_are_finished_or_handed_back(wb, other, terminal, is_patient):
    async with terminal(wb) as screen:
        other.execute("BEGIN EXCLUSIVE")
        screen.app.open(parse_command("note 1 late"))
        await screen.press("q")
    if is_patient:
        other.rollback()
        screen.app.outbox.wait(silent)
    assert list(map(str, screen.app.outbox.close())) == ([] if is_patient else ["note 1 late"])
    other.rollback()
    assert stored(wb) == ([(None, "late", None)] if is_patient else [])


async def test_the_screens_thread_never_waits_for_the_store(wb, other, terminal, monkeypatch):
    reading, waits = Store.reading, []

    def watched(store):
        if threading.current_thread() is threading.main_thread():
            waits.append(store._waiting)
        return reading(store)

    async with terminal(wb) as screen:
        monkeypatch.setattr(Store, "reading", watched)
        await screen.press("t", "escape", "enter", "enter", "enter", "right", "p")
        for command in ("errors r --show all", "predict r good", "sources c", "history", "models"):
            await screen.command(command)
            await screen.press("j", "right", "o", "escape", "question_mark", "escape", "enter")
    assert set(waits) == {glance._give_up}


@pytest.mark.parametrize("ending", [signal.SIGHUP, signal.SIGTERM])
def test_a_waiting_note_outlives_a_dropped_connection_or_a_kill(wb, other, ending):
    keyboard, tty = os.openpty()

    def await_output(text):
        seen = b""
        while text not in seen:
            assert select.select([keyboard], [], [], 30)[0], seen
            seen += os.read(keyboard, 65536)

    command = [sys.executable, "-m", "workbench", "--store", wb.study.store.path]
    with subprocess.Popen(command, stdin=tty, stdout=tty, stderr=tty) as process:
        try:
            await_output(b"300 documents")
            other.execute("BEGIN EXCLUSIVE")
            os.write(keyboard, b":note 1 late\r")
            await_output(b"1 change waiting")
            process.send_signal(ending)
            if ending == signal.SIGTERM:
                await_output(b"Waiting to store 1 change")
            other.rollback()
            assert process.wait(30) in (-ending, 128 + ending)
        finally:
            process.kill()
            os.close(keyboard)
            os.close(tty)
    assert stored(wb) == [(None, "late", None)]
