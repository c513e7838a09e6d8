"""The history, whose commands may be anyone's: Enter asks before one does more than look."""

from workbench.commands.call import Call
from workbench.features.reopening import files_named, listed, look
from workbench.results.result import Result
from workbench.tui.pages.result import ResultPage
from workbench.tui.widgets.dialogs import Confirmation
from workbench_storage.store import ChangeRefused


class HistoryPage(ResultPage):
    def follow(self, call: Call) -> None:
        app = self.workbench

        def view() -> Result | None:
            if any(files_named(call)) or call.value("step"):
                return None
            try:
                return look(app.study, call)
            except ChangeRefused:
                return None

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
            app.start(call.feature.name, view, show)
