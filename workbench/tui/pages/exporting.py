"""Saving the view, or its plot, to a file."""

from collections.abc import Callable
from typing import Any

from workbench.results import exports, figures
from workbench.results.result import Result
from workbench.tui.pages.host import Host
from workbench.tui.widgets.dialogs import Confirmation, Prompt
from workbench_data.paths import expanded_path


def export(host: Host[Any], result: Result, stem: str, say: Callable[[str], object]) -> None:
    def write(name: str, *, overwrite: bool = False) -> None:
        path, progress = expanded_path(name).absolute(), host.study.progress

        def save() -> None:
            host.outbox.wait(progress)
            if path.suffix.lower() in figures.SUFFIXES:
                figures.save_plot(result.plot, path, overwrite=overwrite)
            else:
                exports.save(result, path, overwrite=overwrite, progress=progress)

        if path.is_file() and not overwrite:
            again = Confirmation(f"{path} exists. Overwrite it?")
            host.ask(again, lambda _: write(name, overwrite=True))
        else:
            host.jobs.start("Exporting", save, lambda _: say(f"Wrote {path}"))

    kinds = " ".join([*exports.SUFFIXES, *(figures.SUFFIXES if result.plot else ())])
    host.ask(Prompt("Export to", f"{stem}.csv", kinds), write)
