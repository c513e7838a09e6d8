"""The error browser: a run's predictions, its confusion matrix, and why it said each thing."""

from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.timer import Timer

from workbench.commands.call import Call
from workbench.commands.parser import call_named
from workbench.features.classify.comparison import compare
from workbench.features.classify.findings import Finding, examine
from workbench.features.classify.mistakes import ORDERS, Browse, errors
from workbench.features.classify.prediction import predict
from workbench.features.classify.prediction_lists import Abridger
from workbench.features.classify.report import ConfusionCells
from workbench.features.classify.training import retrain
from workbench.features.classify.verdicts import as_predicted, labels_to_give, spelled
from workbench.models.run import Run
from workbench.models.run_names import name_for_label
from workbench.results.keys import Key
from workbench.results.marks import Marked
from workbench.results.result import Result
from workbench.results.rows import Row
from workbench.tui import styles
from workbench.tui.bindings import bind
from workbench.tui.outbox import Change
from workbench.tui.pages.annotating import AnnotatingPage
from workbench.tui.pages.errors.filters import HINT, SETS_HINT, filter_line, narrowing, parse_filter
from workbench.tui.pages.errors.inspection import InspectionPage
from workbench.tui.pages.errors.wording import about_row, without_words
from workbench.tui.pages.selected import Selected, edited
from workbench.tui.widgets.bars import LASTING, Hint
from workbench.tui.widgets.confusion_grid import ConfusionGrid
from workbench.tui.widgets.dialogs import Chooser, Prompt
from workbench.tui.widgets.table import RowTable

if TYPE_CHECKING:
    from workbench_analysis.classify.attribution import Evidence

_SECONDS_TO_EXPLAIN = 0.3
_LIST_CELLS, _VERDICT_CELLS = 28, 46
"""What the list, and the line above the text, hold besides two classes' names."""
_KEYS_FIRST = "Y K enter > ←→ i del u * l tab / ] z R = N"


class PredictionList(RowTable):
    """Left and right choose a word, so they are the page's."""

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action not in ("shift", "choose")


class ErrorsPage(InspectionPage, AnnotatingPage):
    VIEW = Browse
    AUTO_FOCUS = "PredictionList"
    DEFAULT_CSS = """
    ErrorsPage #overview { height: 33%; min-height: 4; }
    ErrorsPage PredictionList { width: 1fr; height: 1fr; }
    ErrorsPage ConfusionGrid { height: 1fr; border-left: solid ansi_bright_black; }
    ErrorsPage ConfusionGrid:focus { border-left: solid ansi_cyan; }
    """
    BINDINGS = [
        bind(Key.TYPE, "what_if", "type over", "edit the text and watch the prediction move"),
        bind(
            Key.ACCEPT,
            "judge(True)",
            "accept model's label",
            "give it the model's label, and go on",
        ),
        bind(Key.REJECT, "judge(False)", "reject doubt", "keep its label, and go on"),
        bind(Key.UNDO, "undo", "undo", "put back the dropped words, or else undo the last change"),
        bind(Key.AGAIN, "retrain", "train again", "train again with corrections, and compare"),
        bind(Key.ZOOM, "zoom", "zoom", "give the text the whole screen, or give it back"),
        bind(Key.FILTER, "filter", "filter", f"filter by {HINT}"),
        bind(Key.SORT, "sort", "sort"),
        bind(Key.ALL, "show_all", "all", "show right answers too, or only mistakes"),
        bind(Key.SCORES, "tool('scores')", "scores", "precision, recall and F1 of each class"),
        bind(Key.FEATURES, "tool('weights')", "top features", "each class's weightiest features"),
    ]
    MENU = [
        ("tool('slices')", "where the mistakes concentrate"),
        ("tool('suspects')", "suspect labels"),
    ]

    def __init__(self, call: Call | None = None, result: Result | None = None) -> None:
        super().__init__(call, result)
        self.table, self.grid = PredictionList(), ConfusionGrid()
        self._overview = Horizontal(id="overview")
        self._dropped: tuple[Evidence, ...] = ()
        self._inspected: int | None = None
        self._lateness: Timer | None = None

    @property
    def _browse(self) -> Browse:
        assert self.result is not None and isinstance(self.result.view, Browse)
        return self.result.view

    @property
    def run(self) -> Run:
        return self._browse.run

    @property
    def _is_errors(self) -> bool:
        """Otherwise it lists suspect labels."""
        return self.call is not None and self.call.function is errors

    def body(self) -> ComposeResult:
        with self._overview:
            yield self.table
            yield self.grid
            yield self.labels
        yield from self.inspection()

    def fill(self, *, keep_place: bool) -> None:
        """Several labels are listed for the selected document, where one class has the matrix."""
        self.grid.display = not self.run.details.several
        self.labels.display = self.run.details.several and not self.run.is_imported
        if self.grid.display:
            counts = self._browse.outcomes.confusion.counts
            self.grid.show(ConfusionCells(self.run.classes, counts))
        self._size_overview()
        self._inspected = None
        self._list(self.table.cursor if keep_place else 0)

    def _list(self, cursor: int) -> None:
        assert self.result is not None
        room, edits = self.room.width, self._edits()
        spare = room - (self._grid_width if self.grid.display else room // 4) - _LIST_CELLS
        abridged = Abridger(self.run, min(spare // 2, room // 6))

        def changes(row: Row) -> dict[str, object]:
            typed = edits.get(row["document"], {})
            return typed | abridged(row | typed)

        rows = edited(self.result.rows, changes, cursor)
        self.table.show(abridged.columns, rows, empty=self.result.empty, cursor=cursor)

    def _edits(self) -> dict[int, dict[str, Any]]:
        return self.workbench.outbox.edits(self.filled_at, self.run.example_options.label)

    @property
    def _grid_width(self) -> int:
        """A matrix that cannot be seen whole leaves more to the list."""
        share = 0.3 if self.grid.least_width > self.room.width * 0.6 else 0.44
        return min(self.grid.natural_width + 1, int(share * self.room.width))

    def on_descendant_focus(self) -> None:
        self._size_overview()

    def on_resize(self) -> None:
        self._size_overview()

    def _size_overview(self) -> None:
        """The matrix grows while it has the focus, if it has more than is in view."""
        widest = min(self.grid.natural_width + 1, int(0.8 * self.room.width))
        self.grid.styles.width = widest if self.grid.has_focus else self._grid_width
        lines, usual = self.grid.natural_height, self.room.height // 3
        is_grown = self.grid.has_focus and lines > usual
        self._overview.styles.height = min(lines, 2 * usual) if is_grown else None

    @property
    def place(self) -> int:
        return self.table.cursor

    def go_to(self, place: int) -> None:
        self.table.move_to(place)

    @property
    def _narrowing(self) -> str:
        assert self.call is not None
        names = self.short_names(self.room.width // 5)
        return narrowing(self.call, names, several=self.run.details.several)

    def places(self) -> list[str]:
        assert self.call is not None
        kinds = {"wrong": "mistakes", "right": "right answers", "all": "all answers"}
        kind = kinds[self.call.value("show")] if self._is_errors else "suspect labels"
        return [self.run.name, f"{kind}: {self._narrowing}" if self._narrowing else kind]

    def headline(self) -> str:
        assert self.result is not None
        tested = self._browse.outcomes.confusion.tested
        return (
            f"{len(self.result.rows):,} of {tested:,}" if self._narrowing else self.result.headline
        )

    def verdict(self) -> Text:
        row, width = self.table.row, self.room.width
        if self.grid.has_focus:
            return Text(self.grid.in_words(width - 4))
        if row is None:
            return Text()
        names = self.short_names((width - _VERDICT_CELLS) // 2)
        if self._dropped and self.finding.intact:
            return without_words(self.finding, names, self._dropped)
        place = f"{self.table.cursor + 1:,}/{len(self.table.rows):,}  "
        return Text.assemble((place, styles.FAINT), about_row(self.run, row, self.finding, names))

    def enter_key(self) -> Hint | None:
        if self.labels.has_focus:
            return "enter", "all its mistakes"
        return ("enter", "list these") if self.grid.has_focus else super().enter_key()

    def keys(self) -> list[Hint]:
        keys, last = (listed := super().keys())[:-LASTING], listed[-LASTING:]
        ranks = {key: rank for rank, key in enumerate(_KEYS_FIRST.split())}
        keys = sorted([*keys, ("tab", "pane")], key=lambda key: ranks.get(key[0], len(ranks)))
        return [*keys, *last]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        row, run = self.table.row, self.run
        match action:
            case "judge":
                return not self._is_errors and self.selected is not None
            case "what_if":
                return row is not None and not run.is_imported
            case "undo" if self._dropped:
                return True
            case "retrain":
                return run.whole.is_trained_here
            case "zoom":
                return len(self.finding.text) > 400 or not self._overview.display
            case "sort" | "show_all":
                return self._is_errors
            case "tool" if parameters == ("weights",):
                return run.has_weights
            case "tool" if parameters == ("suspects",):
                return self._is_errors and run.whole.is_trained_here
        return super().check_action(action, parameters)

    # The selected document.

    def on_row_table_moved(self, event: RowTable.Moved) -> None:
        row = self.table.row
        if event.table is not self.table:
            return
        if not self.table.rows:
            self.request(lambda: Finding(Marked("")))
        elif row is not None and row["document"] != self._inspected:
            self._inspected, self._dropped = row["document"], ()
            if self.grid.display:
                self.grid.point_at(*map(self.run.class_code, (row["label"], row["predicted"])))
            elif self.call:
                self.label = self.call.value("label") or self.call.value("predicted")
            self.inspect()
        if self._lateness:
            self._lateness.stop()
        self._lateness = self.set_timer(_SECONDS_TO_EXPLAIN, self._show_bare_text)
        self.draw_frame()

    def _show_bare_text(self) -> None:
        """While an explanation is late, the last document's text must not pass for this one's."""
        row, document = self.table.row, self.finding.document
        if (document and document.id) != (row and row["document"]):
            self._inspected = self._inspected if row else None
            self.present(Finding(Marked(row["text"] if row else "")))

    def inspect(self) -> None:
        run, number = self.run, self._inspected
        look = partial(
            examine, run, by_feature=self.by_feature, dropped=self._dropped, label=self.label
        )

        def work() -> Finding:
            document = None if number is None else run.document(number)
            return look(document.text, document) if document else Finding(Marked(""))

        self.request(work)

    def action_drop(self) -> None:
        if evidence := self.bars.selected:
            self._dropped += (evidence,)
            self.inspect()

    def action_undo(self) -> None:
        if self._dropped:
            self._dropped = ()
            self.inspect()
        elif change := self.workbench.outbox.last:
            super().action_undo()
            self._go_to_document(change.document)

    def _go_to_document(self, document: int) -> None:
        for place in np.flatnonzero(
            self._browse.outcomes.documents[self._browse.order] == document
        ):
            self.table.move_to(int(place))

    def action_what_if(self) -> None:
        call = Call(predict, **self.arguments())
        if self.label:
            call = call.changed(run=name_for_label(self.run.name, self.label))
        self.workbench.open(call)

    def action_zoom(self) -> None:
        self._overview.display = not self._overview.display
        self.set_focus(self.table if self._overview.display else self.text_view)

    def action_back(self) -> None:
        if self._overview.display:
            super().action_back()
        else:
            self.action_zoom()

    # Marks, notes and labels.

    def show_changes(self) -> None:
        self._list(self.table.cursor)

    def acknowledge(self, change: Change) -> None:
        """The list shows it, but for a verdict, from which the cursor has moved on."""
        if change.call.value("checked"):
            verdict = "is now" if change.value else "stays"
            self.say(
                f"Document {change.document} {verdict} {spelled(change.label)}. u takes that back."
            )

    @property
    def selected(self) -> Selected | None:
        """While the store keeps the row back, this is as much of it as is known."""
        if self.result is None or not self.table.rows:
            return None
        if (row := self.table.row) is None:
            outcomes, at = self._browse.outcomes, self._browse.order[[self.table.cursor]]
            [document], [predicted] = (
                outcomes.documents[at].tolist(),
                outcomes.names(outcomes.predicted[at]),
            )
            row = Row({"document": document, "predicted": predicted})
        field, labels = self.run.example_options.label, list(labels_to_give(self.run))
        suggest = partial(as_predicted, self.run, row["predicted"])
        return Selected(row["document"], field, suggest, labels, row, not self._is_errors)

    def action_judge(self, is_accepted: bool) -> None:
        if selected := self.selected:
            self.workbench.annotator.judge(self.corpus, selected, is_accepted=is_accepted)
            self.table.move_to(self.table.cursor + 1)

    def action_retrain(self) -> None:
        old = self.run.whole.name

        def named(name: str | None) -> None:
            if name:
                comparison = Call(compare, first=old, second=name)
                training = Call(retrain, run=old, name=name)
                self.workbench.run_call(training, lambda _: self.workbench.open(comparison))

        self.app.push_screen(Prompt("Retrain as", f"{old}-corrected"), named)

    # Other views.

    def _narrow(self, **changes: object) -> None:
        if self.call:
            self.workbench.open(self.call.changed(**changes), over=self)

    def on_confusion_grid_moved(self) -> None:
        self.draw_frame()

    def on_confusion_grid_chosen(self) -> None:
        if self.call is None:
            return
        label, said = (self.run.classes[code] for code in self.grid.cursor)
        call = self.call.changed(label=label, predicted=said, show="all")
        # From the whole list a cell opens a page of its own, so that Escape leads back.
        self.workbench.open(call, over=self if self.call.value("predicted") else None)
        self.set_focus(self.table)

    def on_row_table_chosen(self, event: RowTable.Chosen) -> None:
        if event.table is self.labels and self.call and (verdict := self.labels.verdict):
            one_label = name_for_label(self.run.name, verdict.label)
            self.workbench.open(self.call.changed(run=one_label, label=None, predicted=None))
            self.set_focus(self.table)

    def action_filter(self) -> None:
        if (call := self.call) is None:
            return
        several = self.run.details.several

        def typed(line: str | None) -> None:
            if line is not None:
                self._narrow(**parse_filter(line, several=several))

        hint = SETS_HINT if several else HINT
        self.app.push_screen(Prompt("Filter", filter_line(call, several=several), hint), typed)

    def action_sort(self) -> None:
        self.app.push_screen(
            Chooser("Sort by", [(each.value, each.name) for each in ORDERS]),
            lambda index: None if index is None else self._narrow(order=ORDERS[index].value),
        )

    def action_show_all(self) -> None:
        if self.call:
            self._narrow(show="all" if self.call.value("show") == "wrong" else "wrong")

    def action_tool(self, name: str) -> None:
        self.workbench.open(call_named(name, run=self.run.name))
