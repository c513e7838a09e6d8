"""A precision-recall curve, along which the arrows move a threshold."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from workbench.features.classify.threshold_report import Tradeoff, with_interval
from workbench.features.classify.thresholds import Aim
from workbench.results.class_names import short_names
from workbench.results.columns import ResultColumn
from workbench.results.keys import Key
from workbench.results.result import Result
from workbench.results.rows import Row, Rows
from workbench.results.tables import fitted, heading, percent, shown
from workbench.tui.bindings import bind, bind_number
from workbench.tui.pages.annotating import AnnotatingPage
from workbench.tui.pages.page import Step
from workbench.tui.widgets.bars import Hint
from workbench.tui.widgets.dialogs import Chooser
from workbench.tui.widgets.frames import Frame
from workbench.tui.widgets.panes import Pane
from workbench.tui.widgets.plots import PlotView
from workbench.tui.widgets.table import RowTable
from workbench_analysis.classify.precision_recall import Tally
from workbench_data.labels import each_label

_STEPS = 100
_AIMS = {
    "best F1": Aim(best_f1=True),
    "90% precision": Aim(precision=0.9),
    "90% recall": Aim(recall=0.9),
}
_COUNTS = dict(zip(Tally._fields, ("found", "wrong", "missed", ""), strict=True))
_FIGURE_COLUMNS = ("name", ResultColumn("value", align="right"), "gloss")
_AIM_COLUMNS = (ResultColumn("key", is_hit=True), "aim", ResultColumn("gives", align="right"))
_NEAREST_COLUMNS = ("said", ResultColumn("probability", float, ".3f"), "label", "text")
_NAME_CELLS, _TEXT, _BORDERS = 20, 400, 2


class _Nearest(RowTable):
    """All the documents by rank, scrolled to where the threshold divides them."""

    threshold = 0.0
    names: Mapping[str, str] = {}
    _said = 0

    def divide(self, threshold: float, said: int) -> None:
        self.threshold, self._said = threshold, said
        self.on_resize()
        self.post_message(self.Moved(self))

    def on_resize(self) -> None:
        self.cursor, self.top = max(self._said - 1, 0), self._said - (self._height + 1) // 2
        self._settle()

    def _cell(self, row: Mapping[str, Any], name: str) -> str:
        if name == "said":
            return "yes" if row["probability"] >= self.threshold else "no"
        if name == "text":
            return shown(" ".join(row[name][:_TEXT].split()))
        if name == "label":
            labels = ", ".join(self.names.get(label, "") for label in each_label(row[name]))
            return fitted(labels, _NAME_CELLS).rstrip()
        return super()._cell(row, name)


class ThresholdPage(AnnotatingPage):
    VIEW = Tradeoff
    AUTO_FOCUS = "#figures"
    DEFAULT_CSS = """
    ThresholdPage #upper { height: 50%; min-height: 14; }
    ThresholdPage #numbers { width: 35; }
    """
    BINDINGS = [
        replace(bind(Key.RIGHT, "move(1)", "stricter, looser", shown="←→"), priority=True),
        replace(bind(Key.LEFT, "move(-1)", "stricter", show=False), priority=True),
        bind(Key.PANE, "app.focus_next", "next pane"),
        *(
            replace(bind_number(number, f"aim({number})", name), show=False)
            for number, name in enumerate(_AIMS, 1)
        ),
    ]

    def body(self) -> ComposeResult:
        self._plot, self._test = PlotView(), Pane(id="lead")
        self._figures, self._aims = RowTable(id="figures", headings=False), RowTable(headings=False)
        self._nearest = _Nearest(headings=False)
        self._test.can_focus = self._aims.can_focus = False
        for table in (self._figures, self._aims, self._nearest):
            table.is_one_of_several = True
        self._curve_frame, self._figures_frame = Frame(self._plot), Frame(self._figures)
        aims = Frame(self._aims, title="go to")
        aims.styles.height = len(_AIMS) + _BORDERS
        yield self._test
        numbers = Vertical(self._figures_frame, aims, id="numbers")
        yield Horizontal(self._curve_frame, numbers, id="upper")
        yield Frame(self._nearest, title="nearest to the threshold: said, probability, label")

    @property
    def _view(self) -> Tradeoff:
        assert self.result is not None and isinstance(self.result.view, Tradeoff)
        return self.result.view

    @property
    def row(self) -> Row | None:
        return self.focused.row if isinstance(self.focused, RowTable) else None

    def places(self) -> list[str]:
        return [self._view.run.name, f"threshold for {self._view.ranking.label}"]

    def headline(self) -> str:
        stored = self._view.stored
        return "none is stored" if stored is None else f"stored: {stored:.15g}"

    def fill(self, *, keep_place: bool) -> None:
        ranking, classes = self._view.ranking, self._view.run.classes
        curve = ranking.curve
        self._goals = [aim.threshold_on(curve) for aim in _AIMS.values()]
        own = [self._view.threshold, *filter(None, [*self._goals, self._view.stored])]
        self._stops = np.union1d(curve.thresholds[curve.steps(_STEPS)], own)
        self._curve_frame.name_as(f"average precision {percent(curve.average_precision)}")
        self._aims.show(_AIM_COLUMNS, Rows.of(map(self._aim_row, range(len(_AIMS)))))
        self._nearest.names = dict(zip(classes, short_names(classes, _NAME_CELLS), strict=True))
        self._nearest.show(_NEAREST_COLUMNS, ranking.rows(np.arange(len(ranking.places))))
        self._point_at(self._view.threshold)

    def _aim_row(self, place: int) -> dict[str, str]:
        (name, aim), at = list(_AIMS.items())[place], self._goals[place]
        other = "recall" if aim.precision else "precision" if aim.recall else "f1"
        if at is None:
            gives = "out of reach"
        else:
            share = percent(getattr(self._view.ranking.tally(at), other), 0)
            gives = share if aim.best_f1 else f"{other} {share}"
        return {"key": str(place + 1), "aim": name, "gives": gives}

    def _point_at(self, threshold: float) -> None:
        view, self._threshold = self._view, threshold
        tally = view.ranking.tally(threshold)
        measures = {"precision": tally.precision, "recall": tally.recall, "F1": tally.f1}
        rows = [Row({"name": name, "value": percent(share)}) for name, share in measures.items()]
        rows += (
            Row(
                {"name": heading(count), "value": f"{getattr(tally, count):,}", "gloss": gloss},
                opens=view.listing(count, threshold),
            )
            for count, gloss in _COUNTS.items()
        )
        cursor = self._figures.cursor if self._figures.rows else len(measures) + 1
        self._figures.show(_FIGURE_COLUMNS, Rows.of(rows), cursor=cursor)
        self._figures_frame.name_as(f"at {threshold:.15g}, on {view.ranking.source}")
        plot = view.plot(threshold)  # The panes' titles say what a legend would.
        self._plot.show(replace(plot, series=[replace(each, name="") for each in plot.series]))
        self._nearest.divide(threshold, tally.said)
        self._test.show([self._on_test()])

    def _on_test(self) -> str:
        """These figures do not follow the arrows, since that would be choosing on test."""
        view = self._view
        tally = view.tested.tally(view.threshold)
        precision, recall = (
            with_interval(tally.true_positives, total) for total in (tally.said, tally.support)
        )
        return f"On test, {view.threshold:.15g} gives precision {precision} and recall {recall}."

    def action_move(self, places: int) -> None:
        """Rightwards is towards more recall, as on the plot, and so to a lower threshold."""
        place = int(self._stops.searchsorted(self._threshold)) - places
        if 0 <= place < len(self._stops):
            self._point_at(float(self._stops[place]))

    def action_aim(self, number: int) -> None:
        if (at := self._goals[number - 1]) is not None:
            self._point_at(at)

    def exported(self) -> Result | None:
        return replace(self._view, threshold=self._threshold).result("points")

    def keys(self) -> list[Hint]:
        return sorted(super().keys(), key=lambda hint: hint[0] != "←→")

    def steps(self) -> list[Step]:
        steps = [
            Step(Key.STORE, "store it", lambda: self._change(at=self._threshold, save=True)),
            Step(Key.NEXT, "next class", partial(self._turn, 1)),
            Step(Key.BY, "by class", self._choose_class),
        ]
        if self._view.stored is not None:
            steps.insert(1, Step(Key.REMOVE, "remove it", self._remove))
        return [*steps, Step(Key.PREVIOUS, "previous class", partial(self._turn, -1))]

    def _change(self, **options: Any) -> None:
        self.workbench.open(self._view.viewing.changed(**options), over=self)

    def _remove(self) -> None:
        self.call = self._view.viewing
        clearing = self.call.changed(clear=True)
        self.workbench.run_call(clearing, partial(self.workbench.run_again, self))

    def _turn(self, places: int) -> None:
        classes = self._view.run.classes
        self._change(
            label=classes[(classes.index(self._view.ranking.label) + places) % len(classes)]
        )

    def _choose_class(self) -> None:
        classes, own = self._view.run.classes, self._view.run.thresholds
        choices = [
            (shown(name), f"from {own[name]:.3g} up" if name in own else "") for name in classes
        ]

        def chosen(place: int | None) -> None:
            if place is not None:
                self._change(label=classes[place])

        self.app.push_screen(Chooser("The threshold of", choices), chosen)

    def on_row_table_moved(self) -> None:
        self.draw_frame()

    def on_row_table_chosen(self, event: RowTable.Chosen) -> None:
        if event.row.opens:
            self.workbench.open(event.row.opens)
