"""A run's next steps: a line for each aim or, where there is room, for each step."""

from itertools import groupby

from rich.style import Style
from rich.text import Text
from textual.strip import Strip

from workbench.features.classify.report import Steps
from workbench.results.panels import Panel
from workbench.results.result import Action
from workbench.results.tables import shown
from workbench.tui import styles
from workbench.tui.widgets.figures import Figure


class StepList(Figure):
    VIEW = Steps
    is_spelt_out = False
    """Whether each step has a line of its own, with its meaning."""

    def __init__(self, panel: Panel) -> None:
        super().__init__(panel)
        assert isinstance(panel.view, Steps)
        self._actions = panel.view.actions
        self._aims = [row["aim"] for row in self.rows]

    @property
    def action(self) -> Action:
        return self._actions[self.cursor]

    @property
    def _lines(self) -> list[list[int]]:
        places = range(len(self.rows))
        if self.is_spelt_out:
            return [[place] for place in places]
        return [list(line) for _, line in groupby(places, self._aims.__getitem__)]

    @property
    def natural_height(self) -> int:
        return len(self._lines)

    def action_line(self, lines: int) -> None:
        at = next(at for at, line in enumerate(self._lines) if self.cursor in line)
        if 0 <= at + lines < len(self._lines):
            along = self._lines[at].index(self.cursor)
            self.move_to(self._lines[at + lines][: along + 1][-1])

    def render_line(self, y: int) -> Strip:
        if y >= len(self._lines):
            return styles.strip(self, Text())
        places = self._lines[y]
        aim = self._aims[places[0]]
        heading = aim if self._aims.index(aim) == places[0] else ""
        line = Text.assemble(" ", (heading.ljust(max(map(len, self._aims)) + 1), styles.FAINT))
        between = Text.assemble((" · ", styles.FAINT))
        return styles.strip(self, line + between.join(map(self._entry, places)))

    def _entry(self, place: int) -> Text:
        key, row = self._actions[place].key, self.rows[place]
        pressed = f"{key.shown} " if key else "  " * self.is_spelt_out
        entry = Text.assemble((pressed, styles.KEY), row["step"])
        if self.is_spelt_out:
            entry.append(f" {shown(row['meaning'])}", styles.FAINT)
        entry.stylize(Style(meta={"place": place}))
        if self.has_focus and place == self.cursor:
            entry.stylize(styles.CURSOR)
        return entry
