"""What models say once documents that they were made from have been removed or edited."""

import pytest

from workbench import WorkbenchError
from workbench.commands.parser import parse_command
from workbench.models.stored_model import GONE


def rows(numbers):
    """Every fifth label contradicts its words."""
    words, labels = ("warm tender", "dull flat"), ("pos", "neg")
    return {n: (f"{words[n % 2]} film w{n}", labels[(n + (n % 5 == 0)) % 2]) for n in numbers}


@pytest.fixture
def trained(wb, add_rows):
    """Documents 1 to 40 came in old.csv, and 41 to 60 in new.csv."""
    add_rows(rows(range(1, 41)), "old.csv")
    add_rows(rows(range(41, 61)), "new.csv")
    wb.train("c", name="folded", model="bernoulli-nb", folds=3)
    wb.train("c", name="knn", model="knn", folds=3)
    wb.train("c", name="on-new", model="bernoulli-nb", test_where="document>40")
    wb.embed_documents("c", name="texts")
    return wb


@pytest.mark.parametrize(
    "line",
    [
        "scores folded",
        "confusion folded",
        "errors folded --show all --word film",
        "predictions folded",
        "parts folded",
        "compare folded knn",
        "slices folded --false-discovery 1",
        "usage folded film",
        "nearest folded 'warm film w41'",
        "nearest knn 'warm film w41'",
        "class-frequencies folded",
        "search c film --space texts",
        "similar-documents c 1 --space texts",
        "cluster-members texts --k 2",
    ],
)
def test_each_command_says_how_many_have_gone_and_shows_no_blank(trained, line):
    trained.remove("c", "new.csv", yes=True)
    result = trained.study.run(parse_command(line))
    assert "20 of its 60 documents" in " ".join(result.notices)
    for row in result.rows:
        if "text" in row:
            assert row["text"] and (row["text"] == GONE) == (row["document"] > 40)
        if row.opens and "document" in row:
            trained.study.run(row.opens)


def test_mistakes_that_have_gone_are_counted(trained):
    before = [row["document"] for row in trained.errors("folded").rows]
    trained.remove("c", "new.csv", yes=True)
    result = trained.errors("folded")
    assert [row["document"] for row in result.rows] == [n for n in before if n <= 40]
    assert (result.summary["wrong"], result.summary["gone"]) == (12, 4)


@pytest.mark.parametrize("files", [["new.csv"], ["new.csv", "old.csv"]])
def test_a_run_whose_mistakes_have_all_gone_does_not_claim_to_have_none(trained, files):
    for file in files:
        trained.remove("c", file, yes=True)
    result = trained.errors("on-new")
    assert not result.rows and "4 mistakes" in result.empty and "No mistakes" not in repr(result)
    with pytest.raises(WorkbenchError, match="All 20 documents that 'on-new' tested"):
        trained.slices("on-new")
    with pytest.raises(WorkbenchError, match="Document 45 has been removed"):
        trained.explain("on-new", document=45)


def test_a_run_outlives_its_corpus(trained):
    trained.remove("c", yes=True)
    assert {row["text"] for row in trained.predictions("folded").rows} == {GONE}
    assert trained.parts("folded").summary["gone"] == 60
    with pytest.raises(WorkbenchError, match="removed, with its 60 documents"):
        trained.errors("folded")


@pytest.mark.parametrize("run", ["on-new", "folded"])
def test_suspects_are_judged_afresh(trained, add_rows, run):
    trained.remove("c", "new.csv", yes=True)
    add_rows(rows(range(61, 91)), "newer.csv")
    result = trained.suspects(run)
    assert result.notices == [] and result.summary["examined"] == 70


async def test_the_browser_says_that_the_mistakes_have_gone(trained, terminal):
    trained.remove("c", "new.csv", yes=True)
    async with terminal(trained) as screen:
        await screen.command("errors on-new")
        assert "4 gone" in screen.text and "No mistakes" not in screen.text
