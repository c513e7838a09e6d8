"""A way to every kind of page, for the test of small screens and for `make screens`."""

import pkgutil
from importlib import import_module
from typing import NamedTuple

from workbench.commands.parser import parse_command


class Stop(NamedTuple):
    name: str
    command: str | None
    """Typed on the `:` line at home."""
    keys: str = ""
    """Pressed after that, parted by spaces."""
    shows: str = ""
    """Text that must be in view at 80x24."""


def tours():
    """By name, each module here. It has `STOPS`, and the commands of a `SETUP` or a `prepare`."""
    names = (module.name for module in pkgutil.iter_modules(__path__))
    return {name: import_module(f"{__name__}.{name}") for name in names}


def prepare(tour, bench, folder):
    if hasattr(tour, "prepare"):
        tour.prepare(bench, folder)
    for line in getattr(tour, "SETUP", ()):
        bench.study.run(parse_command(f"workbench {line}"))


async def visit(screen, stop):
    """From wherever the last stop left the app."""
    while len(screen.app.screen_stack) > 1:
        await screen.app.pop_screen()
    await screen.settle()
    if stop.command:
        await screen.command(stop.command)
    await screen.press(*stop.keys.split())
    await screen.rest()
