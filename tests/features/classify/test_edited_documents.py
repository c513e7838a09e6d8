"""An edited document keeps its number, but what a model said of it was said of another text."""

import pytest

from workbench import WorkbenchError
from workbench.models.stored_model import GONE

ROWS = {
    n: (f"{('warm', 'dull')[n % 2]} film w{n}", ("pos", "neg")[(n + (n % 5 == 0)) % 2])
    for n in range(1, 41)
}


def parts(wb, run):
    return {row["document"]: row["part"] for row in wb.parts(run).rows}


def test_it_has_gone_only_for_the_models_that_read_its_old_text(wb, add_rows):
    add_rows(ROWS)
    wb.train("c", name="run", model="bernoulli-nb", folds=3)
    wb.embed_documents("c", name="texts")
    mistakes, folds = [row["document"] for row in wb.errors("run").rows], parts(wb, "run")
    add_rows(ROWS | {5: ("another film altogether", "pos")})

    errors = wb.errors("run")
    assert [row["document"] for row in errors.rows] == [n for n in mistakes if n != 5]
    assert errors.summary["gone"] == 1 and "1 of its 40 documents" in errors.notices[1]
    assert wb.predictions("run").rows[4]["text"] == GONE
    assert "has been edited since" in wb.explain("run", document=5).notices[0]
    assert 5 not in [row["document"] for row in wb.search("c", "film w5", space="texts").rows]
    with pytest.raises(WorkbenchError, match="removed or edited"):
        wb.similar_documents("c", 5, space="texts")

    wb.refresh("run")
    assert parts(wb, "run") == folds
    assert wb.predictions("run").rows[4]["text"] == "another film altogether"
    assert wb.compare("run-before-1", "run").summary["tested"] == 39


def test_a_document_edited_into_a_copy_is_the_one_that_moves(wb, add_rows):
    add_rows(ROWS)
    wb.train("c", name="first", model="bernoulli-nb")
    before = parts(wb, "first")
    tested = max(document for document, part in before.items() if part == "test")
    trained = min(document for document, part in before.items() if part == "train")
    assert trained < tested
    add_rows(ROWS | {trained: ROWS[tested]})
    assert "part of the split than before: 1" in wb.retrain("first", name="second").notices[0]
    assert parts(wb, "second") == before | {trained: "test"}
