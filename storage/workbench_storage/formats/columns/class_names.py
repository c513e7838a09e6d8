"""The names of numbered classes, from a data set's metadata or a mapping file beside it."""

import re
from collections.abc import Callable, Collection, Iterator
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

import orjson

from workbench_data.errors import WorkbenchError
from workbench_data.paths import expanded_path
from workbench_storage.formats.decoding import Text
from workbench_storage.formats.files import File, on_disk
from workbench_storage.formats.path_roles import split_in_name

_STEMS = ("mapping", "id2label", "label2id", "label_map", "label_names", "classes", "labels")
_MAPPING_FILES = (
    *(f"{stem}{suffix}" for stem in _STEMS for suffix in (".txt", ".json", ".tsv", ".csv")),
    "emotions.txt",
)
_HUB_FILES = ("dataset_info.json", "dataset_infos.json", "README.md")
_HUB_PLUMBING = ("dataset_dict.json", "state.json")
_LARGEST = 1 << 20
_NUMBER_FIRST = re.compile(r'"?(?P<number>-?\d+)"?\s*[\t,;:= ]\s*"?(?P<name>.+?)"?')
_NAME_FIRST = re.compile(r'"?(?P<name>.+?)"?\s*[\t,;:=]\s*"?(?P<number>-?\d+)"?')
_FRONT_MATTER = re.compile(r"---\n(.*?)\n---", re.DOTALL)

Names = list[str] | dict[str, str]
"""In order, or by number."""


class ClassNames(NamedTuple):
    by_number: dict[str, str]
    origin: str


def describes_data_set(file: File, data_folders: Collection[str]) -> bool:
    """Whether it only accompanies the splits that lie in some folders, or just below them."""
    is_named_so = (
        file.name in (*_MAPPING_FILES, *_HUB_FILES, *_HUB_PLUMBING) or file.suffix == ".py"
    )
    is_named_so = is_named_so or "submission" in file.stem.lower()  # Kaggle's sample of one
    folder = file.path.removesuffix(file.name)
    if not (is_named_so and any(each.startswith(folder) for each in data_folders)):
        return False
    return file.name not in _MAPPING_FILES or file.size < _LARGEST


def given_class_names(given: str, numbers: Collection[int]) -> ClassNames:
    """From a mapping file, or from names parted by commas."""
    path = expanded_path(given)
    if is_list := "," in given and not path.is_file():
        names: Names | None = [name.strip() for name in given.split(",")]
    else:
        names = _mapping_in(on_disk(path))
    if by_number := names and _fitted(names, numbers, path.name):
        return ClassNames(by_number, "--class-names" if is_list else path.name)
    shown = ", ".join(map(str, sorted(numbers)[:20])) or "not numbers"
    raise WorkbenchError(
        f"{given!r} does not name every class: the labels are {shown}.",
        "Give --class-names a name for each number, parted by commas or in a file.",
    )


def find_class_names(
    file: File, column: str, features: Any, read_numbers: Callable[[], Collection[int]]
) -> ClassNames | None:
    """`features` is what the file itself says of its columns, in the hub's terms."""
    if named := names_in_features(features, column):
        return ClassNames(named, "its metadata")
    if not split_in_name(file):
        return None
    for other in _near(file, _HUB_FILES, levels=3):
        if named := names_in_features(_features_in(other, file.folder_name), column):
            return ClassNames(named, other.name)
    for other in _near(file, _MAPPING_FILES, levels=2):
        names, numbers = _mapping_in(other), read_numbers()
        # A long list that few numbers reach into names something else.
        is_too_long = isinstance(names, list) and len(names) > 2 * max(numbers, default=0) + 1
        if names and not is_too_long and (by_number := _fitted(names, numbers, other.name)):
            return ClassNames(by_number, other.name)
    return None


def names_in_features(features: Any, column: str) -> dict[str, str]:
    """Those of a column that is a ClassLabel or a list of them, in JSON or in a card's YAML."""
    if isinstance(features, list):
        features = {_part(each, "name"): each for each in features}
    found = _part(features, column)
    for wrapper in ("dtype", "feature", "sequence", "list", "class_label"):
        found = found[0] if isinstance(found, list) and found else found
        found = _part(found, wrapper) if isinstance(_part(found, wrapper), dict) else found
    return _numbered(_as_names(_part(found, "names")) or [])


def _near(file: File, names: tuple[str, ...], levels: int) -> Iterator[File]:
    for folder in PurePosixPath(file.path).parents[:levels]:
        for path in (str(folder / name) for name in names):
            other = (file.siblings or {}).get(path)
            other = other or (on_disk(Path(path)) if Path(path).is_file() else None)
            if other and other.size < _LARGEST and other.path != file.path:
                yield other


def _features_in(file: File, config: str) -> Any:
    """Of the configuration that a folder is named for, or else of the only one."""
    info = _part(_card_in(file), "dataset_info") if file.suffix == ".md" else _json_in(file)
    if isinstance(info, list):
        info = {_part(each, "config_name"): each for each in info}
    if isinstance(info, dict) and "features" not in info:
        info = next(iter(info.values())) if len(info) == 1 else info.get(config)
    return _part(info, "features")


def _card_in(file: File) -> Any:
    import yaml

    front = _FRONT_MATTER.match(file.head(_LARGEST).decode(errors="replace").replace("\r", ""))
    try:
        # Every value stays a string, so that a class named "no" is not false.
        return front and yaml.load(front[1], yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError):
        return None


def _json_in(file: File) -> Any:
    try:
        return orjson.loads(Text(file, None).head)
    except orjson.JSONDecodeError:
        return None


def _mapping_in(file: File) -> Names | None:
    if file.suffix == ".json":
        value = _json_in(file)
        return _as_names(_part(value, "id2label") or value)
    lines = [line.strip() for line in Text(file, None).lines() if line.strip()]
    for pattern in (_NUMBER_FIRST, _NAME_FIRST):
        pairs = list(map(pattern.fullmatch, lines))
        if len(pairs) > 1 and all(pairs[1:]):  # The first may be a header.
            return {pair["number"]: pair["name"] for pair in pairs if pair}
    return lines if len(set(lines)) == len(lines) and not all(map(str.isdecimal, lines)) else None


def _as_names(value: Any) -> Names | None:
    if isinstance(value, dict) and all(isinstance(item, int) for item in value.values()):
        value = {str(number): name for name, number in value.items()}
    if not isinstance(value, list | dict):
        return None
    names = value.values() if isinstance(value, dict) else value
    return value if all(isinstance(name, str) for name in names) else None


def _fitted(names: Names, numbers: Collection[int], file_name: str) -> dict[str, str] | None:
    """The names by number, if each has one. A list counts from 1 where only that fits."""
    from_one = len(names) in numbers or (file_name == "classes.txt" and 0 not in numbers)
    by_number = _numbered(names, int(from_one))
    fits = all(str(number) in by_number or number == -1 for number in numbers)
    return by_number if fits and numbers else None


def _numbered(names: Names, first: int = 0) -> dict[str, str]:
    if isinstance(names, dict):
        return names
    return {str(number): name for number, name in enumerate(names, first)}


def _part(value: Any, key: str) -> Any:
    return value.get(key) if isinstance(value, dict) else None
