"""The documents behind a figure of a run's, for a page that has room to show them."""

from functools import partial

from workbench.commands.call import Call
from workbench.features.classify.explanations import sureness
from workbench.features.classify.mistakes import SURE
from workbench.models.run import Run
from workbench.results.class_names import short_names
from workbench.results.panels import Panel
from workbench.results.result import Row, Rows
from workbench.results.tables import fitted, quantity

_TEXTS_PREVIEWED = 40
_TEXT = 400


def previewed(run: Run, row: Row) -> Row:
    """With a preview of the documents that it opens."""
    assert row.opens is not None
    return Row(row, opens=row.opens, preview=partial(texts_of, run, row.opens))


def texts_of(run: Run, showing: Call) -> list[Panel]:
    found = run.study.run(showing)
    names = dict(zip(run.classes, short_names(run.classes, 16), strict=True))
    rows = [
        {"true": names[row["label"]], "said": names[row["predicted"]]}
        | {"sure": sureness(row["confidence"], 0)}
        | {"text": fitted(" ".join(row["text"][:_TEXT].split()), _TEXT).rstrip()}
        for row in found.rows[:_TEXTS_PREVIEWED]
    ]
    noun = "mistake" if showing.value("show") == "wrong" else "document"
    title = f"{quantity(len(found.rows), noun)}, the surest first"
    columns = ("true", "said", SURE, "text")
    return [
        Panel(
            title,
            columns,
            Rows.of(rows),
            headings=True,
            is_wide=True,
            empty="None.",
        )
    ]
