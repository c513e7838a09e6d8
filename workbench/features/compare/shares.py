"""How the share of each value of a field changes over time."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from workbench.commands.call import Call
from workbench.corpus.classes import Classes
from workbench.corpus.conditions import all_of
from workbench.corpus.origins import count_givers, guess_notices
from workbench.corpus.selection import Selection
from workbench.features.compare.periods import Periods, smoothing_actions, usual_reach
from workbench.features.explore.documents import documents
from workbench.results.columns import ResultColumn
from workbench.results.plot import Plot, Series
from workbench.results.result import Result
from workbench.results.rows import Row, Rows
from workbench_analysis.arrays import Ints
from workbench_analysis.classify.metrics import wilson_interval
from workbench_analysis.counts.smoothing import moving_sum
from workbench_data.errors import WorkbenchError, unknown

_MOST_VALUES = 200
_MOST_LINES = 6
_DEFINITION = """\
share = the period's documents with the value / its documents with any. With several labels to a \
document, shares add up to more than 1. low and high are its 95% Wilson interval, which allows for \
chance and not for wrong labels.
smoothed = the same share, over the period and {} steps to each side. The plot has this, with its \
own interval."""
_OF_TOKENS = """\
share = the period's tokens with the value / its tokens with any.
smoothed = the same share, over the period and {} steps to each side."""


def shares_over_time(
    call: Call,
    selection: Selection,
    periods: Periods,
    field: str,
    wanted: Sequence[str],
    reach: int | None,
) -> Result:
    """A row for each value, or each of those `wanted`, in each period that has any.

    Regions are weighed by their tokens. Those are no independent draws, and so have no intervals.
    """
    by_tokens = bool(selection.divisions)
    unit, sizes = ("tokens", np.diff(selection.document_bounds)) if by_tokens else ("documents", 1)
    each = field if field in selection.divisions else None
    classes, axis = Classes.of(selection, field), periods.axis
    names = _chosen(classes, field, wanted)
    totals = periods.total(classes.is_labelled * sizes)
    if not len(used := np.flatnonzero(totals)):
        raise WorkbenchError(
            f"No document here has both a {field} and a {axis.unit}.",
            "`fields` shows what they have.",
        )
    totals = totals[used]
    counts = np.array([periods.total(classes.has(name) * sizes)[used] for name in names])
    reach = usual_reach(len(used)) if reach is None else reach
    pooled_totals = moving_sum(axis.positions[used], totals, reach)
    pooled = np.array([moving_sum(axis.positions[used], own, reach) for own in counts])

    listing = Call(documents, corpus=selection.corpus.name, each=each)

    def row(index: int) -> Row:
        place, line = divmod(index, len(names))
        period, count, total = int(used[place]), int(counts[line, place]), int(totals[place])
        low, high = wilson_interval(count, total)
        where = all_of(periods.condition(period), classes.condition(names[line]))
        return Row(
            {"period": axis.values[period], "value": names[line], unit: count, "of": total}
            | {"share": count / total}
            | ({} if by_tokens else {"low": low, "high": high})
            | {"smoothed": float(pooled[line, place] / pooled_totals[place])},
            opens=listing.changed(where=where) if count else None,
        )

    x = [axis.x[period] for period in used.tolist()]
    commonest = np.sort(np.argsort(-counts.sum(axis=1), kind="stable")[:_MOST_LINES]).tolist()
    series = [_line(names[line], x, pooled[line], pooled_totals) for line in commonest]
    notices = guess_notices(selection, field) if field in selection.field_names else []
    if left_out := (whole := selection.tokens if by_tokens else len(selection)) - int(totals.sum()):
        notices.append(
            f"Left out: {left_out:,} of {whole:,} {unit}, with no {field} or no {axis.unit}."
        )
    if len(names) > _MOST_LINES:
        notices.append(f"The plot has the {_MOST_LINES} commonest values. Name any to see those.")
    top = max(high for line in series for _, high in line.intervals)
    if by_tokens:
        series = [replace(line, intervals=()) for line in series]
    ends = () if by_tokens else ("low", "high")
    shares = [ResultColumn(name, float, ".1%") for name in ("share", *ends, "smoothed")]
    return Result(
        {"field": field, "by": axis.unit, "periods": len(used), "smoothing": reach}
        | {unit: dict(zip(names, counts.sum(axis=1).tolist(), strict=True))}
        | {"given_by": count_givers(selection, field) if field in selection.field_names else {}},
        ("period", ResultColumn("value", str, caption=field), unit, "of", *shares),
        Rows.each(counts.size, row, share=(counts / totals).T.ravel()),
        (_OF_TOKENS if by_tokens else _DEFINITION).format(reach),
        notices,
        headline=f"{field} in {len(used):,} periods by {axis.unit}, smoothing {reach}",
        formats={"period": ".15g"},
        bar="share",
        plot=Plot(
            axis.unit,
            f"share of {field}",
            series,
            x_names=axis.names,
            y_range=(0, top),
            y_is_share=True,
        ),
        actions=smoothing_actions(call, reach),
    )


def _chosen(classes: Classes, field: str, wanted: Sequence[str]) -> list[str]:
    names = []
    for label in wanted:
        if (name := classes.find(label)) is None:
            fault = unknown(field, label, classes.names)
            raise WorkbenchError(
                fault.message, f"{fault.hint} With --field, name its values and not words to find."
            )
        names.append(name)
    if not wanted and len(classes.names) > _MOST_VALUES:
        raise WorkbenchError(
            f"The field {field!r} has {len(classes.names):,} values, which is too many to follow.",
            "Name those that you want after the corpus, or choose a field of labels.",
        )
    return list(dict.fromkeys(names or classes.names))


def _line(name: str, x: Sequence[float], counts: Ints, totals: Ints) -> Series:
    intervals = list(map(wilson_interval, counts.tolist(), totals.tolist()))
    return Series(
        name, x, (counts / totals).tolist(), "line" if len(x) > 1 else "points", intervals=intervals
    )
