"""A change of more documents than one transaction takes."""

from contextlib import suppress

import pytest

import workbench
from workbench_storage import changes


class Stop(Exception):
    pass


@pytest.fixture
def stopping(reviews, monkeypatch):
    """Gives the store with a progress callback that acts once, as document 30 is reached."""
    monkeypatch.setattr(changes, "DOCUMENTS_IN_A_PART", 20)
    monkeypatch.setattr(changes, "_AT_A_TIME", 10)

    def progress(stage, done, total):
        if stage in ("Setting values", "Undoing") and done == 30:
            raise Stop

    with workbench.open(reviews.study.store.path, progress=progress) as opened:
        yield opened


def everything(wb):
    documents = wb.sql("SELECT label, fields FROM documents").rows
    return list(documents), wb.study.corpus("reviews").fields, len(wb.changes("reviews").rows)


def test_parts_make_one_change(reviews, stopping):
    before = everything(reviews)
    assert reviews.apply("nb", "reviews", field="guess").summary["changed"] == 63
    assert [row["documents"] for row in reviews.changes("reviews").rows] == [63]
    assert reviews.undo("reviews").summary["changed"] == 63
    assert everything(reviews) == before


def test_a_stopped_change_can_be_undone_or_finished(reviews, stopping):
    before = everything(reviews)
    reviews.apply("nb", "reviews", field="guess")
    finished = everything(reviews)
    reviews.undo("reviews")
    with pytest.raises(Stop):
        stopping.apply("nb", "reviews", field="guess")
    assert len(reviews.documents("reviews", where="guess_confidence>0").rows) == 20
    assert reviews.apply("nb", "reviews", field="guess").summary["changed"] == 43
    assert everything(reviews)[:2] == finished[:2]
    assert [reviews.undo("reviews").summary["changed"] for _ in range(2)] == [43, 20]
    assert everything(reviews) == before


def test_a_stopped_undo_carries_on(reviews, stopping):
    before = everything(reviews)
    reviews.set_field("reviews", "kind", "film")
    with suppress(Stop):
        stopping.undo("reviews")
    assert len(reviews.documents("reviews", where="kind=film").rows) == 43
    assert reviews.undo("reviews").summary["changed"] == 43
    assert everything(reviews) == before
