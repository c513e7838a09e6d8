"""The form of any feature: what its keys and the mouse do."""

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.widgets import Input
from textual.widgets.input import Selection

from workbench.commands.about import FRONT, Choice
from workbench.commands.call import Call
from workbench.commands.effects import Makes, declared_by
from workbench.commands.form import Form
from workbench.commands.signature import Option
from workbench.corpus.study import Study
from workbench.features.offers import found_values
from workbench.results.tables import shown
from workbench.tui.errands import Errand
from workbench.tui.glance import Glance
from workbench.tui.starting import unused_names
from workbench.tui.widgets.dialogs import Dialog
from workbench.tui.widgets.form_view import WIDEST, Entry, FormView
from workbench.tui.widgets.lines import Lines
from workbench_data.errors import AmbiguityError, WorkbenchError

_PAGE = 10


class OptionsForm(Dialog[Call]):
    AUTO_FOCUS = ""
    BINDINGS = [
        Binding("down,tab", "move(1)", "next field", priority=True),
        Binding("up,shift+tab", "move(-1)", "previous field", priority=True),
        Binding("pagedown", f"move({_PAGE})", "page down", priority=True),
        Binding("pageup", f"move(-{_PAGE})", "page up", priority=True),
        Binding("right", "step(1)", "next choice", priority=True),
        Binding("left", "step(-1)", "previous choice", priority=True),
        Binding("enter", "submit", "run", priority=True),
    ]

    def __init__(
        self, study: Study, glance: Glance, call: Call, refusal: WorkbenchError | None = None
    ) -> None:
        """`refusal` is the error with which the call has just failed."""
        super().__init__(call.feature.title.removesuffix("."))
        self._study, self._glance, self.form = study, glance, Form(call)
        self._looked_up: Call | None = None
        self._asked: dict[str, list[Choice]] = {}
        self._finding, self._foreseeing = Errand(self), Errand(self)
        self._view = FormView(self.form, _first_entry(self.form))
        for name, suggestion in unused_names(glance, call).items():
            self.form.type(self.form.options[name], suggestion)
        if refusal:
            self._take_refusal(refusal)

    def content(self) -> ComposeResult:
        yield self._view

    def on_mount(self) -> None:
        self._box.styles.max_width = WIDEST
        self._look_up()
        self._enter()

    def on_unmount(self) -> None:
        self._finding.cancel()
        self._foreseeing.cancel()

    def on_resize(self) -> None:
        self._draw()

    # The fields and the cursor.

    def _take_refusal(self, refusal: WorkbenchError) -> None:
        self._view.complaint, blamed = self.form.reworded(str(refusal)), self.form.blamed(refusal)
        if isinstance(refusal, AmbiguityError) and refusal.option in self.form.options:
            blamed = self.form.options[refusal.option]
            choices = refusal.choices.items()
            self._asked[blamed.name] = [Choice(value, meaning=line) for value, line in choices]
        if blamed:
            self._view.reveal(blamed)

    def _enter(self) -> None:
        """Arrive at the selected entry."""
        option, self._view.pointed = self._view.option, 0
        self._view.is_typing = option is not None and not self._is_picked(option)
        if option:
            self._edit(self.form.text(option))
            made = [each.named_by for each in declared_by(self.form.feature, Makes)]
            if option.name in made or option.type in (int, float):  # Typing replaces it.
                self._view.editor.selection = Selection(0, len(self._view.editor.value))
        self._draw()

    def _is_picked(self, option: Option) -> bool:
        form = self.form
        is_listed = option.many or form.chosen(option) or not form.text(option)
        return bool(form.choices(option) and is_listed)

    def _edit(self, text: str) -> None:
        with self._view.editor.prevent(Input.Changed):
            self._view.editor.value = shown(text)
        self._view.editor.cursor_position = len(self._view.editor.value)

    def _look_up(self) -> None:
        """Names are quick to read. The rest comes when it can."""
        form, call = self.form, self.form.call
        if call == self._looked_up:
            return
        self._looked_up, options = call, form.options.values()
        named = {
            option.name: self._glance.names_for(option) for option in options if option.about.names
        }
        form.found |= named | self._asked

        def find() -> dict[str, list[Choice]]:
            return {o.name: found_values(self._study, call, o) for o in options}

        def show(found: dict[str, list[Choice]]) -> None:
            if call is self._looked_up:
                self._keep_typed()
                form.found = {n: [*named.get(n, ()), *each] for n, each in found.items()}
                form.found |= self._asked
                if (option := self._view.option) and not form.text(option):
                    self._view.is_typing = not self._is_picked(option)
                self._draw()

        self._finding.start(find, show)
        self._foresee()

    def _foresee(self) -> None:
        call, options = self.form.call, self.form.options.values()
        preview = next((o.about.preview for o in options if o.about.preview), None)
        if preview is None or call.lacks_subject:
            return

        def foresee() -> str:
            try:
                return preview(self._study, call)
            except WorkbenchError:  # half-typed values are explained when the form is run
                return ""

        def show(line: str) -> None:
            if call == self.form.call:
                self._view.foreseen = line
                self._draw()

        self._foreseeing.start(foresee, show)

    def _draw(self) -> None:
        self._view.draw()
        self.show_keys(f"↑↓ field   {self._keys()}   esc cancel")

    def _keys(self) -> str:
        """The same for most fields, because a change draws the whole dialog again."""
        view = self._view
        if view.option is None:
            return "enter shut" if view.selected in view.open_folds else "enter open"
        if view.is_typing and self._completion():
            return "→ complete   enter run"
        return "←→ choose   space tick   enter run"

    # Keys and the mouse.

    def _changed(self) -> None:
        self._view.complaint = ""
        self._look_up()
        self._draw()

    def _keep_typed(self) -> None:
        option, typed = self._view.option, self._view.editor.value
        if option and self._view.is_typing and typed != shown(self.form.text(option)):
            self.form.type(option, typed)
            self._view.complaint = ""

    def on_input_changed(self) -> None:
        self._keep_typed()
        self._draw()
        self._foresee()

    def _select(self, entry: Entry) -> None:
        self._view.selected = entry
        self._view.complaint = (
            self.form.faults.get(entry.name, "") if isinstance(entry, Option) else ""
        )
        self._look_up()
        self._enter()

    def action_move(self, rows: int) -> None:
        self._keep_typed()
        entries = self._view.entries()
        target = entries.index(self._view.selected) + rows
        last = len(entries) - 1
        self._select(
            entries[target % len(entries) if abs(rows) == 1 else min(max(target, 0), last)]
        )

    def _completion(self) -> Choice | None:
        typed = self._view.editor.value
        offered = self._view.offered() if typed else ()
        return next((choice for choice in offered if choice.value != typed), None)

    def action_step(self, steps: int) -> None:
        self._keep_typed()
        entry, editor = self._view.selected, self._view.editor
        if isinstance(entry, str):
            (self._view.open_folds.add if steps > 0 else self._view.open_folds.discard)(entry)
        elif not self._view.is_typing and entry.many:
            self._view.pointed = (self._view.pointed + steps) % len(self.form.choices(entry))
        elif not self._view.is_typing:
            self.form.cycle(entry, steps)
        elif steps > 0 and editor.cursor_at_end and (completion := self._completion()):
            self._pick(entry, completion)
        else:
            editor.action_cursor_right() if steps > 0 else editor.action_cursor_left()
            return
        self._changed()

    def _pick(self, option: Option, choice: Choice) -> None:
        if self._view.is_typing:
            self.form.type(option, choice.value)
            self._edit(choice.value)
        else:
            self.form.choose(option, choice)

    def _toggle(self) -> None:
        entry = self._view.selected
        if isinstance(entry, str):
            self._view.open_folds ^= {entry}
        elif entry.many:
            self.form.choose(entry, self.form.choices(entry)[self._view.pointed])
        else:
            self.form.cycle(entry, 1)
        self._changed()

    def on_key(self, event: events.Key) -> None:
        if not self._view.is_typing and (
            event.is_printable or event.key in ("backspace", "ctrl+u")
        ):
            event.stop()
            self._take_key(event.key, event.character if event.is_printable else "")

    def on_paste(self, event: events.Paste) -> None:
        if not self._view.is_typing:
            self._take_key("", " ".join(event.text.split()))

    def _take_key(self, key: str, typed: str | None) -> None:
        """On a field whose value was being chosen."""
        option, form = self._view.option, self.form
        text = form.text(option) if option else ""
        goes_on = bool(option and text and (option.many or option.about.takes == "condition"))
        if key == "space" and not (option and goes_on and not option.many):
            self._toggle()
        elif option and _is_closed(option):
            choices, chosen = form.choices(option), form.chosen(option)
            after = choices.index(chosen) + 1 if chosen else 0
            for choice in (*choices[after:], *choices[:after]):
                if typed and choice.name.lower().startswith(typed.lower()):
                    form.choose(option, choice)
                    break
            self._changed()
        elif option:
            kept = text[:-1] if key == "backspace" else text + " " * option.many
            self._view.is_typing = True
            self._edit((kept if goes_on and key != "ctrl+u" else "") + (typed or ""))
            self.on_input_changed()

    def on_lines_clicked(self, event: Lines.Clicked) -> None:
        """A click selects a field. One on the selected field, or on a fold or a box, changes it."""
        self._keep_typed()
        view, place = self._view, event.meta.get("choice")
        if view.option and place is not None and place < len(offered := view.offered()):
            view.pointed = place
            self._pick(view.option, offered[place])
            self._changed()
        elif event.lines is view.fields and (entry := view.entry_at(event.y)):
            changes = isinstance(entry, str) or entry == view.selected
            if entry != view.selected:
                self._select(entry)
            if not view.is_typing and (steps := event.meta.get("steps")):
                self.action_step(steps)
            elif not view.is_typing and changes:
                self._toggle()

    def on_mouse_scroll_down(self) -> None:
        if self._view.selected != self._view.entries()[-1]:
            self.action_move(1)

    def on_mouse_scroll_up(self) -> None:
        if self._view.selected != self._view.entries()[0]:
            self.action_move(-1)

    def action_submit(self) -> None:
        self._keep_typed()
        if self._view.option is None:
            self._toggle()
        elif fault := self.form.first_fault():
            self._view.reveal(fault[0])
            self._view.complaint = fault[1]
            self._enter()
        else:
            self.action_answer(self.form.call)


def _is_closed(option: Option) -> bool:
    """Whether nothing but its choices can be given."""
    return bool(option.choices) or option.type is bool


def _first_entry(form: Form) -> Entry:
    """What must be typed, or else the first setting."""
    options = form.groups().get(FRONT, [])
    lacking = [option for option in options if form.lacks(option)]
    untyped = [o for o in options if o.positional and o.about.live and not form.text(o)]
    settings = [option for option in options if not option.positional]
    entries: list[Entry] = [*lacking, *untyped, *settings, *options, *form.groups()]
    return entries[0]
