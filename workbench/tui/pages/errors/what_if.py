"""Editing a text while a run's prediction follows it."""

from functools import partial
from typing import TYPE_CHECKING

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widgets import TextArea

from workbench.commands.call import Call
from workbench.features.classify.explanations import sureness
from workbench.features.classify.findings import examine
from workbench.features.classify.prediction import WhatIf
from workbench.features.classify.verdicts import spelled
from workbench.models.run import Run
from workbench.results.class_names import short_names
from workbench.results.keys import Key
from workbench.results.result import Result
from workbench.results.tables import shown
from workbench.tui import styles
from workbench.tui.bindings import bind
from workbench.tui.pages.errors.inspection import InspectionPage
from workbench.tui.pages.errors.wording import LOADING, caveats, is_loading
from workbench.tui.widgets.bars import Hint
from workbench_data.controls import visible

if TYPE_CHECKING:
    from workbench_analysis.classify.attribution import Attribution

_OTHERS_SHOWN = 2
_GAUGE_CELLS = 12


class WhatIfPage(InspectionPage):
    VIEW = WhatIf
    AUTO_FOCUS = "TextArea"
    DEFAULT_CSS = """
    WhatIfPage #top { height: auto; }
    WhatIfPage #top.several { height: 33%; }
    WhatIfPage #top.several TextArea, WhatIfPage LabelPane { height: 1fr; }
    WhatIfPage TextArea, WhatIfPage TextArea:ansi {
        width: 1fr;
        height: auto;
        min-height: 3;
        max-height: 33vh;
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
        self._top = Horizontal(id="top")
        self._first: tuple[str, float] | None = None
        """What was first predicted, and how surely."""

    @property
    def _start(self) -> WhatIf:
        assert self.result is not None and isinstance(self.result.view, WhatIf)
        return self.result.view

    @property
    def run(self) -> Run:
        return self._start.run

    def body(self) -> ComposeResult:
        with self._top:
            yield self._editor
            yield self.labels
        yield from self.inspection()

    def fill(self, *, keep_place: bool) -> None:
        self.labels.display = self.run.whole.details.several
        self._top.set_class(self.labels.display, "several")
        if not keep_place:
            self._first = None
            if self.result is not None and self._start.text:
                row = self.result.rows[0]
                self._first = row["predicted"], row["confidence"]
            self.action_undo()
        self.inspect()

    def inspect(self) -> None:
        text, document = self._editor.text, self._start.document
        self.request(
            partial(examine, self.run, text, document, by_feature=self.by_feature, label=self.label)
        )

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
        name = self.run.whole.name
        return [name, f"what if, in document {document.id}" if document else "your text"]

    def headline(self) -> str:
        return self.run.recipe.describe_model()

    def verdict(self) -> Text:
        reading = self.finding.reading
        if reading is None or not reading.text.strip():
            return Text(
                LOADING
                if is_loading(self.run, self.finding)
                else "the prediction follows what you type",
                styles.FAINT,
            )
        why, remarks = reading.why, self._remarks(reading)
        if self.finding.verdicts:
            return Text.assemble("says ", (shown(spelled(why.answer)), styles.HEADING), remarks)
        classes = short_names(self.run.classes, self.room.width // 5)
        colour = styles.FOR if why.towards > why.against else styles.AGAINST
        full = round(why.confidence * _GAUGE_CELLS)
        line = Text.assemble(
            (f"{classes[why.towards]} {sureness(why.confidence)} ", colour + styles.HEADING),
            ("█" * full, colour),
            ("░" * (_GAUGE_CELLS - full), styles.FAINT),
        )
        others = (-why.probabilities).argsort(kind="stable")
        for other in others[others != why.towards][:_OTHERS_SHOWN].tolist():
            runner_up = Text(f"  {classes[other]} {why.probabilities[other]:.1%}")
            if (line + runner_up + remarks).cell_len < self.room.width - 2:
                line += runner_up
        return line + remarks

    def _remarks(self, reading: "Attribution") -> Text:
        remarks = Text()
        if self._first and reading.text != visible(self._start.text):
            answer, confidence = self._first
            was = shown(spelled(answer))
            if not self.finding.verdicts:
                was = f"{self.short_names(self.room.width // 5)[answer]} {sureness(confidence)}"
            remarks.append(f"   was {was}", styles.FAINT)
        if not reading.why.values.any():
            remarks.append("   no known word: a guess", "yellow")
        return remarks.append(caveats(self.run, self.finding), styles.FAINT)

    def keys(self) -> list[Hint]:
        if self._editor.has_focus:
            onward = "to the labels" if self.labels.display else "to the words"
            return [("tab", onward), ("ctrl+z", "undo"), ("esc", "back")]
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
