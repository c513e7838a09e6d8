"""What the error browser and the what-if page share: one text, tinted and accounted for."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np
from rich.style import Style
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Container, Vertical
from textual.widgets import Static

from workbench.commands.call import Call
from workbench.commands.parser import call_named
from workbench.features.classify.delta_explanations import rates_of
from workbench.features.classify.explanations import ESTIMATES, sureness
from workbench.features.classify.findings import Finding
from workbench.features.classify.training_set import usage
from workbench.models.run import Run
from workbench.results.class_names import short_names
from workbench.results.keys import Key
from workbench.results.marks import Marked
from workbench.results.result import Result
from workbench.results.rows import Row
from workbench.results.tables import fitted, shown
from workbench.tui import styles
from workbench.tui.bindings import bind
from workbench.tui.pages.errors.evidence import EvidenceBars, name_of
from workbench.tui.pages.errors.label_pane import LabelPane
from workbench.tui.pages.page import Page
from workbench.tui.threads import in_background
from workbench.tui.widgets.bars import Hint, Line
from workbench.tui.widgets.table import RowTable
from workbench.tui.widgets.text_view import TextView

if TYPE_CHECKING:
    from workbench_analysis.classify.attribution import Evidence

_SIDE_BY_SIDE = 130
_SIDE_NAME_CELLS, _RATE_NAME_CELLS = 22, 9

LEGEND = (
    "Each word is tinted by its share of the score, in the colour of the class that it speaks "
    "for: one side is also bold and the other underlined. Faint italics are words that the model "
    "does not know. The shares are exact: with the bias, and the words that Bernoulli Naive Bayes "
    "finds absent, they add up to the score. Among several labels they are those of one label "
    "at a time, which is said if it is at least as sure as it needs to be."
)
LEGEND_OF_ESTIMATES = (
    "Each word is tinted by its share of the score, in the colour of the class that it speaks "
    f"for: one side is also bold and the other underlined. {ESTIMATES} Drop a word to see what "
    "it really changes."
)
LEGEND_OF_DELTA = (
    "Each of the most frequent words pulls the text towards the candidate whose rate of it is "
    "nearer to the text's own, in z-scores. A word that the text lacks (×0) pulls too. The pulls "
    "add up exactly to the difference of the two Deltas. A word's pull is shared among its "
    "occurrences as a tint, and faint italics are words that Delta does not count. Under the bars "
    "are the selected word's rates; `explain` has them all, and the Delta to every candidate."
)


class InspectionPage(Page):
    """A subclass calls `inspect` whenever its text changes, and words the line above the text."""

    DEFAULT_CSS = """
    InspectionPage #verdict, InspectionPage #sum, InspectionPage #rates { height: 1; }
    InspectionPage #lack { display: none; padding: 0 1 1 1; }
    InspectionPage #inspection { height: 1fr; layout: vertical; }
    InspectionPage #inspection.beside { layout: horizontal; }
    InspectionPage #account { height: 1fr; width: 1fr; }
    InspectionPage .beside #account { border-left: solid ansi_bright_black; }
    InspectionPage EvidenceBars, InspectionPage #voters { height: 1fr; }
    """
    BINDINGS = [
        bind(Key.OPEN, "usage", "training set", show=False, tooltip="the word's concordance"),
        bind(Key.RIGHT, "word(1)", "word", shown="←→", tooltip="select the next word"),
        bind(Key.LEFT, "word(-1)", "previous word", show=False),
        bind(Key.NEXT_LABEL, "next_label(1)", "next label", "show the evidence for the next label"),
        bind(Key.PREVIOUS_LABEL, "next_label(-1)", "previous label", show=False),
        bind(Key.DROP, "drop", "drop word", tooltip="see the prediction without the selected word"),
        bind(Key.SIMILAR, "ask('nearest')", "similar", tooltip="the nearest training documents"),
        bind(Key.NEXT, "passage(1)", "next passage", tooltip="next weightiest passage"),
        bind(Key.PREVIOUS, "passage(-1)", "previous passage", show=False),
        bind(
            Key.BY, "features", "by feature", tooltip="list the words, or the model's own n-grams"
        ),
        bind(
            Key.EXPLAIN,
            "ask('explain')",
            "explain",
            tooltip="the vector, the score and its sigmoid",
        ),
    ]
    MENU = [("ask('pipeline')", "the text through each step")]

    def __init__(self, call: Call | None = None, result: Result | None = None) -> None:
        super().__init__(call, result)
        self.finding = Finding(Marked(""))
        self.text_view, self.bars = TextView(), EvidenceBars()
        self.voters, self.labels = RowTable(id="voters"), LabelPane()
        self.label: str | None = None
        """The one of several that the user wants explained."""
        self._verdict, self._sum = Line(id="verdict"), Line(id="sum")
        self._box, self._account = Container(id="inspection"), Vertical(id="account")
        self._lack, self._rates = Static(id="lack"), Line(id="rates")
        self.by_feature = False
        self._passage = self._token = -1
        self._wanted: Callable[[], Finding] | None = None
        self._is_working = False

    @property
    def run(self) -> Run:
        raise NotImplementedError

    def verdict(self) -> Text:
        raise NotImplementedError

    def inspect(self) -> None:
        """Ask for a finding on the text in view."""
        raise NotImplementedError

    def found(self) -> None:
        """Called once a new finding is on show."""

    def inspection(self) -> ComposeResult:
        yield self._verdict
        yield self._lack
        with self._box:
            yield self.text_view
            with self._account:
                yield self.bars
                yield self.voters
                yield self._rates
                yield self._sum

    def request(self, work: Callable[[], Finding]) -> None:
        """Only the newest request waits, so holding a key down builds no queue."""
        self._wanted = work
        self._work_on()

    def _work_on(self) -> None:
        def finished(answer: Finding | None = None) -> None:
            self._is_working = False
            if answer:
                self.present(answer)
            self._work_on()

        if self._wanted and not self._is_working:
            work, self._wanted, self._is_working = self._wanted, None, True
            in_background(self, work, finished, finished)

    def present(self, finding: Finding) -> None:
        self.finding, self._passage, self._token = finding, -1, -1
        self.text_view.show(finding.text, finding.text.spans)
        self.bars.show(finding.evidence, self._sides())
        if voters := finding.voters:
            self.voters.show(voters.columns[1:], voters.rows, empty=voters.empty)
        self.bars.display = self.run.is_linear
        self._rates.display = self.run.is_delta
        self.voters.display = voters is not None
        self._account.display = finding.reading is not None
        self._lack.update(Text(shown(f"No reasons can be shown. {finding.lack}"), "yellow"))
        self._lack.display = bool(finding.lack)
        self.lay_out()
        self.found()
        self.draw_frame()

    def _sides(self) -> list[tuple[str, Style]]:
        if (reading := self.finding.reading) is None:
            return []
        why, names = reading.why, self.short_names(_SIDE_NAME_CELLS)
        colours = (styles.FOR, styles.AGAINST)[:: 1 if why.towards > why.against else -1]
        return [
            (names.get(side, side), each) for side, each in zip(why.sides, colours, strict=True)
        ]

    def short_names(self, cells: int) -> dict[str, str]:
        return dict(zip(self.run.classes, short_names(self.run.classes, cells), strict=True))

    def lay_out(self) -> None:
        """A short text takes the lines that it needs; a long one stands beside its account."""
        width, text, reading = self.room.width, self.finding.text, self.finding.reading
        if self.labels.display:
            label = self.label or (reading.why.sides[0] if reading else None)
            self.labels.show_verdicts(self.finding.verdicts, label, width)
        lines = sum(
            len(line) // max(min(width, 100) - 12, 1) + 1 for line in text[:5000].split("\n")
        )
        beside = width >= _SIDE_BY_SIDE
        self._box.set_class(beside, "beside")
        styles = self.text_view.styles
        if beside or not self._account.display:
            styles.width, styles.height, styles.max_height = "1fr", "1fr", "100%"
        else:
            most = "40%" if self.run.is_delta else "60%"  # Its bars say more than its tints.
            styles.width, styles.height, styles.max_height = "1fr", max(lines, 2) + 1, most

    def on_screen_resume(self) -> None:
        if self.finding.lack:  # The model may have been downloaded meanwhile.
            self.inspect()

    def on_resize(self) -> None:
        self.lay_out()

    def draw_frame(self) -> None:
        super().draw_frame()
        if self.is_attached and self.result is not None:
            colour = styles.KEY if self.text_view.has_focus else styles.FAINT
            rule = Text.assemble(("─ ", colour), self.verdict(), (" " + "─" * 400, colour))
            rule.truncate(self.room.width)
            self._verdict.show(rule)
            self._sum.show(self._summed())
            self._rates.show(self._selected_rates())

    def _selected_rates(self) -> Text:
        reading, evidence = self.finding.reading, self.bars.selected
        if not (reading and reading.why.contest and evidence):
            return Text()
        names = self.short_names(_RATE_NAME_CELLS)
        rates = rates_of(reading, evidence, [names[side] for side in reading.why.sides])
        return Text.assemble(" ", (name_of(evidence), styles.HEADING), f"  {shown(rates)}")

    def _summed(self) -> Text:
        if self.finding.voters:
            return Text(f" {shown(self.finding.voters.headline)}", styles.FAINT)
        if (reading := self.finding.reading) is None:
            return Text()
        why = reading.why
        if why.contest:
            return Text(f" {self.finding.terms}", styles.FAINT, no_wrap=True)
        line = f" {self.finding.terms} = score {why.score:+z.2f}"
        if self.finding.verdicts:
            line += f" → {shown(why.sides[0])} {sureness(why.probability)}"
        if reading.estimates is not None:
            line = f" tints are estimates:{line}"
        if unknown := len(reading.unknown_words()):
            line += f"   {unknown} unknown"
        return Text(line, styles.FAINT, no_wrap=True)

    @property
    def row(self) -> Row | None:
        evidence = self.bars.selected
        is_word = evidence and evidence.kind == "words" and " " not in evidence.name
        return Row({}, word=evidence.name) if evidence and is_word else None

    def enter_key(self) -> Hint | None:
        if self.voters.has_focus:
            return "enter", "its neighbours"
        if evidence := self._selected_text():
            return "enter", f'"{fitted(name_of(evidence), 16).rstrip()}" {self._whereabouts}'
        return None

    @property
    def _whereabouts(self) -> str:
        return "in training" if "trained" in self.run.details.facts else "in the corpus"

    def keys(self) -> list[Hint]:
        return [*filter(None, [self.enter_key()]), *super().keys()]

    def help_text(self) -> str:
        legend = LEGEND_OF_ESTIMATES if self.run.recipe.encoder else LEGEND
        legend = LEGEND_OF_DELTA if self.run.is_delta else legend
        return f"{legend}\n\n{super().help_text()}"

    def _selected_text(self) -> "Evidence | None":
        evidence = self.bars.selected
        return evidence if evidence and evidence.kind != "extra" else None

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        reading = self.finding.reading
        match action:
            case "usage":
                return self._selected_text() is not None
            case "drop":
                return (evidence := self._selected_text()) is not None and evidence.value != 0
            case "word":
                return reading is not None and len(reading.words) > 0
            case "passage":
                return bool(self.finding.evidence and reading and len(reading.starts) > 60)
            case "next_label":
                return self.labels.display and bool(self.finding.verdicts)
            case "features":
                return bool(self.finding.evidence)
            case "ask":
                is_offered = parameters == ("nearest",) or not self.run.is_imported
                return bool(self.finding.text) and is_offered
        return super().check_action(action, parameters)

    def on_evidence_bars_moved(self) -> None:
        if (reading := self.finding.reading) and (evidence := self._selected_text()):
            for token in reading.tokens_of(evidence)[:1]:
                self._point_at(int(token), int(token) + evidence.name.strip().count(" "))
        self.draw_frame()

    def _point_at(self, first: int, last: int) -> None:
        if reading := self.finding.reading:
            self._token, last = first, min(last, len(reading.ends) - 1)
            self.text_view.point_at(int(reading.starts[first]), int(reading.ends[last]))

    def action_word(self, step: int) -> None:
        """In the text, words follow in reading order; elsewhere, in order of weight."""
        reading = self.finding.reading
        if reading is None or (self.finding.evidence and not self.text_view.has_focus):
            self.bars.step(step)
            return
        side = np.searchsorted(reading.token_of, self._token, "right" if step > 0 else "left")
        position = int(np.clip(side - (step < 0), 0, len(reading.words) - 1))
        [word], token = (
            reading.words.tokens(position, position + 1),
            int(reading.token_of[position]),
        )
        self.bars.select(next(e for e in reading.by_word() if e[:2] == (word, "words")))
        self._point_at(token, token)
        self.draw_frame()

    def action_passage(self, step: int) -> None:
        if passages := self.finding.passages():
            self._passage = (max(self._passage, -step) + step) % len(passages)
            first, last, weight = passages[self._passage]
            self._point_at(first, last)
            towards = self._sides()[int(weight < 0)][0]
            place = f"Passage {self._passage + 1} of {len(passages)}"
            self.say(f"{place}: {abs(weight):.{4 if self.run.is_delta else 2}f} towards {towards}")

    def action_next_label(self, step: int) -> None:
        self.labels.move_to((self.labels.cursor + step) % len(self.labels.rows))

    def on_label_pane_picked(self) -> None:
        if verdict := self.labels.verdict:
            self.label = verdict.label
            self.inspect()

    def action_features(self) -> None:
        self.by_feature = not self.by_feature
        self.inspect()

    def action_usage(self) -> None:
        if evidence := self._selected_text():
            document = self.finding.document
            held_out = document.id if document and self.run.folds else None
            options = {"characters": evidence.kind == "characters", "document": held_out}
            self.workbench.open(Call(usage, run=self.run.name, word=evidence.name, **options))

    def action_ask(self, name: str) -> None:
        call = call_named(name, **self.arguments())
        if name == "explain" and (verdict := self.labels.verdict):
            call = call.changed(label=verdict.label)
        self.workbench.open(call)

    def arguments(self) -> dict[str, object]:
        """The run and the text in view, for another command."""
        document, text = self.finding.document, str(self.finding.text)
        is_stored = document is not None and document.text == text
        return {
            "run": self.run.name,
            "text": None if is_stored else text,
            "document": document and document.id,
        }

    def on_row_table_chosen(self, event: RowTable.Chosen) -> None:
        if event.table is self.voters and event.row.opens:
            self.workbench.open(event.row.opens)
