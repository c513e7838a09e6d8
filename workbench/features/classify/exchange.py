"""Working with an outside model: a run's split goes out, and its predictions come in."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np

from workbench.commands.effects import Makes, effects
from workbench.commands.options import CorpusName, Replace
from workbench.corpus.study import Study
from workbench.corpus.tokenisation import Tokenisation
from workbench.features.classify.examples import labels_of
from workbench.features.classify.options import RunName
from workbench.features.classify.scoring import scores_of
from workbench.models.class_order import ordered_classes
from workbench.models.kinds import RUN
from workbench.models.label_map import parse_map
from workbench.models.run import Run, all_left_out, left_out
from workbench.models.saving import claim_name
from workbench.models.trial import ExampleOptions, RunDetails, Trial
from workbench.results.columns import DOCUMENT
from workbench.results.result import Result, Row, Rows
from workbench_analysis.arrays import codes
from workbench_analysis.classify.splits import DEV, TRAIN
from workbench_data.errors import WorkbenchError
from workbench_data.numerals import as_float
from workbench_storage.documents import read_texts
from workbench_storage.predictions import Prediction


def parts(study: Study, run: RunName) -> Result:
    """Each document of a run with its label and its part of the split, for an outside model.

    Example:
        workbench train tweets --name nb --model bernoulli-nb --replace
        workbench parts nb --format csv
    """
    opened = Run.open(study, run)
    is_gone = opened.model.gone(opened.documents)
    ids, labels, roles = (
        each[~is_gone] for each in (opened.documents, opened.labels, opened.roles)
    )
    gone = int(is_gone.sum())
    names = {TRAIN: "train", DEV: "dev"} | ({} if opened.folds else {0: "test"})
    classes = opened.classes

    def part(role: int) -> str:
        return names.get(role, f"fold {role + 1}")

    def fetch(indices: Sequence[int]) -> list[Row]:
        return [
            Row(
                {
                    "document": int(ids[i]),
                    "part": part(roles[i]),
                    "label": classes[labels[i]],
                    "text": text,
                }
            )
            for i, text in zip(indices, read_texts(study.store, ids[list(indices)]), strict=True)
        ]

    sizes = zip(*(each.tolist() for each in np.unique(roles, return_counts=True)), strict=True)
    return Result(
        {"run": run, "parts": {part(role): size for role, size in sizes}}
        | ({"gone": gone} if gone else {}),
        [DOCUMENT, "part", "label", "text"],
        Rows(len(ids), fetch),
        notices=opened.model.notices + left_out(gone, "document"),
        empty=all_left_out(gone, "document"),
    )


@effects(Makes("run"))
def import_predictions(
    study: Study,
    corpus: CorpusName,
    file: Path,
    *,
    name: str,
    examples: ExampleOptions,
    id: str = "document",
    predicted: str = "predicted",
    confidence: str | None = None,
    by_key: bool = False,
    replace: Replace = False,
) -> Result:
    """Store an outside model's predictions as a run, to browse, slice and compare like any other.

    Args:
        file: A table or JSON with one row for each tested document.
        name: What to call the run.
        id: The column with the document's number, by name or by number from 1.
        predicted: The column with the predicted class.
        confidence: The column with its probability; by default `confidence`, if there is one.
        by_key: The ids are those that the corpus's own files gave, not document numbers.

    Example:
        workbench train tweets --name nb --model bernoulli-nb --replace
        workbench predictions nb --output outside.csv --overwrite
        workbench import-predictions tweets outside.csv --name outside --replace
    """
    from workbench_storage.formats.exported import unguarded
    from workbench_storage.formats.values import as_label, plain_label

    claim = claim_name(study, RUN, name, replace=replace)
    selection = study.select(corpus, examples.where)
    names, notices = labels_of(selection, examples)
    ids, merged = selection.document_ids.tolist(), parse_map(examples.map)
    known: set[str] = set(names.present)
    spelled = merged | {label: label for label in known}
    meanings = {plain_label(given): label for given, label in spelled.items()}
    meanings.update(spelled.items())
    keys = selection.field("key") if by_key else ids
    row_of = {str(key): row for row, key in enumerate(keys) if key is not None}
    made: dict[int, Prediction] = {}
    for line, (key, given, sureness) in _cells(file, id, predicted, confidence):
        place, row = f"{file.name}, line {line}", row_of.get(key or "")
        if row is None:
            raise WorkbenchError(
                f"{place}: the chosen documents of {corpus!r} include no {key!r}.",
                "`parts RUN` gives the numbers; for the files' own ids, add --by-key.",
            )
        if row in made:
            raise WorkbenchError(f"{place}: {key!r} is predicted twice.", "Keep one row for it.")
        # An outside model may have copied its classes from a CSV file, apostrophes and all.
        spellings = given, unguarded(given or ""), plain_label(as_label(given))
        said = next(filter(None, map(meanings.get, spellings)), None)
        if said is None or said not in known:
            raise WorkbenchError(
                f"{place}: the prediction {given!r} is none of {', '.join(sorted(known)[:20])}.",
                "Write the corpus's own labels, or check --predicted, --label and --map.",
            )
        if sureness is not None and not 0 <= as_float(sureness) <= 1:
            raise WorkbenchError(f"{place}: the confidence {sureness!r} is not from 0 to 1.")
        if label := names[row]:
            chance = None if sureness is None else as_float(sureness)
            made[row] = Prediction(ids[row], label, said, chance, "test", None)
    if not made:
        raise WorkbenchError(f"{file.name} predicts no labelled document of {corpus!r}.")

    rows, classes = (
        np.flatnonzero([label is not None for label in names]),
        ordered_classes(known, examples.order),
    )
    labels, is_test = codes([*filter(None, names)], classes), np.isin(rows, list(made))
    commonest = np.bincount(labels if is_test.all() else labels[~is_test]).argmax()
    facts = {"baseline": float(np.mean(labels[is_test] == commonest)), "model": f"from {file.name}"}
    trial = Trial.of(
        RunDetails(classes, None, Tokenisation.of_corpus(selection), examples, facts, notices),
        list(made.values()),
        documents=selection.document_ids[rows],
        labels=labels,
        roles=np.where(is_test, 0, TRAIN).astype(np.int8),
    )
    return scores_of(Run.save(claim, selection, trial))


def _cells(
    path: Path, key: str, predicted: str, confidence: str | None
) -> Iterator[tuple[int, list[str | None]]]:
    """Each row's line, and its id, prediction and confidence."""
    from workbench_storage.formats.files import find_files
    from workbench_storage.formats.options import ReadOptions
    from workbench_storage.formats.recognition import open_layout
    from workbench_storage.formats.records import START
    from workbench_storage.formats.values import as_label

    with ExitStack() as stack:
        for file in find_files(path, stack).files:
            for line, row in open_layout(file, ReadOptions(), {}).rows(START):
                if isinstance(row, dict):
                    sureness = _cell(row, confidence or "confidence", required=bool(confidence))
                    named, said = _cell(row, key), _cell(row, predicted)
                    spelling = said if isinstance(said, str) else as_label(said)
                    yield line, [as_label(named), spelling, as_label(sureness)]
                elif row is not None:
                    raise WorkbenchError(
                        f"{file.name}, line {line} is not a row of a table.",
                        "Give CSV or JSON with the columns document, predicted and confidence.",
                    )


def _cell(record: dict[str, Any], column: str, *, required: bool = True) -> Any:
    if column in record:
        return record[column]
    if alike := [name for name in record if name.casefold() == column.casefold()]:
        return record[alike[0]]
    if not required:
        return None
    if column.isdecimal() and 1 <= int(column) <= len(record):
        return list(record.values())[int(column) - 1]
    raise WorkbenchError(
        f"The file has no column {column!r}, only {', '.join(list(record)[:20])}.",
        "Name the columns with --id, --predicted and --confidence.",
    )
