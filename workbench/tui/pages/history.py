"""The history, whose commands may be anyone's: Enter asks before one does more than look."""

from functools import partial

from workbench.commands.call import Call
from workbench.features.reopening import listed, look_unasked
from workbench.features.scripts.history import History
from workbench.results.result import Result
from workbench.results.rows import Row
from workbench.tui.pages.result import ResultPage
from workbench.tui.widgets.dialogs import Confirmation


class HistoryPage(ResultPage):
    VIEW = History

    def _preview_of(self, row: Row | None) -> None:
        return None

    def follow(self, call: Call) -> None:
        app = self.workbench

        def show(result: Result | None) -> None:
            if result is None:
                question = "This command changes the store, or uses a file. Run it again?"
                app.ask(Confirmation(f"{question}\n\n{listed(call)}"), lambda _: app.open(call))
            else:
                app.record(call)
                app.present(result.call or call, result)

        if call.missing or call.awaits_typing:
            app.edit(call)
        else:
            app.jobs.start(call.feature.name, partial(look_unasked, app.study, call), show)
