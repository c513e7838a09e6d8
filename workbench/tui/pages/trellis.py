"""An HMM's trellis: time runs across, states run down, and the best path is drawn through it."""

from rich.cells import cell_len
from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from workbench.features.tagging.hmms import worked_steps
from workbench.results.keys import Key
from workbench.results.marks import Marked, Span
from workbench.results.result import Result
from workbench.results.rows import Block
from workbench.results.tables import fitted, shown
from workbench.tui import styles
from workbench.tui.bindings import bind
from workbench.tui.pages.page import Page
from workbench.tui.widgets.dialogs import Prompt
from workbench.tui.widgets.frames import Frame
from workbench.tui.widgets.panes import Pane
from workbench.tui.widgets.table import RowTable
from workbench_analysis.sequence.hmm import Trellis
from workbench_analysis.sequence.worked_example import ALGORITHMS, Algorithm, Workings, number

_DIGITS = 4
_HEAD_LINES = 2
_WIDE, _TALL = 100, 36
_LONGEST_NAME = 14
_LONGEST_CONCLUSION = 400
_PATH = styles.FOR + styles.HEADING
_READING = {
    "forward": "Sum over the states before: their forward × transition × emission.",
    "viterbi": "The best of the states before: their viterbi × transition × emission.",
    "backward": "Sum over the states after: their backward × transition × emission.",
    "posterior": "forward × backward / P(observations).",
}


class TrellisGrid(Widget, can_focus=True):
    """Draws only the cells in view. Each state has a line, and a gap below for the path."""

    ALLOW_SELECT = False
    BINDINGS = [
        bind(Key.RIGHT, "move(1, 0)", "cell", shown="←↓↑→", tooltip="select a cell"),
        bind(Key.LEFT, "move(-1, 0)", "the step before", show=False),
        bind(Key.DOWN, "move(0, 1)", "down", show=False),
        bind(Key.UP, "move(0, -1)", "up", show=False),
        bind(Key.PAGE_DOWN, "page(1)", "page down", show=False),
        bind(Key.PAGE_UP, "page(-1)", "page up", show=False),
        bind(Key.START, "jump(-1)", "to the start", show=False),
        bind(Key.END, "jump(1)", "to the end", show=False),
    ]

    class Moved(Message):
        pass

    def __init__(self, trellis: Trellis) -> None:
        super().__init__()
        self.algorithm: Algorithm = ALGORITHMS[0]
        self.time = self.state = self._left = self._top = 0
        self._workings = Workings(trellis)

    def show(self, trellis: Trellis) -> None:
        self._workings = Workings(trellis)
        self.action_move(0, 0)

    @property
    def natural_height(self) -> int:
        return _HEAD_LINES + 2 * len(self._trellis.model.states) - 1

    @property
    def _trellis(self) -> Trellis:
        return self._workings.trellis

    @property
    def _name_width(self) -> int:
        names = ("seen", *self._trellis.model.states)
        return min(max(map(cell_len, names)), _LONGEST_NAME) + 2

    @property
    def _cell_width(self) -> int:
        """Room for a number such as 1.234e-05, whose exponent grows with the sequence."""
        return _DIGITS + max(len(str(int(-self._trellis.path_log_probability))), 2) + 5

    @property
    def _columns(self) -> int:
        return max((self.size.width - self._name_width + 1) // (self._cell_width + 3), 1)

    def action_move(self, steps: int, states: int) -> None:
        length, size = self._trellis.forward.shape
        self.time = max(min(self.time + steps, length - 1), 0)
        self.state = max(min(self.state + states, size - 1), 0)
        if self.size:
            lines = max((self.size.height - _HEAD_LINES + 1) // 2, 1)
            self._left = min(self._left, self.time, max(length - self._columns, 0))
            self._left = max(self._left, self.time - self._columns + 1)
            self._top = max(min(self._top, self.state), self.state - lines + 1)
        self.refresh()
        self.post_message(self.Moved())

    def action_page(self, pages: int) -> None:
        self.action_move(pages * self._columns, 0)

    def action_jump(self, direction: int) -> None:
        self.action_move(direction * len(self._trellis.path), 0)

    def on_resize(self) -> None:
        self.action_move(0, 0)

    def on_click(self, event: events.Click) -> None:
        time = self._left + max(event.x - self._name_width, 0) // (self._cell_width + 3)
        state = self._top + max(event.y - _HEAD_LINES, 0) // 2
        self.action_move(time - self.time, state - self.state)

    def on_mouse_scroll_down(self) -> None:
        self.action_move(1, 0)

    def on_mouse_scroll_up(self) -> None:
        self.action_move(-1, 0)

    def render_line(self, y: int) -> Strip:
        trellis = self._trellis
        times = range(self._left, min(self._left + self._columns, len(trellis.path)))
        level = y - _HEAD_LINES + 2 * self._top
        if y == 0:
            line = self._heading("step", [str(time + 1) for time in times])
            line.stylize(styles.FAINT)
        elif y == 1:
            symbols = [trellis.model.symbols[symbol] for symbol in trellis.observations[times]]
            line = self._heading("seen", symbols)
        elif y >= _HEAD_LINES and level < 2 * len(trellis.model.states):
            line = self._level(level, times)
        else:
            line = Text()
        return styles.strip(self, line)

    def _heading(self, name: str, cells: list[str]) -> Text:
        texts = (fitted(f" {shown(cell)}", self._cell_width + 3) for cell in cells)
        return Text.assemble(
            (fitted(f" {name}", self._name_width) + "".join(texts), styles.HEADING)
        )

    def _level(self, level: int, times: range) -> Text:
        """State s is at level 2s."""
        state, is_gap = divmod(level, 2)
        name = "" if is_gap else shown(self._trellis.model.states[state])
        line = Text.assemble((fitted(f" {name}", self._name_width), styles.HEADING))
        for time in times:
            line += Text(" " * self._cell_width) if is_gap else self._cell(time, state)
            line.append(self._joint(time, level), _PATH)
        return line

    def _cell(self, time: int, state: int) -> Text:
        value = number(self._workings.log(self.algorithm, time, state), _DIGITS)
        path = self._trellis.path
        on_path = path[time] == state
        cell = Text.assemble((f"[{value}]", _PATH) if on_path else f" {value} ")
        if (time, state) == (self.time, self.state):
            cell.stylize(styles.CURSOR)
        filler = "─" if on_path and time + 1 < len(path) else " "
        return cell.append(filler * (self._cell_width - len(cell)), _PATH)

    def _joint(self, time: int, level: int) -> str:
        """The piece of the best path between this step and the next."""
        path = self._trellis.path
        if time + 1 == len(path):
            return "   "
        here, there = 2 * path[time], 2 * path[time + 1]
        if level == here:
            return "───" if here == there else "─┐ " if there > here else "─┘ "
        if level == there:
            return " └─" if there > here else " ┌─"
        return " │ " if min(here, there) < level < max(here, there) else "   "


class TrellisPage(Page):
    VIEW = Trellis
    AUTO_FOCUS = "TrellisGrid"
    BINDINGS = [
        bind(Key.METHOD, "algorithm", "method", tooltip="forward, Viterbi, backward or posterior"),
        bind(Key.TYPE, "observations", "type observations", tooltip="type other observations"),
    ]

    @property
    def _trellis(self) -> Trellis:
        assert self.result is not None and isinstance(self.result.view, Trellis)
        return self.result.view

    def body(self) -> ComposeResult:
        self._grid, self._arithmetic = TrellisGrid(self._trellis), Pane()
        self._parameters, self._steps = Pane(), RowTable(headings=False)
        self._trellis_frame = Frame(self._grid)
        self._model_frame = Frame(self._parameters, title="the model")
        self._steps_frame = Frame(self._steps, title="every step, written out")
        yield self._trellis_frame
        yield Horizontal(Frame(self._arithmetic, title="the selected cell"), self._model_frame)
        yield self._steps_frame

    def fill(self, *, keep_place: bool) -> None:
        self._grid.show(self._trellis)
        self._show_algorithm()
        self.on_resize()

    def on_resize(self) -> None:
        width, height = self.room
        self._trellis_frame.styles.height = min(self._grid.natural_height + 2, height // 2)
        self._model_frame.display = width >= _WIDE
        self._steps_frame.display = height >= _TALL
        self._steps_frame.styles.height = "2fr"
        self._grid.action_move(0, 0)

    def _show_algorithm(self) -> None:
        algorithm = self._grid.algorithm
        self._trellis_frame.name_as(f"{algorithm}; the likeliest path is in [ ]")
        steps = worked_steps(self._trellis, [algorithm])
        self._steps.show(steps.columns, steps.rows)

    @property
    def place(self) -> int:
        return self._grid.time

    def go_to(self, place: int) -> None:
        self._grid.action_move(place - self._grid.time, 0)

    def headline(self) -> str:
        total = number(self._trellis.log_probability)
        return f"{self._grid.algorithm}  P(observations) {total}"

    def exported(self) -> Result:
        """The worked steps of forward and Viterbi, and of any other table in view."""
        algorithms = dict.fromkeys((*ALGORITHMS[:2], self._grid.algorithm))
        return worked_steps(self._trellis, list(algorithms))

    def on_trellis_grid_moved(self) -> None:
        grid, workings = self._grid, Workings(self._trellis)
        cell = workings.cell(grid.algorithm, grid.time, grid.state)
        conclusion = str(workings.conclusion(grid.algorithm))
        if len(conclusion) > _LONGEST_CONCLUSION:
            conclusion = conclusion[:_LONGEST_CONCLUSION] + " …"
        working = Marked(str(cell), [Span(0, len(cell.name), "hit")])
        blocks: list[Block] = [working, _READING[grid.algorithm], " ", conclusion]
        parameters = _parameters(self._trellis, grid.time)
        self._parameters.show([parameters])
        self._arithmetic.show(blocks if self._model_frame.display else [*blocks, " ", parameters])
        self.draw_frame()

    def action_algorithm(self) -> None:
        following = (ALGORITHMS.index(self._grid.algorithm) + 1) % len(ALGORITHMS)
        self._grid.algorithm = ALGORITHMS[following]
        self._show_algorithm()
        self._grid.action_move(0, 0)

    def action_observations(self) -> None:
        def change(typed: str | None) -> None:
            if typed and self.call:
                self.workbench.open(
                    self.call.changed(observations=typed.split(), file=None), over=self
                )

        given = " ".join(self.call.value("observations")) if self.call else ""
        hint = f"symbols: {shown(' '.join(self._trellis.model.symbols[:30]))}"
        self.app.push_screen(Prompt("Observations", given, hint), change)


def _parameters(trellis: Trellis, time: int) -> Block:
    """The model's rows, with the emissions of this step's symbol."""
    model, symbol = trellis.model, trellis.observations[time]
    columns = {
        "start": model.start,
        **{f"→ {state}": model.transitions[:, to] for to, state in enumerate(model.states)},
        **({} if model.end is None else {"end": model.end}),
        f"emits {model.symbols[symbol]}": model.emissions[:, symbol],
    }
    return [
        {"state": state} | {name: f"{column[row]:g}" for name, column in columns.items()}
        for row, state in enumerate(model.states)
    ]
