"""Adding files: pick one, see its first rows as they will be stored, and change its columns."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from rich.cells import cell_len
from rich.text import Text
from textual.app import ComposeResult

from workbench.commands.call import Call
from workbench.commands.parser import call_named
from workbench.features.store.add import add
from workbench.features.store.preview import UNIT_CHOICES, FileColumns, column_choices, preview
from workbench.results.keys import Key
from workbench.results.result import Result
from workbench.results.rows import Block
from workbench.results.tables import fitted, quantity, shown
from workbench.tui import styles
from workbench.tui.bindings import bind, bind_number
from workbench.tui.pages.page import Page, Step
from workbench.tui.pages.result import ResultPage
from workbench.tui.widgets.bars import Hint, Line, pressing
from workbench.tui.widgets.dialogs import Chooser, Prompt
from workbench.tui.widgets.file_picker import FilePicker
from workbench.tui.widgets.frames import Frame
from workbench_data.corpora import BUNDLED, TWITTER_SAMPLES
from workbench_data.errors import AmbiguityError, WorkbenchError

_ROLES = {
    "text": "what is searched and counted",
    "label": "the class that a classifier learns",
    "date": "for trends over time",
    "split": "train, dev or test",
}
_LONGEST_SOURCE = 32


def start_adding(origin: Page, corpus: str | None = None) -> None:
    if corpus == TWITTER_SAMPLES:
        origin.workbench.open(Call(add, corpus=corpus))
        return

    def picked(path: Path | None) -> None:
        if path:
            _show_preview(origin, Call(preview, path=[path]), corpus)

    origin.app.push_screen(
        FilePicker(f"Add to {corpus}" if corpus else "Add a file or folder"), picked
    )


def _show_preview(
    origin: Page, call: Call, corpus: str | None, page: "PreviewPage | None" = None
) -> None:
    """What the command line would refuse as ambiguous is asked here."""

    def read() -> Result | WorkbenchError:
        try:
            return origin.workbench.result_of(call)
        except WorkbenchError as fault:
            return fault

    def show(answer: Result | WorkbenchError) -> None:
        if isinstance(answer, AmbiguityError):
            _choose(
                origin, answer.option, answer.choices, lambda value: again(answer.option, value)
            )
        elif isinstance(answer, WorkbenchError) and page:
            page.say(str(answer), is_fault=True)
        elif isinstance(answer, WorkbenchError):
            origin.app.push_screen(PreviewPage(call, None, corpus, fault=str(answer)))
        elif page:
            page.show(answer)
        else:
            origin.app.push_screen(PreviewPage(call, answer, corpus))

    def again(option: str, value: str) -> None:
        _show_preview(origin, call.changed(**{option: value}), corpus, page)

    origin.workbench.jobs.start("Reading the first rows", read, show)


def _choose(
    origin: Page, option: str, choices: dict[str, str], then: Callable[[str], None]
) -> None:
    names = list(choices)
    title = f"Which is the {option.replace('_', ' ')}?"
    origin.app.push_screen(
        Chooser(title, list(choices.items())), lambda i: None if i is None else then(names[i])
    )


class PreviewPage(ResultPage):
    VIEW = FileColumns
    BINDINGS = [
        bind(Key.ADD, "add", "add", "load all the rows into a corpus", show=False),
        *(
            bind_number(number, f"column({role!r})", role, f"choose where the {role} comes from")
            for number, role in enumerate(_ROLES, 1)
        ),
        bind_number(len(_ROLES) + 1, "unit", "unit", "a document for each file, paragraph or line"),
    ]
    MENU = [("add(True)", "add with options: filter, tokenise or replace")]

    def __init__(
        self,
        call: Call | None = None,
        result: Result | None = None,
        corpus: str | None = None,
        *,
        fault: str = "",
    ) -> None:
        super().__init__(call, result)
        self._corpus, self._fault = corpus, fault
        self._roles = Line()
        self._reading = Frame(self._roles)

    def body(self) -> ComposeResult:
        yield self._reading
        yield from super().body()

    def fill(self, *, keep_place: bool) -> None:
        super().fill(keep_place=keep_place)
        self._reading.display = self.result is not None
        if self.result is not None:
            self._list.name_as("Its first documents")
            facts, lines = self.result.summary, list(self._role_lines(self.result))
            read_as = ", ".join(filter(None, map(shown, (facts["format"], facts["encoding"]))))
            self._reading.name_as(f"Read as {read_as}. Press a number to change that line")
            self._reading.styles.height = len(lines) + 2
            self._roles.show(Text("\n", no_wrap=True).join(lines))

    def _role_lines(self, result: Result) -> Iterator[Text]:
        """Each thing that can be changed, after its key."""
        columns = result.summary["columns"]
        entries = [
            (number, role, shown(columns.get(role)) or "none", meaning)
            for number, (role, meaning) in enumerate(_ROLES.items(), 1)
            if self.check_action("column", (role,))
        ]
        if self.check_action("unit", ()):
            unit = shown(result.summary["unit"])
            entries.append((len(_ROLES) + 1, "unit", unit, "what makes one document"))
        width = min(max(cell_len(source) for _, _, source, _ in entries), _LONGEST_SOURCE)
        for number, role, source, meaning in entries:
            line = Text.assemble(
                (f" {number} ", styles.KEY),
                f"{role:<5} ← ",
                (fitted(source, width), styles.FAINT if source == "none" else styles.HEADING),
                (f"   {meaning}", styles.FAINT),
            )
            line.stylize(pressing(str(number)))
            yield line
        if left_out := result.summary.get("left_out"):
            yield Text(f"   left out: {shown(left_out)}", styles.FAINT)

    def steps(self) -> list[Step]:
        return [Step(Key.OPEN, "add it", self.action_add)] if self.result else []

    def keys(self) -> list[Hint]:
        """The numbers are on the page."""
        hints = super().keys()
        return [hint for hint in hints if not hint[0].isdigit()]

    @property
    def _examples(self) -> dict[str, str]:
        view = self.result and self.result.view
        return view.examples if isinstance(view, FileColumns) else {}

    def _lead_of(self, result: Result) -> list[Block]:
        if self.result is None:
            return [self._fault, "", "Press o to change how it is read, or Escape to go back."]
        return []

    def headline(self) -> str:
        return "nothing is stored until you press Enter"

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action in ("add", "unit", "column") and self.result is None:
            return False
        if action == "unit":
            return not self._examples
        if action == "column":
            return bool(self._examples) or parameters == ("label",)
        return action != "export" and super().check_action(action, parameters)

    def _change(self, option: str, choices: dict[str, str]) -> None:
        def apply(value: str) -> None:
            assert self.call is not None
            _show_preview(self, self.call.changed(**{option: value}), self._corpus, self)

        _choose(self, option, choices, apply)

    def action_column(self, role: str) -> None:
        self._change(role, column_choices(role, self._examples))

    def action_unit(self) -> None:
        self._change("unit", UNIT_CHOICES)

    def action_add(self, with_options: bool = False) -> None:
        assert self.call is not None
        reading = {name: v for name, v in self.call.arguments.items() if name != "first"}
        name = self._corpus or _name_for(reading["path"][0])

        def load(corpus: str) -> None:
            self.workbench.run_call(Call(add, corpus=corpus.strip(), **reading), self._show_added)

        if with_options:
            self.workbench.edit(Call(add, corpus=name, **reading), over=self)
            return
        is_in_use = any(i.stored and i.corpus == name for i in self.workbench.glance.contents())
        hint = f"{name} exists, and would be added to" if is_in_use else "enter add"
        prompt = Prompt("Name of the corpus", name, hint)
        prompt.line.select_on_focus = True  # so that typing replaces the suggestion
        self.workbench.ask(prompt, load)

    def _show_added(self, added: Result) -> None:
        """On to the overview, unless there is more to tell than fits in a notice."""
        host, count = self.workbench, added.summary["added"]
        said = " ".join([f"Added {quantity(count, 'document')}.", *added.notices])

        def show(result: Result) -> None:
            host.back(self)
            assert result.call is not None
            host.present(result.call, result)

        def show_overview(result: Result) -> None:
            result.notices = [said, *result.notices]
            show(result)

        if added.rows or not added.summary["documents"] or not self.has_room_for(said):
            show(added)
        else:
            host.run_call(call_named("overview", corpus=added.summary["corpus"]), show_overview)


def _name_for(path: Path) -> str:
    name = re.sub(r"\W+", "-", path.resolve().name.partition(".")[0]).strip("-").lower() or "corpus"
    return f"my-{name}" if name in BUNDLED else name
