"""A form on the screen: its fields and folds, a guide to the selected one, and the command."""

import re
from collections.abc import Sequence
from pathlib import Path

from rich.cells import cell_len
from rich.style import Style
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Container
from textual.widget import Widget

from workbench.commands.about import FRONT, Choice
from workbench.commands.form import Form
from workbench.commands.form_layout import groups_of, label_of
from workbench.commands.signature import Option
from workbench.features.completion import path_completions
from workbench.results.tables import shown
from workbench.tui import styles
from workbench.tui.widgets import form_lines
from workbench.tui.widgets.dialogs import TextLine
from workbench.tui.widgets.lines import Lines, scrolled

Entry = Option | str
"""A field, or the name of a fold."""

WIDEST = 160
_WIDTH_FOR_TWO_PANES = 130
_LONGEST_LABEL = 28
_GUIDE_LINES, _LEAST_GUIDE_LINES, _MOST_COMMAND_LINES = 10, 6, 3


class FormView(Widget):
    """One input line lies over the selected field while that is typed and not chosen."""

    DEFAULT_CSS = """
    FormView, FormView > Container { height: auto; }
    FormView #guide, FormView #command {
        border-top: solid ansi_bright_black; box-sizing: content-box;
    }
    FormView .beside { layout: horizontal; }
    FormView .beside #guide {
        width: 1fr; border-top: none; border-left: solid ansi_bright_black; box-sizing: border-box;
    }
    FormView #editor { position: absolute; text-style: underline; }
    """

    def __init__(self, form: Form, selected: Entry) -> None:
        super().__init__()
        self.form, self.selected = form, selected
        self.open_folds: set[str] = set()
        self.is_typing = False
        self.pointed = 0
        """Which choice the space bar ticks, in a field of several values."""
        self.complaint = self.foreseen = ""
        self.fields, self.editor = Lines(), TextLine(id="editor")
        self._panes, self._guide, self._command = (
            Container(),
            Lines(id="guide"),
            Lines(id="command"),
        )
        self._top = self._height = 0

    def compose(self) -> ComposeResult:
        with self._panes:
            yield self.fields
            yield self._guide
        yield self.editor
        yield self._command

    @property
    def option(self) -> Option | None:
        return self.selected if isinstance(self.selected, Option) else None

    def entries(self) -> list[Entry]:
        entries: list[Entry] = []
        for fold, options in self.form.groups().items():
            entries += [] if fold == FRONT else [fold]
            entries += options if fold == FRONT or fold in self.open_folds else []
        return entries

    def entry_at(self, line: int) -> Entry | None:
        return next(iter(self.entries()[self._top + line :]), None)

    def reveal(self, option: Option) -> None:
        for fold, options in self.form.groups().items():
            if option in options:
                self.open_folds.add(fold)
                self.selected = option

    def offered(self) -> Sequence[Choice]:
        """The selected field's choices or, while it is typed, those that it could still become."""
        if (option := self.option) is None or self.form.is_switch(option):
            return []
        typed, choices = self.form.text(option), self.form.choices(option)
        if not self.is_typing:
            return choices
        if option.type is Path:
            return _paths(typed, is_one_of_several=option.many)
        typed = typed.casefold()
        holding = [c for c in choices if typed in c.value.casefold() and not option.many]
        return sorted(holding, key=lambda choice: not choice.value.casefold().startswith(typed))

    def draw(self) -> None:
        entries, (width, height) = self.entries(), self.app.size
        width = min(width, WIDEST) - 2
        is_beside = width >= _WIDTH_FOR_TWO_PANES
        command = self._wrapped(str(self.form.call), styles.BAR, width)[:_MOST_COMMAND_LINES]
        wanted = max(len(entries), _GUIDE_LINES) if is_beside else len(entries) + 1 + _GUIDE_LINES
        # It never shrinks, and has a line to spare, so that fields stay put as others come and go.
        if wanted > self._height:
            self._height = wanted + 1
        room = max(min(self._height + 1, height - 3) - len(command), 3)
        least = max(_LEAST_GUIDE_LINES, len(self._wrapped(self.complaint, styles.FAULT, width)))
        rows = room if is_beside else min(len(entries), max(room - 1 - least, 1))
        guide_lines = room if is_beside else room - 1 - rows
        field_cells = width * 11 // 20 if is_beside else width
        self._panes.set_class(is_beside, "beside")
        self.fields.styles.width, self.fields.styles.height = field_cells, rows
        self._guide.styles.height, self._command.styles.height = guide_lines, len(command)
        self._draw_fields(entries, rows, field_cells)
        self._guide.show(self._guide_lines(guide_lines, width - is_beside * (field_cells + 1)))
        self._command.show(command)

    def _draw_fields(self, entries: list[Entry], rows: int, width: int) -> None:
        form, cursor = self.form, entries.index(self.selected)
        groups, layout = form.groups(), groups_of(form.feature)
        # Labels that are hidden for now count too, so that a choice does not move the values.
        labels = {
            option.name: "  " * (fold != FRONT) + label_of(option)
            for fold in layout.keys() & {FRONT, *self.open_folds}
            for option in layout[fold]
        }
        headings = [*labels.values(), *(f"▶ {fold}" for fold in layout)]
        cells, lines = min(max(map(cell_len, headings)), _LONGEST_LABEL), []
        for entry in entries:
            is_selected = entry == self.selected
            if isinstance(entry, Option):
                heading = labels[entry.name]
                value = form_lines.value_line(form, entry, is_selected=is_selected)
            elif entry in self.open_folds:
                heading, value = f"▼ {entry}", Text()
            else:
                heading, value = f"▶ {entry}", form_lines.fold_summary(form, groups[entry])
            lines.append(form_lines.heading_line(heading, cells, is_selected=is_selected) + value)
        self._top, in_view = scrolled(lines, cursor, self._top, rows)
        self.fields.show(in_view)
        editor, left = self.editor, cells + 2
        editor.display = self.is_typing
        if self.option and self.is_typing:
            editor.placeholder = shown(form.default(self.option))
            editor.styles.offset = (left, cursor - self._top)
            editor.styles.width = max(width - left, 5)
        self.screen.set_focus(editor if self.is_typing else None)

    def _guide_lines(self, height: int, width: int) -> list[Text]:
        form, entry = self.form, self.selected
        lines = self._wrapped(self.complaint, styles.FAULT, width)
        if isinstance(entry, str):
            lines += form_lines.fold_contents(form, form.groups()[entry])
            return scrolled(lines, 0, 0, height)[1]
        lines += self._wrapped(self.foreseen, styles.BAR, width)
        if not self.complaint:
            lines += self._wrapped(form.reworded(entry.help), Style.null(), width)
        choices, chosen = self.offered(), form.chosen(entry)
        pointed = choices.index(chosen) if chosen in choices else None
        marks = ["▶" if choice == chosen else " " for choice in choices]
        if entry.many and not self.is_typing:
            pointed, items = self.pointed, form.items(entry)
            marks = ["[x]" if choice.value in items else "[ ]" for choice in choices]
        return lines + form_lines.choice_lines(choices, marks, pointed, height - len(lines))

    def _wrapped(self, text: str, style: Style, width: int) -> list[Text]:
        lines = Text(shown(text)).wrap(self.app.console, max(width - 2, 1))
        return [Text(f" {line.plain}", style) for line in lines if text]


def _paths(typed: str, *, is_one_of_several: bool) -> list[Choice]:
    """Several paths are written as in a shell, where a space or a quote in one is escaped."""
    if not is_one_of_several:
        return [Choice(path, path) for path in path_completions(typed)]
    start = re.sub(r"\\.", "__", typed).rfind(" ") + 1
    paths = path_completions(re.sub(r"\\(?=[ '\"])", "", typed[start:]))
    return [Choice(typed[:start] + re.sub(r"(?=[ '\"])", r"\\", path), path) for path in paths]
