"""A list under headings, which the cursor passes over."""

from collections.abc import Mapping, Sequence

from rich.cells import cell_len
from rich.text import Text
from textual import events
from textual.strip import Strip

from workbench.results.rows import Row, Rows
from workbench.results.tables import fitted, shown
from workbench.tui import styles
from workbench.tui.widgets.table import RowTable


class SectionList(RowTable):
    """Each row has a `name`, and may have a `branch` before that and a `state` at the right."""

    def __init__(self, *, id: str | None = None) -> None:
        super().__init__(id=id, headings=False)

    def show_sections(
        self, sections: Mapping[str, Sequence[Row]], selected: Row | None, empty: str
    ) -> None:
        rows = [
            row
            for title, own in sections.items()
            for row in ([Row({"name": title, "is_heading": True}), *own] if own else ())
        ]
        cursor = next((at for at, row in enumerate(rows) if row is selected), 1)
        self.show(("name",), Rows.of(rows), empty=empty, cursor=cursor)
        self._show_first_heading()

    def move_to(self, index: int) -> None:
        if self.rows:
            index = max(min(index, len(self.rows) - 1), 1)
            if self.rows[index].get("is_heading"):
                index += 1 if index > self.cursor else -1
            super().move_to(index)
            self._show_first_heading()

    def _show_first_heading(self) -> None:
        if self.top == 1 and self.cursor < self.size.height:
            self.top = 0
            self._settle()

    def on_click(self, event: events.Click) -> None:
        if (row := self.rows.fetched(self.top + event.y)) and row.get("is_heading"):
            event.prevent_default()

    def render_line(self, y: int) -> Strip:
        if (row := self.rows.fetched(self.top + y)) is None:
            return super().render_line(y)
        width, name = self.size.width, shown(row["name"])
        if row.get("is_heading"):
            rule = "─" * (width - cell_len(name) - 3)
            return styles.strip(
                self, Text.assemble(" ", (name, styles.HEADING), " ", (rule, styles.FAINT))
            )
        is_selected = self.top + y == self.cursor
        start = (">" if is_selected else " ") + row.get("branch", "")
        room, state = width - len(start) - 1, shown(row.get("state"))
        # A name is cut only after the state has been, down to a warning or its figure.
        if cell_len(name) + cell_len(state) >= room:
            state = next((w for w in state.split() if w == "stale" or w[0].isdigit()), "")
        name = fitted(name, max(room - cell_len(state) - bool(state), 1)) + " " * bool(state)
        if is_selected:
            return styles.strip(self, Text(f"{start}{name}{state} ", styles.CURSOR))
        return styles.strip(self, Text.assemble((start, styles.FAINT), name, (state, styles.FAINT)))
