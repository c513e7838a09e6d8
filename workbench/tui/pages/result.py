"""The page for any result: a table, and where they apply a plot, a detail pane and an input."""

import re
import shlex
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Container, Vertical
from textual.widgets import Input

from workbench.commands.call import Call
from workbench.commands.catalogue import task_of
from workbench.commands.parser import split_command
from workbench.results.columns import ResultColumn, for_people
from workbench.results.keys import Key
from workbench.results.result import Result
from workbench.results.rows import Block, Row, Rows
from workbench.results.tables import is_number, quantity, shown, summary_pairs
from workbench.tui.arranging import filtered, ordered
from workbench.tui.bindings import bind
from workbench.tui.pages.annotating import AnnotatingPage
from workbench.tui.pages.preview import Preview, Work, previewed
from workbench.tui.pages.selected import document_of, edited
from workbench.tui.widgets.dialogs import Chooser, Prompt, TextLine
from workbench.tui.widgets.frames import Frame
from workbench.tui.widgets.panes import Pane
from workbench.tui.widgets.plots import PlotView
from workbench.tui.widgets.table import RowTable
from workbench_data.errors import WorkbenchError

_DETAILS_WIDTH, _PREVIEW_WIDTH, _LOW, _TALL = 56, 40, 20, 36
_TWO_PANES = 28
_BORDERS, _AXES, _DETAILS_HEIGHT, _FEW_ROWS = 2, 4, 10, 24

_QUOTED_OR_CQL_TOKEN = re.compile(r"""'[^']*'|"[^"]*"|(\[(?:"[^"]*"|[^\]"])*\])""")


def _as_one_word(text: str) -> str:
    if '"' in text:
        return shlex.quote(text)
    return f'"{text}"' if " " in text else text


def _words_of(text: str) -> list[str]:
    """Quotes hold a phrase together, but those in a token of CQL are its own."""
    if '"' not in text:
        return text.split()
    held = _QUOTED_OR_CQL_TOKEN.sub(lambda m: shlex.quote(m[1]) if m[1] else m[0], text)
    return split_command(f"workbench {held}")


class ResultPage(AnnotatingPage):
    AUTO_FOCUS = ""
    ALLOW_IN_MAXIMIZED_VIEW = "#head, #notice, #foot"
    BINDINGS = [
        bind(Key.FILTER, "filter", "filter", tooltip="keep rows with some text, or where count>5"),
        bind(Key.SORT, "sort", "sort"),
        bind(Key.TYPE, "type", "type", tooltip="go to the input line"),
        bind(Key.ZOOM, "zoom", "zoom", show=False),
        Binding("down", "leave_input", "to the results", show=False, id=Key.DOWN.name),
    ]

    def __init__(
        self,
        call: Call | None = None,
        result: Result | None = None,
        *,
        table: RowTable | None = None,
        preview: Preview | None = None,
    ) -> None:
        super().__init__(call, result)
        options = call.feature.options.values() if call else ()
        self._live = next((option for option in options if option.about.live), None)
        self.table, self.detail = table or RowTable(id="rows"), Pane(id="detail")
        self._list = Frame(self.table, id="list")
        self._details = Frame(self.detail, title="selected", id="details")
        self._preview = preview or Preview(id="preview")
        self._side = Vertical(self._details, self._preview, id="side")
        self._lead, self._plot, self._split = Pane(id="lead"), PlotView(), Container(id="split")
        self._input = TextLine(placeholder=self._live.help if self._live else "", id="live")
        self._filter = ""
        self._arranged: tuple[Result, Rows] | None = None
        self._sort: tuple[str, bool] | None = None
        self._is_typed = False
        self._refused: str | None = None

    def body(self) -> ComposeResult:
        if self._live:
            yield self._input
        yield self._lead
        yield self._plot
        with self._split:
            yield self._list
            yield self._side

    def on_mount(self) -> None:
        options = self.call.feature.options.values() if self.call else ()
        inputs = [
            option.name
            for option in options
            if option.about.live or (option.about.replaces_typing and not option.required)
        ]
        is_blank = self._live and self.call and not any(map(self.call.value, inputs))
        self.set_focus(self._input if is_blank and not self.lesson else self.table)

    @property
    def row(self) -> Row | None:
        return self.table.row

    @property
    def place(self) -> int:
        return self.table.cursor

    def go_to(self, place: int) -> None:
        self.table.move_to(place)

    def headline(self) -> str:
        if self._filter:
            return f"{len(self.table.rows):,} rows with {self._filter!r}"
        return "" if self.result and self._summary_leads(self.result) else super().headline()

    def exported(self) -> Result | None:
        return self.result and replace(self.result, rows=self.table.rows)

    def fill(self, *, keep_place: bool) -> None:
        if self._live and self.call and not self._is_typed:
            value = self.call.value(self._live.name) or ""
            if self._live.many:
                value = " ".join(_as_one_word(str(each)) for each in value)
            with self._input.prevent(Input.Changed):
                self._input.value = shown(value)
            self._input.cursor_position = len(self._input.value)
        self._is_typed = False
        primer = [self._live.about.primer] if self._live else []
        result = self.result or Result({}, empty="Results appear as you type.", lead=primer)
        self._lead.show(lead := self._lead_of(result), result.formats)
        self._lead.display = bool(lead)
        self._lead.set_class(not result.columns, "alone")
        self._plot.show(result.plot)
        self._plot.display = result.plot is not None
        self._split.display = bool(result.columns) or not lead
        if self._sort and self._sort[0] not in result.columns:
            self._sort = None
        first = max(len(result.rows) - 1, 0) if result.follows_typing else result.start
        self._arrange(result, self.table.cursor if keep_place else first)

    def _lead_of(self, result: Result) -> list[Block]:
        """The summary too, if the top line has no room for it."""
        facts = [f"{name} {text}" for name, text in summary_pairs(result)]
        if not result.columns:
            facts = [f"{name:<20} {text}" for name, text in summary_pairs(result)]
            return [*filter(None, [*facts, *result.lead])]
        summary = "  ·  ".join(facts) if self._summary_leads(result) else ""
        return [block for block in (summary, *result.lead) if block]

    def _summary_leads(self, result: Result) -> bool:
        size = sum(len(name) + len(text) + 3 for name, text in summary_pairs(result))
        return not result.headline and (not result.columns or size > self.room.width // 2)

    def _arrange(self, result: Result, cursor: int = 0) -> None:
        wanted, sort, progress = self._filter, self._sort, self.workbench.study.progress

        def arranged() -> Rows:
            rows = (
                filtered(result.rows, result.columns, wanted, progress) if wanted else result.rows
            )
            rows = ordered(rows, sort[0], progress, falling=sort[1]) if sort else rows
            rows.page(0)
            return rows

        def show(rows: Rows) -> None:
            self._arranged = result, rows
            self._list_rows(cursor)
            self._list.name_as(self.name_of(len(rows)) if rows else "")
            self._details.display = any(row.detail for row in rows.page(0))
            self._lay_out()

        if wanted or sort:
            self.workbench.jobs.start("Arranging rows", arranged, show, disposable=True)
        else:
            show(result.rows)

    def name_of(self, rows: int) -> str:
        return quantity(rows, "row")

    def columns_of(self, result: Result) -> Sequence[str]:
        return for_people(result.columns)

    def _list_rows(self, cursor: int) -> None:
        """A label, mark or note that was typed here is shown at once, in a column of its own."""
        assert self._arranged is not None
        (result, rows), typed = self._arranged, self.workbench.outbox.values(self.filled_at)
        columns = self.columns_of(result)
        if typed and document_of(rows.fetched(cursor), result.columns):
            names = dict.fromkeys(name for values in typed.values() for name in values)
            rows = edited(
                rows, lambda row: typed.get(document_of(row, result.columns) or 0, {}), cursor
            )
            columns = [*columns[:1], *(name for name in names if name not in columns), *columns[1:]]
        empty = "No row matches. Press / to change the filter." if self._filter else result.empty
        empty = empty or "No rows."
        self.table.show(columns, rows, result.formats, empty=empty, cursor=cursor, bar=result.bar)

    def show_changes(self) -> None:
        if self._arranged and self.selected:
            self._list_rows(self.table.cursor)
        super().show_changes()

    def _lay_out(self) -> None:
        """What is selected is shown beside the list if it leaves room, or else below it."""
        (width, height), table = self.room, self.table
        plot = self.result.plot if self.result else None
        # A plot with a line for each group would run them together. The list has them all.
        self._plot.display = plot is not None and len(plot.y_names) <= height // 2 - _AXES
        is_short = self._plot.display and len(table.rows) <= _FEW_ROWS
        self._split.styles.min_height = (
            min(table.natural_height + _BORDERS, height // 2 - 1) if is_short else None
        )
        wanted, has_details = table.natural_width + _BORDERS + 2, self._details.display
        is_beside = wanted + (_DETAILS_WIDTH if has_details else _PREVIEW_WIDTH) <= width
        is_tall = height >= _TALL or (
            not has_details and self._plot.display is False and table.natural_height < height // 3
        )
        has_room = is_tall or (is_beside and (not has_details or height >= _TWO_PANES))
        self.set_class(height < _TALL, "low")
        self._preview.display = has_room and any(map(self._preview_of, table.rows.page(0)[:5]))
        is_crowded = not is_beside and height < _LOW and (self._lead.display or self._plot.display)
        self._side.display = has_side = (has_details or self._preview.display) and not is_crowded
        self._split.set_class(is_beside, "beside")
        self._list.styles.width = max(wanted, width * 2 // 5) if is_beside and has_side else "1fr"
        self._details.styles.max_height = _DETAILS_HEIGHT if self._preview.display else None
        is_above = has_side and not is_beside
        self._list.styles.height = "68%" if is_above else "1fr"
        self._list.styles.max_height = table.natural_height + _BORDERS if is_above else None

    def _preview_of(self, row: Row | None) -> Work | None:
        if row is None or row.preview or row.detail:
            return row.preview if row is not None else None
        if row.opens and task_of(row.opens.feature).is_quick and not row.opens.missing:
            return partial(previewed, self.workbench.study, row.opens)
        return None

    def on_resize(self) -> None:
        had_preview = self._preview.display
        self._lay_out()
        if self._preview.display and not had_preview:
            self._preview.ask_for(self._preview_of(self.row))

    def on_row_table_moved(self, event: RowTable.Moved) -> None:
        if event.table is not self.table:
            return
        self.draw_frame()
        self.detail.show_detail(self.row, self.result.formats if self.result else None)
        if self._preview.display:
            self._preview.ask_for(self._preview_of(self.row))

    def on_row_table_chosen(self, event: RowTable.Chosen) -> None:
        if event.row.opens:
            self.follow(event.row.opens)

    def follow(self, call: Call) -> None:
        self.workbench.open(call)

    def on_input_changed(self, event: Input.Changed) -> None:
        self._look_up(event.value)

    def _look_up(self, text: str) -> None:
        if not (self._live and self.call):
            return
        call, live = self.call, self._live
        if not text.strip():
            self.workbench.jobs.cancel(quietly=True)
            self._is_typed = True
            self.show(None)
            return

        def run() -> Result:
            try:
                typed = call.changed(**{live.name: _words_of(text) if live.many else text})
                return self.workbench.result_of(typed)
            except WorkbenchError:
                self._refused = text
                raise

        def show(result: Result) -> None:
            self._is_typed, self._refused = True, None
            self.show(result)
            self.workbench.remember_place()

        self.workbench.jobs.start(call.feature.name, run, show, disposable=True)

    def on_input_submitted(self) -> None:
        if self._input.value == self._refused:
            self._look_up(self._refused)  # Say why again: the rows in view are another text's.
        else:
            self.action_leave_input()

    def action_leave_input(self) -> None:
        if self.focused is self._input:
            self.set_focus(self.table)
            self.workbench.record(self.call)

    def action_zoom(self) -> None:
        if self.maximized:
            self.minimize()
        elif self.focused:
            self.maximize(self.focused, container=False)

    def action_type(self) -> None:
        self.set_focus(self._input)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action in ("filter", "sort"):
            return self.result is not None and len(self.result.rows) > 1
        if action in ("type", "leave_input"):
            return self._live is not None and (action == "type" or self.focused is self._input)
        return super().check_action(action, parameters)

    def action_filter(self) -> None:
        def apply(wanted: str | None) -> None:
            if wanted is not None and self.result:
                self._filter = wanted.strip()
                self._arrange(self.result)

        hint = "some text, or a condition like count>5; empty shows all"
        self.app.push_screen(Prompt("Filter", self._filter, hint), apply)

    def action_sort(self) -> None:
        if (result := self.result) is None:
            return
        first, orders = result.rows.page(0)[0], list[tuple[str, bool] | None]()
        for name in result.columns:
            falling = is_number(first.get(name))
            orders.append((name, falling != (self._sort == (name, falling))))
        choices = [
            (shown(ResultColumn.of(o[0]).caption), "falling" if o[1] else "rising")
            for o in orders
            if o
        ]

        def apply(index: int | None) -> None:
            if index is not None:
                self._sort = [*orders, None][index]
                self._arrange(result)

        self.app.push_screen(Chooser("Sort by", [*choices, ("none", "the first order")]), apply)
