"""The areas of features, each imported only when a command is looked for in it."""

from collections.abc import Iterator
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from workbench.commands.signature import Feature, feature_of
from workbench.commands.tasks import Task
from workbench_data.errors import WorkbenchError

if TYPE_CHECKING:
    from workbench.commands.search import TaskSearch

_SUGGESTIONS = 3
_QUICK_AREAS = ("explore", "compare")
"""They import little, and their commands take so little time that importing more would show."""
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


def features_in(area: str) -> list[Feature]:
    return [
        feature_of(function) for function in import_module(f"workbench.features.{area}").FEATURES
    ]


def task_of(feature: Feature) -> Task:
    area = feature.function.__module__.rpartition(".")[0]
    listed: dict[object, Task] = getattr(import_module(area), "FEATURES", {}) if area else {}
    return listed.get(feature.function) or Task(feature.name)


def all_features() -> Iterator[Feature]:
    for area in AREAS:
        yield from features_in(area)


def feature_named(name: str) -> Feature | None:
    """Areas are imported as they are reached, so finding one command does not load them all."""
    areas = dict.fromkeys([*_QUICK_AREAS, *AREAS])
    return next((each for area in areas for each in features_in(area) if each.name == name), None)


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
