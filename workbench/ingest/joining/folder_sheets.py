"""A sheet of metadata among the files that it describes, which `add` joins to them."""

import re
import shlex
from collections.abc import Sequence

from workbench.corpus.study import Study
from workbench.ingest.joining.keys import FILE, FileNames
from workbench.ingest.joining.plan import plan_join
from workbench.ingest.joining.reports import clash_message, join_notices
from workbench.ingest.request import Request
from workbench_data.errors import WorkbenchError, listed
from workbench_storage.assigning import assign
from workbench_storage.formats.columns.choosing import PATH_LABELS, named_for
from workbench_storage.formats.files import File
from workbench_storage.formats.options import NO_COLUMN, ReadOptions
from workbench_storage.formats.sheets import Sheet
from workbench_storage.formats.values import as_key, plain_name

_TABLES = (".csv", ".tsv", ".tab", ".xlsx", ".xls", ".ods", ".json", ".jsonl", ".parquet")
_NAMED_SO = re.compile(r"(?i)meta|manifest|catalog|index|inventory")
_FEW = 5


def find_sheets(files: Sequence[File]) -> dict[str, str]:
    """By path, each table whose rows name the other files, and the column in which they do."""
    tables = [file for file in files if file.suffix in _TABLES]
    named = [
        file for file in files if _NAMED_SO.search(file.stem) and file.suffix in (*_TABLES, ".txt")
    ]
    likely = [*named[:_FEW], *(tables if len(tables) <= _FEW else ())]
    if len(files) < 2 or not likely:
        return {}
    names = FileNames(file.path for file in files)
    columns = {file.path: _column_of_names(file, names, len(files) - 1) for file in likely}
    return {path: column for path, column in columns.items() if column}


def join_sheet(study: Study, corpus: str, file: File, column: str, request: Request) -> list[str]:
    """Join it onto the loaded documents, and give the notices of that."""
    given = request.options
    # What was said of the documents' labels and dates holds for the sheet's too.
    label = NO_COLUMN if given.label_as or given.label in PATH_LABELS else given.label
    options = ReadOptions(label=label, date=given.date, date_order=given.date_order)
    with study.store.sole_writer(study.progress):
        selection = study.select(corpus)
        try:
            plan = plan_join(selection, Sheet(file, options), study.progress, on=f"{column}={FILE}")
        except WorkbenchError as fault:
            return [f"{file.relative} describes the files, but was not joined. {fault}"]
        if request.mode == "replace":
            plan.accept_clashes()
        if plan.changes:
            command = shlex.join(["join", corpus, file.relative])
            assign(study.store, selection.corpus.id, plan.changes, command)
    joined = f"{file.relative} describes the files, and was joined: {listed(plan.fields)}."
    notices = [joined, *join_notices(plan, file.name, len(selection) - len(plan.offered))]
    if plan.clashes and request.mode != "replace":
        notices.append(f"{clash_message(plan, file.name)} --replace takes the sheet's.")
    return notices


def _column_of_names(file: File, names: FileNames, others: int) -> str | None:
    try:
        sample = Sheet(file, ReadOptions()).sample
    except WorkbenchError:
        return None  # Read as documents, it will be told what is wrong with it.
    if len(sample.names) < 2 or "text" in map(plain_name, sample.names):
        return None
    hits = {}
    for column, cells in sample.values.items():
        distinct = {key for cell in cells if (key := as_key(cell)) and len(key) < 1000}
        # Rows about one file each, and not rows of text that say which file they came from.
        if 10 * len(distinct) >= 9 * len(cells):
            found = [key for key in distinct if names.find(key) not in ([], [file.path])]
            # The numbers 1, 2, 3 in a long table are no sign of 1.txt, 2.txt and 3.txt.
            are_numbers = all(map(str.isdecimal, found))
            needed = len(distinct) if are_numbers else min(len(distinct), others)
            if 2 * len(found) >= needed and not (are_numbers and named_for("text", sample.names)):
                hits[column] = len(found)
    best = max(hits, key=hits.__getitem__, default=None)
    return best if best and hits[best] else None
