"""What version 0.1.0 offered is still there. released.json was listed by that version itself."""

import inspect
import json
from pathlib import Path

import pytest

import workbench
from workbench.commands.catalogue import find_feature
from workbench.results.delivery import command_parser

RELEASED = json.loads(Path(__file__).with_name("released.json").read_text("utf-8"))
SHARED_FLAGS = ("--format", "--limit", "--output", "--raw", "--plot", "--overwrite", "--store")


@pytest.mark.parametrize("command", RELEASED)
def test_a_command_keeps_its_options_and_defaults(bundled, command):
    was, feature = RELEASED[command], find_feature(command)
    options = feature.options
    positional = [name for name, option in options.items() if option.positional]
    assert positional[: len(was["positional"])] == was["positional"]
    assert {name for name, option in options.items() if option.required} <= set(was["required"])
    for name, choices in was["choices"].items():
        for choice in choices:
            options[name].checked(choice)

    parameters = inspect.signature(getattr(bundled, command.replace("-", "_"))).parameters
    assert set(was["required"]) <= parameters.keys()
    defaults = {name: parameters[name].default for name in was["defaults"]}
    if command == "similar":  # It takes several words now, and still one.
        defaults["word"] = " ".join(defaults["word"])
    if command == "keywords":  # The changelog has the step for its new order.
        defaults["measure"] = "log-likelihood"
    assert json.loads(json.dumps(defaults)) == was["defaults"]

    flags = command_parser(feature)._option_string_actions
    named = {*was["required"], *was["defaults"]} - set(was["positional"])
    assert {*SHARED_FLAGS, *(f"--{name.replace('_', '-')}" for name in named)} <= flags.keys()


def test_the_documented_python_names(tmp_path, write):
    stages = []
    path = tmp_path / "study.sqlite"
    with workbench.open(path, progress=lambda stage, done, total: stages.append(stage)) as study:
        study.add("c", write("a.txt", "a b, a b"), write("b.txt", "a b"))
        result = study.freq("c", n=2, punctuation=False)
        assert (result.rows[0]["ngram"], result.rows[:1][0]["count"]) == ("a b", 3)
        assert result.summary["total"] == len(result.to_dataframe()) == 1
        assert "ngram" in result.columns
        assert result.definition and list(result.notices) == []
        assert str(result.call) == "workbench freq c --n 2 --no-punctuation"
        assert "<td>a b</td>" in result._repr_html_()
        assert study.kwic("c", "absent")
        with pytest.raises(workbench.WorkbenchError) as raised:
            study.freq("cc")
        assert "'cc'" in raised.value.message and "'c'" in raised.value.hint
    assert stages
