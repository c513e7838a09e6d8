"""Adding files: pick one, see its first rows as they will be stored, and change its columns."""

import re
from collections.abc import Callable
from pathlib import Path

from workbench.commands.call import Call
from workbench.features.store.add import add
from workbench.features.store.preview import UNIT_CHOICES, FileColumns, column_choices, preview
from workbench.results.keys import Key
from workbench.results.result import Block, Result
from workbench.results.tables import shown
from workbench.tui.bindings import bind, bind_number
from workbench.tui.pages.page import Page
from workbench.tui.pages.result import ResultPage
from workbench.tui.widgets.dialogs import Chooser, Prompt
from workbench.tui.widgets.file_picker import FilePicker
from workbench_data.corpora import BUNDLED, TWITTER_SAMPLES
from workbench_data.errors import AmbiguityError, WorkbenchError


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
        bind(Key.ADD, "add", "add", "load all the rows into a corpus"),
        *(
            bind_number(number, f"column({role!r})", role, f"choose where the {role} comes from")
            for number, role in enumerate(("text", "label", "date", "split"), 1)
        ),
        bind_number(5, "unit", "unit", "a document for each file, paragraph or line"),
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

    @property
    def _examples(self) -> dict[str, str]:
        view = self.result and self.result.view
        return view.examples if isinstance(view, FileColumns) else {}

    def _lead_of(self, result: Result) -> list[Block]:
        if self.result is None:
            return [self._fault, "", "Press o to change how it is read, or Escape to go back."]
        facts = dict(result.summary)
        roles = [f"{role} ← {shown(name)[:40]}" for role, name in facts.pop("columns").items()]
        known = (f"{name} {shown(facts[name])}" for name in ("encoding", "unit") if facts[name])
        others = [f"left out: {facts['left_out']}"] if "left_out" in facts else []
        return [
            *filter(None, ["  ·  ".join([facts["format"], *known, *others]), "   ".join(roles)])
        ]

    def headline(self) -> str:
        return "nothing is stored until you press a"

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

        def named(corpus: str | None) -> None:
            if corpus:
                self.workbench.open(Call(add, corpus=corpus.strip(), **reading), over=self)

        if with_options:
            self.workbench.edit(Call(add, corpus=name, **reading), over=self)
        else:
            self.app.push_screen(
                Prompt("Add to the corpus", name, "a new name, or one in use"), named
            )


def _name_for(path: Path) -> str:
    name = re.sub(r"\W+", "-", path.resolve().name.partition(".")[0]).strip("-").lower() or "corpus"
    return f"my-{name}" if name in BUNDLED else name
