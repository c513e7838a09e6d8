"""No type checker sees a drill-down's options, so they are read from the source and checked."""

import ast
from pathlib import Path

import workbench
from workbench.commands.catalogue import all_features

FEATURES = {feature.name: feature for feature in all_features()}
BY_FUNCTION = {feature.function.__name__: name for name, feature in FEATURES.items()}


def written_calls():
    """The place, command and named options of each call that spells out its feature."""
    for path in Path(workbench.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            match node:
                case ast.Call(ast.Name("call_named"), [ast.Constant(command)]):
                    pass
                case ast.Call(ast.Name("Call"), [ast.Name(function)]) if function in BY_FUNCTION:
                    command = BY_FUNCTION[function]
                case _:
                    continue
            yield f"{path.name}:{node.lineno}", command, {k.arg for k in node.keywords} - {None}


def test_every_call_names_a_command_and_its_options():
    calls = list(written_calls())
    assert len(calls) > 100
    for place, command, options in calls:
        assert command in FEATURES, place
        assert options <= FEATURES[command].options.keys(), place
