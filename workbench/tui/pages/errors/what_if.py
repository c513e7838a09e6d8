"""Editing a text while a run's prediction follows it."""

from functools import partial

from rich.text import Text
from textual.app import ComposeResult
from textual.widgets import TextArea

from workbench.commands.call import Call
from workbench.features.classify.explanations import sureness
from workbench.features.classify.findings import examine
from workbench.features.classify.prediction import WhatIf
from workbench.models.run import Run
from workbench.results.class_names import short_names
from workbench.results.keys import Key
from workbench.results.result import Result
from workbench.tui import styles
from workbench.tui.bindings import bind
from workbench.tui.pages.errors.inspection import InspectionPage
from workbench.tui.widgets.bars import Hint
from workbench_data.controls import visible

_CLASSES_SHOWN = 3
_GAUGE_CELLS = 12


class WhatIfPage(InspectionPage):
    VIEW = WhatIf
    AUTO_FOCUS = "TextArea"
    DEFAULT_CSS = """
    WhatIfPage TextArea, WhatIfPage TextArea:ansi {
        height: auto;
        min-height: 3;
        max-height: 33%;
        padding: 0 1;
        border: round ansi_bright_black;
        background: ansi_default;
        color: ansi_default;
        scrollbar-size-vertical: 0;
    }
    WhatIfPage TextArea:focus { border: round ansi_cyan; }
    """
    BINDINGS = [
        bind(Key.TYPE, "edit", "type", tooltip="go back to the text"),
        bind(Key.UNDO, "undo", "undo", tooltip="go back to the text as it was at first"),
    ]

    def __init__(self, call: Call | None = None, result: Result | None = None) -> None:
        super().__init__(call, result)
        self._editor = TextArea(placeholder="Type a text.", highlight_cursor_line=False)
        self._editor.cursor_blink = False
        self._first: tuple[int, float] | None = None
        """The class first predicted, and its probability then."""

    @property
    def _start(self) -> WhatIf:
        assert self.result is not None and isinstance(self.result.view, WhatIf)
        return self.result.view

    @property
    def run(self) -> Run:
        return self._start.run

    def body(self) -> ComposeResult:
        yield self._editor
        yield from self.inspection()

    def fill(self, *, keep_place: bool) -> None:
        if not keep_place:
            self._first = None
            if self.result is not None and self._start.text:
                row = self.result.rows[0]
                self._first = self.run.class_code(row["predicted"]), row["confidence"]
            self.action_undo()
        self.inspect()

    def inspect(self) -> None:
        text, document = self._editor.text, self._start.document
        self.request(partial(examine, self.run, text, document, by_feature=self.by_feature))

    def found(self) -> None:
        if self.call:
            self.call = self.call.changed(**self.arguments())
        if self._editor.has_focus:
            before = self._editor.get_text_range((0, 0), self._editor.cursor_location)
            place = min(len(before), len(self.finding.text))
            self.text_view.point_at(place, place)

    def exported(self) -> Result | None:
        return self.workbench.result_of(self.call) if self.call else None

    def places(self) -> list[str]:
        document = self._start.document
        return [self.run.name, f"what if, in document {document.id}" if document else "your text"]

    def headline(self) -> str:
        return self.run.recipe.describe_model()

    def verdict(self) -> Text:
        reading = self.finding.reading
        classes = short_names(self.run.classes, self.room.width // 5)
        if reading is None or not reading.text.strip():
            return Text("the prediction follows what you type", styles.FAINT)
        chances = reading.why.probabilities
        first, *others = (-chances).argsort(kind="stable")[:_CLASSES_SHOWN].tolist()
        colour = styles.FOR if first > reading.why.against else styles.AGAINST
        full = round(chances[first] * _GAUGE_CELLS)
        line = Text.assemble(
            (f"{classes[first]} {sureness(chances[first])} ", colour + styles.HEADING),
            ("█" * full, colour),
            ("░" * (_GAUGE_CELLS - full), styles.FAINT),
        )
        remarks = Text()
        if self._first and reading.text != visible(self._start.text):
            label, chance = self._first
            remarks.append(f"   was {classes[label]} {sureness(chance)}", styles.FAINT)
        if not reading.why.values.any():
            remarks.append("   no known word: a guess", "yellow")
        if self.run.is_uncalibrated:
            remarks.append("   uncalibrated", styles.FAINT)
        for other in others:
            runner_up = Text(f"  {classes[other]} {chances[other]:.1%}")
            if (line + runner_up + remarks).cell_len < self.room.width - 2:
                line += runner_up
        return line + remarks

    def keys(self) -> list[Hint]:
        if self._editor.has_focus:
            return [("tab", "to the words"), ("ctrl+z", "undo"), ("esc", "back")]
        return super().keys()

    def on_text_area_changed(self) -> None:
        self.inspect()

    def action_edit(self) -> None:
        self.set_focus(self._editor)

    def action_undo(self) -> None:
        self._write(visible(self._start.text))

    def action_drop(self) -> None:
        if (reading := self.finding.reading) and (evidence := self.bars.selected):
            self._write(reading.without(reading.tokens_of(evidence)))

    def _write(self, text: str) -> None:
        self._editor.replace(
            text, (0, 0), self._editor.document.end, maintain_selection_offset=False
        )
