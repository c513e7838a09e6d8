"""Asking for a document's mark, note or label, and sending it off with the way to undo it."""

import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from textual.app import App

from workbench.commands.call import Call
from workbench.commands.parser import call_named
from workbench.corpus.schemes import Scheme, scheme_of
from workbench.corpus.study import Study
from workbench.features.labels.notes import DEFAULT_MARK, mark, note, relabel
from workbench.features.labels.standing import (
    corpus_of,
    label_fields,
    last_field,
    remember_classes,
    standing_of,
)
from workbench.results.keys import Key
from workbench.tui.outbox import SECONDS_UNTIL_LATE, Change, is_late
from workbench.tui.pages.host import Host
from workbench.tui.pages.selected import Selected
from workbench.tui.widgets.class_board import ClassPicker
from workbench.tui.widgets.dialogs import Chooser, Prompt

T = TypeVar("T")
Standing = Mapping[str, Any]
"""A document's `label`, with its `original` if that was `corrected`; its `mark`, `note`, `text`."""


class Annotator:
    """One serves the whole app, so that the mark and field in use go from page to page."""

    def __init__(self, app: App[None], host: Host[Any]) -> None:
        self._app, self._host = app, host
        self._mark = DEFAULT_MARK
        self._schemes: dict[str, Scheme] = {}
        """For each corpus, that of the field which is being labelled."""

    # Marks and notes.

    def mark(self, selected: Selected) -> None:
        def toggle(standing: Standing) -> None:
            self._give_mark(selected, standing, None if standing.get("mark") else self._mark)

        self._with_standing(selected, toggle)

    def name_mark(self, selected: Selected) -> None:
        def named(standing: Standing, name: str) -> None:
            self._mark = name.strip() or self._mark
            self._give_mark(selected, standing, self._mark)

        def ask(standing: Standing) -> None:
            prompt = Prompt("Mark as", hint="* then gives the same mark")
            self._host.ask(prompt, partial(named, standing))

        self._with_standing(selected, ask)

    def _give_mark(self, selected: Selected, standing: Standing, name: str | None) -> None:
        def marking(name: str | None) -> Change:
            return Change.of(
                Call(mark, document=selected.document, name=name or self._mark, clear=not name)
            )

        self._send(marking(name), marking(standing.get("mark")))

    def note(self, selected: Selected) -> None:
        def noting(text: str) -> Change:
            return Change.of(Call(note, document=selected.document, text=text))

        def ask(standing: Standing) -> None:
            before = standing.get("note") or ""
            self._app.push_screen(
                Prompt("Note", before, "empty removes it"),
                lambda text: None if text is None else self._send(noting(text), noting(before)),
            )

        self._with_standing(selected, ask)

    # Labels.

    def ask_for_label(self, corpus: str, selected: Selected) -> None:
        """The page's `corpus` serves only while the store cannot say which the document's is."""

        def read() -> Callable[[], None]:
            own = self._read(partial(corpus_of, document=selected.document)) or corpus
            field = selected.field or self._field(own)
            scheme, standing = self._scheme(own, field), self._standing(selected, field)
            return partial(self._pick, own, selected._replace(field=field, known=standing), scheme)

        self._host.before_next_key(read, lambda pick: pick())

    def _pick(self, corpus: str, selected: Selected, scheme: Scheme) -> None:
        document, standing = selected.document, selected.known
        now = standing.get("label")
        picker = ClassPicker(
            f"The {scheme.field} of document {document}" + (f", now {now}" if now else ""),
            standing.get("text", ""),
            scheme if scheme.classes else scheme.with_classes(selected.classes),
            selected.suggest(now) or now,
            can_restore=bool(standing.get("corrected")),
        )

        def answered(answer: str | Key) -> None:
            if answer is Key.FIELDS:
                self.ask_for_field(
                    corpus, lambda field: self.ask_for_label(corpus, Selected(document, field))
                )
            elif isinstance(answer, Key):
                change = Change.of(
                    Call(relabel, document=document, field=scheme.field, restore=True)
                )
                self._send_label(corpus, replace(change, label=standing.get("original")), standing)
            else:
                self.remember(corpus, picker.board.scheme)
                self.give(corpus, selected, answer)

        self._host.ask(picker, answered)

    def ask_for_field(self, corpus: str, then: Callable[[str], object]) -> None:
        def ask(fields: list[tuple[str, str]]) -> None:
            def chosen(index: int | None) -> None:
                if index == len(fields):
                    self._host.ask(Prompt("The new field's name"), lambda name: then(name.strip()))
                elif index is not None:
                    then(fields[index][0])

            self._app.push_screen(Chooser("Which field?", [*fields, ("a new field", "")]), chosen)

        def read() -> list[tuple[str, str]]:
            return self._read(partial(label_fields, corpus=corpus)) or []

        self._host.before_next_key(read, ask)

    def judge(self, corpus: str, selected: Selected, *, is_accepted: bool) -> None:
        """Accept the label that is suggested for a doubted document, or else keep its own."""

        def give(standing: Standing) -> None:
            label = selected.suggest(standing.get("label"))
            if is_accepted and label is None:  # It would be left with none.
                self.ask_for_label(corpus, selected)
                return
            if not is_accepted:  # It may have been accepted a moment ago.
                label = standing.get("original") if standing.get("label") == label else None
            self.give(corpus, selected._replace(known=standing), label)

        self._with_standing(selected, give)

    def give(self, corpus: str, selected: Selected, label: str | None) -> Change:
        """Without a label, a document that is doubted keeps the one that it has."""
        call = Call(relabel, document=selected.document, label=label, field=selected.field)
        change = Change.of(call.changed(new=label is not None, checked=selected.is_doubted))
        if label is None:
            change.value, change.label = map(selected.known.get, ("corrected", "label"))
        self._send_label(corpus, change, selected.known)
        return change

    def _send_label(self, corpus: str, change: Change, before: Standing) -> None:
        undoing = call_named("undo", corpus=corpus)
        value, label = before.get("corrected"), before.get("label")
        self._send(change, replace(change, call=undoing, value=value, label=label))

    def remember(self, corpus: str, scheme: Scheme) -> None:
        """Labelling goes on in this field, with these classes."""
        if scheme != self._schemes.get(corpus):
            self._schemes[corpus] = scheme
            self._host.outbox.keep(
                partial(remember_classes, corpus=corpus, field=scheme.field, classes=scheme.classes)
            )

    def _send(self, change: Change, way_back: Change) -> None:
        change.way_back, way_back.undoes = way_back, change
        self._host.send(change)

    # Reading, in a thread.

    def _with_standing(self, selected: Selected, then: Callable[[Standing], object]) -> None:
        self._host.before_next_key(
            partial(self._standing, selected, selected.field or "label"), then
        )

    def _read(self, read: Callable[[Study], T]) -> T | None:
        """None while another program holds the store. Then what the page knows has to do."""
        began, waiting = time.monotonic(), self._host.outbox.waiting

        def be_patient(*_: object) -> None:
            if time.monotonic() - began >= SECONDS_UNTIL_LATE or any(map(is_late, waiting[:1])):
                raise TimeoutError

        with suppress(TimeoutError):
            return read(self._host.study.reporting_waits_to(be_patient))
        return None

    def _field(self, corpus: str) -> str:
        if corpus in self._schemes:
            return self._schemes[corpus].field
        return self._read(partial(last_field, corpus=corpus)) or "label"

    def _scheme(self, corpus: str, field: str) -> Scheme:
        """Classes may have been made that are not in the store yet."""
        is_behind, own = bool(self._host.outbox.waiting), self._schemes.get(corpus)
        stored = self._read(lambda study: scheme_of(study.select(corpus), field))
        if own and own.field == field and (is_behind or not stored):
            return own.with_classes(stored.classes if stored else ())
        return stored or Scheme(field)

    def _standing(self, selected: Selected, field: str) -> Standing:
        """What is stored, under what is still on its way to the store."""
        document, outbox, began = selected.document, self._host.outbox, time.monotonic()
        stored = self._read(lambda study: standing_of(study, document, field))
        since = began if stored else 0
        standing = {**(stored or selected.known), **outbox.edits(since, field).get(document, {})}
        typed = outbox.values(since).get(document, {})
        if field in typed:
            original = standing.get("original") or standing.get("label")
            standing |= {"label": typed[field], "original": original}
        return standing
