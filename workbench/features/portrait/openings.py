"""The options with which a tool shows something at once, whatever the corpus is like."""

from workbench.commands.call import Call
from workbench.corpus.region_values import dividing_regions
from workbench.corpus.selection import Selection
from workbench.corpus.study import Study
from workbench.features.portrait.parts import main_division
from workbench.features.portrait.timeline import timeline
from workbench.features.portrait.words import content_options, typical_words
from workbench_analysis.query.parser import exact_query
from workbench_data.errors import WorkbenchError

_LINES = 3
_PERIODS = 100


def suited(study: Study, call: Call) -> Call:
    """A call on a corpus, with the options that suit that corpus."""
    if call.feature.name not in ("freq", "collocations", "keywords", "trends"):
        return call
    selection = study.select(call.value("corpus"), call.value("where"))
    match call.feature.name:
        case "freq":
            return call.changed(**content_options(selection))
        case "collocations":
            return call.changed(**content_options(selection), measure="log-likelihood")
        case "keywords":
            return call.changed(**content_options(selection), where=_target(selection))
    return _trends(call, selection)


def _target(selection: Selection) -> str | None:
    if selection.where:
        return selection.where
    if division := main_division(selection):
        return division.parts[0].condition
    dates = timeline(selection, _PERIODS)
    if dates and len(dates.periods) > 1:
        return max(dates.periods, key=lambda period: period.documents).condition
    raise WorkbenchError(
        f"{selection.corpus.name} has no labels or fields that divide it into parts to compare.",
        "On its overview, c compares it with another corpus.",
    )


def _numbered_region(selection: Selection) -> str:
    for name, values in dividing_regions(selection):
        if values.are_numbers:
            return name
    raise WorkbenchError(
        "One document has no trend.", "Search for a word, and D shows where in it that falls."
    )


def _trends(call: Call, selection: Selection) -> Call:
    """Without dates, along the documents in their order, or along one document's chapters."""
    dates = timeline(selection, _PERIODS)
    if len(selection) == 1:
        call = call.changed(by=_numbered_region(selection))
    elif not dates or len(dates.periods) == 1:
        step = 1 if len(selection) <= _PERIODS else 10 ** (len(str(len(selection))) - 2)
        call = call.changed(by="document", step=step)
    words = typical_words(selection, _LINES).counts
    return call.changed(queries=[exact_query([word], selection.language) for word, _ in words])
