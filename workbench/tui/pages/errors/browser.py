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
from workbench.features.classify.explanations import sureness
from workbench.features.classify.findings import Finding, examine
from workbench.features.classify.mistakes import SURE, Browse, errors
from workbench.features.classify.prediction import predict
from workbench.features.classify.report import ConfusionCells
from workbench.features.classify.training import retrain
from workbench.models.label_map import parse_map
from workbench.models.run import Run
from workbench.results.class_names import short_names
from workbench.results.keys import Key
from workbench.results.result import Marked, Result, Row
from workbench.results.tables import shown
from workbench.tui import styles
from workbench.tui.bindings import bind
from workbench.tui.outbox import Change
from workbench.tui.pages.annotating import AnnotatingPage
from workbench.tui.pages.errors.evidence import name_of
from workbench.tui.pages.errors.filters import HINT, filter_line, parse_filter
from workbench.tui.pages.errors.inspection import InspectionPage
from workbench.tui.pages.selected import Selected, edited
from workbench.tui.widgets.bars import LASTING, Hint
from workbench.tui.widgets.confusion_grid import ConfusionGrid
from workbench.tui.widgets.dialogs import Chooser, Prompt
from workbench.tui.widgets.table import RowTable

if TYPE_CHECKING:
    from workbench_analysis.classify.attribution import Evidence

_ORDERS = {"surest": "most confident first", "least-sure": "closest calls first", "document": ""}
_SECONDS_TO_EXPLAIN = 0.3
_LIST_CELLS, _VERDICT_CELLS = 28, 46
"""What the list, and the line above the text, hold besides two classes' names."""
_REMARKS = {"corrected": "now {}", "mark": "*{}", "note": "{}", "checked": "checked"}
_KEYS_FIRST = (
    "Y",
    "K",
    "enter",
    "←→",
    "i",
    "del",
    "u",
    "*",
    "l",
    "tab",
    "/",
    "]",
    "z",
    "R",
    "=",
    "N",
)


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
        yield from self.inspection()

    def fill(self, *, keep_place: bool) -> None:
        self.grid.show(ConfusionCells(self.run.classes, self._browse.outcomes.confusion.counts))
        self._size_overview()
        self._inspected = None
        self._list(self.table.cursor if keep_place else 0)

    def _list(self, cursor: int) -> None:
        assert self.result is not None
        source, spare = self.result.rows, self.room.width - self._grid_width - _LIST_CELLS
        names = self._names(min(spare // 2, self.room.width // 6))
        edits = self._edits()

        def changes(row: Row) -> dict[str, object]:
            typed = edits.get(row["document"], {})
            return typed | _abridged(Row(row | typed), names)

        rows = edited(source, changes, cursor)
        columns = ("true", "said", SURE, "text")
        self.table.show(columns, rows, empty=self.result.empty, cursor=cursor)

    def _edits(self) -> dict[int, dict[str, Any]]:
        return self.workbench.outbox.edits(self.filled_at, self.run.example_options.label)

    def _names(self, cells: int) -> dict[str, str]:
        return dict(zip(self.run.classes, short_names(self.run.classes, cells), strict=True))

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
        label, said = map(self.call.value, ("label", "predicted"))
        names = self._names(self.room.width // 5)
        narrowing = [label and f"true {names[label]}", said and f"said {names[said]}"]
        narrowing += [filter_line(self.call)]
        narrowing += [self.call.value("duplicates") and "duplicates"]
        narrowing += [self.call.value("part") == "dev" and "dev"]
        return ", ".join(filter(None, narrowing))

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
        row, reading, width = self.table.row, self.finding.reading, self.room.width
        if self.grid.has_focus:
            return Text(self.grid.in_words(width - 4))
        if row is None:
            return Text()
        names = self._names((width - _VERDICT_CELLS) // 2)
        said = f"{names[row['predicted']]} {sureness(row['confidence'])}".rstrip()
        if self._dropped and reading:
            name = names[self.run.classes[reading.why.towards]]
            now = f"{name} {sureness(reading.why.probabilities.max())}"
            dropped = ", ".join(map(name_of, self._dropped))
            return Text.assemble(f"{said} → ", (now, styles.HEADING), f" without {dropped}")
        line = Text.assemble(
            (f"{self.table.cursor + 1:,}/{len(self.table.rows):,}  ", styles.FAINT),
            f"document {row['document']}  true {names[row['label']]}  said ",
            (said, styles.HEADING),
            (" uncalibrated" if self.run.is_uncalibrated else "", styles.FAINT),
        )
        for name, form in _REMARKS.items():
            if row.get(name):
                line.append(f"  {form.format(shown(row[name]))}", "yellow")
        return line

    def enter_key(self) -> Hint | None:
        return ("enter", "list these") if self.grid.has_focus else super().enter_key()

    def keys(self) -> list[Hint]:
        keys, last = (listed := super().keys())[:-LASTING], listed[-LASTING:]
        ranks = {key: rank for rank, key in enumerate(_KEYS_FIRST)}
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
                return not run.is_imported
            case "zoom":
                return len(self.finding.text) > 400 or not self._overview.display
            case "sort" | "show_all":
                return self._is_errors
            case "tool" if parameters == ("weights",):
                return run.has_weights
            case "tool" if parameters == ("suspects",):
                return self._is_errors and not run.is_imported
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
            self.grid.point_at(*map(self.run.class_code, (row["label"], row["predicted"])))
            self.inspect()
        if self._lateness:
            self._lateness.stop()
        self._lateness = self.set_timer(_SECONDS_TO_EXPLAIN, self._show_bare_text)
        self.draw_frame()

    def _show_bare_text(self) -> None:
        """While an explanation is late, the last document's text must not pass for this one's."""
        row, document = self.table.row, self.finding.document
        if document and document.id != (row and row["document"]):
            self._inspected = self._inspected if row else None
            self.present(Finding(Marked(row["text"] if row else "")))

    def inspect(self) -> None:
        run, number = self.run, self._inspected
        look = partial(examine, run, by_feature=self.by_feature, dropped=self._dropped)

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
        self.workbench.open(Call(predict, **self.arguments()))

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
            self.say(f"Document {change.document} {verdict} {change.label}. u takes that back.")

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
        options = self.run.example_options
        # A run that merges labels into classes is corrected in the labels.
        class_of = parse_map(options.map) or {name: name for name in self.run.classes}
        as_predicted = (label for label, name in class_of.items() if name == row["predicted"])
        suggested, is_doubted = next(as_predicted, row["predicted"]), not self._is_errors
        return Selected(row["document"], options.label, suggested, list(class_of), row, is_doubted)

    def action_judge(self, is_accepted: bool) -> None:
        if selected := self.selected:
            self.workbench.annotator.judge(self.corpus, selected, is_accepted=is_accepted)
            self.table.move_to(self.table.cursor + 1)

    def action_retrain(self) -> None:
        old = self.run.name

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

    def action_filter(self) -> None:
        if self.call:
            self.app.push_screen(
                Prompt("Filter", filter_line(self.call), HINT),
                lambda line: None if line is None else self._narrow(**parse_filter(line)),
            )

    def action_sort(self) -> None:
        self.app.push_screen(
            Chooser("Sort by", list(_ORDERS.items())),
            lambda index: None if index is None else self._narrow(order=list(_ORDERS)[index]),
        )

    def action_show_all(self) -> None:
        if self.call:
            self._narrow(show="all" if self.call.value("show") == "wrong" else "wrong")

    def action_tool(self, name: str) -> None:
        self.workbench.open(call_named(name, run=self.run.name))


def _abridged(row: Row, names: dict[str, str]) -> dict[str, object]:
    """The list's narrow columns. A star before the text shows a mark, note or correction."""
    is_annotated = any(map(row.get, _REMARKS))
    return {
        "true": names[row["label"]],
        "said": names[row["predicted"]],
        "sure": sureness(row["confidence"], 0),
        "text": ("* " if is_annotated else "") + " ".join(row["text"][:500].split()),
    }
