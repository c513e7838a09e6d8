"""Finding any task by its words."""

from typing import Any

from textual.app import App

from workbench.commands.catalogue import all_features
from workbench.tui.pages.host import Host
from workbench.tui.widgets.dialogs import Chooser


def find_task(app: App[Any], host: Host[Any], subject: dict[str, str]) -> None:
    """Ask for one, and begin it on the corpus or model in view."""
    features = list(all_features())

    def chosen(index: int | None) -> None:
        if index is not None:
            host.begin(features[index].name, subject, form=True)

    app.push_screen(Chooser("Find anything", [(f.name, f.title) for f in features]), chosen)
