"""Parts of the line above a text that is being inspected."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from rich.text import Text

from workbench.features.classify.explanations import is_by_threshold, sureness
from workbench.features.classify.findings import Finding
from workbench.features.classify.prediction_lists import REMARKS
from workbench.features.classify.verdicts import sorted_out, spelled
from workbench.models.run import Run
from workbench.results.class_names import class_column
from workbench.results.rows import Row
from workbench.results.tables import shown
from workbench.tui import styles
from workbench.tui.pages.errors.evidence import name_of
from workbench_analysis.stylometry.delta import RELIABLE_LENGTH

if TYPE_CHECKING:
    from workbench_analysis.classify.attribution import Evidence

LOADING = "the model is reading…"


def true_and_said(run: Run, row: Row, names: Mapping[str, str]) -> Text:
    if not run.details.several:
        said = f"{names[row['predicted']]} {sureness(row['confidence'])}".rstrip()
        return Text.assemble(f"true {names[row['label']]}  said ", (said, styles.HEADING))
    kinds = sorted_out(row["label"], row["predicted"]).items()
    return Text("  ").join(
        Text.assemble(f"{kind} ", (shown(labels), styles.HEADING))
        for kind, labels in kinds
        if labels
    )


def without_words(
    finding: Finding, names: Mapping[str, str], dropped: Sequence["Evidence"]
) -> Text:
    """How the prediction has moved. Among several labels, it follows the one in view."""
    assert finding.intact and finding.reading
    before, after = (
        f"{names[why.sides[0]]} {sureness(why.probability)}"
        for why in (finding.intact, finding.reading.why)
    )
    line = Text.assemble(f"{before} → ", (after, styles.HEADING))
    line.append(f" without {', '.join(map(name_of, dropped))}")
    if finding.verdicts:
        line.append(f"; it says {shown(spelled(finding.reading.why.answer))}")
    return line


def is_loading(run: Run, finding: Finding) -> bool:
    return bool(run.recipe.encoder) and finding.reading is None and not finding.lack


def caveats(run: Run, finding: Finding) -> str:
    """What to add to a confidence."""
    if is_loading(run, finding):
        return f"  {LOADING}"
    reading = finding.reading
    by_threshold = "  by threshold" if reading and is_by_threshold(reading) else ""
    if reading and run.is_delta and len(reading.words) < RELIABLE_LENGTH:
        return f"{by_threshold}  too short for Delta"
    return by_threshold + ("  uncalibrated" if run.is_uncalibrated else "")


def about_row(run: Run, row: Row, finding: Finding, names: Mapping[str, str]) -> Text:
    """Its document, what was said of it, and what the user has remarked."""
    line = Text.assemble(
        f"document {row['document']}  ",
        true_and_said(run, row, names),
        (caveats(run, finding), styles.FAINT),
    )
    for name, form in REMARKS.items():
        if row.get(name):
            line.append(f"  {form.format(shown(row[name], class_column(name)))}", "yellow")
    return line
