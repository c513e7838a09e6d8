"""The documents behind a figure of a run's, for a page that has room to show them."""

from functools import partial

from workbench.commands.call import Call
from workbench.features.classify.prediction_lists import Abridger
from workbench.models.run import Run
from workbench.results.panels import Panel
from workbench.results.rows import Row, Rows
from workbench.results.tables import quantity

_TEXTS_PREVIEWED = 40
_NAME_CELLS = 16


def previewed(run: Run, row: Row) -> Row:
    """With a preview of the documents that it opens."""
    assert row.opens is not None
    return Row(row, opens=row.opens, preview=partial(texts_of, run, row.opens))


def texts_of(run: Run, showing: Call) -> list[Panel]:
    found = run.study.run(showing)
    abridged = Abridger(run, _NAME_CELLS)
    rows = map(abridged, found.rows[:_TEXTS_PREVIEWED])
    noun = "mistake" if showing.value("show") == "wrong" else "document"
    title = f"{quantity(len(found.rows), noun)}, the surest first"
    return [
        Panel(
            title,
            abridged.columns,
            Rows.of(rows),
            headings=True,
            is_wide=True,
            empty="None.",
        )
    ]
