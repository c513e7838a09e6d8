"""What a list shows of the selected word, where there is room: its spread, and some lines."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from workbench.commands.call import Call
from workbench.corpus.groups import natural_field
from workbench.corpus.study import Study
from workbench.features.explore.spread import spread
from workbench.results.panels import Panel
from workbench.results.result import Result

_GROUPS = 8
_LINES = 60


def lines_preview(study: Study, lines: Call, word: str) -> Callable[[], list[Panel]]:
    """`lines` is the concordance that the row opens."""

    def panels() -> list[Panel]:
        found = [lines_panel("in context", study.run(lines.changed(sample=_LINES)))]
        # A spread would count hits that these narrow away.
        if lines.value("near") or lines.value("first"):
            return found
        groups = groups_panel(study, lines, _GROUPS)
        return [replace(groups, title=f"{word}, {groups.title}"), *found] if groups else found

    return panels


def lines_panel(title: str, concordance: Result) -> Panel:
    return Panel.of(title, concordance, "left", "match", "right", is_wide=True)


def groups_panel(study: Study, lines: Call, most: int | None = None) -> Panel | None:
    """The groups with the highest rates, by the most telling field."""
    same = {name: lines.value(name) for name in ("corpus", "query", "where", "case", "only")}
    selection = study.select(same["corpus"], same["where"])
    if not (field := natural_field(selection, ("label", "title", "source"))):
        return None
    groups = study.run(Call(spread, **same, by=field))
    rates = np.nan_to_num(np.asarray(groups.rows.ready_column("per_million")))
    panel = Panel.of(f"per million by {field}", groups, "group", "per_million")
    order = np.argsort(-rates, kind="stable")
    is_cut = most is not None and len(order) > most
    return replace(panel, rows=groups.rows.at(order[rates[order] > 0][:most] if is_cut else order))
