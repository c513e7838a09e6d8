"""The words that have drifted, as a pane of an evaluation's page."""

from dataclasses import replace

from workbench.commands.parser import call_named
from workbench.models.kinds import EVALUATION
from workbench.models.run import Run
from workbench.results.panels import Panel
from workbench_data.errors import WorkbenchError

_COLUMNS = ("word", "change", "trained_share", "share", "towards", "impact")


def drift_panels(run: Run) -> list[Panel]:
    """None for a run that was tested on its own corpus's split, or whose documents have gone."""
    if run.model.kind is not EVALUATION:
        return []
    try:
        drift = run.study.run(call_named("drift", run=run.whole.name))
    except WorkbenchError:
        return []
    return [replace(Panel.of(drift.headline, drift, *_COLUMNS), headings=True)]
