"""One document after another, each labelled by a key."""

import time
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import partial

import numpy as np
from textual import events
from textual.app import ComposeResult

from workbench.commands.call import Call
from workbench.commands.effects import CORPUS
from workbench.commands.parser import call_named
from workbench.features.labels.labelling import Labelling, progress_headline
from workbench.features.labels.sitting import Outlook, Sitting
from workbench.garbage import pausing_briefly
from workbench.results.keys import Key
from workbench.results.result import Result
from workbench.tui.bindings import bind
from workbench.tui.outbox import Change
from workbench.tui.pages.annotating import AnnotatingPage
from workbench.tui.pages.labelling.desk import Desk
from workbench.tui.pages.labelling.learner import Learner, Lesson
from workbench.tui.pages.page import Page, Step
from workbench.tui.pages.selected import Selected
from workbench.tui.starting import starting_call
from workbench.tui.widgets.bars import Hint
from workbench.tui.widgets.class_board import DIGITS, ClassBoard
from workbench.tui.widgets.dialogs import Confirmation
from workbench_data.labels import labels_in

_SECONDS_TO_WAIT_FOR_TEXTS = 1


class LabellingPage(AnnotatingPage):
    VIEW = Labelling
    AUTO_FOCUS = "TextView"
    BINDINGS = [
        bind(Key.OPEN, "agree", "agree", "give it the class with the arrow, or those ticked"),
        bind(Key.NEW_CLASS, "new_class", "new class"),
        bind(Key.SKIP, "skip", "skip"),
        bind(Key.UNDO, "undo", "undo", "go back to the last document, and take its label off"),
        bind(Key.FILTER, "by_name", "filter classes", "choose a class by its name"),
        bind(Key.MORE, "several", "more labels", "give it several of the classes", show=False),
        bind(Key.FIELDS, "other_field", "fields", "label another field, or a new one"),
    ]
    has_strip = False

    def __init__(self, call: Call | None = None, result: Result | None = None) -> None:
        super().__init__(call, result)
        self.board = ClassBoard(self._give)
        self._desk = Desk(self.board)
        self.sitting = Sitting(self._labelling.outlook)
        self._scheme, self._backlog = self._labelling.scheme, self._labelling.outlook.backlog
        self._learner = Learner(self, self._next_lesson, self._learnt)
        self._changes: list[tuple[Change | None, float]] = []
        """For each turn, its label in the outbox and its time."""
        self._has_been_left = self._is_frame_due = False

    def body(self) -> ComposeResult:
        yield self._desk

    @property
    def _labelling(self) -> Labelling:
        assert self.result is not None and isinstance(self.result.view, Labelling)
        return self.result.view

    @property
    def _field(self) -> str:
        return self._labelling.scheme.field

    def fill(self, *, keep_place: bool) -> None:
        scheme, outlook = self._labelling.scheme, self._labelling.outlook
        self._backlog = outlook.backlog
        self._given: dict[int, str | None] = {}
        self._desk.usual_length = outlook.backlog.usual_length
        if keep_place:
            self.sitting.outlook = outlook
            self._scheme = self._scheme.with_classes(scheme.classes)
        else:
            self.sitting, self._scheme, self._changes = Sitting(outlook), scheme, []
        self.workbench.annotator.remember(self.corpus, self._scheme)
        self._take_in_changes()
        self._go_on()

    @property
    def corpus(self) -> str:
        return self.subject()[CORPUS]

    @property
    def selected(self) -> Selected | None:
        question = self.sitting.question
        return Selected(question.document, self._field) if question else None

    @property
    def keeps_still(self) -> bool:
        return True

    def on_screen_suspend(self) -> None:
        self._has_been_left |= isinstance(self.app.screen, Page) and self.app.screen is not self

    def on_screen_resume(self) -> None:
        """Another page may have changed the field, as `apply` and `set-field` do."""
        if self._has_been_left:
            self._has_been_left = False
            self.workbench.run_again(self)

    def on_mount(self) -> None:
        self._while_mounted = ExitStack()
        self._while_mounted.enter_context(pausing_briefly())

    def on_unmount(self) -> None:
        self._while_mounted.close()
        self._learner.dismiss()

    # Turns.

    def on_key(self, event: events.Key) -> None:
        self._learner.make_way()
        if event.key not in Key.NUMBERED.pressed:
            return
        if self.sitting.question:
            self.board.choose_number(int(event.key))
        else:
            self.say("No document is in view, so that key labelled nothing.")

    def _give(self, label: str | None) -> None:
        """None skips it."""
        if (selected := self.selected) is None:
            return
        annotator, change = self.workbench.annotator, None
        self.sitting.answer(label)
        if label:
            self._scheme = self._scheme.with_label(label)
            annotator.remember(self.corpus, self._scheme)
            change = annotator.give(self.corpus, selected, label)
        self._changes.append((change, time.monotonic()))
        self._go_on()

    def _go_on(self) -> None:
        if not self.sitting.go_on(self._backlog):
            self._read_more()
        self._present()

    def _read_more(self) -> None:
        """Keys have outrun the model. The next one waits for its document."""
        outlook, passed, began = self.sitting.outlook, self.sitting.passed, time.monotonic()

        def give_up(*_: object) -> None:
            if time.monotonic() - began > _SECONDS_TO_WAIT_FOR_TEXTS:
                raise TimeoutError

        def read() -> Outlook | None:
            with suppress(TimeoutError):
                return outlook.refilled(self.workbench.study.store.reporting_to(give_up), passed)
            return None

        def arrived(refilled: Outlook | None) -> None:
            if refilled and self.sitting.question is None:
                self.sitting.outlook = refilled
                self.sitting.go_on(self._backlog)
                self._present()

        self.workbench.before_next_key(read, arrived)

    def action_agree(self) -> None:
        if self.board.label:
            self.board.agree()
        else:
            self.say("There is no suggestion to agree with. Press a class's number.")

    def action_new_class(self) -> None:
        self.board.ask_for_new()

    def action_by_name(self) -> None:
        self.board.ask_by_name()

    def action_several(self) -> None:
        self.board.allow_several()
        self.draw_frame()

    def action_skip(self) -> None:
        self._give(None)

    @property
    def _undoes_a_turn(self) -> bool:
        """Otherwise something else is newer, such as a mark."""
        last = self.workbench.outbox.last
        return bool(self._changes) and (last is None or last.typed_at <= self._changes[-1][1])

    def action_undo(self) -> None:
        if not self._undoes_a_turn:
            super().action_undo()
            return
        change, _ = self._changes.pop()
        self.sitting.go_back()
        if change and change is self.workbench.outbox.last:
            super().action_undo()
        has_sets = any(labels_in(turn.label) for turn in self.sitting.turns)
        self._scheme = replace(self._scheme, several=self._labelling.scheme.several or has_sets)
        self._present()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        has_question, board = self.selected is not None, self.board
        match action:
            case "agree" | "new_class" | "skip":
                return has_question
            case "by_name":
                return has_question and len(board.scheme.classes) > DIGITS
            case "several":
                return has_question and len(board.scheme.classes) > 1 and not board.several
            case "undo":
                last = self.workbench.outbox.last
                return bool(self._changes or (last and last.typed_at > self.filled_at))
            case "label" | "export":
                return False
        return super().check_action(action, parameters)

    # Learning.

    def show_changes(self) -> None:
        if self._take_in_changes():
            self._learner.catch_up()
        self.draw_frame()

    def acknowledge(self, change: Change) -> None:
        if change.field_name != self._field:
            super().acknowledge(change)

    def _take_in_changes(self) -> bool:
        """From the outbox, so that a label which failed, or was given elsewhere, counts rightly."""
        typed = self.workbench.outbox.since(self._labelling.read_at)
        given = {each.document: each.label for each in typed if each.field_name == self._field}
        if is_news := given != self._given:
            self._given, self._backlog = given, self._labelling.outlook.backlog.with_labels(given)
        return is_news

    def _next_lesson(self) -> Lesson | None:
        outlook, backlog = self.sitting.outlook, self._backlog
        if backlog is not outlook.backlog or (self.sitting.question is None and self._has_more):
            return partial(outlook.after, self.workbench.study.store, backlog, self.sitting.passed)
        return outlook.with_curve if outlook.needs_a_curve else None

    def _learnt(self, outlook: Outlook) -> None:
        draw, is_drawn = outlook.backlog.draw, outlook.plan.is_drawn
        if draw is not self._backlog.draw:
            return
        if not np.array_equal(is_drawn, self.sitting.outlook.plan.is_drawn):
            self.workbench.outbox.keep(lambda study: draw.keep(study.store, is_drawn))
        self.sitting.outlook = outlook
        if self.sitting.question is None:
            self._go_on()
        else:
            self.draw_frame()

    # Drawing.

    def _present(self) -> None:
        if question := self.sitting.question:
            self._desk.ask(question, self._scheme)
        else:
            self._desk.tell(self._why_there_is_none(), self._scheme)
        self.draw_frame()
        self._learner.catch_up()

    @property
    def _has_more(self) -> bool:
        """Whether there are documents still to come."""
        return bool(self._backlog.waiting_besides(self.sitting.passed).any())

    def _why_there_is_none(self) -> str:
        if self._has_more:
            return "Reading the next documents from the store…"
        skipped = sum(turn.label is None for turn in self.sitting.turns)
        but = f", but for {skipped:,} skipped until next time" if skipped else ""
        draw = self._backlog.draw
        copies = " Copies of a text count once." if len(draw.shuffled) < len(draw.texts) else ""
        done = f"Each document here has a {self._field}{but}.{copies}"
        return f"{done} F labels another field, or a new one."

    def draw_frame(self) -> None:
        """A key asks for this many times over, so it is done once, when they have all asked."""
        if not self._is_frame_due:
            self._is_frame_due = self.call_later(self._draw_frame)

    def _draw_frame(self) -> None:
        self._is_frame_due = False
        super().draw_frame()
        self._desk.show_progress(self.sitting, self._backlog.class_sizes)

    def places(self) -> list[str]:
        place = "label" if self._field == "label" else f"label {self._field}"
        return [*super().places()[:1], place]

    def headline(self) -> str:
        backlog = self._backlog
        waiting = int(np.count_nonzero(backlog.is_waiting))
        return progress_headline(backlog.labelled, waiting, self.sitting.outlook.score)

    def keys(self) -> list[Hint]:
        board, hints = self.board, dict(super().keys())
        first: dict[str, str] = {}
        if self.selected and (count := min(len(board.scheme.classes), DIGITS)):
            first[f"1-{count}" if count > 1 else "1"] = "tick" if board.several else "label"
        if hints.pop("enter", None) and board.label:
            first["enter"] = "give these" if board.several else "agree"
        first |= {key: hints.pop(key) for key in ("n", "space", "u", "/") if key in hints}
        return [*first.items(), *(hints | {"esc": "done"}).items()]

    # The ways on.

    def steps(self) -> list[Step]:
        steps = []
        if len(self._backlog.class_sizes) > 1:
            steps += [Step(Key.TRAIN, "train", self._train), Step(Key.APPLY, "apply", self._apply)]
        if self._backlog.labelled:
            by_class = call_named("fields", corpus=self.corpus, field=self._field)
            steps.append(
                Step(Key.DOCUMENTS, "documents by class", partial(self.workbench.open, by_class))
            )
        method = "method: words" if self._labelling.encoder else "method: meaning"
        switch = partial(self.workbench.open, self._labelling.other_method, over=self)
        return [*steps, Step(Key.METHOD, method, switch)]

    def _training(self) -> Call:
        call = starting_call(self.workbench.glance, "train", {CORPUS: self.corpus})
        if encoder := self._labelling.encoder:
            call = call.changed(model="encoder", encoder=encoder)
        return call.changed(label=self._field)

    def _train(self) -> None:
        self.workbench.edit(self._training())

    def _apply(self) -> None:
        """A run of the labels so far guesses the rest."""
        training = self._training()
        run = training.value("name")
        applying = call_named(
            "apply", model=run, corpus=self.corpus, field=self._field, where=self.strip.where
        )
        question = (
            f"Train {run} on the labels so far, and have it guess the {self._field} of the rest?"
        )

        def apply(_: object) -> None:
            self.workbench.run_call(training, lambda _: self.workbench.open(applying))

        self.workbench.ask(Confirmation(question), apply)

    def action_other_field(self) -> None:
        def begin(field: str) -> None:
            call = call_named("label", corpus=self.corpus, field=field, where=self.strip.where)
            self.workbench.open(call, over=self)

        self.workbench.annotator.ask_for_field(self.corpus, begin)
