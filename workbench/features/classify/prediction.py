"""Labelling new text with a stored run."""

from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import numpy as np

from workbench.commands.about import About, given
from workbench.commands.options import Where
from workbench.commands.python_forms import TEXTS, PythonItems
from workbench.corpus.study import Study
from workbench.features.classify.answers import Tally, flow_of
from workbench.features.classify.options import DocumentId, RunName
from workbench.models.run import Run
from workbench.models.run_network import fetch_network
from workbench.results.result import Result
from workbench_data.errors import WorkbenchError
from workbench_storage.documents import StoredDocument
from workbench_storage.formats.options import InputFormat, ReadOptions, Unit

_OF_A_FILE = About(applies=given("file"), unset="as the file suggests")


@dataclass(frozen=True)
class WhatIf:
    """What the screen for editing a text needs. The prediction moves as the text does."""

    run: Run
    text: str
    document: StoredDocument | None


def predict(
    study: Study,
    run: RunName,
    text: Annotated[str | PythonItems | None, About(python=TEXTS)] = None,
    *,
    file: Annotated[Path | None, About(label="Or a file")] = None,
    column: Annotated[str | None, _OF_A_FILE, About(label="Text column")] = None,
    unit: Annotated[Unit | None, _OF_A_FILE] = None,
    input_format: Annotated[InputFormat | None, _OF_A_FILE, About(label="Format")] = None,
    encoding: Annotated[str | None, _OF_A_FILE] = None,
    document: DocumentId | None = None,
    unseen: Annotated[bool, About(label="Or unseen documents", words="disputed anonymous")] = False,
    where: Annotated[Where, About(applies=given("unseen"))] = None,
) -> Result:
    """Label a text, or every document of a file, with a stored run.

    Every row of a file comes out, in order and with its other columns. As CSV, TSV or JSON lines
    the rows are written while they are read, so a file or a pipe may be of any length. Delta also
    gives its distance to every candidate.

    Args:
        text: The text to label. In the TUI the prediction moves as you edit it.
        file: A file or folder in any format that `add` reads; - is standard input.
        column: The file's column with the text, by name or by number from 1.
        unit: What makes a document in plain text; a line, but for a folder or Delta a file.
        input_format: The format of the file.
        encoding: Its encoding, such as utf-8 or cp1252.
        document: Start from a stored document, with the classifier that tested it.
        unseen: Label the documents of the run's corpus that were not among its examples, such as
            a disputed text with no author.
        where: With --unseen, only those that meet a condition.

    Example:
        workbench train tweets --name nb --model bernoulli-nb --replace
        workbench predict nb "a warm and tender story"
    """
    named = Run.open(study, run)
    opened = named.whole
    if isinstance(text, PythonItems) and document:
        raise WorkbenchError("Only one text can stand in for a document.", "Leave out --document.")
    if file and (text is not None or document):
        raise WorkbenchError("There are two things to label.", "Give a TEXT or a --file.")
    if unseen and (file or text is not None or document):
        raise WorkbenchError("There are two things to label.", "Give --unseen alone.")
    if where and not unseen:
        raise WorkbenchError("--where picks among the unseen documents.", "Add --unseen.")
    opened.require_classifier()
    fetch_network(opened)
    if unseen:
        return _of_the_unseen(opened, where)
    if file:
        from workbench_storage.formats.row_streams import RowStream

        options = ReadOptions(text=column, unit=unit, input_format=input_format, encoding=encoding)
        with ExitStack() as stack:
            stream = RowStream(file, options, stack, keeps_files_whole=opened.is_delta)
            return Result({}, flow=flow_of(opened, stream, stack.pop_all()))
    stored = None if document is None else opened.document(document)
    tally = Tally(opened, document)
    if isinstance(text, PythonItems):
        return tally.result(tally.rows(text.items), "There are no texts.")
    if stored:
        text = stored.text if text is None else text
    rows = tally.rows([] if text is None else [text], stored)
    result = tally.result(rows, "Give a TEXT, or --file PATH.")
    result.view = WhatIf(named, text or "", stored)
    return result


def _of_the_unseen(run: Run, where: str | None) -> Result:
    selection = run.study.select_documents(run.selection.corpus.name, where)
    tally, ids = Tally(run), np.setdiff1d(selection.document_ids, run.documents)
    return tally.result(
        tally.stored_rows(selection, ids),
        f"Every document here was among its examples. `add` a text with no "
        f"{run.example_options.label}, or give --file PATH.",
    )
