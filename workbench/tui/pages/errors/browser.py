"""The error browser: a run's predictions, its confusion matrix, and why it said each thing."""

import time
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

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
from workbench.features.labels.corrections import corrections
from workbench.features.labels.notes import DEFAULT_MARK, mark, note
from workbench.models.run import Run
from workbench.results.class_names import short_names
from workbench.results.keys import Key
from workbench.results.result import PAGE, Marked, Result, Row, Rows
from workbench.results.tables import shown
from workbench.tui import styles
from workbench.tui.bindings import bind
from workbench.tui.outbox import Change
from workbench.tui.pages.errors.evidence import name_of
from workbench.tui.pages.errors.filters import HINT, filter_line, parse_filter
from workbench.tui.pages.errors.inspection import InspectionPage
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
_KEYS_FIRST = ("enter", "←→", "i", "del", "u", "*", "l", "tab", "/", "]", "z", "R", "=", "N")


class PredictionList(RowTable):
    """Left and right choose a word, so they are the page's."""

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action not in ("shift", "choose")


class ErrorsPage(InspectionPage):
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
        bind(Key.UNDO, "undrop", "undo", "put back the dropped words"),
        bind(Key.MARK, "mark", "mark"),
        bind(Key.NOTE, "note", "note"),
        bind(Key.LABEL, "relabel", "relabel", "correct its label; the original is kept"),
        bind(Key.AGAIN, "retrain", "train again", "train again with corrections, and compare"),
        bind(Key.ZOOM, "zoom", "zoom", "give the text the whole screen, or give it back"),
        bind(Key.FILTER, "filter", "filter", f"filter by {HINT}"),
        bind(Key.SORT, "sort", "sort"),
        bind(Key.ALL, "show_all", "all", "show right answers too, or only mistakes"),
        bind(Key.SCORES, "tool('scores')", "scores", "precision, recall and F1 of each class"),
        bind(Key.FEATURES, "tool('weights')", "top features", "each class's weightiest features"),
    ]
    MENU = [
        ("name_mark", "give it a mark of your own"),
        ("tool('slices')", "where the mistakes concentrate"),
        ("tool('suspects')", "suspect labels"),
    ]

    def __init__(self, call: Call | None = None, result: Result | None = None) -> None:
        super().__init__(call, result)
        self.table, self.grid = PredictionList(), ConfusionGrid()
        self._overview = Horizontal(id="overview")
        self._dropped: tuple[Evidence, ...] = ()
        self._inspected: int | None = None
        self._mark = DEFAULT_MARK
        self._filled_at = 0.0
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
        self._inspected, self._filled_at = None, time.monotonic()
        self._list(self.table.cursor if keep_place else 0)

    def _list(self, cursor: int) -> None:
        assert self.result is not None
        source, spare = self.result.rows, self.room.width - self._grid_width - _LIST_CELLS
        names = self._names(min(spare // 2, self.room.width // 6))
        edits = self.workbench.outbox.edits(self._filled_at)

        def fetch(indices: Sequence[int]) -> list[Row]:
            stored = (source.page(index // PAGE)[index % PAGE] for index in indices)
            edited = (Row(row | edits.get(row["document"], {})) for row in stored)
            return [Row(row | _abridged(row, names)) for row in edited]

        rows = Rows(len(source), fetch)
        # Rows that are at hand stay in view, and ready for the next key, whoever holds the store.
        for index in (max(cursor - PAGE, 0), cursor, cursor + PAGE):
            if source.fetched(index):
                rows.page(index // PAGE)
        columns = ("true", "said", SURE, "text")
        self.table.show(columns, rows, empty=self.result.empty, cursor=cursor)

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
        for name, form in (("corrected", "now {}"), ("mark", "*{}"), ("note", "{}")):
            if row[name]:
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
            case "mark" | "name_mark" | "note" | "relabel":
                return bool(self.table.rows)
            case "what_if":
                return row is not None and not run.is_imported
            case "undrop":
                return bool(self._dropped)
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

    def action_undrop(self) -> None:
        self._dropped = ()
        self.inspect()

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
        """The list shows it."""

    @property
    def _selected(self) -> Row | None:
        """The selected row or, while the store keeps that back, as much of it as is known."""
        if self.table.row or self.result is None or not self.table.rows:
            return self.table.row
        column, cursor = self.result.rows.ready_column, self.table.cursor
        documents, predicted = column("document"), column("predicted")
        assert documents is not None and predicted is not None
        known = {"document": int(documents[cursor]), "predicted": predicted[cursor]}
        edits = self.workbench.outbox.edits(self._filled_at).get(known["document"], {})
        return Row(dict.fromkeys(("mark", "note", "corrected")) | known | edits)

    def action_mark(self) -> None:
        if row := self._selected:
            clear = bool(row["mark"])
            self.workbench.annotate(
                Call(mark, document=row["document"], name=self._mark, clear=clear)
            )

    def action_name_mark(self) -> None:
        if (row := self._selected) is None:
            return

        def named(name: str | None) -> None:
            if name and name.strip():
                self._mark = name.strip()
                self.workbench.annotate(Call(mark, document=row["document"], name=self._mark))

        self.app.push_screen(Prompt("Mark as", hint="* then gives the same mark"), named)

    def action_note(self) -> None:
        if (row := self._selected) is None:
            return

        def written(text: str | None) -> None:
            if text is not None:
                self.workbench.annotate(Call(note, document=row["document"], text=text))

        self.app.push_screen(Prompt("Note", row["note"] or "", "empty removes it"), written)

    def action_relabel(self) -> None:
        if (row := self._selected) is None:
            return
        offers = corrections(
            self.run, row["document"], row["predicted"], undo=bool(row["corrected"])
        )
        choices = [(offer.label, offer.remark) for offer in offers]
        chooser = Chooser(f"The right {self.run.example_options.label}", choices)
        self.app.push_screen(
            chooser, lambda i: None if i is None else self.workbench.annotate(offers[i].call)
        )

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
    is_annotated = row["mark"] or row["note"] or row["corrected"]
    return {
        "true": names[row["label"]],
        "said": names[row["predicted"]],
        "sure": sureness(row["confidence"], 0),
        "text": ("* " if is_annotated else "") + " ".join(row["text"][:500].split()),
    }
