"""A sweep: it starts on the best value, and training with one leads to a comparison."""

from functools import partial

from workbench.features.classify.next_steps import unused_name
from workbench.features.classify.sweeps import Tuning
from workbench.results.keys import Key
from workbench.results.result import Result
from workbench.results.rows import Row
from workbench.tui.pages.page import Step
from workbench.tui.pages.result import ResultPage
from workbench.tui.widgets.dialogs import Prompt
from workbench.tui.widgets.table import RowTable


class SweepPage(ResultPage):
    VIEW = Tuning

    @property
    def _tuning(self) -> Tuning:
        assert self.result is not None and isinstance(self.result.view, Tuning)
        return self.result.view

    def steps(self) -> list[Step]:
        if (row := self.row) is None:
            return super().steps()
        label = f"train with {self._tuning.setting(row)}"
        return [Step(Key.TRAIN, label, partial(self._train, row)), *super().steps()]

    def on_row_table_chosen(self, event: RowTable.Chosen) -> None:
        self._train(event.row)

    def _train(self, row: Row) -> None:
        call, host = self._tuning.training(row), self.workbench
        taken = (item.name for item in host.glance.contents() if item.kind == "run")
        name = unused_name(call.value("name"), taken)
        prompt = Prompt(
            f"Train with {self._tuning.setting(row)}, and call the run", name, "enter train"
        )
        host.ask(prompt, lambda name: host.run_call(call.changed(name=name), self._show_run))

    def _show_run(self, run: Result) -> None:
        """Its page lies under the comparison, so that Escape leads there."""
        assert run.call is not None
        self.workbench.present(run.call, run)
        for action in run.actions:
            if action.key is Key.COMPARE and action.mode == "open" and not callable(action.call):
                self.workbench.open(action.call)
