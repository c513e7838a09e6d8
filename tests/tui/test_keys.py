"""One key has one meaning."""

import ast
from pathlib import Path

import pytest
from textual.binding import Binding
from textual.widget import Widget

import workbench
from tests.tui.tours import tours
from workbench.results.keys import Key
from workbench.tui.pages.registry import special_pages
from workbench.tui.widgets.dialogs import Dialog, TextLine

ROOT = Path(workbench.__file__).parent


def test_no_key_is_in_the_table_twice():
    pressed = [each for key in Key.__members__.values() for each in key.pressed]
    assert len(set(pressed)) == len(pressed)


def kinds_of(base):
    for kind in base.__subclasses__():
        yield kind
        yield from kinds_of(kind)


def test_every_binding_of_a_page_is_from_the_table():
    assert list(special_pages()) and tours()
    ours = (kind for kind in kinds_of(Widget) if kind.__module__.startswith("workbench."))
    # A dialog's keys are answers to its question, and it shows them.
    for kind in (kind for kind in ours if not issubclass(kind, Dialog | TextLine)):
        for binding in Binding.make_bindings(vars(kind).get("BINDINGS", ())):
            key = Key[binding.id]
            assert binding.key in [
                each.key for each in Binding.make_bindings([(",".join(key.pressed), "")])
            ]
            assert key.word in binding.description, (kind, binding)


def labelled_keys():
    """Each Key that the source gives a label, with the text of that label."""
    for path in ROOT.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            is_labelling = isinstance(node, ast.Call) and len(node.args) > 1
            if is_labelling and ast.unparse(node.func) in ("Action", "Tool", "Step"):
                key, label = map(ast.unparse, node.args[:2])
                if key.startswith("Key.") and label[-1] in "'\"":
                    yield path.stem, Key[key.removeprefix("Key.")], label


def test_every_label_says_what_its_key_means():
    found = list(labelled_keys())
    assert len(found) > 50
    assert [(where, key, label) for where, key, label in found if key.word not in label] == []


@pytest.mark.parametrize("key", Key)
def test_the_manual_lists_every_key(key):
    manual = (ROOT.parent / "docs" / "tui.md").read_text("utf-8")
    assert f"| {key.meaning} |" in manual
