"""A store keeps the edition of a bundled corpus that it loaded, and offers the new one."""

from dataclasses import replace

import pytest

from workbench_data.corpora import BUNDLED, BundledCorpus
from workbench_data.documents import Document
from workbench_data.errors import WorkbenchError

EDITIONS = {1: ["Ham. To be.", "Oph. My lord."], 2: ["To be.", "My lord."]}


@pytest.fixture
def ship(monkeypatch):
    """Stands a small corpus in for `shakespeare`, perhaps one whose load stops short."""

    def documents(self):
        texts = EDITIONS[self.edition][: self.size]
        return (Document(text, position=at) for at, text in enumerate(texts))

    def ship(edition, size=2):
        small = replace(BUNDLED["shakespeare"], edition=edition, size=size)
        monkeypatch.setitem(BUNDLED, "shakespeare", small)

    monkeypatch.setattr(BundledCorpus, "documents", documents)
    return ship


def texts(wb, name):
    return [row["text"] for row in wb.documents(name).rows]


@pytest.fixture
def earlier(wb, ship):
    ship(1)
    wb.add("shakespeare", tokenizer="basic")
    wb.copy("shakespeare", "copied")
    ship(2)
    return wb


def test_the_answers_stay_and_name_the_command(earlier):
    assert texts(earlier, "shakespeare") == EDITIONS[1]
    assert earlier.add("shakespeare").summary["added"] == 0
    [notice] = earlier.freq("shakespeare").notices
    assert notice.startswith('`study.add("shakespeare", replace=True)` brings the new text.')
    earlier.copy("shakespeare", "second")
    assert earlier.copy("shakespeare", "copied").summary["added"] == 0
    assert texts(earlier, "second") == texts(earlier, "copied") == EDITIONS[1]


def test_taking_the_new_text_keeps_the_old_with_its_notes_and_models(earlier):
    earlier.note(1, "a label")
    earlier.lm("shakespeare", name="bard")
    with pytest.raises(WorkbenchError, match="stays as 'shakespeare-old'"):
        earlier.add("shakespeare", replace=True)
    assert earlier.add("shakespeare", replace=True, yes=True).summary["tokenizer"] == "basic"
    assert texts(earlier, "shakespeare") == EDITIONS[2]
    assert texts(earlier, "shakespeare-old") == EDITIONS[1]
    assert earlier.notes("shakespeare-old").rows[0]["note"] == "a label"
    assert earlier.models().rows[0]["corpus"] == "shakespeare-old"
    assert not earlier.freq("shakespeare").notices
    assert earlier.add("shakespeare", replace=True).summary["added"] == 0


def test_what_was_left_half_done_is_not_finished_with_the_new_text(wb, ship):
    ship(1, size=1)
    wb.add("shakespeare")
    wb.copy("shakespeare", "copied")
    ship(2)
    for attempt in (wb.freq, wb.add, lambda name: wb.copy(name, "other")):
        with pytest.raises(WorkbenchError, match="Only 1 of the 2 documents"):
            attempt("shakespeare")
    wb.add("shakespeare", replace=True, yes=True)
    with pytest.raises(WorkbenchError, match="already a corpus"):
        wb.copy("shakespeare", "copied")
    assert texts(wb, "shakespeare-old") == texts(wb, "copied") == EDITIONS[1][:1]


async def test_home_offers_the_new_text(earlier, terminal):
    earlier.remove("copied", yes=True)
    async with terminal(earlier) as screen:
        await screen.rest()
        assert "earlier text" in screen.text and "update its text" in screen.text
        await screen.press("U")
        assert "shakespeare-old" in screen.text
        await screen.press("y")
    assert texts(earlier, "shakespeare") == EDITIONS[2]


def test_asking_for_a_region_that_it_lacks_names_the_command(earlier):
    for options in {"where": "speaker=Hamlet"}, {"by": "act"}:
        with pytest.raises(WorkbenchError, match="brings the new text"):
            earlier.spread("shakespeare", "lord", **options)
