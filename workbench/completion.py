"""What may come next on a command line, for the shell and for the TUI."""

import os
import shlex
from pathlib import Path

from workbench.features import all_features
from workbench.signatures import Feature, Option
from workbench.study import Study


def completions(study: Study, line: str) -> list[str]:
    """The words that the last, unfinished word of a line could become."""
    typed = line.rpartition(" ")[2]
    try:
        before = shlex.split(line.removesuffix(typed))
    except ValueError:  # inside quotes
        return []
    before = before[1:] if before[:1] == ["workbench"] else before
    features = {feature.name: feature for feature in all_features()}
    candidates: list[str] = []
    if not before:
        candidates = list(features)
    elif feature := features.get(before[0]):
        option = _awaited(feature, before[1:])
        if typed.startswith("-") or option is None:
            candidates = [_flag(o) for o in feature.options.values() if not o.positional]
        elif option.type is Path or option.name == "paths":
            return _paths(typed)
        elif option.about.names:
            candidates = list(map(shlex.quote, study.names(option.about.names)))
        else:
            candidates = list(map(str, option.choices))
    return [word for word in candidates if word.startswith(typed)]


def _flag(option: Option) -> str:
    return f"--no-{option.flag[2:]}" if option.default is True else option.flag


def _awaited(feature: Feature, words: list[str]) -> Option | None:
    """The option that the next word would give a value to."""
    options = feature.options.values()
    valued = {o.flag: o for o in options if not o.positional and o.type is not bool}
    places = [option for option in options if option.positional]
    awaited = None
    for word in words:
        if awaited is None and not word.startswith("--") and places and not places[0].many:
            places.pop(0)
        awaited = valued.get(word) if awaited is None else None
    return awaited or next(iter(places), None)


def _paths(typed: str) -> list[str]:
    start = typed.rpartition("/")[2]
    folder = typed.removesuffix(start)
    try:
        entries = list(os.scandir(Path(folder or ".").expanduser()))
    except (OSError, RuntimeError, ValueError):
        return []
    return sorted(
        folder + entry.name.replace(" ", "\\ ") + "/" * entry.is_dir()
        for entry in entries
        if entry.name.startswith(start) and (start or not entry.name.startswith("."))
    )
