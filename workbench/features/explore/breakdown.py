"""Lines counted by their own words and codes: as a list with shares, or a table with totals."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from workbench.commands.call import Call
from workbench.corpus.conditions import all_of
from workbench.corpus.fields import label_text
from workbench.corpus.groups import CrossedGroups, Groups
from workbench.corpus.lines import Lines
from workbench.corpus.query_advice import no_hits
from workbench.features.explore.picking import Picked
from workbench.results.cells import Cells, rows_of_cells
from workbench.results.columns import ResultColumn
from workbench.results.keys import Key
from workbench.results.result import Action, Result
from workbench.results.rows import Row, Rows
from workbench.results.tables import quantity
from workbench_data.errors import WorkbenchError

_MOST_COLUMNS = 100
_TOTAL, _NO_VALUE = "total", "(none)"


@dataclass(frozen=True)
class CrossTable:
    conditions: Mapping[str, str | None]
    """For each column of counts, what picks its lines. The totals need nothing."""

    def opens(self, row: Row, column: str) -> Call | None:
        """The lines of one cell."""
        return row.opens and _narrowed(row.opens, self.conditions[column])


def _narrowed(lines: Call, condition: str | None) -> Call:
    return lines.changed(only=all_of(lines.value("only"), condition))


def _groups(lines: Lines, names: Sequence[str]) -> Groups:
    parts = list(map(lines.groups, names))
    if len(parts) == 1:
        return parts[0]
    return lines.patiently(partial(CrossedGroups.crossing, parts, None), "Counting lines")


def breakdown(call: Call, picked: Picked, names: Sequence[str], opens: Call) -> Result:
    """`opens` is the concordance of all the lines."""
    groups = _groups(picked.lines, names)
    hits = np.bincount(groups.of_document, minlength=len(groups.values))
    count_documents = partial(groups.documents, picked.lines.documents)
    columns = {
        "hits": hits,
        "share": hits / max(picked.hits, 1),
        "documents": picked.lines.patiently(count_documents, "Counting lines")
        if len(hits)
        else hits,
    }
    parts = groups.parts if isinstance(groups, CrossedGroups) else ()
    taken = ("group", *columns)
    own = [ResultColumn(_free(part.field, taken), is_for_export=True) for part in parts]

    cells: dict[str, Cells] = {"group": groups.values.__getitem__, **columns}
    if isinstance(groups, CrossedGroups):
        cells |= {name: partial(groups.value_in, part) for part, name in enumerate(own)}

    def row(group: int, values: dict[str, Any]) -> Row:
        return Row(values, opens=_narrowed(opens, groups.condition(group)))

    actions = [Action(Key.BY, "by something else", call, "form")]
    if len(names) > 1:
        table = call.changed(by=",".join(names[:-1]), across=names[-1])
        actions.append(Action(None, "as a table with totals", table))
    return Result(
        {"by": groups.field, "hits": picked.hits, **picked.summary},
        (ResultColumn("group", caption=groups.field), *columns, *own),
        rows_of_cells(len(hits), cells, row),
        "A share is of all the hits. A line has the fields of its first word.",
        picked.coverage.notices(),
        headline=f"{quantity(picked.hits, 'hit')}, by {groups.field}{picked.aside}",
        empty=""
        if picked.hits
        else no_hits(picked.lines.selection, picked.query, case=call.value("case")),
        formats={"share": ".1%", "group": ".15g"},
        actions=actions,
    )


def cross_table(
    call: Call, picked: Picked, names: Sequence[str], across: str, opens: Call
) -> Result:
    down, along = _groups(picked.lines, names), picked.lines.groups(across)
    height, width = len(down.values), len(along.values)
    if width > _MOST_COLUMNS:
        raise WorkbenchError(
            f"These lines have {width:,} values of {across!r}, and a table may have "
            f"{_MOST_COLUMNS} columns.",
            "Give it to --by instead, or keep to some lines with --only.",
        )
    cells = np.zeros((height + 1, width + 1), np.int64)
    np.add.at(cells, (down.of_document, along.of_document), 1)
    cells[-1] = cells.sum(axis=0)
    cells[:, -1] = cells.sum(axis=1)
    conditions: dict[str, str | None] = {}
    for place, value in enumerate(along.values):
        name = _free(label_text(value) or _NO_VALUE, ("group", _TOTAL, *conditions))
        conditions[name] = along.condition(place)
    conditions[_TOTAL] = None

    def row(group: int) -> Row:
        counts = dict(zip(conditions, cells[group].tolist(), strict=True))
        if group == height:
            return Row({"group": _TOTAL, **counts}, opens=opens)
        lines = _narrowed(opens, down.condition(group))
        return Row({"group": down.values[group], **counts}, opens=lines)

    counted = (ResultColumn(name, int, caption=name) for name in conditions)
    actions = [Action(Key.BY, "by something else", call, "form")]
    if len(names) == 1:
        actions.append(
            Action(
                None, "swap rows and columns", call.changed(by=across, across=names[0]), "replace"
            )
        )
    return Result(
        {"by": down.field, "across": across, "hits": picked.hits, **picked.summary},
        (ResultColumn("group", caption=down.field), *counted),
        Rows.each(height + 1, row),
        "Each cell counts lines. A line has the fields of its first word.",
        picked.coverage.notices(),
        headline=f"{quantity(picked.hits, 'hit')}, by {down.field} and {across}{picked.aside}",
        formats={"group": ".15g"},
        bar=_TOTAL,
        actions=actions,
        view=CrossTable(conditions),
    )


def _free(name: str, taken: Sequence[str]) -> str:
    while name in taken:
        name = f"column_{name}"
    return name
