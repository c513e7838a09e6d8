"""A page of panels side by side, as many across as there is room for."""

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.containers import Horizontal, VerticalScroll
from textual.widget import Widget

from workbench.results.keys import Key
from workbench.results.panels import Panel
from workbench.results.result import Result
from workbench.results.rows import Row
from workbench.tui.bindings import bind
from workbench.tui.pages.annotating import AnnotatingPage
from workbench.tui.widgets.panel_views import PanelView
from workbench.tui.widgets.panes import Pane
from workbench.tui.widgets.table import RowTable

_NARROWEST, _MOST_ACROSS = 40, 4
_LOWEST = 6


class PanelsPage(AnnotatingPage):
    AUTO_FOCUS = ""
    BINDINGS = [
        bind(Key.PANE, "app.focus_next", "next pane"),
        bind(Key.RIGHT, "app.focus_next", "next pane", show=False),
        bind(Key.LEFT, "app.focus_previous", "previous pane", show=False),
        bind(Key.ZOOM, "zoom", "zoom", "give this pane the whole screen, or give it back"),
    ]

    def body(self) -> ComposeResult:
        self._lead, self._board = Pane(id="lead"), VerticalScroll(id="board", can_focus=False)
        self._lead.can_focus = False
        self._views: list[PanelView] = []
        self._zoomed: int | None = None
        self._latest: dict[int, PanelView] = {}
        """The last view that was made of each panel, whose cursor the next takes over."""
        self._laid_out_for: object = None
        yield self._lead
        yield self._board

    @property
    def row(self) -> Row | None:
        row: Row | None = getattr(self.focused, "row", None)
        return row

    @property
    def place(self) -> int:
        return next((at for at, view in enumerate(self._views) if view.main.has_focus), 0)

    def go_to(self, place: int) -> None:
        if self._views:
            self.set_focus(self._views[min(place, len(self._views) - 1)].main)

    def fill(self, *, keep_place: bool) -> None:
        assert self.result is not None
        self._lead.show(self.result.lead, self.result.formats)
        self._lead.display = bool(self.result.lead)
        self._laid_out_for, self._latest = None, self._latest if keep_place else {}
        filled = (at for at, p in enumerate(self.result.panels) if p.rows or p.text or p.view)
        self._lay_out(self.place if keep_place else next(filled, 0))

    def show_fuller(self, result: Result) -> None:
        """Each panel that stays keeps its cursor, and the focus if that has been moved to it."""
        assert self.result is not None
        places = {panel.title: at for at, panel in enumerate(result.panels)}
        now = [places.get(panel.title) for panel in self.result.panels]
        focus = now[self.place if self._zoomed is None else self._zoomed]
        has_moved = self.place or self._zoomed is not None
        self._latest = {at: v for old, v in self._latest.items() if (at := now[old]) is not None}
        self._zoomed = None if self._zoomed is None else focus
        super().show_fuller(result)
        self.call_next(self.go_to, focus or 0 if has_moved else 0)

    def on_resize(self) -> None:
        self._lay_out(self.place)

    def arranged(self, views: Sequence[PanelView]) -> list[Widget]:
        """What holds the views, from the top of the page down."""
        return _in_lines(views, across=max(min(self.room.width // _NARROWEST, _MOST_ACROSS), 1))

    def _lay_out(self, place: int) -> None:
        assert self.result is not None
        if self._laid_out_for != (self.room, self._zoomed):
            self._laid_out_for = self.room, self._zoomed
            if self._zoomed is None:
                self._views = list(map(self._view_of, range(len(self.result.panels))))
                holders = self.arranged(self._views)
            else:
                self._views = [self._view_of(self._zoomed)]
                holders = _in_lines(self._views, across=1)
            self._board.remove_children()
            self.call_next(self._board.mount_all(holders))
            self.call_next(self.go_to, place)

    def panel_at(self, place: int, *, is_zoomed: bool) -> Panel:
        assert self.result is not None
        return self.result.panels[place]

    def _view_of(self, place: int) -> PanelView:
        view = PanelView(self.panel_at(place, is_zoomed=self._zoomed is not None))
        if earlier := self._latest.get(place):
            view.take_cursor_of(earlier)
        self._latest[place] = view
        return view

    def on_row_table_moved(self) -> None:
        self.draw_frame()

    def on_row_table_chosen(self, event: RowTable.Chosen) -> None:
        if event.row.opens:
            self.workbench.open(event.row.opens)

    def on_confusion_grid_chosen(self) -> None:
        if (row := self.row) is not None and row.opens:
            self.workbench.open(row.opens)

    def action_zoom(self) -> None:
        place = self._zoomed
        self._zoomed = self.place if place is None else None
        self._lay_out(place or 0)

    def action_back(self) -> None:
        if self._zoomed is None:
            super().action_back()
        else:
            self.action_zoom()


def _in_lines(views: Sequence[PanelView], *, across: int) -> list[Widget]:
    lines: list[list[PanelView]] = []
    room = 0
    for view in views:
        if (needed := min(1 + view.panel.is_wide, across)) > room:
            lines.append([])
            room = across
        lines[-1].append(view)
        room -= needed
    return list(map(_line_of, lines))


def _line_of(views: list[PanelView]) -> Horizontal:
    """Lines share the height, but one with little to show takes no more than that needs."""
    line = Horizontal(*views)
    natural = max(view.natural_height for view in views)
    line.styles.min_height, line.styles.max_height = min(natural, _LOWEST), max(natural, 3)
    for view in views:
        view.styles.width = f"{1 + view.panel.is_wide}fr"
    return line
