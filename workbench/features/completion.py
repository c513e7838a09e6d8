"""What may come next on a command line, for the shell and for the TUI."""

import os
import shlex
from collections.abc import Sequence
from itertools import takewhile
from os.path import basename
from pathlib import Path

from workbench.commands.call import Call
from workbench.commands.catalogue import all_features, feature_named
from workbench.commands.effects import CORPUS, MODEL
from workbench.commands.form_layout import listed_choices
from workbench.commands.signature import Feature, Option
from workbench.corpus.study import Study
from workbench.features.offers import found_values, stored_names
from workbench.results.delivery import SHARED_OPTIONS
from workbench_data.paths import expanded_path

_OPENING_FLAGS = ("--store", "--ascii", "--version", "--help")
_PATH_FLAGS = ("--output", "--plot", "--store")
_SHARED_VALUED = (*_PATH_FLAGS, "--format", "--limit")


def completions(study: Study, line: str) -> list[str]:
    """The words that the last, unfinished word of a line in the TUI could become."""
    typed = line.rpartition(" ")[2]
    try:
        before = shlex.split(line.removesuffix(typed))
    except ValueError:  # inside quotes
        return []
    before = before[1:] if before[:1] == ["workbench"] else before
    found = _candidates(study, before, typed)
    if found is None:
        return [path.replace(" ", "\\ ") for path in path_completions(typed)]
    return [word for word in map(shlex.quote, found) if word.startswith(typed)]


def shell_completions(study: Study | None, before: list[str], typed: str) -> list[str] | None:
    """The same in a shell, which has more options and quotes for itself. None is any file."""
    last = before[-1] if before else ""
    if last in _PATH_FLAGS:
        return None
    while before and before[0].startswith("-"):
        before = before[2 if before[0] == "--store" else 1 :]
    found: Sequence[str] | None
    if last in _SHARED_VALUED:
        found = SHARED_OPTIONS[last[2:]].get("choices", ())
    elif not before and typed.startswith("-"):
        found = _OPENING_FLAGS
    elif not before:
        found = [*(feature.name for feature in all_features()), "completion"]
    else:
        shared = [f"--{name}" for name in (*SHARED_OPTIONS, "help")]
        found = _candidates(study, before, typed, shared)
    return found if found is None else [w for w in dict.fromkeys(found) if w.startswith(typed)]


def _candidates(
    study: Study | None, before: list[str], typed: str, more_flags: Sequence[str] = ()
) -> list[str] | None:
    if not before:
        return [feature.name for feature in all_features()]
    feature = feature_named(before[0])
    if feature is None:
        return []
    option = _awaited(feature, before[1:])
    if typed.startswith("-") or option is None:
        return [
            *(o.offered_flag for o in feature.options.values() if not o.positional),
            *more_flags,
        ]
    if option.type is Path:
        return None
    choices = [
        *listed_choices(option),
        *(stored_names(study, option) if option.about.names else ()),
    ]
    if study and option.about.takes != "condition":
        choices += found_values(study, _call_so_far(feature, before[1:]), option)
    values = [str(choice.value) for choice in choices if choice.value is not None]
    return sorted(values) if option.about.names in (CORPUS, MODEL) else values


def _call_so_far(feature: Feature, words: list[str]) -> Call:
    """With its positional arguments, which say what it works on."""
    places = (option for option in feature.options.values() if option.positional)
    given = takewhile(lambda word: not word.startswith("-"), words)
    named = zip(places, given, strict=False)
    return Call(feature.function, **{o.name: word for o, word in named if o.about.names})


def _awaited(feature: Feature, words: list[str]) -> Option | None:
    """The option that the next word would give a value to."""
    options = feature.options.values()
    valued = {o.flag: o for o in options if not o.positional and o.type is not bool}
    places = [option for option in options if option.positional]
    flag = ""
    for word in words:
        if not flag and not word.startswith("--") and places and not places[0].many:
            places.pop(0)
        flag = word if not flag and (word in valued or word in _SHARED_VALUED) else ""
    return valued.get(flag) or next(iter(places), None)


def path_completions(typed: str) -> list[str]:
    start = basename(typed)  # noqa: PTH119 - Path drops the slash that ends a folder
    folder = typed.removesuffix(start)
    try:
        entries = list(os.scandir(expanded_path(folder or ".")))
    except (OSError, ValueError):
        return []
    return sorted(
        folder + entry.name + ("/" if entry.is_dir() else "")
        for entry in entries
        if entry.name.startswith(start) and (start or not entry.name.startswith("."))
    )
