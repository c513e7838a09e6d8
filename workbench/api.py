"""The Python API: each feature as a method."""

import os
from collections.abc import Callable
from inspect import Parameter, Signature
from pathlib import Path
from typing import Any, Self

from workbench.commands.call import Call
from workbench.commands.catalogue import all_features, find_feature
from workbench.commands.signature import Feature, Option
from workbench.corpus.study import Study
from workbench.results.result import Result
from workbench_data.errors import WorkbenchError
from workbench_data.progress import Progress, silent
from workbench_storage.store import Store


def store_path(path: str | os.PathLike[str] | None = None, *, make_folder: bool = False) -> Path:
    """`path`, else $WORKBENCH_STORE, else a file in the user's data folder."""
    if path := path or os.environ.get("WORKBENCH_STORE"):
        return Path(path)
    from platformdirs import user_data_path

    return user_data_path("text-workbench", ensure_exists=make_folder) / "store.sqlite"


def open_store(path: str | os.PathLike[str] | None = None, progress: Progress = silent) -> Store:
    return Store(store_path(path, make_folder=True), progress)


class Workbench:
    """A store with every command as a method: `workbench.open(path).freq("austen", n=2).rows`."""

    def __init__(
        self, path: str | os.PathLike[str] | None = None, *, progress: Progress = silent
    ) -> None:
        self.study = Study(open_store(path, progress), progress)

    def __getattr__(self, name: str) -> Callable[..., Result]:
        if name.startswith("_"):
            raise AttributeError(name)
        try:
            feature = find_feature(name.rstrip("_").replace("_", "-"))
        except WorkbenchError as fault:
            raise AttributeError(str(fault)) from None
        signature = _signature(feature)

        def method(*positional: Any, **named: Any) -> Result:
            places = [option for option in feature.options.values() if option.positional]
            if places and places[-1].many and len(positional) > len(places):
                positional = (*positional[: len(places) - 1], positional[len(places) - 1 :])
            feature.checked(named)  # Its message for an unknown option suggests the right one.
            arguments = signature.bind_partial(*positional, **named).arguments
            return self.study.run(Call(feature.function, **arguments))

        method.__name__, method.__doc__ = name, feature.function.__doc__
        vars(method).update(__signature__=signature)  # for help() and a notebook's completion
        return method

    def __dir__(self) -> list[str]:
        return ["close", *(feature.name.replace("-", "_") for feature in all_features())]

    def __repr__(self) -> str:
        return f"workbench.open({str(self.study.store.path)!r})"

    def close(self) -> None:
        self.study.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _signature(feature: Feature) -> Signature:
    def parameter(option: Option) -> Parameter:
        kind = Parameter.POSITIONAL_OR_KEYWORD if option.positional else Parameter.KEYWORD_ONLY
        return Parameter(option.name, kind, default=option.default)

    options = sorted(feature.options.values(), key=lambda option: not option.positional)
    return Signature(list(map(parameter, options)))
