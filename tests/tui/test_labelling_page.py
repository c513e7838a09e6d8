"""The labelling screen."""

import asyncio
import re
import threading

import pytest

from tests.features.labels.test_labelling import TEXTS, WORDS, kind_of, work
from workbench.features.labels.sitting import Outlook


@pytest.fixture
def cafes(wb, load):
    load("c", TEXTS)
    return wb


def in_view(screen):
    return int(re.search(r"─ document (\d+)", screen.text)[1])


def stored(wb, field="label"):
    selection = wb.study.select("c")
    pairs = zip(selection.document_ids.tolist(), selection.field(field), strict=True)
    return {document: label for document, label in pairs if label}


async def test_from_home_to_a_model_that_has_labelled_the_rest(cafes, terminal):
    async with terminal(cafes) as screen:
        await screen.rest()
        assert re.search(r"l +label", screen.text) and "train" not in screen.text
        await screen.press("l")
        classes = []
        for _ in range(10):
            if (kind := kind_of(TEXTS[in_view(screen) - 1])) in classes:
                await screen.type(str(classes.index(kind) + 1))
            else:
                classes.append(kind)
                await screen.type(f"n{kind}")
                await screen.press("enter")
        assert "10 labelled · 170 to go" in screen.text and "2 of 2 right" in screen.text
        asked = in_view(screen)
        await screen.press("enter", "O", "y")
        assert stored(cafes) == {n: kind_of(text) for n, text in enumerate(TEXTS, 1)}
        assert stored(cafes, "label_given_by")[asked] == "person"
        await screen.press("escape")
        assert "11 labelled · 169 to go" in screen.text


async def test_undo_walks_back_through_labels_and_skips(cafes, terminal):
    async with terminal(cafes) as screen:
        await screen.command("label c --classes a,b")
        seen = []
        for key in ("1", "space", "2"):
            seen.append(in_view(screen))
            await screen.press(key)
        assert stored(cafes) == {seen[0]: "a", seen[2]: "b"}
        for document in reversed(seen):
            await screen.press("u")
            assert in_view(screen) == document
        assert stored(cafes) == {} and "0 labelled" in screen.text
        await screen.press("2", "9")
        assert stored(cafes) == {seen[0]: "b"} and in_view(screen) == seen[1]


async def test_no_key_is_lost_or_misplaced_while_the_model_is_slow(cafes, terminal, monkeypatch):
    work(cafes, 10)
    before, may_finish, after = stored(cafes), threading.Event(), Outlook.after
    monkeypatch.setattr(Outlook, "after", lambda *given: may_finish.wait(30) and after(*given))
    monkeypatch.setattr("workbench.features.labels.sitting._AT_HAND", 4)
    async with terminal(cafes) as screen:
        await screen.command("label c")
        page, keys = screen.app.screen, "1232" * 5
        typing = asyncio.create_task(screen.type(keys))
        async with asyncio.timeout(30):
            while len(page.sitting.turns) < len(keys) or not page.sitting.question:
                await screen.pilot.pause(0.01)
        await screen.pilot.pause()
        waiting = in_view(screen), page.board.label
        may_finish.set()
        await typing
        assert (in_view(screen), page.board.label) == waiting
    asked = [turn.question.document for turn in page.sitting.turns]
    given = [sorted(WORDS)[int(key) - 1] for key in keys]
    assert stored(cafes) == before | dict(zip(asked, given, strict=True))
    assert cafes.label("c").summary["tested"] == 6


async def test_several_of_many_classes_are_ticked_and_a_long_text_scrolls(wb, load, terminal):
    load("c", ["\n".join(f"line {n}" for n in range(60))])
    async with terminal(wb) as screen:
        await screen.command(f"label c --field kind --several --classes {','.join('abcdefghijkl')}")
        assert "more ↓" in screen.text and "line 59" not in screen.text
        await screen.press("G", "2", "3", "2", "slash", "l", "enter")
        assert "line 59" in screen.text
        await screen.press("enter")
        assert "Each document here has a kind" in screen.text
        await screen.press("escape", "enter", "9")
        assert "label kind" in screen.text
    assert stored(wb, "kind") == {1: '["c", "l"]'}
