"""The list of labs, and the table of contents of a lab or script."""

from collections.abc import Iterator
from functools import partial
from itertools import takewhile
from pathlib import Path

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Container

from workbench.commands.call import Call
from workbench.features.scripts.labs import LabList, lab
from workbench.results.columns import ResultColumn
from workbench.results.keys import Key
from workbench.results.rows import Row, Rows
from workbench.results.tables import quantity, shown
from workbench.scripts.lab_list import LABS
from workbench.scripts.report import Transcript
from workbench.tui import styles
from workbench.tui.pages.page import Page, Step
from workbench.tui.pages.result import ResultPage
from workbench.tui.widgets.dialogs import Chooser
from workbench.tui.widgets.file_picker import FilePicker
from workbench.tui.widgets.frames import Frame
from workbench.tui.widgets.lesson import note_text
from workbench.tui.widgets.panes import Pane
from workbench.tui.widgets.table import RowTable

_WIDE = 130
_STEPS_AHEAD = 8
_NUMBER = ResultColumn("step", int)


class LabsPage(ResultPage):
    VIEW = LabList

    def steps(self) -> list[Step]:
        call = self.row.opens if self.row is not None else None
        return [_bringing_files(self, call)] if call else []


class StepsPage(Page):
    VIEW = Transcript
    AUTO_FOCUS = "RowTable"

    def body(self) -> ComposeResult:
        self.table, self._notes = RowTable(headings=False), Pane()
        self._list, self._side = Frame(self.table), Frame(self._notes)
        self._sheet = Container(self._list, self._side)
        yield self._sheet

    @property
    def _transcript(self) -> Transcript:
        assert self.result is not None and isinstance(self.result.view, Transcript)
        return self.result.view

    @property
    def _lab(self) -> Call | None:
        return self.call if self.call and self.call.function is lab else None

    def fill(self, *, keep_place: bool) -> None:
        assert self.result is not None
        rows, steps = self.result.rows, self._transcript.script.steps

        def row(index: int) -> Row:
            """A section is named only at its first step."""
            listed = rows[index]
            goes_on = index and steps[index - 1].section == steps[index].section
            return Row(listed | ({"section": ""} if goes_on else {}), opens=listed.opens)

        sections = ["section"] if any(step.section for step in steps) else []
        results = ["result"] if self._transcript.outcomes else []
        made = Rows.of(map(row, range(len(steps))))
        self.table.show([*sections, _NUMBER, "title", *results], made, cursor=self.table.cursor)
        data = f", on {_data_of(self._lab)}" if self._lab else ""
        self._list.name_as(quantity(len(steps), "step") + data)

    def on_resize(self) -> None:
        is_wide = self.room.width >= _WIDE
        self._sheet.styles.layout = "horizontal" if is_wide else "vertical"
        self._side.styles.height = "1fr" if is_wide else self.room.height // 3

    @property
    def row(self) -> Row | None:
        return self.table.row

    @property
    def place(self) -> int:
        return self.table.cursor

    def go_to(self, place: int) -> None:
        self.table.move_to(place)

    def places(self) -> list[str]:
        return [self._transcript.script.title]

    def headline(self) -> str:
        return f"step {self.place + 1} of {len(self.table.rows)}"

    def steps(self) -> list[Step]:
        own_files = [_bringing_files(self, self._lab, over=self)] if self._lab else []
        return [*own_files, *super().steps()]

    def on_row_table_moved(self) -> None:
        step = self._transcript.script.steps[self.place]
        paragraphs = [note_text(note.text) for note in step.notes if not note.is_heading]
        paragraphs.append(Text(f"$ {shown(step.command)}", styles.FAINT))
        if self._transcript.outcomes:
            paragraphs.append(styles.painted(self._transcript.outcome(step).headline))
        if self.room.width >= _WIDE:
            paragraphs += self._rest_of_section()
        self._side.name_as(step.title)
        self._notes.show(Text("\n\n").join(paragraphs))
        self.draw_frame()

    def _rest_of_section(self) -> Iterator[Text]:
        step, *later = self._transcript.script.steps[self.place : self.place + _STEPS_AHEAD]
        for each in takewhile(lambda other: other.section == step.section, later):
            title = Text(f"\n{each.number}  {shown(each.title)}", styles.HEADING + styles.BAR)
            notes = (note_text(note.text) for note in each.notes if not note.is_heading)
            yield Text("\n").join([title, *notes])

    def on_row_table_chosen(self, event: RowTable.Chosen) -> None:
        if event.row.opens:
            self.workbench.open(event.row.opens)


def _given(call: Call, option: str) -> list[Path]:
    value = call.value(option)
    return [value] if isinstance(value, Path) else list(value or ())


def _data_of(call: Call) -> str:
    files = [path for option in LABS[call.value("name")].files for path in _given(call, option)]
    names = [call.value("corpus"), *(path.absolute().name for path in files)]
    return ", ".join(filter(None, names)) or "bundled data"


def _bringing_files(page: Page, call: Call, over: Page | None = None) -> Step:
    """Pick a file for a lab, after asking what it is for if that is not plain."""
    host = page.workbench

    def pick(option: str, what: str, kept: list[Path]) -> None:
        def use(path: Path) -> None:
            value = [*kept, path] if call.feature.options[option].many else path
            no_corpus = {"corpus": None} if option == "file" else {}
            host.open(call.changed(**{option: value}, **no_corpus), over=over)

        host.ask(FilePicker(f"Choose {what}"), use)

    def ways() -> Iterator[tuple[tuple[str, str], partial[None]]]:
        for option, what in LABS[call.value("name")].files.items():
            given = _given(call, option)
            names = ", ".join(path.absolute().name for path in given)
            if given and call.feature.options[option].many:
                yield (what, f"as well as {names}"), partial(pick, option, what, given)
            yield (what, names and f"in place of {names}"), partial(pick, option, what, [])
        if (bundled := Call(lab, name=call.value("name"))) != call:
            yield ("nothing", "start again on bundled data"), partial(host.open, bundled, over)

    def choose() -> None:
        choices, takes = zip(*ways(), strict=True)

        def chosen(index: int | None) -> None:
            if index is not None:
                takes[index]()

        if len(takes) == 1:
            chosen(0)
        else:
            page.app.push_screen(Chooser("What do you bring?", choices), chosen)

    return Step(Key.ADD, "add your own data", choose)
