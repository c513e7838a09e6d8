"""The keys that mark, note and label, for any page on which a document is selected."""

import time
from dataclasses import replace

from workbench.features.contents import corpus_item
from workbench.results.keys import Key
from workbench.results.result import Action, Result
from workbench.tui.bindings import bind
from workbench.tui.outbox import Change
from workbench.tui.pages.page import Page
from workbench.tui.pages.selected import Selected, document_of

_KEYS = {"label": Key.LABEL, "mark": Key.MARK, "note": Key.NOTE, "undo": Key.UNDO}


class AnnotatingPage(Page):
    BINDINGS = [
        bind(Key.LABEL, "label", "label", "label this document; the original is kept"),
        bind(Key.UNDO, "undo", "undo", "take back the last label, mark or note"),
        bind(Key.MARK, "mark", "mark"),
        bind(Key.NOTE, "note", "note"),
    ]
    MENU = [("name_mark", "give it a mark of your own")]

    filled_at = 0.0
    """When its result was read. What has been stored since is in the outbox."""

    @property
    def selected(self) -> Selected | None:
        document = document_of(self.row, self.result.columns if self.result else ())
        return None if document is None else Selected(document, self._field_in_view)

    @property
    def _field_in_view(self) -> str | None:
        """The first that its command is about, as one that compares two fields is."""
        options = self.call.feature.options.values() if self.call else ()
        about = (o.name for o in options if o.positional and o.about.takes == "field")
        return next(map(self.call.value, about), None) if self.call else None

    @property
    def corpus(self) -> str:
        return self.workbench.glance.corpus_of(self.subject()) or ""

    @property
    def keeps_still(self) -> bool:
        """Its rows show what was typed, and must not move under the next key."""
        return bool(self.selected and self.workbench.outbox.since(self.filled_at))

    def show(self, result: Result | None, *, keep_place: bool = False) -> None:
        self.filled_at = time.monotonic()
        super().show(result, keep_place=keep_place)

    def on_screen_resume(self) -> None:
        if self.filled_at and self.workbench.outbox.since(self.filled_at):
            self.show_changes()

    def act(self, action: Action) -> None:
        """Labelling all begins on the field that labelling one would fill."""
        if action.key is Key.LABEL_ALL and (call := self._call_of(action)):
            item = corpus_item(self.workbench.glance.contents(), call.value("corpus"))
            action = replace(action, call=call.changed(field=item.labelled_field) if item else call)
        super().act(action)

    def acknowledge(self, change: Change) -> None:
        if change.undoes:
            self.say(f"Undone: {change.undoes}")
        else:
            super().acknowledge(change)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action not in (*_KEYS, "name_mark"):
            return super().check_action(action, parameters)
        actions = self.result.actions if self.result else ()
        if self.selected is None or any(each.key is _KEYS.get(action, "") for each in actions):
            return False
        return action != "undo" or self.workbench.outbox.last is not None

    def action_label(self) -> None:
        if selected := self.selected:
            self.workbench.annotator.ask_for_label(self.corpus, selected)

    def action_mark(self) -> None:
        if selected := self.selected:
            self.workbench.annotator.mark(selected)

    def action_name_mark(self) -> None:
        if selected := self.selected:
            self.workbench.annotator.name_mark(selected)

    def action_note(self) -> None:
        if selected := self.selected:
            self.workbench.annotator.note(selected)

    def action_undo(self) -> None:
        if (change := self.workbench.outbox.last) and change.way_back:
            self.workbench.send(change.way_back)
