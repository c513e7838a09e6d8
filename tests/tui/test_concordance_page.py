"""Sorting, dropping and coding lines by keys."""

import sqlite3
from contextlib import closing

import pytest

from workbench_data.documents import Document


@pytest.fixture
def banks(wb, load):
    texts = ["the bank lends", "a bank of sand", "we bank on it", "my bank closed"]
    load("c", [Document(text, fields={"title": "BA"[n % 2]}) for n, text in enumerate(texts)])
    return wb


def codes(wb, scheme="sense"):
    return [row.get(scheme) for row in wb.kwic("c", "bank").rows]


async def choose(screen, key, typed):
    await screen.type(key + typed)
    await screen.press("enter")


async def test_lines_are_coded_dropped_undone_and_exported(banks, terminal, tmp_path):
    async with terminal(banks) as screen:
        await screen.command("kwic c")
        await screen.type("bank")
        await screen.press("enter")
        await choose(screen, "$", "sense")
        await choose(screen, "n", "money")
        await choose(screen, "n", "[b]river")
        await screen.press("delete", "2")
        assert codes(banks) == ["money", "[b]river", "dropped", "[b]river"]
        assert "3 hits; 1 dropped" in screen.text and "2 [b]river 2" in screen.text
        await screen.press("u")
        assert "2 coded · 1 to go" in screen.text
        await screen.press("1", "e", "ctrl+u")
        await choose(screen, "", str(tmp_path / "out.csv"))
        written = (tmp_path / "out.csv").read_text()
        assert written.count("money") == 2 and "on it" not in written
        await screen.press("_", "j", "j", "delete")
    assert codes(banks) == ["money", "[b]river", None, "money"]


async def test_one_key_drops_the_selected_line_of_a_plain_concordance(banks, terminal):
    async with terminal(banks) as screen:
        await screen.command("kwic c bank --sort R1")
        await screen.press("j", "delete", "delete")
        assert "2 hits; 2 dropped" in screen.text
    assert codes(banks, "code") == ["dropped", "dropped", None, None]


async def test_codes_wait_for_a_store_that_is_held(banks, terminal):
    banks.code("c", "sense", "money", query="bank", only="R1=lends")
    async with terminal(banks) as screen:
        await screen.command("kwic c bank --scheme sense")
        with closing(sqlite3.connect(banks.study.store.path, isolation_level=None)) as other:
            other.execute("BEGIN IMMEDIATE")
            await screen.press("1", "1", "u", "space", "delete")
            assert "waiting for the store" in screen.text and "2 coded · 1 to go" in screen.text
        screen.app.outbox.wait(lambda *_: None)
    assert codes(banks) == ["money", "money", None, "dropped"]


async def test_sorting_and_counting_need_no_syntax(banks, terminal):
    banks.code("c", "sense", "money", query="bank", only="R1 in (lends, closed)")
    async with terminal(banks) as screen:
        await screen.command("kwic c bank")
        await choose(screen, "s", "title")
        await choose(screen, "s", "")
        assert [row["document"] for row in screen.app.screen.table.rows] == [4, 2, 1, 3]
        await choose(screen, "b", "sense by title")
        await screen.press("j", "right", "enter")
        assert "on it" in screen.text and "1 hit in" in screen.text
        await screen.press("1", "escape", "escape")
        assert screen.text.count("money") == 3


async def test_the_codes_of_a_sample_have_their_shares_of_it(banks, terminal):
    banks.code("c", "sense", "money", query="bank", sample=2)
    async with terminal(banks) as screen:
        await screen.command("kwic c bank --sample 2 --scheme sense")
        await choose(screen, "b", "")
        assert "2 hits, by sense" in screen.text and "100" in screen.text
