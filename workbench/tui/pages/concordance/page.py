"""A concordance, whose lines are dropped and coded with one key each."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from rich.text import Text
from textual import events
from textual.app import ComposeResult

from workbench.commands.call import Call
from workbench.corpus.coding import DROPPED, respelt
from workbench.features.explore.concordance import Concordance
from workbench.results.columns import CITATION
from workbench.results.keys import Key
from workbench.results.result import Action, Result
from workbench.results.rows import PAGE
from workbench.results.tables import quantity
from workbench.tui.arranging import filtered
from workbench.tui.bindings import bind
from workbench.tui.outbox import Change
from workbench.tui.pages.concordance import menus
from workbench.tui.pages.concordance.coder import Coder
from workbench.tui.pages.concordance.counting import CountingPage
from workbench.tui.pages.concordance.table import LineTable
from workbench.tui.pages.result import ResultPage
from workbench.tui.widgets.bars import Hint, Line
from workbench.tui.widgets.dialogs import Chooser, Prompt
from workbench.tui.widgets.table import RowTable
from workbench_data.errors import WorkbenchError

_FIRST_SCHEME = "code"
_MOST_BOARD_LINES = 4


class ConcordancePage(CountingPage):
    VIEW = Concordance
    BINDINGS = [
        bind(Key.NEW_CLASS, "new_class", "new class", "give this line a code by its name"),
        bind(Key.SKIP, "skip", "skip"),
        bind(Key.DROP, "drop", "drop", "drop this line, or bring it back"),
        bind(Key.CODE, "choose_scheme", "code"),
    ]
    MENU = [("clear_code", "take this line's code off")]

    def __init__(self, call: Call | None = None, result: Result | None = None) -> None:
        self._lines, self._board = LineTable(self._code_of), Line(id="codes")
        super().__init__(call, result, table=self._lines)
        self._coder: Coder | None = None
        self._places: dict[Change, int] = {}
        """Where the cursor was for each code, so that undoing it goes back there."""

    def body(self) -> ComposeResult:
        yield from super().body()
        yield self._board

    @property
    def _concordance(self) -> Concordance | None:
        view = self.result and self.result.view
        return view if isinstance(view, Concordance) else None

    def fill(self, *, keep_place: bool) -> None:
        view, before = self._concordance, self._coder
        self._coder, self._places = None, {}
        if view and (schemes := view.picked.lines.named_schemes):
            classes = before.classes if before and before.scheme == schemes[0] else []
            self._coder = Coder(view, self.workbench.outbox, classes)
        self._lines.scheme = self._coder.scheme if self._coder else None
        self.has_strip = self._coder is None
        follows_end = keep_place and self._lines.is_held_at_end
        super().fill(keep_place=keep_place)
        if follows_end:
            self._lines.action_jump(-1)
        self._show_codes()

    def columns_of(self, result: Result) -> Sequence[str]:
        view = self._concordance
        return self._lines.columns_for(view.rows.schemes, self.room.width) if view else ()

    def name_of(self, rows: int) -> str:
        sort = self.call and self.call.value("sort")
        if self.is_partial:
            return f"the first {quantity(rows, 'line')}"
        return quantity(rows, "line") + (f", sorted by {sort}" if sort else "")

    def on_row_table_moved(self, event: RowTable.Moved) -> None:
        """The citation heads the pane, where it stays however far that is scrolled."""
        if event.table is self.table:
            self._details.name_as(self.row[CITATION] if self.row else "")

    def headline(self) -> str:
        coder, view = self._coder, self._concordance
        if not (coder and view and coder.newly_dropped) or self._filter:
            return super().headline()
        picked, more = view.picked, coder.newly_dropped
        if coder.scheme not in picked.leaving_out:
            return super().headline()
        return f"{quantity(picked.hits - more, 'hit')}; {(picked.dropped or 0) + more:,} dropped"

    # Sorting and counting.

    def action_sort(self) -> None:
        if (view := self._concordance) and self.call:
            self._offer("Sort by", menus.sorts(view, self.call), over=self)

    def act(self, action: Action) -> None:
        if action.key is Key.BY and (view := self._concordance) and isinstance(action.call, Call):
            is_sample = bool(self.call and self.call.value("sample"))
            offered = menus.counts(view, action.call, is_sample=is_sample)
            self._offer(action.label.capitalize(), offered)
        else:
            super().act(action)

    def _offer(
        self, title: str, offered: Sequence[menus.Offered], over: ResultPage | None = None
    ) -> None:
        self.app.push_screen(
            Chooser(title, [each[:2] for each in offered]),
            lambda index: None if index is None else self.workbench.open(offered[index].call, over),
        )

    # Choosing a scheme.

    def action_choose_scheme(self, then: Callable[[], object] | None = None) -> None:
        if (view := self._concordance) is None:
            return
        lines = view.picked.lines
        schemes = list(dict.fromkeys([*view.rows.schemes, *lines.schemes]))
        naming = Prompt("What will you code?", hint="a name for the scheme, such as sense")

        def chosen(index: int | None) -> None:
            if index == len(schemes):
                self.workbench.ask(naming, partial(self._go_by, then=then))
            elif index is not None:
                self._go_by(schemes[index] if index < len(schemes) else None, then)

        choices = [*((name, "") for name in schemes), ("a new scheme", "")]
        choices += [("none", "stop coding, and show every hit")] if self._coder else []
        if schemes:
            self.app.push_screen(Chooser("Code in which scheme?", choices), chosen)
        else:
            chosen(0)

    def _go_by(self, scheme: str | None, then: Callable[[], object] | None = None) -> None:
        """What was dropped in the schemes in use stays out, and the same line stays selected."""
        view, call = self._concordance, self.call
        if view is None or call is None:
            return
        names = [scheme, *view.picked.lines.named_schemes] if scheme else []
        hit = view.rows.hit_at(self.table.cursor) if self.row and not self._filter else None

        def show(result: Result) -> None:
            assert isinstance(result.view, Concordance)
            place = None if hit is None else result.view.rows.place_of(hit)
            self.show(replace(result, start=place or 0), keep_place=bool(self._filter))
            if then and place is not None:
                fetch = partial(result.rows.page, place // PAGE)
                self.workbench.before_next_key(fetch, lambda _: then())

        self.workbench.run_call(call.changed(scheme=",".join(dict.fromkeys(names)) or None), show)

    # Coding.

    def _code_of(self, row: Mapping[str, Any]) -> str | None:
        return self._coder.code_of(row) if self._coder else None

    def on_key(self, event: events.Key) -> None:
        if self._coder and event.key in Key.NUMBERED.pressed:
            for code in self._coder.classes[int(event.key) - 1 : int(event.key)]:
                self._give(code)

    def action_new_class(self) -> None:
        def named(typed: str) -> None:
            try:
                code = respelt(typed, [DROPPED, *(self._coder.classes if self._coder else ())])
            except WorkbenchError as fault:
                self.say(str(fault), is_fault=True)
            else:
                if code:
                    self._give(code)

        self.workbench.ask(Prompt("This line's code", hint="enter give it"), named)

    def action_drop(self) -> None:
        view, row = self._concordance, self.row
        if view is None or row is None:
            return
        if self._coder:
            self._give(None if self._coder.code_of(row) == DROPPED else DROPPED)
        elif view.picked.lines.schemes:
            self.action_choose_scheme(partial(self._give, DROPPED))
        else:
            self._go_by(_FIRST_SCHEME, partial(self._give, DROPPED))

    def action_clear_code(self) -> None:
        self._give(None)

    def _give(self, code: str | None) -> None:
        if self._coder is None or (row := self.row) is None:
            return
        if code != self._coder.code_of(row):
            change = self._coder.change(row, code)
            self._places[change] = self.table.cursor
            self.workbench.send(change)
        self.action_skip()

    def action_skip(self) -> None:
        """Keys may outrun the reading of the next page, and then wait for it."""
        rows, place = self.table.rows, self.table.cursor + 1
        if place < len(rows) and rows.fetched(place) is None:
            fetch = partial(rows.page, place // PAGE)
            self.workbench.before_next_key(fetch, lambda _: self.table.move_to(place))
        else:
            self.table.move_to(place)

    def action_undo(self) -> None:
        if (last := self.workbench.outbox.last) in self._places:
            self.table.move_to(self._places[last])
        super().action_undo()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        row = self.row if self._concordance else None
        match action:
            case "new_class" | "skip":
                return row is not None and self._coder is not None
            case "drop" | "choose_scheme":
                return row is not None or (action != "drop" and self._coder is not None)
            case "clear_code":
                return row is not None and self._code_of(row) is not None
        return super().check_action(action, parameters)

    def acknowledge(self, change: Change) -> None:
        if change.undoes and change.line:
            self.say(f"Undone: {change.undoes.value or 'no code'}")
        elif not change.line:
            super().acknowledge(change)

    def show_changes(self) -> None:
        outbox, view = self.workbench.outbox, self._concordance
        if self._coder:
            self._coder.take_in_changes()
        self._show_codes()
        if any(not change.line for change in outbox.since(self.filled_at)):
            super().show_changes()
        else:
            self.draw_frame()
        is_behind = self._coder.is_behind if self._coder else self._has_new_codes
        if view and is_behind and not outbox.waiting:
            self.workbench.run_again(self)

    @property
    def _has_new_codes(self) -> bool:
        view = self._concordance
        return bool(view and any(each.line for each in self.workbench.outbox.since(view.read_at)))

    def _show_codes(self) -> None:
        lines = self._coder.board(self.room.width) if self._coder else []
        if len(lines) > _MOST_BOARD_LINES:
            lines[_MOST_BOARD_LINES - 1 :] = lines[-1:]
        self._board.styles.height = len(lines)
        self._board.show(Text("\n", no_wrap=True).join(lines))
        self._lines.show_codes(self._coder.classes if self._coder else ())

    def on_resize(self) -> None:
        self._show_codes()

    def keys(self) -> list[Hint]:
        hints = dict(super().keys())
        if not self.table.has_focus:
            return list(hints.items())
        first: dict[str, str] = {}
        if self._coder and (count := min(len(self._coder.classes), len(Key.NUMBERED.pressed))):
            first[f"1-{count}" if count > 1 else "1"] = "code"
        if self._coder and "$" in hints:
            hints["$"] = "code another"
        keys = (
            ("n", "space", "del", "u", "b", "_", "e", "s")
            if self._coder
            else ("U", "enter", "s", "b", "$", "del")
        )
        first |= {key: hints.pop(key) for key in keys if key in hints}
        return [*first.items(), *hints.items()]

    def action_export(self) -> None:
        """The lines are read again if they are only the first, or lack codes typed since."""
        from workbench.tui.pages.exporting import export

        host, call, wanted = self.workbench, self.call, self._filter
        if call is None or not (self._has_new_codes or self.is_partial):
            super().action_export()
            return

        def read() -> Result:
            host.outbox.wait(host.study.progress)
            result = host.result_of(call, in_full=True)
            if wanted:
                result.rows = filtered(result.rows, result.columns, wanted, host.study.progress)
            return result

        host.jobs.start(
            "Reading lines", read, lambda result: export(host, result, "kwic", self.say)
        )
