"""`preview`: a file's first rows as they would be stored."""

from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Annotated, Any, get_args

from workbench.commands.signature import About
from workbench.corpus.study import Study
from workbench.results.columns import UNGROUPED
from workbench.results.result import Result
from workbench.results.rows import Block, Row, Rows
from workbench_data.errors import WorkbenchError
from workbench_storage.formats.options import NO_COLUMN, ReadOptions, Unit

_SHOWN_CHARACTERS = 2_000
_OWN = ("label", "date", "split")
_LABELS_FROM_PATHS = {
    "file": "the name of each file",
    "folder": "the name of its folder",
    "prefix": "its name up to _, as in Author_Title",
}
UNIT_CHOICES = {unit: f"a document for each {unit}" for unit in get_args(Unit)}


@dataclass(frozen=True)
class FileColumns:
    """The columns that there are to choose from, each with its first values."""

    examples: dict[str, str]


def column_choices(role: str, examples: dict[str, str]) -> dict[str, str]:
    """The values that an option such as --label may take, each with what it would give."""
    from_paths = _LABELS_FROM_PATHS if role == "label" else {}
    none = {} if role == "text" else {NO_COLUMN: f"no {role}"}
    return examples | from_paths | none


def preview(
    study: Study,
    path: Sequence[Path],
    *,
    options: ReadOptions,
    first: Annotated[int, About(least=1)] = 20,
) -> Result:
    """Show the first rows of files as `add` would store them. Nothing is stored.

    Args:
        path: Files, folders or archives; - is standard input.
        first: How many documents to show.

    Example:
        workbench export tweets some-tweets.csv --overwrite
        workbench preview some-tweets.csv --first 3
    """
    from workbench.features.store.load_summary import described, reading_notices
    from workbench.ingest.inputs import list_files
    from workbench.ingest.labels import Spellings
    from workbench.ingest.marking import Markers
    from workbench_storage.formats.decoding import NotTextError
    from workbench_storage.formats.reader import FileReader

    rows: list[dict[str, Any]] = []
    readings, spellings, markers = [], Spellings(()), Markers()
    kinds: Counter[str] = Counter()
    with ExitStack() as stack:
        listing = list_files(study, "", path, options, stack)
        files = listing.files
        for file in files:
            if len(rows) == first:
                break
            study.progress(f"Reading {file.relative}", len(rows), first)
            try:
                readings.append(FileReader(file, options))
            except NotTextError:
                if not file.in_collection:
                    raise
                continue
            spellings.prefer_commonest(readings[-1])
            for document in islice(markers.documents(readings[-1]), first - len(rows)):
                document.label = document.label and spellings[document.label]
                own = {name: value for name in _OWN if (value := getattr(document, name))}
                kinds.update(region.kind for region in document.regions)
                rows.append(own | {"text": document.text[:_SHOWN_CHARACTERS]} | document.fields)
    if not readings:
        raise WorkbenchError(f"There is no file with text in {path[0]}.", "Check the path.")
    reports = [reading.report for reading in readings]
    found = [notice for reading in readings for notice in reading.layout.notices]
    found += [
        f"{sheet.relative} describes the files, and will be joined." for sheet, _ in listing.sheets
    ]
    present = dict.fromkeys(name for row in rows for name in row)
    columns = list(dict.fromkeys([*(name for name in _OWN if name in present), "text", *present]))
    # A screen has room for the text only if the other fields go to the detail pane.
    shown = columns[: columns.index("text") + 1] if study.interactive else columns
    on_screen = set(shown)

    def row(values: dict[str, Any]) -> Row:
        fields = [{"field": k, "value": v} for k, v in values.items() if k not in on_screen]
        detail: list[Block] = [fields, "", values["text"]] if fields else [values["text"]]
        return Row(((name, values.get(name)) for name in shown), detail=lambda: detail)

    return Result(
        {"files": len(files), **described(reports), **({"regions": dict(kinds)} if kinds else {})},
        shown,
        Rows.of(map(row, rows)),
        notices=[*dict.fromkeys(found), *markers.notices(), *reading_notices(reports)],
        empty="No row has any text.",
        formats=dict.fromkeys(shown, UNGROUPED),
        view=FileColumns(readings[0].sample.examples(readings[0].sample.names)),
    )
