import re

import pytest

from tests.diners import with_diners
from workbench.tui.pages.errors.filters import parse_filter
from workbench_data.labels import each_label


@pytest.fixture
def diners(wb):
    return with_diners(wb)


def explained(screen):
    return re.search(r"towards (.+?)  .*towards not \1", screen.text)[1]


async def test_the_evidence_is_for_one_label_at_a_time(diners, terminal):
    row = diners.errors("tags", predicted="price").rows[0]
    async with terminal(diners) as screen:
        await screen.command("errors tags")
        await screen.press("slash")
        await screen.type("extra=price")
        await screen.press("enter")
        assert re.search(r">.*\+price", screen.text) and re.search(r">price +extra", screen.text)
        assert explained(screen) == "price" and f"→ price {row['p(price)']:.1%}" in screen.text
        await screen.press("delete", "delete")
        assert re.search(r"price \S+ → price \S+ without \w+, \w+; it says", screen.text)
        await screen.press("u", "greater_than_sign")
        other = explained(screen)
        assert other != "price"
        await screen.press("i")
        assert explained(screen) == other
        await screen.type(" noisy dark chairs")
        assert re.search(r"says .*the room.* was", screen.text)
        await screen.press("escape", "tab", "enter")
        assert f"tags:{other}" in screen.text and f"not {other}" in screen.text


async def test_correcting_one_label_keeps_the_others(diners, terminal):
    row = diners.errors("tags:price", predicted="price").rows[0]
    before = diners.errors("tags", predicted="price").rows
    [labels] = [each_label(r["label"]) for r in before if r["document"] == row["document"]]
    async with terminal(diners) as screen:
        await screen.command("errors tags:price --predicted price")
        await screen.press("l", "enter")
    [note] = diners.notes("diners").rows
    assert set(each_label(note["corrected_label"])) == {*labels, "price"}


def test_a_filter_names_a_missed_and_an_extra_label():
    options = parse_filter('soup missed="the room" extra=food', several=True)
    assert (options["word"], options["label"], options["predicted"]) == ("soup", "the room", "food")
