"""The `:` line: any command, with completion and history."""

from functools import partial
from os.path import commonprefix

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding

from workbench.commands.call import Call
from workbench.commands.catalogue import find_feature, task_search
from workbench.commands.parser import parse_command, usage
from workbench.features.completion import completions
from workbench.results.tables import shown
from workbench.tui import styles
from workbench.tui.errands import Errand
from workbench.tui.glance import Glance
from workbench.tui.widgets.bars import Line
from workbench.tui.widgets.dialogs import Dialog, TextLine
from workbench_data.errors import WorkbenchError

_SUGGESTIONS = 3


class CommandLine(Dialog[Call]):
    BINDINGS = [
        Binding("tab", "complete", "complete", priority=True),
        Binding("up", "recall(1)", "earlier command"),
        Binding("down", "recall(-1)", "later command"),
    ]

    def __init__(self, glance: Glance) -> None:
        super().__init__("Command", "tab complete   ↑ history   enter run   esc cancel")
        self._glance = glance
        self._line, self._hint = TextLine(), Line(id="hint")
        commands = glance.commands()
        self._history = ["", *dict.fromkeys(c.removeprefix("workbench ") for c in commands)]
        self._recalled = 0
        self._errand, self._slow = Errand(self), dict[str, list[str]]()

    def content(self) -> ComposeResult:
        yield self._line
        yield self._hint

    def _completions(self, line: str) -> list[str]:
        """Those that need a large corpus to be read are shown when they come."""

        def arrived(found: list[str]) -> None:
            self._slow[line] = found
            self.on_input_changed()

        if line in self._slow:
            return self._slow[line]
        if (found := self._glance.if_quick(lambda study: completions(study, line))) is None:
            self._errand.start(partial(completions, self._glance.study, line), arrived)
        return found or []

    def on_unmount(self) -> None:
        self._errand.cancel()

    def on_input_changed(self) -> None:
        hint = Text("  ".join(map(shown, self._completions(self._line.value)[:60])), styles.FAINT)
        name, space, _ = self._line.value.lstrip().partition(" ")
        if name and not self._completions(name) and name != "workbench":
            commands = dict.fromkeys(match.command for match in task_search().find(name))
            hint = Text("\n".join(list(commands)[:_SUGGESTIONS]), styles.FAINT)
        if space and name in self._completions(name):
            hint = Text.assemble(usage(find_feature(name)).removeprefix("workbench "), "\n", hint)
        self._hint.show(hint)

    def action_complete(self) -> None:
        if candidates := self._completions(self._line.value):
            word = commonprefix(candidates)  # noqa: RUF071 - by character is what is wanted
            is_whole = len(candidates) == 1 and not word.endswith("/")
            typed = self._line.value
            self._set(typed[: typed.rfind(" ") + 1] + (f"{word} " if is_whole else word))
        elif " " not in self._line.value and (found := task_search().find(self._line.value)):
            self._set(f"{found[0].command} ")

    def action_recall(self, steps: int) -> None:
        if not self._recalled:
            self._history[0] = self._line.value
        self._recalled = min(max(self._recalled + steps, 0), len(self._history) - 1)
        self._set(self._history[self._recalled])

    def _set(self, text: str) -> None:
        self._line.value = shown(text)
        self._line.cursor_position = len(text)

    def on_input_submitted(self) -> None:
        try:
            call = parse_command(self._line.value) if self._line.value.strip() else None
        except WorkbenchError as fault:
            self._hint.show(Text(shown(str(fault)), styles.FAULT))
        else:
            self.action_answer(call)
