"""Labels and splits kept in files of their own, one for each line of the text."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, repeat

from workbench_data.documents import Document
from workbench_data.errors import WorkbenchError
from workbench_data.paths import expanded_path
from workbench_storage.formats.columns.class_names import describes_data_set
from workbench_storage.formats.decoding import Text
from workbench_storage.formats.files import File, on_disk
from workbench_storage.formats.options import NO_COLUMN, ReadOptions
from workbench_storage.formats.path_roles import split_in_name
from workbench_storage.formats.records import Layout, Offset, Row
from workbench_storage.formats.values import as_label, as_split

_SUFFIXES = {"label": (".cats", ".labels"), "split": (".ttsplit",)}
_ALL_SUFFIXES = frozenset(chain(*_SUFFIXES.values()))
_TEXT_IN_NAME = re.compile(r"(?<![a-z])texts?(?![a-z])")
_NUMBERED_SPLITS = {"0": "train", "1": "test"}


def find_companions(file: File, options: ReadOptions) -> dict[str, File]:
    """The files with the "label" and "split" of each line of `file`."""
    found: dict[str, File] = {}
    is_told = options.labels_file or options.splits_file
    if not (is_told or "text" in file.stem or file.may_be_beside(_ALL_SUFFIXES)):
        return found
    for role, given, column in (
        ("label", options.labels_file, options.label),
        ("split", options.splits_file, options.split),
    ):
        if given:
            found[role] = on_disk(expanded_path(given).resolve())
        elif column != NO_COLUMN and file.suffix in {".txt", ".text", ""}:
            names = [file.stem + suffix for suffix in _SUFFIXES[role]]
            if role == "label" and _TEXT_IN_NAME.search(file.stem):
                names.append(_TEXT_IN_NAME.sub("labels", file.stem) + file.name[len(file.stem) :])
            if companion := next(filter(None, map(file.sibling, names)), None):
                found[role] = companion
    return found


def without_companions(files: list[File], options: ReadOptions) -> list[File]:
    """The files that hold text, leaving out those that only label or describe another."""
    companions = {c.path for file in files for c in find_companions(file, options).values()}
    data_folders = {file.path.removesuffix(file.name) for file in files if _is_split(file)}
    return [
        file
        for file in files
        if file.path not in companions
        and not (file.in_collection and file.suffix in _ALL_SUFFIXES)
        and not (data_folders and file.in_collection and describes_data_set(file, data_folders))
    ]


def _is_split(file: File) -> bool:
    return file.in_collection and split_in_name(file) is not None


def parallel_layout(text: Text, companions: dict[str, File]) -> Layout:
    columns = {role: Text(file, None) for role, file in companions.items()}
    filled, total = _length(text.lines())
    for role, column in columns.items():
        count, _ = _length(column.lines())
        if not filled <= count <= total:
            raise WorkbenchError(
                f"{text.file.relative} has {filled:,} lines, but {column.file.name} has {count:,}.",
                f"Give every line one {role}, or pass --{role} none to read the text alone.",
            )

    def values(role: str) -> Iterable[str]:
        return chain(columns[role].lines() if role in columns else (), repeat(""))

    def rows(offset: Offset) -> Iterator[Row]:
        aligned = zip(text.lines(), values("label"), values("split"), strict=False)
        for number, (line, label, split) in enumerate(aligned, 1):
            part = as_split(_NUMBERED_SPLITS.get(split.strip(), split))
            yield number, Document(line, as_label(label), split=part)

    names = {role: file.name for role, file in companions.items()}
    return Layout(rows, has_columns=False, report={"unit": "line", "columns": names})


def _length(lines: Iterable[str]) -> tuple[int, int]:
    """The number of the last line that holds anything, and of the last line."""
    filled = number = 0
    for number, line in enumerate(lines, 1):
        if line.strip():
            filled = number
    return filled, number
