"""The call with which a command starts when it is chosen from a menu."""

from itertools import count
from typing import Any

from workbench.commands.call import Call
from workbench.commands.catalogue import find_feature
from workbench.tui.glance import Glance


def starting_call(
    glance: Glance, command: str, subject: dict[str, str], corpus: str | None
) -> Call:
    """It works on what is in view, hides punctuation, and has an unused name for what it makes."""
    feature = find_feature(command)
    options, known = feature.options, {"corpus": corpus, **subject}
    arguments: dict[str, Any] = {}
    for option in options.values():
        if name := known.pop(option.about.names, None):
            arguments[option.name] = name
    if "punctuation" in options and "replace" not in options:
        arguments["punctuation"] = False
    if command in ("refresh", "forget"):
        models = ((kind, name) for kind, name in subject.items() if kind != "corpus")
        arguments["kind"], arguments["name"] = next(models, (None, None))
    elif "name" in options and "replace" in options and options["name"].required:
        taken = {model.name for model in glance.models()}
        names = (f"{corpus or command}-{number}" for number in count(1))
        arguments["name"] = next(name for name in names if name not in taken)
    return Call(feature.function, **{name: v for name, v in arguments.items() if v is not None})
