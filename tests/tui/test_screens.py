"""Every kind of page, on the smallest terminal."""

import pytest

from tests.stand_in import stand_in
from tests.tui.tours import prepare, tours, visit
from workbench.results.keys import Key
from workbench.tui.pages.page import Page
from workbench.tui.widgets.table import RowTable

_LEAST_ROWS = 3


def faults_of(screen, stop):
    app, lines = screen.app, screen.text.split("\n")
    page = app.screen
    if stop.shows not in screen.text:
        yield f"{stop.shows!r} is out of view"
    if (main := app.focused) and page.region.intersection(main.region).height < 1:
        yield "what has the focus is out of view"
    if isinstance(main, RowTable):
        rows_in_view = page.region.intersection(main.region).height
        if rows_in_view < min(main.natural_height, _LEAST_ROWS):
            yield f"its list has only {rows_in_view} lines"
    if isinstance(page, Page):
        foot = " ".join(lines[-2:])
        for key, label in (page.keys()[0], page.keys()[-1]):
            if f"{key} {label}" not in foot:
                yield f"the key {key} is out of view"
        yield from misused_keys(page)


def misused_keys(page):
    steps = [(step.key, step.label) for step in page.steps() if step.key]
    if len(dict(steps)) < len(steps):
        yield "two steps have one key"
    for key, label in steps:
        if key.word not in label:
            yield f"{key.shown} is labelled {label!r}, but means {key.meaning!r}"
    for binding in page._own_bindings():
        is_taken = binding.id not in ("OPEN", "NUMBERED") and binding.id in Key.__members__
        if is_taken and Key[binding.id] in dict(steps):
            yield f"{binding.key} is both a step and a binding"


@pytest.mark.usefixtures("copied_corpora")
@pytest.mark.parametrize("name", tours())
async def test_the_main_list_and_the_keys_are_in_view(wb, terminal, tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    stand_in(monkeypatch)
    tour, faults = tours()[name], []
    prepare(tour, wb, tmp_path)
    async with terminal(wb) as screen:
        for stop in tour.STOPS:
            await visit(screen, stop)
            faults += (f"{stop.name}: {fault}\n{screen.text}" for fault in faults_of(screen, stop))
    assert not faults, "\n\n".join(faults)
