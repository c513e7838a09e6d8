"""The options form of any feature, made from its signature."""

import shlex
from typing import Any

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.widgets import Input

from workbench.commands.call import Call
from workbench.commands.parser import explained, split_command
from workbench.commands.signature import Option
from workbench.corpus.study import Study
from workbench.results.result import Rows
from workbench.results.tables import GAP, heading, shown
from workbench.tui import styles
from workbench.tui.glance import Glance
from workbench.tui.threads import in_background
from workbench.tui.widgets.bars import Line
from workbench.tui.widgets.dialogs import Dialog, TextLine
from workbench.tui.widgets.table import RowTable
from workbench_data.errors import WorkbenchError

_MOST_ROWS = 14


class OptionsForm(Dialog[Call]):
    """A list of options, with one input line that follows the cursor."""

    AUTO_FOCUS = ""
    BINDINGS = [
        Binding("down,tab", "move(1)", "next option", priority=True),
        Binding("up,shift+tab", "move(-1)", "previous option", priority=True),
        Binding("pagedown", f"move({_MOST_ROWS})", "page down", priority=True),
        Binding("pageup", f"move(-{_MOST_ROWS})", "page up", priority=True),
        Binding("right,space", "cycle(1)", "next choice"),
        Binding("left", "cycle(-1)", "previous choice"),
        Binding("enter", "submit", "run", priority=True),
    ]

    def __init__(self, study: Study, glance: Glance, call: Call) -> None:
        feature = call.feature
        super().__init__(
            f"{feature.name}: {feature.title}", "↑↓ option   ←→ choice   enter run   esc cancel"
        )
        self._study, self._glance, self._call = study, glance, call
        self._options = list(feature.options.values())
        self._texts = {o.name: _as_text(o, call.value(o.name)) for o in self._options}
        self._table, self._editor, self._help = (
            RowTable(headings=False),
            TextLine(id="editor"),
            Line(id="help"),
        )
        self._table.can_focus = False
        self._table.styles.height = max(min(len(self._options), _MOST_ROWS), 1)

    def content(self) -> ComposeResult:
        yield self._table
        yield self._editor
        yield self._help

    def on_mount(self) -> None:
        missing = (i for i, o in enumerate(self._options) if o.required and not self._texts[o.name])
        settings = (i for i, o in enumerate(self._options) if not o.positional)
        self._list(next(missing, next(settings, 0)))
        self._follow()

    def on_resize(self) -> None:
        self.call_after_refresh(self._follow)

    @property
    def _option(self) -> Option:
        return self._options[self._table.cursor]

    def _choices(self, option: Option) -> list[str]:
        if option.type is bool:
            choices = ["no", "yes"]
        elif option.about.names:
            choices = [] if option.about.names_others else self._glance.names(option.about.names)
        else:
            choices = list(map(str, option.choices))
        is_free = option.many or not choices or self._texts[option.name] not in ["", *choices]
        if is_free:
            return []
        return ["", *choices] if option.default is None else choices

    def _list(self, cursor: int) -> None:
        def value(option: Option) -> str:
            text = self._texts[option.name]
            return f"‹ {text or 'default'} ›" if self._choices(option) else text

        rows = [
            {"name": heading(o.name) + ("*" if o.required else ""), "value": value(o)}
            for o in self._options
        ]
        self._table.show(("name", "value"), Rows.of(rows), cursor=cursor)

    def _follow(self) -> None:
        """Lay the input line over the selected option's value, if that is typed and not chosen."""
        option, editor, table = self._option, self._editor, self._table
        editor.display = not self._choices(option)
        left = 1 + max(len(o.name) + o.required for o in self._options) + len(GAP)
        editor.styles.offset = (left, table.cursor - table.top)
        editor.styles.width = max(table.size.width - left, 10)
        with editor.prevent(Input.Changed):
            editor.value = shown(self._texts[option.name])
        editor.cursor_position = len(editor.value)
        self.set_focus(editor if editor.display else None)
        self._explain()

    def _explain(self) -> None:
        option, texts = self._option, dict(self._texts)
        help_text = Text(explained(option, as_flag=False), styles.FAINT)
        self._help.show(help_text)
        preview = next((o.about.preview for o in self._options if o.about.preview), None)

        def foresee() -> str:
            try:
                return preview(self._study, self._made(texts)) if preview else ""
            except WorkbenchError:  # half-typed values are explained when the form is run
                return ""

        def show(line: str) -> None:
            if line and option is self._option and texts == self._texts:
                self._help.show(Text.assemble(shown(line), "\n", help_text))

        if preview:
            in_background(self, foresee, show)

    def on_input_changed(self) -> None:
        self._keep_typed()
        self._explain()

    def _keep_typed(self) -> None:
        if self._editor.display and self._editor.value != shown(self._texts[self._option.name]):
            self._texts[self._option.name] = self._editor.value

    def action_move(self, rows: int) -> None:
        self._keep_typed()
        target = self._table.cursor + rows
        self._list(target % len(self._options) if abs(rows) == 1 else max(target, 0))
        self._follow()

    def action_cycle(self, steps: int) -> None:
        if choices := self._choices(option := self._option):
            text = self._texts[option.name]
            place = choices.index(text) + steps if text in choices else 0
            self._texts[option.name] = choices[place % len(choices)]
            self._list(self._table.cursor)
            self._explain()

    def _made(self, texts: dict[str, str]) -> Call:
        values = {o.name: _from_text(o, texts[o.name]) for o in self._options if texts[o.name]}
        return Call(self._call.function, **self._call.feature.checked(values))

    def action_submit(self) -> None:
        self._keep_typed()
        try:
            call = self._made(self._texts)
            for option in call.missing:
                if not option.about.live:
                    raise WorkbenchError(f"Give the {heading(option.name)}.")
        except WorkbenchError as fault:
            self._help.show(Text(shown(str(fault)), styles.FAULT))
        else:
            self.action_answer(call)


def _as_text(option: Option, value: Any) -> str:
    if value is None:
        return ""
    if option.many:
        return shlex.join(map(str, value))
    return shown(value) if option.type is bool else str(value)


def _from_text(option: Option, text: str) -> Any:
    if option.type is bool:
        return text == "yes"
    return split_command(f"workbench {text}") if option.many else text
