"""The form of any feature: its fields and folds, the selected one's choices, and the command."""

from collections.abc import Sequence
from pathlib import Path

from rich.cells import cell_len
from rich.style import Style
from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Container
from textual.widgets import Input
from textual.widgets.input import Selection

from workbench.commands.about import FRONT, Choice
from workbench.commands.call import Call
from workbench.commands.effects import Makes, declared_by
from workbench.commands.form import Form
from workbench.commands.form_layout import groups_of, label_of
from workbench.commands.signature import Option
from workbench.corpus.study import Study
from workbench.features.completion import path_completions
from workbench.features.offers import found_values
from workbench.results.tables import shown
from workbench.tui import styles
from workbench.tui.glance import Glance
from workbench.tui.starting import unused_names
from workbench.tui.threads import in_background
from workbench.tui.widgets import form_lines
from workbench.tui.widgets.dialogs import Dialog, TextLine
from workbench.tui.widgets.lines import Lines, scrolled
from workbench_data.errors import AmbiguityError, WorkbenchError

Entry = Option | str
"""A field, or the name of a fold."""

_WIDEST, _WIDTH_FOR_TWO_PANES = 160, 130
_LONGEST_LABEL = 28
_HELP_LINES, _LEAST_GUIDE_LINES, _MOST_GUIDE_LINES, _MOST_COMMAND_LINES = 2, 7, 10, 3
_PAGE = 10


class OptionsForm(Dialog[Call]):
    """One input line lies over the selected field while that is typed and not chosen."""

    AUTO_FOCUS = ""
    DEFAULT_CSS = """
    OptionsForm #panes { height: auto; }
    OptionsForm #guide { border-top: solid ansi_bright_black; box-sizing: content-box; }
    OptionsForm #panes.beside { layout: horizontal; }
    OptionsForm .beside #guide {
        width: 1fr; border-top: none; border-left: solid ansi_bright_black;
    }
    OptionsForm #command { border-top: solid ansi_bright_black; box-sizing: content-box; }
    """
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
        self._fields, self._guide, self._command = Lines(), Lines(id="guide"), Lines(id="command")
        self._panes, self._editor = Container(id="panes"), TextLine(id="editor")
        self._open_folds: set[str] = set()
        self._top = self._pointed = 0
        self._is_typing = False
        self._complaint = self._foreseen = ""
        self._looked_up: Call | None = None
        self._asked: dict[str, list[Choice]] = {}
        self._selected: Entry = self._first_entry()
        for name, suggestion in unused_names(glance, call).items():
            self.form.type(self.form.options[name], suggestion)
        if refusal:
            self._take_refusal(refusal)

    def content(self) -> ComposeResult:
        with self._panes:
            yield self._fields
            yield self._guide
        yield self._editor
        yield self._command

    def on_mount(self) -> None:
        # From the top, so that fields stay where they are as others come and go.
        self.styles.align_vertical = "top"
        self._box.styles.max_width = _WIDEST
        self._look_up()
        self._enter()

    def on_resize(self) -> None:
        self._draw()

    # The fields and the cursor.

    def _entries(self) -> list[Entry]:
        entries: list[Entry] = []
        for fold, options in self.form.groups().items():
            entries += [] if fold == FRONT else [fold]
            entries += options if fold == FRONT or fold in self._open_folds else []
        return entries

    def _first_entry(self) -> Entry:
        """What must be typed, or else the first setting."""
        options = self.form.groups().get(FRONT, [])
        lacking = [option for option in options if self.form.lacks(option)]
        untyped = [o for o in options if o.positional and o.about.live and not self.form.text(o)]
        settings = [option for option in options if not option.positional]
        return [*lacking, *untyped, *settings, *self._entries()][0]

    @property
    def _option(self) -> Option | None:
        return self._selected if isinstance(self._selected, Option) else None

    def _reveal(self, option: Option) -> None:
        self._open_folds |= {fold for fold, held in self.form.groups().items() if option in held}
        self._selected = option

    def _take_refusal(self, refusal: WorkbenchError) -> None:
        self._complaint, blamed = self.form.reworded(str(refusal)), self.form.blamed(refusal)
        if isinstance(refusal, AmbiguityError) and refusal.option in self.form.options:
            blamed = self.form.options[refusal.option]
            choices = refusal.choices.items()
            self._asked[blamed.name] = [Choice(value, meaning=line) for value, line in choices]
        if blamed and any(blamed in held for held in self.form.groups().values()):
            self._reveal(blamed)

    def _enter(self) -> None:
        """Arrive at the selected entry."""
        option, self._pointed = self._option, 0
        self._is_typing = option is not None and not self._is_picked(option)
        if option:
            self._edit(self.form.text(option))
            made = [each.named_by for each in declared_by(self.form.feature, Makes)]
            if option.name in made or option.type in (int, float):  # Typing replaces it.
                self._editor.selection = Selection(0, len(self._editor.value))
        self._draw()

    def _is_picked(self, option: Option) -> bool:
        form = self.form
        is_listed = option.many or form.chosen(option) or not form.text(option)
        return bool(form.choices(option) and is_listed)

    def _edit(self, text: str) -> None:
        with self._editor.prevent(Input.Changed):
            self._editor.value = shown(text)
        self._editor.cursor_position = len(self._editor.value)

    def _offered(self, option: Option) -> Sequence[Choice]:
        """Its choices or, while it is typed, those that it could still become."""
        typed = self.form.text(option)
        if option.type is Path:
            before, word = _last_word(typed) if option.many else ("", typed)
            paths = path_completions(word.replace("\\ ", " "))
            words = [path.replace(" ", "\\ ") if option.many else path for path in paths]
            return [Choice(before + each, each) for each in words]
        choices = [] if self.form.is_switch(option) else self.form.choices(option)
        if not self._is_typing:
            return choices
        return [] if option.many else [c for c in choices if typed.lower() in c.value.lower()]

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
                if (option := self._option) and not form.text(option):
                    self._is_typing = not self._is_picked(option)
                self._draw()

        in_background(self, find, show)
        self._foresee()

    def _foresee(self) -> None:
        call, options = self.form.call, self.form.options.values()
        if (preview := next((o.about.preview for o in options if o.about.preview), None)) is None:
            return

        def foresee() -> str:
            try:
                return preview(self._study, call)
            except WorkbenchError:  # half-typed values are explained when the form is run
                return ""

        def show(line: str) -> None:
            if call == self.form.call:
                self._foreseen = line
                self._draw()

        in_background(self, foresee, show)

    # Drawing.

    def _draw(self) -> None:
        entries, (width, height) = self._entries(), self.app.size
        width = min(width, _WIDEST) - 2
        is_beside = width >= _WIDTH_FOR_TWO_PANES
        field_cells = width * 11 // 20 if is_beside else width
        command = self._wrapped(str(self.form.call), styles.BAR, width)[:_MOST_COMMAND_LINES]
        room = height - 3 - len(command)
        longest = max(len(self.form.choices(option)) for option in self.form.options.values())
        guide_lines = min(_HELP_LINES + max(longest, 2), _MOST_GUIDE_LINES)
        if is_beside:
            rows = guide_lines = min(max(len(entries), guide_lines), room)
        else:
            rows = min(len(entries), max(room - 1 - _LEAST_GUIDE_LINES, 1))
            guide_lines = max(min(guide_lines, room - 1 - rows), 1)
        self._panes.set_class(is_beside, "beside")
        self._fields.styles.width, self._fields.styles.height = field_cells, rows
        self._guide.styles.height, self._command.styles.height = guide_lines, len(command)
        self._draw_fields(entries, rows, field_cells)
        self._guide.show(self._guide_lines(guide_lines, width - is_beside * (field_cells + 1)))
        self._command.show(command)
        self.show_keys(f"↑↓ field   {self._keys()}   esc cancel")

    def _draw_fields(self, entries: list[Entry], rows: int, width: int) -> None:
        form, groups, cursor = self.form, self.form.groups(), entries.index(self._selected)
        folded = {option.name for fold, held in groups.items() if fold for option in held}
        labels = {n: "  " * (n in folded) + label_of(o) for n, o in form.options.items()}
        # Labels that are hidden for now count too, so that a choice does not move the values.
        layout = groups_of(form.feature).items()
        unfolded = (o for fold, held in layout if fold in (FRONT, *self._open_folds) for o in held)
        headings = [*(labels[option.name] for option in unfolded), *(f"  {f}" for f in groups)]
        cells = min(max(map(cell_len, headings)), _LONGEST_LABEL)
        lines = []
        for entry in entries:
            is_selected = entry == self._selected
            if isinstance(entry, Option):
                heading = labels[entry.name]
                value = form_lines.value_line(form, entry, is_selected=is_selected)
            elif entry in self._open_folds:
                heading, value = f"▼ {entry}", Text()
            else:
                heading, value = f"▶ {entry}", form_lines.fold_summary(form, groups[entry])
            lines.append(form_lines.heading_line(heading, cells, is_selected=is_selected) + value)
        self._top, in_view = scrolled(lines, cursor, self._top, rows)
        self._fields.show(in_view)
        editor, left = self._editor, cells + 3
        editor.display = self._is_typing
        editor.placeholder = shown(form.default(self._option)) if self._option else ""
        editor.styles.offset, editor.styles.width = (
            (left, cursor - self._top),
            max(width - left - 1, 5),
        )
        self.set_focus(editor if self._is_typing else None)

    def _guide_lines(self, height: int, width: int) -> list[Text]:
        form, entry = self.form, self._selected
        lines = self._wrapped(self._complaint, styles.FAULT, width)
        if isinstance(entry, str):
            lines += form_lines.fold_contents(form, form.groups()[entry])
            return scrolled(lines, 0, 0, height)[1]
        lines += self._wrapped(self._foreseen, styles.BAR, width)
        if not self._complaint:
            lines += self._wrapped(form.reworded(entry.help), styles.FAINT, width)
        choices, chosen = self._offered(entry), form.chosen(entry)
        pointed: int | None = choices.index(chosen) if chosen in choices else None
        marks = [">" if choice == chosen else " " for choice in choices]
        if entry.many and not self._is_typing:
            pointed, items = self._pointed, form.items(entry)
            marks = ["[x]" if choice.value in items else "[ ]" for choice in choices]
        return lines + form_lines.choice_lines(choices, marks, pointed, height - len(lines))

    def _wrapped(self, text: str, style: Style, width: int) -> list[Text]:
        lines = Text(shown(text)).wrap(self.app.console, max(width - 2, 1))
        return [Text(f" {line.plain}", style) for line in lines if text]

    def _keys(self) -> str:
        if (option := self._option) is None:
            return "enter shut" if self._selected in self._open_folds else "enter open"
        if self._is_typing:
            return "→ complete   enter run" if self._completion() else "enter run"
        if option.many or self.form.is_switch(option):
            return f"{'←→ move   ' * option.many}space tick   enter run"
        return f"←→ choose{'' if _is_closed(option) else ', or type'}   enter run"

    # Keys and the mouse.

    def _changed(self) -> None:
        self._complaint = ""
        self._look_up()
        self._draw()

    def _keep_typed(self) -> None:
        option, typed = self._option, self._editor.value
        if option and self._is_typing and typed != shown(self.form.text(option)):
            self.form.type(option, typed)
            self._complaint = ""

    def on_input_changed(self) -> None:
        self._keep_typed()
        self._draw()
        self._foresee()

    def _select(self, entry: Entry) -> None:
        self._selected = entry
        self._complaint = self.form.faults.get(entry.name, "") if isinstance(entry, Option) else ""
        self._look_up()
        self._enter()

    def action_move(self, rows: int) -> None:
        self._keep_typed()
        entries = self._entries()
        target = entries.index(self._selected) + rows
        last = len(entries) - 1
        self._select(
            entries[target % len(entries) if abs(rows) == 1 else min(max(target, 0), last)]
        )

    def _completion(self) -> Choice | None:
        typed = self._editor.value
        offered = self._offered(self._option) if self._option and typed else ()
        return next((choice for choice in offered if choice.value != typed), None)

    def action_step(self, steps: int) -> None:
        self._keep_typed()
        entry, editor = self._selected, self._editor
        if isinstance(entry, str):
            (self._open_folds.add if steps > 0 else self._open_folds.discard)(entry)
        elif not self._is_typing and entry.many:
            self._pointed = (self._pointed + steps) % len(self.form.choices(entry))
        elif not self._is_typing:
            self.form.cycle(entry, steps)
        elif steps > 0 and editor.cursor_at_end and (completion := self._completion()):
            self._pick(entry, completion)
        else:
            editor.action_cursor_right() if steps > 0 else editor.action_cursor_left()
            return
        self._changed()

    def _pick(self, option: Option, choice: Choice) -> None:
        if self._is_typing:
            self.form.type(option, choice.value)
            self._edit(choice.value)
        else:
            self.form.choose(option, choice)

    def _toggle(self) -> None:
        entry = self._selected
        if isinstance(entry, str):
            self._open_folds ^= {entry}
        elif entry.many:
            self.form.choose(entry, self.form.choices(entry)[self._pointed])
        else:
            self.form.cycle(entry, 1)
        self._changed()

    def on_key(self, event: events.Key) -> None:
        if not self._is_typing and (event.is_printable or event.key in ("backspace", "ctrl+u")):
            event.stop()
            self._take_key(event.key, event.character if event.is_printable else "")

    def on_paste(self, event: events.Paste) -> None:
        if not self._is_typing:
            self._take_key("", " ".join(event.text.split()))

    def _take_key(self, key: str, typed: str | None) -> None:
        """On a field whose value was being chosen."""
        option, form = self._option, self.form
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
            self._is_typing = True
            self._edit((kept if goes_on and key != "ctrl+u" else "") + (typed or ""))
            self.on_input_changed()

    def on_lines_clicked(self, event: Lines.Clicked) -> None:
        self._keep_typed()
        entries, place, option = self._entries(), event.meta.get("choice"), self._option
        if option and place is not None and place < len(offered := self._offered(option)):
            self._pointed = place
            self._pick(option, offered[place])
            self._changed()
        elif event.lines is self._fields and self._top + event.y < len(entries):
            entry, before = entries[self._top + event.y], self._selected
            self._select(entry)
            if isinstance(entry, str) or (entry == before and "steps" not in event.meta):
                if not self._is_typing:
                    self._toggle()
            elif steps := event.meta.get("steps"):
                self.action_step(steps)

    def on_mouse_scroll_down(self) -> None:
        if self._selected != self._entries()[-1]:
            self.action_move(1)

    def on_mouse_scroll_up(self) -> None:
        if self._selected != self._entries()[0]:
            self.action_move(-1)

    def action_submit(self) -> None:
        self._keep_typed()
        if self._option is None:
            self._toggle()
        elif fault := self.form.first_fault():
            self._reveal(fault[0])
            self._complaint = fault[1]
            self._enter()
        else:
            self.action_answer(self.form.call)


def _is_closed(option: Option) -> bool:
    """Whether nothing but its choices can be given."""
    return bool(option.choices) or option.type is bool


def _last_word(text: str) -> tuple[str, str]:
    """What comes before it, and the word, in which a space may be escaped."""
    start = text.replace("\\ ", "__").rfind(" ") + 1
    return text[:start], text[start:]
