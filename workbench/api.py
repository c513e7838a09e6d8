"""The Python API: each feature as a method. Editors and mypy read them in api.pyi."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, Self

from workbench.commands.call import Call
from workbench.commands.catalogue import all_features, find_feature
from workbench.commands.python_methods import method_docstring, method_options, method_signature
from workbench.commands.python_wording import LIMIT, PythonWording, method_name
from workbench.commands.signature import Feature
from workbench.corpus.study import Study
from workbench.files.writing import unguarded
from workbench.results.result import Result, StaleNotice
from workbench_data.errors import WorkbenchError, unknown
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
        except WorkbenchError:
            raise AttributeError(str(unknown("method", name, dir(self)))) from None

        def method(*positional: Any, **named: Any) -> Result:
            return _run(self.study, feature, _by_name(feature, positional, named))

        method.__name__, method.__qualname__ = name, f"Workbench.{name}"
        method.__doc__ = method_docstring(feature)
        vars(method).update(__signature__=method_signature(feature))
        return method

    def __dir__(self) -> list[str]:
        return ["close", *map(method_name, all_features())]

    def __repr__(self) -> str:
        return f"workbench.open({str(self.study.store.path)!r})"

    def close(self) -> None:
        self.study.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _by_name(
    feature: Feature, positional: tuple[Any, ...], named: dict[str, Any]
) -> dict[str, Any]:
    places = [option for option in feature.options.values() if option.positional]
    if len(positional) > len(places):
        if not (places and places[-1].many):
            names = ", ".join(option.name for option in places)
            raise TypeError(f"{method_name(feature)}({names}) takes other arguments only by name")
        positional = (*positional[: len(places) - 1], positional[len(places) - 1 :])
    placed = {option.name: value for option, value in zip(places, positional, strict=False)}
    if twice := placed.keys() & named.keys():
        raise TypeError(f"{method_name(feature)}() got multiple values for {min(twice)!r}")
    return placed | named


def _run(study: Study, feature: Feature, arguments: dict[str, Any]) -> Result:
    known = [option.name for option in method_options(feature)]
    if strange := arguments.keys() - known:
        raise unknown(f"option of {method_name(feature)}", min(strange), known)
    with PythonWording(feature).of_errors():
        limit = None if "limit" in feature.options else LIMIT.checked(arguments.pop("limit", None))
        # Checked only once, since an iterator can be read only once.
        arguments = feature.checked(arguments)
    wording = PythonWording(feature, (arguments.get(name) for name in feature.options))
    with wording.of_errors(), unguarded():
        result = study.run(Call(feature.function, **arguments))
    result.notices = [_reworded(notice, wording) for notice in result.notices]
    result.empty = wording(result.empty)
    if limit and limit < len(result):
        result.rows = result.rows.at(range(limit))
    return result


def _reworded(notice: str, wording: PythonWording) -> str:
    text = wording(notice)
    return StaleNotice(text, notice.kind, notice.name) if isinstance(notice, StaleNotice) else text
