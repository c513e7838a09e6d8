"""The areas of features. A feature's module is imported only when it is asked for."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from workbench.commands.signature import Feature, command_name, feature_of
from workbench.commands.tasks import Task
from workbench_data.errors import WorkbenchError

if TYPE_CHECKING:
    from workbench.commands.search import TaskSearch

_SUGGESTIONS = 3
AREAS = {
    "explore": "Explore a corpus",
    "store": "Load and manage corpora and models",
    "classify": "Train classifiers and read their mistakes",
    "serving": "Use a classifier",
    "labels": "Labels, fields and notes",
    "topics": "Topics",
    "vectors": "Vectors and clusters",
    "lm": "Language models",
    "hashtags": "Hashtags",
    "tagging": "Tagging and HMMs",
    "compare": "Compare corpora, times and styles",
    "scripts": "Scripts and labs",
}


@dataclass(frozen=True)
class _Entry:
    module: str
    function: str
    task: Task

    @property
    def feature(self) -> Feature:
        return feature_of(getattr(import_module(self.module), self.function))


@cache
def _entries(area: str) -> dict[str, _Entry]:
    """By the names of their commands."""
    package = import_module(f"workbench.features.{area}")
    entries = {}
    for place, task in package.FEATURES.items():
        module, _, function = place.rpartition(".")
        entries[command_name(function)] = _Entry(f"{package.__name__}.{module}", function, task)
    return entries


def _entry_named(name: str) -> _Entry | None:
    return next((entries[name] for entries in map(_entries, AREAS) if name in entries), None)


def features_in(area: str) -> list[Feature]:
    return [entry.feature for entry in _entries(area).values()]


def task_of(feature: Feature) -> Task:
    entry = _entry_named(feature.name)
    return entry.task if entry else Task(feature.name)


def all_features() -> Iterator[Feature]:
    for area in AREAS:
        yield from features_in(area)


def feature_named(name: str) -> Feature | None:
    entry = _entry_named(name)
    return entry.feature if entry else None


def find_feature(name: str) -> Feature:
    if feature := feature_named(name):
        return feature
    raise _unknown_command(name)


@cache
def task_search() -> "TaskSearch":
    from workbench.commands.search import TaskSearch

    return TaskSearch({feature: task_of(feature) for feature in all_features()})


def _unknown_command(name: str) -> WorkbenchError:
    commands = list(dict.fromkeys(match.command for match in task_search().find(name)))
    suggested = " or ".join(map(repr, commands[:_SUGGESTIONS]))
    hint = f"Did you mean {suggested}?" if commands else "`workbench --help` lists the commands."
    return WorkbenchError(f"There is no command named {name!r}.", hint)
